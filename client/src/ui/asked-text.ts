// The text of a document that the server writes, with its secrets or without them.

/** The secrets are asked for only while they are on display, and are dropped with the next mask. */
export class AskedText {
  private revealed: string | undefined;
  private turn = 0;

  constructor(
    private readonly ask: (revealed: boolean) => Promise<string>,
    public masked: string,
  ) {}

  /** Until the revealed text has come, this is the masked one. */
  get current(): string {
    return this.revealed ?? this.masked;
  }

  /** Masking takes effect at once. An answer is ignored if a later one has been asked for. */
  async update(reveals: boolean): Promise<void> {
    const turn = ++this.turn;
    if (!reveals) this.revealed = undefined;
    const [masked, revealed] = await Promise.all([
      this.ask(false),
      reveals ? this.ask(true) : undefined,
    ]);
    if (turn === this.turn) [this.masked, this.revealed] = [masked, revealed];
  }
}

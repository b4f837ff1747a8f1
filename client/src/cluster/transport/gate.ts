/** Lets a few through at once, in order of arrival. */
export class Gate {
  private readonly waiting: { resolve: () => void; reject: (error: Error) => void }[] = [];

  constructor(private free: number) {}

  enter(): Promise<void> {
    if (this.free === 0)
      return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
    this.free--;
    return Promise.resolve();
  }

  leave(): void {
    const next = this.waiting.shift();
    if (next) next.resolve();
    else this.free++;
  }

  turnAway(error: Error): void {
    for (const { reject } of this.waiting.splice(0)) reject(error);
  }
}

/** Runs a few tasks at once, in order of arrival. */
export class Gate {
  private readonly waiting: { resolve: () => void; reject: (error: Error) => void }[] = [];

  constructor(private free: number) {}

  async run<T>(task: () => Promise<T>): Promise<T> {
    if (this.free > 0) this.free--;
    else await new Promise<void>((resolve, reject) => this.waiting.push({ resolve, reject }));
    try {
      return await task();
    } finally {
      const next = this.waiting.shift();
      if (next) next.resolve();
      else this.free++;
    }
  }

  /** Fails the tasks that have not started. */
  turnAway(error: Error): void {
    for (const { reject } of this.waiting.splice(0)) reject(error);
  }
}

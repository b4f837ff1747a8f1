/** Runs `work` once, `delay` milliseconds after the first of any number of requests. */
export class Batch {
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly delay: number,
    private readonly work: () => void,
  ) {}

  readonly request = (): void => {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.work();
    }, this.delay);
  };

  dispose(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }
}

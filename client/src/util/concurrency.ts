// Runs many asynchronous tasks with only a few under way at once.
/** Enough to hide a cluster's latency, and too few to be throttled by it. */
const width = 12;

/** Like `Promise.all` over `items.map(work)`, with few under way at once. */
export function mapInParallel<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const limiter = new Limiter(width);
  return Promise.all(items.map((item) => limiter.run(() => work(item))));
}

/** Runs a few tasks at once, in order of arrival. */
export class Limiter {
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
  rejectWaiting(error: Error): void {
    for (const { reject } of this.waiting.splice(0)) reject(error);
  }
}

export interface Deferred<Value> {
  promise: Promise<Value>;
  resolve: (value: Value) => void;
}

/** As `Promise.withResolvers`, which the Node of the oldest supported editor lacks. */
export function deferred<Value = void>(): Deferred<Value> {
  let resolve!: Deferred<Value>['resolve'];
  const promise = new Promise<Value>((settle) => (resolve = settle));
  return { promise, resolve };
}

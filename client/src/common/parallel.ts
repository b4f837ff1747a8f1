import { Gate } from './gate';

/** Enough to hide a cluster's latency, and too few to be throttled by it. */
const width = 12;

/** Like `Promise.all` over `items.map(work)`, with few under way at once. */
export function mapInParallel<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const gate = new Gate(width);
  return Promise.all(items.map((item) => gate.run(() => work(item))));
}

// Grouping, searching and caching, which Node's own collections lack.

/** As `Map.groupBy`, which the Node of the oldest supported editor lacks. */
export function groupBy<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key,
): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) cached(groups, keyOf(item), () => []).push(item);
  return groups;
}

/** The first item of each key, in order. */
export function distinctBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[] {
  return [...groupBy(items, keyOf).values()].flatMap((group) => group.slice(0, 1));
}

/** The value of a key in a `Map` or a `WeakMap`. If there is none yet, it is made and kept. */
export function cached<Key, Value>(
  cache: Pick<Map<Key, Value>, 'get' | 'has'> & { set(key: Key, value: Value): unknown },
  key: Key,
  make: () => NoInfer<Value>,
): Value {
  let value = cache.get(key);
  if (value === undefined && !cache.has(key)) cache.set(key, (value = make()));
  return value as Value;
}

/** How many items come first, in a list where all those for which `isEarlier` holds do. */
export function countEarlier<Item>(
  items: readonly Item[],
  isEarlier: (item: Item) => boolean,
): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isEarlier(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}

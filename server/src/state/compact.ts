const none: readonly never[] = [];

/**
 * A list that takes no more memory than it needs. One that grew item by item has room for sixteen
 * more, and every release holds a dozen lists, most of them empty.
 */
export function compact<T>(items: readonly T[]): readonly T[] {
  return items.length === 0 ? none : items.slice();
}

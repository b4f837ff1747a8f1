import { descend } from '../budget';
import { GoObject, Int64, isNilList, typeName, type Value } from '../values';

/** As `reflect.DeepEqual`: the types must be the same too, so an int never equals an int64. */
export function deepEqual(a: Value, b: Value, depth = 0): boolean {
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return a === b;
  descend(depth);
  if (typeName(a) !== typeName(b)) return false;
  if (a instanceof Int64 && b instanceof Int64) return a.value === b.value;
  const same = (left: Value, right: Value | undefined) =>
    right !== undefined && deepEqual(left, right, depth + 1);
  if (Array.isArray(a) && Array.isArray(b)) {
    return (
      a.length === b.length &&
      isNilList(a) === isNilList(b) &&
      a.every((item, index) => same(item, b[index]))
    );
  }
  if (a instanceof GoObject && b instanceof GoObject && a.text() !== b.text()) return false;
  const [left, right] = [
    a instanceof GoObject ? a.fields : a,
    b instanceof GoObject ? b.fields : b,
  ];
  if (!(left instanceof Map) || !(right instanceof Map) || left.size !== right.size) return false;
  const others: ReadonlyMap<string, Value> = right;
  return [...(left as ReadonlyMap<string, Value>)].every(([key, item]) =>
    same(item, others.get(key)),
  );
}

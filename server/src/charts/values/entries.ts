// Finds and replaces single entries among a release's values.
import { isContainer } from '../../state';
import type { KeyPath } from '../../state/schema';
import { mapLike, type Value, type ValueMap } from '../../template';

export function entriesOf(value: Value | undefined): [string | number, Value][] {
  return isContainer(value) ? [...value.entries()] : [];
}

export function entryAt(values: Value | undefined, path: KeyPath): Value | undefined {
  return path.reduce((found, step) => {
    if (Array.isArray(found)) return found[Number(step)];
    return found instanceof Map ? found.get(String(step)) : undefined;
  }, values);
}

/** A copy with another value at a path that exists. It shares all else with `values`. */
export function withEntry(values: ValueMap, path: KeyPath, replacement: Value): ValueMap {
  const replace = (value: Value, [step, ...rest]: KeyPath): Value => {
    if (step === undefined) return replacement;
    if (Array.isArray(value))
      return value.map((item, index) => (index === Number(step) ? replace(item, rest) : item));
    if (!(value instanceof Map)) return value;
    const copy = mapLike(value);
    for (const [key, item] of value) copy.set(key, key === step ? replace(item, rest) : item);
    return copy;
  };
  return replace(values, path) as ValueMap;
}

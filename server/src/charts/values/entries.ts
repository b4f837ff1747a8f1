// Finds and replaces single entries among a release's values, and gives them as plain data.
import { isContainer, type Container } from '../../state';
import type { KeyPath } from '../../state/schema';
import {
  integerOf,
  mapLike,
  OpenMap,
  Unknown,
  unknownOf,
  type Value,
  type ValueMap,
} from '../../template';

export function entriesOf(value: Value | undefined): [string | number, Value][] {
  return isContainer(value) ? [...value.entries()] : [];
}

/** A map with fewer entries at all depths is searched in less time than it takes to remember it. */
const fewestRemembered = 8;

/**
 * Makes a function that tells whether some entry of a value, at any depth, passes `test`. Releases
 * share most of their values, so it remembers its answers, and the values must not change.
 */
export function anyEntry(
  test: (value: Value, step: string | number, container: Container) => boolean,
): (value: Value) => boolean {
  const answers = new WeakMap<Container, boolean>();
  let searched = 0;
  const holds = (container: Value): boolean => {
    if (!isContainer(container)) return false;
    let answer = answers.get(container);
    if (answer !== undefined) return answer;
    const before = searched;
    answer = entriesOf(container).some(([step, value]) => {
      searched++;
      return test(value, step, container) || holds(value);
    });
    if (searched - before >= fewestRemembered) answers.set(container, answer);
    return answer;
  };
  return holds;
}

/** Whether a text or a key in a value has the start of an action. */
export const holdsBraces = anyEntry((value, step) =>
  [value, step].some((text) => typeof text === 'string' && text.includes('{{')),
);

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

/** A map with only some of the entries, and without their places. With no `keys`, it is the same map. */
export function withOnly(values: ValueMap, keys: ReadonlySet<string> | undefined): ValueMap {
  if (!keys) return values;
  const copy = mapLike(values);
  for (const key of values.keys()) if (keys.has(key)) copy.set(key, values.get(key) ?? null);
  return copy;
}

/** The value as JSON has it. `unknowns` gets the pointer of each value that is unknown, or whose keys are. */
export function plainOf(
  value: Value,
  unknowns: string[] = [],
  path: (string | number)[] = [],
): unknown {
  if (unknownOf(value) || value instanceof OpenMap) unknowns.push(path.map(pointerStep).join(''));
  const inner = (item: Value, key: string | number) => {
    path.push(key);
    const plain = plainOf(item, unknowns, path);
    path.pop();
    return plain;
  };
  if (Array.isArray(value)) return value.map(inner);
  if (value instanceof Map)
    return Object.fromEntries([...value].map(([key, item]) => [key, inner(item, key)]));
  if (value instanceof Unknown) return value.placeholder();
  const integer = integerOf(value);
  return integer === undefined ? value : Number(integer);
}

function pointerStep(key: string | number): string {
  return `/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`;
}

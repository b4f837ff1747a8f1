// Reads assignments such as `a.b[0]=c`, as `--state-values-set` and a release's `set` spell values.
import { Int64, type Value, type ValueMap } from '../../template';
import { newTable, type Container, type EntryNodes } from './places';

/** The highest list index that an assignment may name, as in Helm. */
const highestIndex = 65_536;

/** The values of the two flags, or why helmfile would refuse them. */
export function commandLineValues(
  set: readonly string[],
  setString: readonly string[],
): ValueMap | string {
  const values: ValueMap = new Map();
  const stringItem = /(?:,|^)([^\s=]+)=(['"][^'"]*['"]|[^,]+)/g;
  const items = [
    ...setString.flatMap((flag) =>
      [...flag.matchAll(stringItem)].map(([, key = '', value = '']) => ({ key, value })),
    ),
    ...set
      .flatMap((flag) => flag.split(','))
      .map((item) => {
        const at = item.indexOf('=');
        return at < 0
          ? { key: item }
          : { key: item.slice(0, at), value: typed(item.slice(at + 1)) };
      }),
  ];
  for (const item of items) {
    if (item.value === undefined) {
      return `The state value "${item.key}" has no "=". Write it as key=value.`;
    }
    if (!assign(values, item.key, item.value)) {
      return `The state value "${item.key}" has no key, or one that clashes with an earlier item.`;
    }
  }
  return values;
}

/** Booleans, null and whole numbers get their type. Anything else, such as `1.5`, is a string. */
export function typed(text: string): Value {
  const word = text.toLowerCase();
  if (word === 'true' || word === 'false') return word === 'true';
  if (word === 'null') return null;
  const number = /^(0|[1-9]\d*|[+-]\d+)$/.test(text) ? BigInt(text) : undefined;
  return number !== undefined && BigInt.asIntN(64, number) === number ? new Int64(number) : text;
}

/**
 * Sets a value by its path, and changes `map` itself. It gives false where the path is empty or
 * leads through a value of another kind.
 */
export function assign(
  map: ValueMap,
  path: string | (string | number)[],
  value: Value,
  nodes?: EntryNodes,
): boolean {
  const steps = typeof path === 'string' ? stepsOf(path) : path;
  let container: Container = map;
  for (const [index, step] of steps.entries()) {
    const next = steps[index + 1];
    const found: Value | undefined = Array.isArray(container)
      ? container[Number(step)]
      : container.get(String(step));
    const blank = typeof next === 'number' ? [] : new Map<string, Value>();
    const child: Value = next === undefined ? value : (found ?? blank);
    if (Array.isArray(container)) {
      if (Number(step) > highestIndex) return false;
      while (container.length < Number(step)) container.push(null);
      container[Number(step)] = child;
    } else container.set(String(step), child);
    if (nodes) newTable(container, container).set(step, nodes);

    if (next === undefined) return true;
    if (typeof next === 'number' ? !Array.isArray(child) : !(child instanceof Map)) return false;
    container = child as Container;
  }
  return false;
}

function stepsOf(path: string): (string | number)[] {
  return (path.match(/(?:\\.|[^.\\])+/gs) ?? []).flatMap((escaped) => {
    const key = escaped.replace(/\\(.)/gs, '$1');
    const [, name, index] = /^([^[]+)\[(\d+)\]/.exec(key) ?? [];
    return name === undefined ? [key] : [name, Number(index)];
  });
}

// Remembers where each entry of the state and chart values is written, and whether it may be shown.
// The values are the template engine's own maps and lists, so that templates read them with no
// conversion, and their places are kept beside them.
import { isSecretKey } from '../../../../common/src/secrets';
import type { Value, ValueMap } from '../../template';
import type { Origin } from '../../text/spans';
import type { YamlNode } from '../../yaml';
import { isSensitive } from '../model/marks';

/** The nodes that an entry was read from. A `YamlEntry` is one. */
export interface EntryNodes {
  readonly key?: YamlNode;
  readonly value: YamlNode;
}

export type Container = ValueMap | Value[];
type NodeTable = Map<string | number, EntryNodes>;

/** A constructor that returns an object makes that object the `this` of its subclass. */
class Existing {
  constructor(object: object) {
    return object;
  }
}

/**
 * Keeps a container's table in a private field of the container itself, where nothing else can see it.
 * A weak map would do too, but with a million entries it takes most of the garbage collector's time.
 */
class Tables extends Existing {
  #table: NodeTable | undefined;

  static get(container: object): NodeTable | undefined {
    return #table in container ? container.#table : undefined;
  }

  static set(container: object, table: NodeTable): void {
    (#table in container ? container : new Tables(container)).#table = table;
  }
}

/**
 * Where an entry is written. It is undefined for a value from the command line, and for one that a
 * template made.
 */
export function placeOf(container: Container, key: string | number): Place | undefined {
  const nodes = Tables.get(container)?.get(key);
  return nodes && new Place(nodes);
}

/** Whether an entry must never be shown. For a field of a struct, `container` is its `fields`. */
export function isSecretEntry(
  container: Container | ReadonlyMap<string, Value>,
  key: string | number,
): boolean {
  if (placeOf(container as Container, key)?.sensitive) return true;
  if (typeof key === 'number' || Array.isArray(container)) return false;
  // A list of variables has the telling word beside the value: `{name: DB_PASSWORD, value: x}`.
  const name = key === 'value' ? container.get('name') : key;
  return typeof name === 'string' && isSecretKey(name);
}

/** Gives a new map or list its table of places, which starts as a copy of that of `model`. */
export function newTable(container: Container, model?: Container): NodeTable {
  const table: NodeTable = new Map(model && Tables.get(model));
  Tables.set(container, table);
  return table;
}

/** A list of what `read` makes of each item, in which the items keep their places. */
export function placedList<Item extends { readonly node: YamlNode }>(
  items: readonly Item[],
  read: (item: Item) => Value,
): Value[] {
  const list = items.map(read);
  const table = newTable(list);
  items.forEach(({ node }, index) => table.set(index, { value: node }));
  return list;
}

/** Notes that an entry of `target`, which has a table, now comes from `source`. */
export function takePlace(target: Container, source: Container, key: string | number): void {
  const nodes = Tables.get(source)?.get(key);
  if (nodes) Tables.get(target)?.set(key, nodes);
  else Tables.get(target)?.delete(key);
}

/** Gives the entries of `target`, at every depth, the places that those of `source` have. */
export function withPlacesOf<T extends Container>(target: T, source: Container): T {
  newTable(target, source);
  for (const [key, item] of source.entries()) {
    const own = Array.isArray(target) ? target[Number(key)] : target.get(String(key));
    if (isContainer(own) && isContainer(item)) withPlacesOf(own, item);
  }
  return target;
}

export function isContainer(value: Value | undefined): value is Container {
  return value instanceof Map || Array.isArray(value);
}

/**
 * Marks an entry of a template's data as sensitive if its node is. Other entries get no place,
 * which saves a table for each release.
 */
export function noteSensitive(map: ValueMap, key: string, value: YamlNode | undefined): void {
  if (value && isSensitive(value)) newTable(map, map).set(key, { value });
}

/** Where an entry of a map, or an item of a list, is written. */
export class Place {
  constructor(private readonly nodes: EntryNodes) {}

  get origin(): Origin {
    return this.nodes.value.origin;
  }

  get node(): YamlNode {
    return this.nodes.value;
  }

  get keyNode(): YamlNode | undefined {
    return this.nodes.key;
  }

  get keyOrigin(): Origin | undefined {
    return this.nodes.key?.origin;
  }

  /** Whether the value derives from an OS variable or a secret. It is false for a map. */
  get sensitive(): boolean {
    return isSensitive(this.nodes.value);
  }
}

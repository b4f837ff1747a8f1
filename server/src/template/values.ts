// Go's values as the engine holds them, with their types, truth, equality and order.
import { descend, spend } from './budget';
import { Unknown, unknownInText, unknownThroughout } from './unknown';

/**
 * A Go value. `bigint` is Go's `int` and `number` its `float64`. A string that holds a placeholder
 * is partly unknown.
 */
export type Value =
  null | boolean | string | bigint | number | Int64 | Value[] | ValueMap | GoObject | Unknown;

export type ValueMap = Map<string, Value>;

/** What Sprig's arithmetic returns. A function that wants an `int` refuses it. */
export class Int64 {
  constructor(
    readonly value: bigint,
    /** A byte of a string and a version's numbers have other types that behave alike. */
    readonly type: 'int64' | 'uint64' | 'uint8' = 'int64',
  ) {}
}

/** Go's `map[string]string`, such as `.Release.Labels`. Sprig's dictionary functions refuse it. */
export class StringMap extends Map<string, Value> {}

/** Go's nil map, which reads as empty, encodes as `null` and cannot be written. */
export class NilMap extends Map<string, Value> {}

/** A map with an unknown layer: a key that it lacks is unknown rather than missing. */
export class OpenMap extends Map<string, Value> {
  constructor(
    readonly unknown: Unknown,
    entries?: Iterable<readonly [string, Value]>,
  ) {
    super(entries);
  }
}

/** An unknown whose truth is known, as that of `and UNKNOWN false` is. */
export class UnknownWithTruth extends Unknown {
  constructor(
    cause: Unknown,
    readonly truth: boolean,
  ) {
    super(cause.reason, cause.span, cause.kind);
  }
}

/** The value of a key that may be absent, having been set or unset under an unknown condition. */
export class UnknownEntry extends Unknown {
  constructor(cause: Unknown) {
    super(cause.reason, cause.span, cause.kind);
  }
}

const noFields: ReadonlyMap<string, Value> = new Map();

/** A value of a named Go type: a struct, a time or a version. */
export abstract class GoObject {
  /** The name of the type, as Go prints it with `%T`. */
  abstract readonly type: string;
  readonly fields: ReadonlyMap<string, Value> = noFields;

  /** The name of its `reflect.Kind`. */
  get kind(): string {
    return this.type.startsWith('*') ? 'ptr' : 'struct';
  }

  isTrue(): boolean {
    return true;
  }

  /** The scalar that YAML and JSON make of it, if it is not encoded by its fields. */
  encoded(): Value | undefined {
    return undefined;
  }

  /** What its `String` method gives, if it has one. */
  text(): string | undefined {
    return undefined;
  }
}

/** A struct with fixed fields, such as `.Environment`, `.Release` and the data of a render. */
export class Struct extends GoObject {
  override readonly fields: ReadonlyMap<string, Value>;

  constructor(
    readonly type: string,
    fields: Readonly<Record<string, Value>>,
  ) {
    super();
    this.fields = new Map(Object.entries(fields));
  }
}

/** The slice types that are not `[]interface {}`. */
type ListType = '[]string' | '[]int' | '[][]interface {}' | '[]fs.DirEntry';

const listTypes = new WeakMap<Value[], ListType>();
const nilLists = new WeakSet<Value[]>();

export function typedList(type: ListType, items: Value[]): Value[] {
  listTypes.set(items, type);
  return items;
}

/** Go's nil slice, which is empty but encodes as `null`. */
export function nilList(): Value[] {
  const list: Value[] = [];
  nilLists.add(list);
  return list;
}

/** A `[]string` that was built by appending, and so is nil if nothing was appended. */
export const stringsOrNil = (items: string[]): Value[] =>
  typedList('[]string', items.length > 0 ? items : nilList());

export const isNilList = (list: Value[]): boolean => nilLists.has(list);

/** Gives `items` the same Go type as another list. */
export function listLike(model: Value[], items: Value[]): Value[] {
  const type = listTypes.get(model);
  return type ? typedList(type, items) : items;
}

/** An empty map of the same Go type as another. It has unknown keys if the other has. */
export function mapLike(model: ValueMap): ValueMap {
  if (model instanceof OpenMap) return new OpenMap(model.unknown);
  return model instanceof StringMap ? new StringMap() : new Map<string, Value>();
}

export const maxInt = 2n ** 63n - 1n;

/** The name of a value's type, as Go prints it with `%T`. */
export function typeName(value: Value): string {
  if (value === null) return '<nil>';
  if (Array.isArray(value)) return listTypes.get(value) ?? '[]interface {}';
  if (value instanceof StringMap) return 'map[string]string';
  if (value instanceof Map) return 'map[string]interface {}';
  if (value instanceof GoObject) return value.type;
  return kindName(value);
}

/** The name of its `reflect.Kind`. */
export function kindName(value: Value): string {
  switch (typeof value) {
    case 'string':
      return 'string';
    case 'boolean':
      return 'bool';
    case 'bigint':
      return value > maxInt ? 'uint64' : 'int';
    case 'number':
      return 'float64';
    default:
      if (value === null) return 'invalid';
      if (Array.isArray(value)) return 'slice';
      if (value instanceof Map) return 'map';
      if (value instanceof Int64) return value.type;
      return value instanceof Unknown ? 'unknown' : value.kind;
  }
}

/** The number of an integer of any Go type. */
export function integerOf(value: Value): bigint | undefined {
  if (typeof value === 'bigint') return value;
  return value instanceof Int64 ? value.value : undefined;
}

/** The unknown that a value is, or that its text holds. */
export function unknownOf(value: Value): Unknown | undefined {
  if (typeof value === 'string') return unknownInText(value);
  return value instanceof Unknown ? value : undefined;
}

/** The first unknown at any depth of a value. */
export function unknownWithin(value: Value, seen?: Set<object>): Unknown | undefined {
  if (value instanceof OpenMap) return value.unknown;
  const items = value instanceof GoObject ? value.fields : value;
  if (!Array.isArray(items) && !(items instanceof Map)) return unknownOf(value);
  if (seen?.has(items)) return undefined;
  seen = (seen ?? new Set<object>()).add(items);
  for (const item of items.values() as Iterable<Value>) {
    spend(0.25);
    const unknown = unknownWithin(item, seen);
    if (unknown) return unknown;
  }
  return undefined;
}

/** Whether `if` takes the value as true. */
export function truth(value: Value): boolean | Unknown {
  switch (typeof value) {
    case 'boolean':
      return value;
    case 'string':
      return value !== '' && truth(unknownThroughout(value) ?? true);
    case 'bigint':
      return value !== 0n;
    case 'number':
      return value !== 0;
    default:
      if (value === null) return false;
      if (Array.isArray(value)) return value.length > 0;
      if (value instanceof Map)
        return value.size > 0 || (value instanceof OpenMap && value.unknown);
      if (value instanceof Int64) return value.value !== 0n;
      if (value instanceof UnknownWithTruth) return value.truth;
      if (value instanceof Unknown) return value.kind === 'random-text' || value;
      return value.isTrue();
  }
}

/** Go's order of strings, by UTF-8 bytes, which is that of code points. */
export function compareText(a: string, b: string): number {
  const length = Math.min(a.length, b.length);
  for (let index = 0; index < length; index++) {
    if (a.charCodeAt(index) !== b.charCodeAt(index)) {
      return (a.codePointAt(index) ?? 0) - (b.codePointAt(index) ?? 0);
    }
  }
  return a.length - b.length;
}

export function sortedKeys(map: ReadonlyMap<string, Value>): string[] {
  return [...map.keys()].sort(compareText);
}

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
  const [left, right] = [fieldsOrEntries(a), fieldsOrEntries(b)];
  if (!left || !right || left.size !== right.size) return false;
  return [...left].every(([key, item]) => same(item, right.get(key)));
}

function fieldsOrEntries(value: Value): ReadonlyMap<string, Value> | undefined {
  if (value instanceof GoObject) return value.fields;
  return value instanceof Map ? value : undefined;
}

/** Names a value's type for a message, which must not quote the value, as that may be a secret. */
export function describeType(value: Value): string {
  if (value === null) return 'nil';
  if (value instanceof StringMap) return 'a map of strings (`map[string]string`)';
  if (value instanceof Map) return 'a map';
  const type = typeName(value);
  if (Array.isArray(value)) return type === '[]interface {}' ? 'a list' : `a \`${type}\``;
  if (value instanceof GoObject) return `a \`${type}\``;
  return (
    { bool: 'a boolean', float64: 'a float', int: 'an int', int64: 'an int64' }[type] ?? `a ${type}`
  );
}

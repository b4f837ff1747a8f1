// Sprig's functions that make, read and change maps.
import { descend, spend } from '../budget';
import type { Call } from '../context/call';
import { TemplateError } from '../faults';
import { formatValue } from '../go/format';
import { replacePlaceholders, Unknown, unknownInText } from '../unknown';
import {
  describeType,
  UnknownEntry,
  isNilList,
  listLike,
  mapLike,
  NilMap,
  OpenMap,
  sortedKeys,
  StringMap,
  typedList,
  type Value,
  type ValueMap,
} from '../values';
import {
  inspects,
  known,
  rearranges,
  UnknownResult,
  withMustForms,
  type Functions,
} from './definition';

export const dictionaryFunctions: Functions = {
  dict: inspects('pairs:any... -> map', 'Makes a map from keys and values in turn.', dictionary),
  set: inspects(
    'map:map key:string value:any -> map',
    'Sets a key in the map itself, and gives the map.',
    (map, key, value, call) => {
      if (map instanceof NilMap) throw new TemplateError('it cannot set a key in nil');
      return write(map, key, value, call);
    },
  ),
  unset: inspects(
    'map:map key:string -> map',
    'Removes a key from the map itself, and gives the map.',
    (map, key, call) => write(map, key, undefined, call),
  ),
  hasKey: inspects(
    'map:map key:string -> bool',
    'Tells whether a map has a key.',
    (map, key, call) => {
      const value = call.context.read(map, known(key), call.keySpan(1, 0, key));
      return value instanceof UnknownEntry || (value !== undefined && !map.has(key))
        ? value
        : value !== undefined;
    },
  ),
  dig: inspects(
    'arguments:any... -> any',
    'Takes keys, a default and a map: follows the keys, and gives the default if one is missing.',
    dig,
  ),
  pluck: inspects(
    'key:string maps:map... -> list',
    "Lists a key's value from each map that has it.",
    (key, maps, call) =>
      maps.flatMap((map) => {
        const source = map.has(known(key)) ? map : closed(map);
        const value = call.context.read(source, key, call.keySpan(0, 0, key));
        return value === undefined ? [] : [value];
      }),
  ),
  keys: inspects(
    'maps:map... -> list',
    'Lists the keys of maps. helmfile gives them in any order: add `sortAlpha`.',
    (maps) => typedList('[]string', maps.flatMap(keysOf)),
  ),
  values: rearranges(
    'map:map -> list',
    'Lists the values of a map. helmfile gives them in any order.',
    (map) => keysOf(map).map((key) => map.get(key) ?? null),
  ),
  pick: rearranges(
    'map:map keys:string... -> map',
    'Gives a new map with only these keys.',
    (map, keys, call) => {
      const picked = keys.map(known).every((key) => map.has(key))
        ? new Map<string, Value>()
        : mapLike(map);
      for (const key of keys) if (map.has(key)) picked.set(key, map.get(key) ?? null);
      return call.made(picked);
    },
  ),
  omit: rearranges(
    'map:map keys:string... -> map',
    'Gives a new map without these keys.',
    (map, keys, call) => {
      const kept = mapLike(map);
      for (const [key, value] of map) kept.set(key, value);
      for (const key of keys) kept.delete(known(key));
      return call.made(kept);
    },
  ),
  ...withMustForms({
    deepCopy: rearranges(
      'value:any -> any',
      'Copies a value, so that changes to the copy leave it alone.',
      (value, call) => {
        if (value === null) throw new TemplateError('it cannot copy nil');
        return deepCopy(value, call);
      },
    ),
  }),
};

export function deepCopy(value: Value, call: Call, depth = 0): Value {
  descend(depth);
  const inner = (item: Value) => deepCopy(item, call, depth + 1);
  if (Array.isArray(value) && !isNilList(value)) return listLike(value, value.map(inner));
  if (!(value instanceof Map)) return value;
  const copy = call.made(mapLike(value));
  for (const [key, item] of value) copy.set(key, inner(item));
  return copy;
}

/** Sets or, with `undefined`, removes a key. An unknown key may be a new one, or any that starts as it does. */
export function write(
  map: ValueMap,
  key: string,
  value: Value | undefined,
  { context }: Call,
): ValueMap {
  const unknown = unknownInText(key);
  if (!unknown) {
    context.mutations.set(map, key, value);
    return map;
  }
  const [prefix = ''] = replacePlaceholders(key, () => '\0').split('\0');
  const replacement = value === undefined ? new UnknownEntry(unknown) : unknown;
  spend(map.size);
  for (const other of map.keys())
    if (other.startsWith(prefix)) context.mutations.set(map, other, replacement);
  context.mutations.open(map, unknown);
  return map;
}

function dictionary(pairs: Value[], call: Call): ValueMap {
  const map = call.made(new Map<string, Value>());
  for (let index = 0; index < pairs.length; index += 2) {
    const [key, value = ''] = [formatValue(pairs[index] ?? null), pairs[index + 1]];
    if (unknownInText(key)) write(map, key, value, call);
    else map.set(key, value);
  }
  return map;
}

function closed(map: ValueMap): ValueMap {
  if (map instanceof OpenMap) throw new UnknownResult(map.unknown);
  return map;
}

function keysOf(map: ValueMap): string[] {
  spend(map.size * 2);
  for (const value of closed(map).values())
    if (value instanceof UnknownEntry) throw new UnknownResult(value);
  return sortedKeys(map);
}

function dig(args: Value[], call: Call): Value {
  if (args.length < 3) throw new TemplateError('it needs a key, a default and a map');
  const keys = args.slice(0, -2).map((key) => {
    if (typeof known(key) !== 'string')
      throw new TemplateError(`a key is a string, not ${describeType(key)}`);
    return key as string;
  });
  let value = args.at(-1) ?? null;
  for (const [index, key] of keys.entries()) {
    if (value instanceof Unknown) return value;
    if (!(value instanceof Map) || value instanceof StringMap) {
      throw new TemplateError(`it cannot look for "${key}" in ${describeType(known(value))}`);
    }
    const found = call.context.read(value, key, call.keySpan(index, 0, key));
    if (found === undefined) return args.at(-2) ?? null;
    value = found;
  }
  return value;
}

// Checks arguments as Go does before it calls a function.
import type { Parameter, TemplateFunction } from '../functions/definition';
import type { Operand } from '../syntax';
import { Unknown } from '../unknown';
import {
  GoObject,
  Int64,
  maxInt,
  NilMap,
  OpenMap,
  StringMap,
  typeName,
  unknownOf,
  type Value,
} from '../values';

/** What a function gets for an argument: a JavaScript number for an `int`, else the value. */
export function convert(
  value: Value,
  { type }: Parameter,
  operand: Operand | undefined,
): Value | undefined {
  const isLiteral = operand?.kind === 'literal';
  // Go makes an empty map or list of nil, except where it comes straight from a field.
  const isAbsent = value === null && operand?.kind !== 'chain';
  switch (type) {
    case 'any':
      return value;
    case 'string':
      if (value instanceof Unknown) return value.placeholder();
      return typeof value === 'string' ? value : undefined;
    case 'bool':
      return typeof value === 'boolean' ? value : undefined;
    case 'int':
      if (typeof value === 'bigint' && value <= maxInt) return Number(value);
      return isLiteral && Number.isInteger(value) && Math.abs(Number(value)) < 2 ** 63
        ? value
        : undefined;
    case 'float':
      if (isLiteral && typeof value === 'bigint') return Number(value);
      return typeof value === 'number' ? value : undefined;
    case 'map': {
      if (value instanceof Map) return value instanceof StringMap ? undefined : value;
      const unknown = unknownOf(value);
      if (unknown) return new OpenMap(unknown);
      return isAbsent ? new NilMap() : undefined;
    }
    case 'list':
      if (isAbsent) return [];
      return typeName(value) === '[]interface {}' ? value : undefined;
  }
}

export function countProblem(
  name: string,
  { parameters }: TemplateFunction,
  count: number,
): string | undefined {
  const isVariadic = parameters.at(-1)?.variadic ?? false;
  const least = parameters.length - Number(isVariadic);
  if (isVariadic ? count >= least : count === least) return undefined;
  const wanted = `${isVariadic ? 'at least ' : ''}${least} argument${least === 1 ? '' : 's'}`;
  const usage = [name, ...parameters.map(parameterLabel)].join(' ');
  return `\`${name}\` takes ${wanted}, but got ${count}: \`${usage}\`.`;
}

export function typeProblem(name: string, parameter: Parameter, value: Value): string {
  const wanted = {
    any: 'a value',
    string: 'a string',
    bool: 'a boolean',
    int: 'an int',
    float: 'a float',
    map: 'a dictionary',
    list: 'a list made with `list`',
  }[parameter.type];
  const remedy = { string: 'toString', int: 'int', float: 'float64' }[parameter.type as string];
  const isScalar = value instanceof Int64 || typeof value !== 'object';
  const hint = remedy && isScalar ? ` Convert it with \`${remedy}\`.` : '';
  return `\`${name}\` needs ${wanted} for ${parameterLabel(parameter)}, but got ${describe(value)}.${hint}`;
}

export function parameterLabel({ name, variadic }: Parameter): string {
  return name.toUpperCase() + (variadic ? '...' : '');
}

/** A value's type, for a message. The value itself may be a secret. */
export function describe(value: Value): string {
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

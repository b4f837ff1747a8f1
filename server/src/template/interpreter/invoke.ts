// Calls a template function: checks its arguments as Go does, passes on unknowns and sensitivity,
// and reports its failure.
import { isHarmlessVariable } from '../../../../common/src/secrets';
import { counted } from '../../../../common/src/wording';
import type { Operand } from '../ast';
import { spend } from '../budget';
import type { Call } from '../context/call';
import { checkLimit, TemplateError } from '../faults';
import {
  parameterLabel,
  UnknownResult,
  type Parameter,
  type TemplateFunction,
} from '../functions/definition';
import { secretInText, Unknown, unknownOfText } from '../unknown';
import {
  describeType,
  Int64,
  maxInt,
  NilMap,
  OpenMap,
  StringMap,
  typeName,
  unknownOf,
  unknownWithin,
  type Value,
} from '../values';

export function invoke(call: Call, definition: TemplateFunction): Value {
  const result = resultOf(call, definition);
  if (!(result instanceof Unknown) || result.kind !== 'random-text') return result;
  // What is computed from such a text, or asked about it, may well be empty or false.
  const { handling, result: type } = definition;
  const isHandedOn =
    type === 'string' ? handling !== 'computes' : type === 'any' && handling === 'inspects';
  return isHandedOn || definition.keepsText ? result : new Unknown(result.reason, result.span);
}

function resultOf(call: Call, definition: TemplateFunction): Value {
  spend(definition.handling === 'computes' ? 10 : 3);
  const args = bind(call, definition);
  if (args instanceof Unknown) return args;
  const { handling } = definition;
  const { sensitivity } = call.context;
  if (handling === 'rearranges') for (const value of call.values) sensitivity.scanEntries(value);
  const result = attempt(call, definition, args);
  if (handling === 'inspects') return result;

  if (typeof result === 'string') {
    checkLimit('string', result.length);
    spend(result.length / 128);
  } else if (Array.isArray(result)) {
    checkLimit('list', result.length);
    spend(result.length / 32);
  }
  if (handling !== 'rearranges' && call.values.some((value) => sensitivity.holds(value))) {
    sensitivity.mark(result);
  }
  return typeof result === 'string' ? (unknownOfText(result) ?? result) : result;
}

/** The arguments for the implementation, or the result where there is no point in calling it. */
function bind(call: Call, definition: TemplateFunction): unknown[] | Unknown {
  const { name, context, values } = call;
  const { parameters, handling } = definition;
  const problem = countProblem(name, definition, values.length);
  if (problem) return context.fail(call.span, problem, () => ({ kind: 'argument' }));

  const args: unknown[] = [];
  const rest: Value[] = [];
  let unknown: Unknown | undefined;
  let index = -1;
  for (const given of values) {
    index++;
    const parameter = parameters[index] ?? parameters.at(-1);
    if (!parameter) break;
    const value = handling === 'reshapes' ? given : (context.unknownConditionIn(given) ?? given);
    const converted = convert(value, parameter, call.operands[index]);
    if (converted === undefined && !(value instanceof Unknown)) {
      const message = typeProblem(name, parameter, value);
      return context.fail(call.argument(index), message, () => ({ kind: 'argument' }));
    }
    if (typeof value === 'string') spend(value.length / (handling === 'computes' ? 16 : 128));
    if (handling === 'computes') {
      if (Array.isArray(value)) spend(value.length);
      unknown = secretFirst(unknown, secretInText(value) ?? unknownWithin(value));
    } else if (converted === undefined)
      unknown = secretFirst(unknown, secretInText(value) ?? unknownOf(value));
    (parameter.variadic ? rest : args).push(converted ?? null);
  }
  if (parameters.at(-1)?.variadic) args.push(rest);
  args.push(call);
  return unknown ?? args;
}

/** What is made of several unknowns is a secret if one of them is. */
function secretFirst(earlier: Unknown | undefined, later: Unknown | undefined) {
  return later?.secret && !earlier?.secret ? later : (earlier ?? later);
}

function attempt(call: Call, { implementation }: TemplateFunction, args: unknown[]): Value {
  try {
    return implementation(...(args as never[]));
  } catch (error) {
    spend(80);
    if (error instanceof UnknownResult) return error.unknown;
    if (!(error instanceof TemplateError)) throw error;
    const { detail } = error;
    const mask = (text: string) => call.context.sensitivity.mask(text, call.values);
    const isOwnWording = detail.kind !== 'execution';
    const message = isOwnWording ? error.message : `\`${call.name}\` fails: ${error.message}.`;
    const isAboutFirst = detail.kind === 'missing-file' || detail.kind === 'missing-env';
    const span = isAboutFirst ? call.argument(0) : call.span;
    const failure = call.context.fail(span, mask(message), () =>
      detail.kind === 'missing-file' ? { ...detail, path: mask(detail.path) } : detail,
    );
    if (detail.kind !== 'missing-env') return failure;
    const kind = isHarmlessVariable(detail.name) ? 'external' : 'fetched-secret';
    return call.unknown(`the variable ${detail.name} is not set`, kind);
  }
}

/** What a function gets for an argument: a JavaScript number for an `int`, else the value. */
function convert(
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

function countProblem(
  name: string,
  { parameters }: TemplateFunction,
  count: number,
): string | undefined {
  const isVariadic = parameters.at(-1)?.variadic ?? false;
  const least = parameters.length - Number(isVariadic);
  if (isVariadic ? count >= least : count === least) return undefined;
  const wanted = `${isVariadic ? 'at least ' : ''}${counted(least, 'argument')}`;
  const usage = [name, ...parameters.map(parameterLabel)].join(' ');
  return `\`${name}\` takes ${wanted}, but got ${count}: \`${usage}\`.`;
}

function typeProblem(name: string, parameter: Parameter, value: Value): string {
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
  return `\`${name}\` needs ${wanted} for ${parameterLabel(parameter)}, but got ${describeType(value)}.${hint}`;
}

// The calls of functions in a template, and what they were given when it was rendered.
import { cached } from '../../../../common/src/collections';
import { recentTraceOf, type Load, type Rendered } from '../../state';
import {
  GoObject,
  OpenMap,
  unknownOf,
  visit,
  type Operand,
  type PipelineCommand,
  type Template,
  type Value,
} from '../../template';
import type { Span } from '../../text/spans';

export type Argument = Operand | PipelineCommand;

export interface FunctionCall {
  readonly name: string;
  readonly command: PipelineCommand;
  /** A value that is piped in comes last, as the command that gives it. */
  readonly args: readonly Argument[];
}

const calls = new WeakMap<Template, readonly FunctionCall[]>();

export function callsIn(template: Template): readonly FunctionCall[] {
  return cached(calls, template, () => {
    const found: FunctionCall[] = [];
    visit(template, (node) => {
      if (node.kind !== 'pipeline' || node.broken) return;
      for (const [index, command] of node.commands.entries()) {
        const [head, ...operands] = command.operands;
        const piped = node.commands.slice(Math.max(index - 1, 0), index);
        if (head.kind === 'function')
          found.push({ name: head.name, command, args: [...operands, ...piped] });
      }
    });
    return found;
  });
}

/** The one operand that an argument is, without the parentheses around it. */
export function operandOf(argument: Argument | undefined): Operand | undefined {
  if (!argument) return undefined;
  if ('operands' in argument)
    return argument.operands.length === 1 ? operandOf(argument.operands[0]) : undefined;
  const isWrapped = argument.kind === 'pipeline' && argument.commands.length === 1;
  return (isWrapped ? operandOf(argument.commands[0]) : undefined) ?? argument;
}

export function literalOf(argument: Argument | undefined): Value | undefined {
  const operand = operandOf(argument);
  return operand?.kind === 'literal' ? operand.value : undefined;
}

/**
 * The keys that lead from the template's data to what an argument gives, where they are all spelt
 * out. It takes `.` for the data, which only a trace can confirm.
 */
export function pathOf(template: Template, argument: Argument | undefined): string[] | undefined {
  const operand = operandOf(argument);
  if (operand?.kind === 'chain') {
    const { target, fields } = operand;
    const isData = target.kind === 'dot' || (target.kind === 'variable' && target.name === '$');
    const start = isData ? [] : pathOf(template, target);
    return start && [...start, ...fields.map(({ name }) => name)];
  }
  const command = operand?.kind === 'pipeline' ? operand.commands.at(-1) : argument;
  const call = callsIn(template).find((each) => each.command === command);
  return call && lookupOf(template, call)?.path;
}

export interface Lookup {
  /** The map that is searched. */
  readonly subject: Argument;
  /** From the template's data to the key. */
  readonly path: string[];
}

const lookups = new WeakMap<FunctionCall, Lookup | undefined>();

/** What a call of `get`, `dig` or the like looks for. These do not fail on a missing key. */
export function lookupOf(template: Template, call: FunctionCall): Lookup | undefined {
  const { name, args } = call;
  const isDotted = name === 'getOrNil' || (name === 'get' && args.length === 3);
  const isMapFirst = name === 'index' || name === 'hasKey';
  if (!isDotted && !isMapFirst && name !== 'dig') return undefined;
  return cached(lookups, call, () => {
    const subject = args.at(isMapFirst ? 0 : -1);
    const keys = (isMapFirst ? args.slice(1) : args.slice(0, isDotted ? 1 : -2)).map(literalOf);
    if (!subject || !keys.every((key) => typeof key === 'string')) return undefined;
    const start = pathOf(template, subject);
    const steps = isDotted ? keys.flatMap((key) => key.split('.')) : keys;
    return start && { subject, path: [...start, ...steps] };
  });
}

export function valueIn({ template, data }: Rendered, argument: Argument): Value | undefined {
  const path = pathOf(template, argument);
  return path && valueAlong(data, path);
}

/** Below a map with unknown keys, it is an unknown. */
export function valueAlong(data: Value, path: readonly string[]): Value | undefined {
  return path.reduce((value: Value | undefined, key) => {
    if (value instanceof OpenMap) return value.has(key) ? value.get(key) : value.unknown;
    if (value instanceof Map) return value.get(key);
    if (value instanceof GoObject) return value.fields.get(key);
    return value === undefined ? undefined : unknownOf(value);
  }, data);
}

/**
 * The values that an expression had. There are none where it was not reached. This renders the
 * template once more, so ask only about one that is under suspicion.
 */
export function valuesAt(load: Load, rendered: Rendered, { file, start, end }: Span): Value[] {
  return recentTraceOf(load, rendered)
    .expressions.filter(
      ({ span }) => span.start === start && span.end === end && span.file === file,
    )
    .map(({ value }) => value);
}

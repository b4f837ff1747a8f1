// Evaluates the pipeline of an action: its commands, operands, fields and calls.
import { spanOf, type Span } from '../../text/spans';
import type { Chain, PipelineCommand, Field, Operand, Pipeline, Variable } from '../ast';
import { spend } from '../budget';
import { Call, type TemplateRunner } from '../context/call';
import type { RenderContext } from '../context/render-context';
import type { VariableScope } from '../context/variable-scope';
import { methodOf, methodNames } from '../functions/methods';
import { Unknown } from '../unknown';
import {
  UnknownWithTruth,
  describeType,
  GoObject,
  maxInt,
  StringMap,
  typeName,
  unknownOf,
  type Value,
} from '../values';
import type { Dialect } from './dialect';
import { invoke } from './invoke';

const noOperands: readonly Operand[] = [];
const execution = () => ({ kind: 'execution' }) as const;

/**
 * Evaluates the expressions of one action. Whatever fails here is reported and gives an unknown, so
 * that the render can go on.
 */
export class Expressions {
  /** The chains that started from no value, and so gave none. Go takes that for any type's nil. */
  private valueless: Set<Operand> | undefined;

  constructor(
    private readonly context: RenderContext,
    private readonly runner: TemplateRunner,
    private readonly dialect: Dialect,
    private readonly dot: Value,
    private readonly scope: VariableScope,
  ) {}

  pipeline(pipeline: Pipeline): Value {
    let value: Value | undefined;
    if (!pipeline.broken) {
      for (const command of pipeline.commands) {
        value = this.command(command, value);
        this.context.tracer?.expression(command, value);
      }
    }
    if (value === undefined) value = this.context.failed(pipeline);
    else this.context.tracer?.expression(pipeline, value);
    for (const variable of pipeline.variables) {
      const binding = pipeline.assigns ? this.scope.find(variable.name) : undefined;
      if (binding) this.scope.assign(binding, value);
      else if (pipeline.assigns && !pipeline.broken)
        this.scope.declare(variable.name, this.undeclared(variable));
      else this.scope.declare(variable.name, value);
    }
    return value;
  }

  private command(command: PipelineCommand, piped?: Value): Value {
    const head = command.operands[0];
    if (command.operands.length === 1 && piped === undefined) {
      if (head.kind !== 'literal' || head.value !== null) return this.operand(head);
      return this.context.fail(head, '`nil` can only be an argument.', execution);
    }
    const operands = command.operands.slice(1);
    if (head.kind === 'function') return this.call(head.name, command, operands, piped);
    if (head.kind === 'chain') return this.chain(head, operands, piped);
    return this.notCallable(head);
  }

  private operand(operand: Operand): Value {
    spend(1);
    const value = this.valueOf(operand);
    this.context.tracer?.expression(operand, value);
    return value;
  }

  private valueOf(operand: Operand): Value {
    switch (operand.kind) {
      case 'dot':
        return this.dot;
      case 'literal':
        if (typeof operand.value !== 'bigint' || operand.value <= maxInt) return operand.value;
        return this.context.fail(operand, 'This number is too large for an `int`.', execution);
      case 'variable': {
        const binding = this.scope.find(operand.name);
        return binding ? binding.value : this.undeclared(operand);
      }
      case 'function':
        return this.call(operand.name, operand, noOperands);
      case 'chain':
        return this.chain(operand, noOperands);
      case 'pipeline':
        return this.pipeline(operand);
    }
  }

  private chain(chain: Chain, operands: readonly Operand[], piped?: Value): Value {
    let value = this.operand(chain.target);
    if (value === null && this.dialect.missingKeysAreNil) {
      (this.valueless ??= new Set()).add(chain);
      return null;
    }
    const last = chain.fields.at(-1);
    const hasArguments = operands.length > 0 || piped !== undefined;
    for (const field of chain.fields) {
      const method =
        this.dialect.methodOf?.(value, field.name) ??
        (value instanceof GoObject ? methodOf(value, field.name) : undefined);
      if (method) {
        const [own, final] = field === last ? [operands, piped] : [noOperands, undefined];
        const values = this.operands(own, final);
        const sensitive = this.context.sensitivity.holds(value);
        value = invoke(new Call(this.context, this.runner, field.name, field, own, values), method);
        if (sensitive) this.context.sensitivity.mark(value);
      } else if (field === last && hasArguments && !(value instanceof Unknown)) {
        return this.notCallable(chain);
      } else {
        value = this.field(value, field);
      }
      this.context.tracer?.expression(
        { file: chain.file, start: chain.start, end: field.end },
        value,
      );
    }
    return value;
  }

  private field(receiver: Value, field: Field): Value {
    const { context } = this;
    const { name } = field;
    if (receiver instanceof Map) {
      const value = context.read(receiver, name, field);
      if (value !== undefined) return value;
      if (this.dialect.missingKeysAreNil) return receiver instanceof StringMap ? '' : null;
      return context.options.lenient ? null : context.missingKey(receiver, name, field);
    }
    const value =
      receiver instanceof GoObject ? context.readField(receiver, name) : unknownOf(receiver);
    if (value !== undefined) return value;
    if (receiver === null && context.options.lenient) return null;
    const isObject = receiver instanceof GoObject;
    const message = isObject
      ? `There is no field \`${name}\` here.`
      : `There is no \`.${name}\` in ${describeType(receiver)}.`;
    return context.fail(field, message, () => ({
      kind: 'missing-field',
      name,
      type: typeName(receiver),
      siblings: isObject ? [...receiver.fields.keys(), ...methodNames(receiver)] : [],
    }));
  }

  private call(name: string, span: Span, operands: readonly Operand[], piped?: Value): Value {
    if ((name === 'and' || name === 'or') && (operands.length > 0 || piped !== undefined)) {
      return this.shortCircuit(name === 'or', operands, piped);
    }
    const values = this.operands(operands, piped);
    const definition = this.dialect.functions.get(name);
    if (!definition) return this.context.failed(span);
    const { valueless } = this;
    const written = valueless
      ? operands.map((one): Operand =>
          valueless.has(one) ? { ...spanOf(one), kind: 'literal', value: null } : one,
        )
      : operands;
    return invoke(new Call(this.context, this.runner, name, span, written, values), definition);
  }

  private operands(operands: readonly Operand[], piped?: Value): Value[] {
    const values = operands.map((operand) => this.operand(operand));
    if (piped !== undefined) values.push(piped);
    return values;
  }

  /** `and` stops at the first false value, and `or` at the first true one. */
  private shortCircuit(stopsAt: boolean, operands: readonly Operand[], piped?: Value): Value {
    let value: Value = null;
    for (const [index, operand] of operands.entries()) {
      value = this.operand(operand);
      const truth = this.context.truth(value);
      if (truth === stopsAt) return value;
      if (typeof truth === 'boolean') continue;
      const rest = operands.slice(index + 1);
      if (rest.length === 0 && piped === undefined) return value;
      const later = this.context.underUnknownCondition(truth, this.scope, () =>
        this.shortCircuit(stopsAt, rest, piped),
      );
      return this.context.truth(later) === stopsAt ? new UnknownWithTruth(truth, stopsAt) : truth;
    }
    return piped === undefined ? value : piped;
  }

  private undeclared(variable: Variable): Unknown {
    const message = `The variable \`${variable.name}\` is not declared here.`;
    return this.context.fail(variable, message, execution);
  }

  private notCallable(head: Operand): Unknown {
    const message =
      'This is not a function, so it takes no arguments and nothing can be piped to it.';
    return this.context.fail(head, message, () => ({ kind: 'argument' }));
  }
}

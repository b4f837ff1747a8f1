// Evaluates the pipeline of an action: its commands, operands, fields and calls.
import { spanOf, type Span } from '../../text/spans';
import { spend } from '../budget';
import { Call, type TemplateRunner } from '../context/call';
import type { RenderContext } from '../context/render-context';
import type { VariableScope } from '../context/variable-scope';
import { methodOf, methodNames } from '../functions/methods';
import { findFunction } from '../functions/table';
import type { Chain, PipelineCommand, Field, Operand, Pipeline, Variable } from '../syntax';
import { Unknown } from '../unknown';
import {
  UnknownWithTruth,
  describeType,
  GoObject,
  maxInt,
  typeName,
  unknownOf,
  type Value,
} from '../values';
import { invoke } from './invoke';

const noOperands: readonly Operand[] = [];
const execution = () => ({ kind: 'execution' }) as const;

/** Whatever fails here is reported and gives an unknown, so that the render can go on. */
export class Expressions {
  constructor(
    private readonly context: RenderContext,
    private readonly runner: TemplateRunner,
  ) {}

  pipeline(pipeline: Pipeline, dot: Value, scope: VariableScope): Value {
    let value: Value | undefined;
    if (!pipeline.broken) {
      for (const command of pipeline.commands) {
        value = this.command(command, dot, scope, value);
        this.context.tracer?.expression(command, value);
      }
    }
    if (value === undefined) value = this.context.failed(pipeline);
    else this.context.tracer?.expression(pipeline, value);
    for (const variable of pipeline.variables) {
      const binding = pipeline.assigns ? scope.find(variable.name) : undefined;
      if (binding) scope.assign(binding, value);
      else if (pipeline.assigns && !pipeline.broken)
        scope.declare(variable.name, this.undeclared(variable));
      else scope.declare(variable.name, value);
    }
    return value;
  }

  /**
   * Runs `work` under an unknown condition: its faults are not certain, and its effects are
   * unknown.
   */
  underUnknownCondition<T>(unknown: Unknown, scope: VariableScope, work: () => T): T {
    spend(10);
    this.context.unknownConditions++;
    const result = scope.underUnknownCondition(unknown, () =>
      this.context.mutations.underUnknownCondition(unknown, work),
    );
    this.context.unknownConditions--;
    return result;
  }

  private command(
    command: PipelineCommand,
    dot: Value,
    scope: VariableScope,
    piped: Value | undefined,
  ): Value {
    const [head] = command.operands;
    if (command.operands.length === 1 && piped === undefined) {
      if (head.kind !== 'literal' || head.value !== null) return this.operand(head, dot, scope);
      return this.context.fail(head, '`nil` can only be an argument.', execution);
    }
    const operands = command.operands.slice(1);
    if (head.kind === 'function') return this.call(head.name, command, operands, dot, scope, piped);
    if (head.kind === 'chain') return this.chain(head, dot, scope, operands, piped);
    return this.notCallable(head);
  }

  private operand(operand: Operand, dot: Value, scope: VariableScope): Value {
    spend(1);
    const value = this.valueOf(operand, dot, scope);
    this.context.tracer?.expression(operand, value);
    return value;
  }

  private valueOf(operand: Operand, dot: Value, scope: VariableScope): Value {
    switch (operand.kind) {
      case 'dot':
        return dot;
      case 'literal':
        if (typeof operand.value !== 'bigint' || operand.value <= maxInt) return operand.value;
        return this.context.fail(operand, 'This number is too large for an `int`.', execution);
      case 'variable': {
        const binding = scope.find(operand.name);
        return binding ? binding.value : this.undeclared(operand);
      }
      case 'function':
        return this.call(operand.name, operand, noOperands, dot, scope, undefined);
      case 'chain':
        return this.chain(operand, dot, scope, noOperands, undefined);
      case 'pipeline':
        return this.pipeline(operand, dot, scope);
    }
  }

  private chain(
    chain: Chain,
    dot: Value,
    scope: VariableScope,
    operands: readonly Operand[],
    piped: Value | undefined,
  ): Value {
    let value = this.operand(chain.target, dot, scope);
    const last = chain.fields.at(-1);
    const hasArguments = operands.length > 0 || piped !== undefined;
    for (const field of chain.fields) {
      const method = value instanceof GoObject ? methodOf(value, field.name) : undefined;
      if (method) {
        const [own, final] = field === last ? [operands, piped] : [noOperands, undefined];
        const values = this.operands(own, dot, scope, final);
        const sensitive = this.context.sensitivity.holds(value);
        value = invoke(new Call(this.context, this.runner, field.name, field, own, values), method);
        if (sensitive) this.context.sensitivity.mark(value);
      } else if (field === last && hasArguments && !(value instanceof Unknown)) {
        return this.notCallable(chain);
      } else {
        value = this.field(value, field, chain);
      }
      this.context.tracer?.expression(
        { file: chain.file, start: chain.start, end: field.end },
        value,
      );
    }
    return value;
  }

  private field(receiver: Value, field: Field, chain: Chain): Value {
    const { context } = this;
    const { name } = field;
    if (receiver instanceof Map) {
      const value = context.read(receiver, name, field);
      if (value !== undefined) return value;
      return context.options.lenient ? null : context.missingKey(receiver, name, field, chain);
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
      expression: spanOf(context.place(chain)),
      action: spanOf(context.place(context.action)),
    }));
  }

  private call(
    name: string,
    span: Span,
    operands: readonly Operand[],
    dot: Value,
    scope: VariableScope,
    piped: Value | undefined,
  ): Value {
    if ((name === 'and' || name === 'or') && (operands.length > 0 || piped !== undefined)) {
      return this.shortCircuit(name === 'or', operands, dot, scope, piped);
    }
    const values = this.operands(operands, dot, scope, piped);
    const definition = findFunction(name);
    if (!definition) return this.context.failed(span);
    return invoke(new Call(this.context, this.runner, name, span, operands, values), definition);
  }

  private operands(
    operands: readonly Operand[],
    dot: Value,
    scope: VariableScope,
    piped: Value | undefined,
  ): Value[] {
    const values = operands.map((operand) => this.operand(operand, dot, scope));
    if (piped !== undefined) values.push(piped);
    return values;
  }

  /** `and` stops at the first false value, and `or` at the first true one. */
  private shortCircuit(
    stopsAt: boolean,
    operands: readonly Operand[],
    dot: Value,
    scope: VariableScope,
    piped: Value | undefined,
  ): Value {
    let value: Value = null;
    for (const [index, operand] of operands.entries()) {
      value = this.operand(operand, dot, scope);
      const truth = this.context.truth(value);
      if (truth === stopsAt) return value;
      if (typeof truth === 'boolean') continue;
      const rest = operands.slice(index + 1);
      if (rest.length === 0 && piped === undefined) return value;
      const later = this.underUnknownCondition(truth, scope, () =>
        this.shortCircuit(stopsAt, rest, dot, scope, piped),
      );
      return this.context.truth(later) === stopsAt ? new UnknownWithTruth(truth, stopsAt) : truth;
    }
    return piped === undefined ? value : piped;
  }

  private undeclared(variable: Variable): Unknown {
    return this.context.fail(
      variable,
      `The variable \`${variable.name}\` is not declared here.`,
      execution,
    );
  }

  private notCallable(head: Operand): Unknown {
    const message =
      'This is not a function, so it takes no arguments and nothing can be piped to it.';
    return this.context.fail(head, message, () => ({ kind: 'argument' }));
  }
}

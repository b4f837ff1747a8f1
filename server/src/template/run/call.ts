import type { Span } from '../../text/spans';
import { spend } from '../budget';
import { checkLimit, TemplateError } from '../faults';
import { Undecided, type TemplateFunction } from '../functions/definition';
import type { Operand } from '../syntax';
import { Unknown, unknownOfText } from '../unknown';
import { unknownOf, unknownWithin, type Value, type ValueMap } from '../values';
import { convert, countProblem, typeProblem } from './arguments';
import type { Interpreter } from './interpreter';
import type { Run } from './run';

/** One call of a function, and the function's way to the render around it. */
export class Call {
  constructor(
    readonly run: Run,
    readonly interpreter: Interpreter,
    readonly name: string,
    readonly span: Span,
    private readonly operands: readonly Operand[],
    /** Those of the operands, then the piped one. */
    private readonly values: readonly Value[],
  ) {}

  invoke(definition: TemplateFunction): Value {
    spend(definition.handling === 'computes' ? 10 : 3);
    const args = this.bind(definition);
    if (args instanceof Unknown) return args;
    const { handling } = definition;
    const { sensitivity } = this.run;
    if (handling === 'rearranges') for (const value of this.values) sensitivity.survey(value);
    const result = this.attempt(definition, args);
    if (handling === 'inspects') return result;

    if (typeof result === 'string') {
      checkLimit('string', result.length);
      spend(result.length / 128);
    } else if (Array.isArray(result)) {
      checkLimit('list', result.length);
      spend(result.length / 32);
    }
    if (handling !== 'rearranges' && this.values.some((value) => sensitivity.holds(value))) {
      sensitivity.mark(result);
    }
    return typeof result === 'string' ? (unknownOfText(result) ?? result) : result;
  }

  /** Where an argument is written. A piped one is blamed on the call. */
  argument(index: number): Span {
    return this.operands[index] ?? this.span;
  }

  /** Where a key is written, within an argument that is a plain string such as `"a.b"`. */
  keySpan(index: number, offset: number, key: string): Span {
    const operand = this.operands[index];
    const text = operand?.kind === 'literal' ? operand.value : undefined;
    if (typeof text !== 'string' || !operand || operand.end - operand.start !== text.length + 2) {
      return this.argument(index);
    }
    const start = operand.start + 1 + offset;
    return { file: operand.file, start, end: start + key.length };
  }

  /** The result of a function that only running it could tell. */
  unknown(reason: string): Unknown {
    return this.run.unknown(this.run.sensitivity.mask(reason, this.values), this.span);
  }

  /** A map that the call made, which the template may change freely. */
  made<T extends ValueMap>(map: T): T {
    spend(map.size / 2);
    return this.run.mutations.adopt(map);
  }

  /** The arguments for the implementation, or the result where there is no point in calling it. */
  private bind(definition: TemplateFunction): unknown[] | Unknown {
    const { name, run, values } = this;
    const { parameters, handling } = definition;
    const problem = countProblem(name, definition, values.length);
    if (problem) return run.fail(this.span, problem, () => ({ kind: 'argument' }));

    const args: unknown[] = [];
    const rest: Value[] = [];
    let unknown: Unknown | undefined;
    for (const [index, given] of values.entries()) {
      const parameter = parameters[index] ?? parameters.at(-1);
      if (!parameter) break;
      const value = handling === 'reshapes' ? given : (run.doubtOf(given) ?? given);
      const converted = convert(value, parameter, this.operands[index]);
      if (converted === undefined && !(value instanceof Unknown)) {
        const message = typeProblem(name, parameter, value);
        return run.fail(this.argument(index), message, () => ({ kind: 'argument' }));
      }
      if (typeof value === 'string') spend(value.length / (handling === 'computes' ? 16 : 128));
      if (handling === 'computes') {
        if (Array.isArray(value)) spend(value.length);
        unknown ??= unknownWithin(value);
      } else if (converted === undefined) unknown ??= unknownOf(value);
      (parameter.variadic ? rest : args).push(converted ?? null);
    }
    if (parameters.at(-1)?.variadic) args.push(rest);
    args.push(this);
    return unknown ?? args;
  }

  private attempt({ implementation }: TemplateFunction, args: unknown[]): Value {
    try {
      return implementation(...(args as never[]));
    } catch (error) {
      spend(80);
      if (error instanceof Undecided) return error.unknown;
      if (!(error instanceof TemplateError)) throw error;
      const { detail } = error;
      const mask = (text: string) => this.run.sensitivity.mask(text, this.values);
      const isOwnWording = detail.kind !== 'execution';
      const message = isOwnWording ? error.message : `\`${this.name}\` fails: ${error.message}.`;
      const isAboutFirst = detail.kind === 'missing-file' || detail.kind === 'missing-env';
      const failure = this.run.fail(
        isAboutFirst ? this.argument(0) : this.span,
        mask(message),
        () => {
          return detail.kind === 'missing-file' ? { ...detail, path: mask(detail.path) } : detail;
        },
      );
      if (detail.kind !== 'missing-env') return failure;
      return this.unknown(`the variable ${detail.name} is not set`);
    }
  }
}

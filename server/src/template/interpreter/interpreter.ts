// Runs the nodes of a template and writes their output. Under an unknown condition, it runs both
// branches.
import { cached } from '../../../../common/src/collections';
import { spanOf, type Passage, type Span } from '../../text/spans';
import {
  computedFile,
  type ActionNode,
  type ControlNode,
  type Pipeline,
  type Template,
  type TemplateNode,
} from '../ast';
import { spend } from '../budget';
import type { TemplateRunner } from '../context/call';
import type { RenderContext } from '../context/render-context';
import { VariableScope } from '../context/variable-scope';
import { checkLimit, LimitError } from '../faults';
import type { FunctionTable } from '../functions/definition';
import { formatValue } from '../go/format';
import { Output, type Fragment } from '../output';
import { lex } from '../parse/lexer';
import { parse } from '../parse/parser';
import { TextCache } from '../text-cache';
import { Unknown, unknownInText } from '../unknown';
import { canFollow } from '../unknown-lines';
import { UnknownEntry, type Value } from '../values';
import { Definitions } from './definitions';
import type { Dialect } from './dialect';
import { Expressions } from './expressions';
import { iterationsOf, type Iterations } from './iterations';

/** A `break` or `continue` on its way to its loop. With `unknown`, it may not have happened. */
type Jump = { readonly kind: 'break' | 'continue'; readonly unknown?: Unknown } | undefined;

const computedTemplates = new Map<FunctionTable, TextCache<Template>>();

export class Interpreter implements TemplateRunner {
  private output = new Output();
  private scope = new VariableScope(null);
  private definitions: Definitions;
  /** The calls in progress, each with the number of unknown conditions around it. */
  private readonly calls: { nodes: readonly TemplateNode[]; unknownConditions: number }[] = [];

  constructor(
    private readonly context: RenderContext,
    template: Template,
    private readonly dialect: Dialect,
  ) {
    this.definitions = new Definitions(template, context.host, dialect.definitions);
  }

  render(data: Value): Fragment {
    this.scope = new VariableScope(data);
    this.walk(this.definitions.mainNodes(), data);
    return this.output;
  }

  include(name: string, data: Value, nameSpan: Span, call: Span): Fragment | Unknown {
    const body = this.definitions.find(name);
    // Inside `tpl`, a name may stand for another definition.
    if (body && this.dialect.reuse && !this.definitions.caller) {
      const { context } = this;
      return this.dialect.reuse(body, data, () => {
        const { failures } = context;
        const output = this.nested(body.nodes, data, call);
        return { output, isPure: context.failures === failures && !context.mutations.changedData };
      });
    }
    if (body) return this.nested(body.nodes, data, call);
    if (this.definitions.mayBeIncomplete()) return this.context.failed(call);
    const shown = this.context.sensitivity.mask(name, [name]);
    return this.context.fail(nameSpan, `No template "${shown}" is defined.`, () => {
      return {
        kind: 'unknown-template',
        name: shown,
        known: [...this.definitions.byName().keys()],
      };
    });
  }

  expand(text: string, data: Value, call: Span): Fragment | Unknown {
    // An unknown between the actions is mere text, but inside one it could mean anything.
    for (const { kind, start, end } of unknownInText(text) ? lex(text) : []) {
      const unknown = kind === 'action' && unknownInText(text.slice(start, end));
      if (unknown) return unknown;
    }
    const { context, definitions, dialect } = this;
    const { tplCall } = context;
    const [piece, more] = context.fragmentOf(text)?.pieces ?? [];
    const { file, start } =
      piece?.literal && !more ? piece.source : { file: computedFile, start: 0 };
    spend(15 + text.length / 64);
    const parsed = cached(computedTemplates, dialect.functions, () => new TextCache<Template>());
    const template = parsed.get(`${start} ${file}\n${text}`, () => {
      spend(text.length);
      return parse(text, file, start, dialect.functions);
    });
    context.tplCall = spanOf(context.place(call));
    for (const fault of template.faults) {
      if (fault.kind === 'limit') throw new LimitError(fault.limit);
      if (!context.sensitivity.holds(text)) context.fail(fault.span, fault.message, () => fault);
      else context.fail(fault.span, 'The text is no valid template.', () => ({ kind: 'syntax' }));
    }
    this.definitions = new Definitions(template, context.host, dialect.definitions, definitions);
    const fragment = this.nested(this.definitions.mainNodes(), data, call);
    [this.definitions, context.tplCall] = [definitions, tplCall];
    return fragment;
  }

  private nested(nodes: readonly TemplateNode[], data: Value, call: Span): Fragment {
    const { context, scope } = this;
    const { action } = context;
    // Recursion that only an unknown condition can end would never end here.
    if (
      this.calls.some(
        (outer) => outer.nodes === nodes && outer.unknownConditions < context.unknownConditions,
      )
    ) {
      context.failures++;
      const unknown = context.unknown('a template calls itself under an unknown condition', call);
      return this.capture(() => void this.write(unknown.placeholder(), call))[0];
    }
    checkLimit(
      'recursion',
      this.calls.push({ nodes, unknownConditions: context.unknownConditions }),
    );
    this.scope = new VariableScope(data);
    const [fragment] = this.capture(() =>
      this.through('include', call, () => this.walk(nodes, data)),
    );
    this.scope = scope;
    context.action = action;
    this.calls.pop();
    return fragment;
  }

  private walk(nodes: readonly TemplateNode[], dot: Value, from = 0): Jump {
    for (let index = from, node; (node = nodes[index]); index++) {
      const jump = this.step(node, dot);
      if (!jump) continue;
      if (!jump.unknown) return jump;
      const later = this.writeConditionally(jump.unknown, () => this.walk(nodes, dot, index + 1));
      return later?.kind === 'break' ? { ...jump, kind: 'break' } : jump;
    }
    return undefined;
  }

  private step(node: TemplateNode, dot: Value): Jump {
    const { context } = this;
    spend(1);
    switch (node.kind) {
      case 'text':
        this.output.write(
          node.text,
          context.sourceOf(node),
          node.file !== computedFile,
          context.via,
        );
        return undefined;
      case 'action':
        return this.print(node, dot);
      case 'if':
      case 'with':
      case 'range': {
        const size = this.scope.size;
        const value = this.evaluate(node.head, node.pipeline, dot, false);
        const jump =
          node.kind === 'range' ? this.loop(node, value, dot) : this.choose(node, value, dot);
        this.scope.release(size);
        return jump;
      }
      case 'template': {
        context.begin(node);
        const data = node.pipeline ? this.evaluate(node, node.pipeline, dot, false) : null;
        const result = this.include(node.name.value, data, node.name, node);
        if (result instanceof Unknown) this.write(result.placeholder(), node);
        else this.output.append(result);
        return undefined;
      }
      case 'break':
      case 'continue':
        return { kind: node.kind };
      case 'broken':
      case 'comment':
        return undefined;
    }
  }

  private evaluate(action: Span, pipeline: Pipeline, dot: Value, prints: boolean): Value {
    this.context.begin(action);
    const record = this.context.tracer?.action(action, dot, this.scope, prints);
    const value = new Expressions(this.context, this, this.dialect, dot, this.scope).pipeline(
      pipeline,
    );
    record?.(value);
    return value;
  }

  private print(node: ActionNode, dot: Value): undefined {
    const { pipeline } = node;
    const prints = pipeline.variables.length === 0 || pipeline.broken;
    const value = this.evaluate(node, pipeline, dot, prints);
    if (!prints) return;
    const fragment = typeof value === 'string' ? this.context.fragmentOf(value) : undefined;
    const sensitive = this.context.sensitivity.holds(value);
    if (fragment && (!sensitive || fragment.pieces.some((piece) => piece.sensitive)))
      this.output.append(fragment);
    else this.write(value === null ? '<no value>' : formatValue(value), node, sensitive);
  }

  private write(text: string, node: Span, sensitive = false): void {
    this.output.write(text, this.context.sourceOf(node), false, this.context.via, sensitive);
  }

  private choose(node: ControlNode, value: Value, dot: Value): Jump {
    const truth = this.context.truth(value);
    const inner = node.kind === 'with' ? value : dot;
    this.context.tracer?.branch(node.body, truth !== false);
    this.context.tracer?.branch(node.otherwise, truth !== true);
    if (truth === true) return this.walk(node.body.nodes, inner);
    if (truth === false) return node.otherwise && this.walk(node.otherwise.nodes, dot);
    return this.writeBothBranches(node, truth, () => this.walk(node.body.nodes, inner), dot);
  }

  /** Writes both sides of a node whose choice is unknown. */
  private writeBothBranches(
    node: ControlNode,
    unknown: Unknown,
    first: () => Jump,
    dot: Value,
  ): Jump {
    const [body, jump] = this.underUnknownCondition(unknown, first);
    const [otherwise, other] = this.underUnknownCondition(unknown, () =>
      this.walk(node.otherwise?.nodes ?? [], dot),
    );
    const text = body.text + otherwise.text;
    if (canFollow(body.text, otherwise.text)) {
      this.appendUnknownRegion(body, unknown);
      this.appendUnknownRegion(otherwise, unknown);
    } else {
      const [lead, tail] = [text.length - text.trimStart().length, text.trimEnd().length];
      this.write(text.slice(0, lead) + unknown.placeholder() + text.slice(tail), node);
    }
    const strongest = jump?.kind === 'break' ? jump : (other ?? jump);
    return strongest && { kind: strongest.kind, unknown };
  }

  private loop(node: ControlNode, value: Value, dot: Value): Jump {
    const { known, more } = iterationsOf(value, node.pipeline, this.context);
    const hasRun = this.through('loop', node.head, () => this.iterations(node, known));
    this.context.tracer?.branch(node.body, hasRun || more !== undefined);
    this.context.tracer?.branch(node.otherwise, !hasRun);
    const otherwise = hasRun ? undefined : node.otherwise;
    const iteration = (item: Value) =>
      void this.through('loop', node.head, () => this.iteration(node, item, item));
    const jump = more
      ? this.writeBothBranches({ ...node, otherwise }, more, () => iteration(more), dot)
      : otherwise && this.walk(otherwise.nodes, dot);
    // In Go, a `break` in the `else` of a loop ends that loop rather than the one around it.
    return jump?.kind === 'continue' ? jump : undefined;
  }

  /** Runs the known iterations of a loop, and tells whether there were any. */
  private iterations(node: ControlNode, entries: Iterations['known']): boolean {
    let hasRun = false;
    let mayHaveEnded: Unknown | undefined;
    for (const [key, item] of entries) {
      hasRun = true;
      const unknownCondition = mayHaveEnded ?? (item instanceof UnknownEntry ? item : undefined);
      const iteration = () => this.iteration(node, key, item);
      const jump = unknownCondition
        ? this.writeConditionally(unknownCondition, iteration)
        : iteration();
      if (jump?.kind !== 'break') continue;
      mayHaveEnded = jump.unknown ?? unknownCondition;
      if (!jump.unknown && !(item instanceof UnknownEntry)) break;
    }
    return hasRun;
  }

  private iteration({ pipeline, body }: ControlNode, key: Value, item: Value): Jump {
    const { scope } = this;
    const { variables } = pipeline;
    spend(1);
    for (const [index, { name }] of variables.entries()) {
      const binding = scope.find(name);
      if (binding) scope.assign(binding, index === variables.length - 1 ? item : key);
    }
    const size = scope.size;
    const jump = this.walk(body.nodes, item);
    scope.release(size);
    return jump;
  }

  /** Runs `work` under an unknown condition, and gives its output instead of writing it. */
  private underUnknownCondition(unknown: Unknown, work: () => Jump): [Fragment, Jump] {
    const size = this.scope.size;
    const result = this.capture(() =>
      this.context.underUnknownCondition(unknown, this.scope, work),
    );
    this.scope.release(size);
    return result;
  }

  /**
   * Runs `work` under an unknown condition, and writes its output as a region that may be absent.
   */
  private writeConditionally(unknown: Unknown, work: () => Jump): Jump {
    const [fragment, jump] = this.underUnknownCondition(unknown, work);
    this.appendUnknownRegion(fragment, unknown);
    return jump;
  }

  private appendUnknownRegion(fragment: Fragment, unknown: Unknown): void {
    const start = this.output.text.length;
    this.output.append(fragment);
    if (fragment.text !== '')
      this.output.unknownRegions.push({ start, end: this.output.text.length, unknown });
  }

  private capture(work: () => Jump): [Fragment, Jump] {
    const outer = this.output;
    const inner = (this.output = new Output());
    const jump = work();
    this.output = outer;
    return [inner, jump];
  }

  private through<T>(kind: Passage['kind'], span: Span, work: () => T): T {
    const { context } = this;
    const outer = context.via;
    spend(2 + (outer?.length ?? 0) / 4);
    if (!context.options.unmapped)
      context.via = [{ kind, span: spanOf(context.place(span)) }, ...(outer ?? [])];
    const result = work();
    context.via = outer;
    return result;
  }
}

import { spanOf, type Passage, type Span } from '../../text/spans';
import { spend } from '../budget';
import { checkLimit, LimitError } from '../faults';
import { formatValue } from '../go/format';
import { parse } from '../parse/parser';
import { Recent } from '../recent';
import {
  computedFile,
  type ActionNode,
  type ControlNode,
  type Pipeline,
  type Template,
  type TemplateNode,
} from '../syntax';
import { Unknown } from '../unknown';
import { DoubtfulEntry, type Value } from '../values';
import { Definitions } from './definitions';
import { Expressions } from './expressions';
import { canFollow } from './line-shapes';
import { Output, type Fragment } from './output';
import type { Run } from './run';
import { Scope } from './scope';
import { turnsOf, type Turns } from './turns';

/** A `break` or `continue` on its way to its loop. With `unknown`, it may not have happened. */
type Jump = { readonly kind: 'break' | 'continue'; readonly unknown?: Unknown } | undefined;

const computedTemplates = new Recent<Template>();

/** Runs the nodes of a template, and writes their output. */
export class Interpreter {
  private readonly expressions: Expressions;
  private output = new Output();
  private scope = new Scope(null);
  private definitions: Definitions;
  /** The calls in progress, each with the number of unknown conditions around it. */
  private readonly calls: { nodes: readonly TemplateNode[]; doubts: number }[] = [];

  constructor(
    private readonly run: Run,
    template: Template,
  ) {
    this.definitions = new Definitions(template, run.host);
    this.expressions = new Expressions(run, this);
  }

  render(data: Value): Fragment {
    this.scope = new Scope(data);
    this.walk(this.definitions.mainNodes(), data);
    return this.output;
  }

  /** The output of a definition. */
  include(name: string, data: Value, nameSpan: Span, call: Span): Fragment | Unknown {
    const bodies = this.definitions.byName();
    const body = bodies.get(name);
    if (body) return this.nested(body.nodes, data, call);
    if (this.definitions.mayBeIncomplete()) return this.run.failed(call);
    const shown = this.run.sensitivity.mask(name, [name]);
    return this.run.fail(nameSpan, `No template "${shown}" is defined.`, () => {
      return { kind: 'unknown-template', name: shown, known: [...bodies.keys()] };
    });
  }

  /** The output of a text taken as a template. It sees the partials, but not this file's definitions. */
  expand(text: string, data: Value, call: Span): Fragment {
    const { run, definitions } = this;
    const { standIn } = run;
    const [piece, more] = run.fragmentOf(text)?.pieces ?? [];
    const { file, start } =
      piece?.literal && !more ? piece.source : { file: computedFile, start: 0 };
    spend(15 + text.length / 64);
    const template = computedTemplates.get(`${start} ${file}\n${text}`, () => {
      spend(text.length);
      return parse(text, file, start);
    });
    run.standIn = spanOf(run.place(call));
    for (const fault of template.faults) {
      if (fault.kind === 'limit') throw new LimitError(fault.limit);
      if (!run.sensitivity.holds(text)) run.fail(fault.span, fault.message, () => fault);
      else run.fail(fault.span, 'The text is no valid template.', () => ({ kind: 'syntax' }));
    }
    this.definitions = new Definitions(template, run.host);
    const fragment = this.nested(this.definitions.mainNodes(), data, call);
    [this.definitions, run.standIn] = [definitions, standIn];
    return fragment;
  }

  private nested(nodes: readonly TemplateNode[], data: Value, call: Span): Fragment {
    const { run, scope } = this;
    const { action } = run;
    // Recursion that only an unknown condition can end would never end here.
    if (this.calls.some((outer) => outer.nodes === nodes && outer.doubts < run.doubts)) {
      const unknown = run.unknown('a template calls itself under an unknown condition', call);
      return this.capture(() => void this.write(unknown.placeholder(), call))[0];
    }
    checkLimit('recursion', this.calls.push({ nodes, doubts: run.doubts }));
    this.scope = new Scope(data);
    const [fragment] = this.capture(() =>
      this.through('include', call, () => this.walk(nodes, data)),
    );
    this.scope = scope;
    run.action = action;
    this.calls.pop();
    return fragment;
  }

  private walk(nodes: readonly TemplateNode[], dot: Value, from = 0): Jump {
    for (let index = from, node; (node = nodes[index]); index++) {
      const jump = this.step(node, dot);
      if (!jump) continue;
      if (!jump.unknown) return jump;
      const later = this.maybe(jump.unknown, () => this.walk(nodes, dot, index + 1));
      return later?.kind === 'break' ? { ...jump, kind: 'break' } : jump;
    }
    return undefined;
  }

  private step(node: TemplateNode, dot: Value): Jump {
    const { run } = this;
    spend(1);
    switch (node.kind) {
      case 'text':
        this.output.write(node.text, run.place(node), node.file !== computedFile, run.via, false);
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
        run.begin(node);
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
    this.run.begin(action);
    const record = this.run.tracer?.action(action, dot, this.scope, prints);
    const value = this.expressions.pipeline(pipeline, dot, this.scope);
    record?.(value);
    return value;
  }

  private print(node: ActionNode, dot: Value): undefined {
    const { pipeline } = node;
    const prints = pipeline.variables.length === 0 || pipeline.broken;
    const value = this.evaluate(node, pipeline, dot, prints);
    if (!prints) return;
    const fragment = typeof value === 'string' ? this.run.fragmentOf(value) : undefined;
    const sensitive = this.run.sensitivity.holds(value);
    if (fragment && (!sensitive || fragment.pieces.some((piece) => piece.sensitive)))
      this.output.append(fragment);
    else this.write(value === null ? '<no value>' : formatValue(value), node, sensitive);
  }

  private write(text: string, node: Span, sensitive = false): void {
    this.output.write(text, this.run.place(node), false, this.run.via, sensitive);
  }

  private choose(node: ControlNode, value: Value, dot: Value): Jump {
    const truth = this.run.truth(value);
    const inner = node.kind === 'with' ? value : dot;
    this.run.tracer?.branch(node.body, truth !== false);
    this.run.tracer?.branch(node.otherwise, truth !== true);
    if (truth === true) return this.walk(node.body.nodes, inner);
    if (truth === false) return node.otherwise && this.walk(node.otherwise.nodes, dot);
    return this.either(node, truth, () => this.walk(node.body.nodes, inner), dot);
  }

  /** Writes both sides of a node whose choice is unknown. */
  private either(node: ControlNode, unknown: Unknown, first: () => Jump, dot: Value): Jump {
    const [body, jump] = this.perhaps(unknown, first);
    const [otherwise, other] = this.perhaps(unknown, () =>
      this.walk(node.otherwise?.nodes ?? [], dot),
    );
    const text = body.text + otherwise.text;
    if (canFollow(body.text, otherwise.text)) {
      this.appendMaybe(body, unknown);
      this.appendMaybe(otherwise, unknown);
    } else {
      const [lead, tail] = [text.length - text.trimStart().length, text.trimEnd().length];
      this.write(text.slice(0, lead) + unknown.placeholder() + text.slice(tail), node);
    }
    const strongest = jump?.kind === 'break' ? jump : (other ?? jump);
    return strongest && { kind: strongest.kind, unknown };
  }

  private loop(node: ControlNode, value: Value, dot: Value): Jump {
    const { known, more } = turnsOf(value, node.pipeline, this.run);
    const hasRun = this.through('loop', node.head, () => this.turns(node, known));
    this.run.tracer?.branch(node.body, hasRun || more !== undefined);
    this.run.tracer?.branch(node.otherwise, !hasRun);
    const otherwise = hasRun ? undefined : node.otherwise;
    const turn = (item: Value) =>
      void this.through('loop', node.head, () => this.turn(node, item, item));
    const jump = more
      ? this.either({ ...node, otherwise }, more, () => turn(more), dot)
      : otherwise && this.walk(otherwise.nodes, dot);
    // In Go, a `break` in the `else` of a loop ends that loop rather than the one around it.
    return jump?.kind === 'continue' ? jump : undefined;
  }

  /** Tells whether there were any. */
  private turns(node: ControlNode, entries: Turns['known']): boolean {
    let hasRun = false;
    let mayHaveEnded: Unknown | undefined;
    for (const [key, item] of entries) {
      hasRun = true;
      const doubt = mayHaveEnded ?? (item instanceof DoubtfulEntry ? item : undefined);
      const turn = () => this.turn(node, key, item);
      const jump = doubt ? this.maybe(doubt, turn) : turn();
      if (jump?.kind !== 'break') continue;
      mayHaveEnded = jump.unknown ?? doubt;
      if (!jump.unknown && !(item instanceof DoubtfulEntry)) break;
    }
    return hasRun;
  }

  private turn({ pipeline, body }: ControlNode, key: Value, item: Value): Jump {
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

  /** Runs what helmfile may not run, into an output of its own. */
  private perhaps(unknown: Unknown, work: () => Jump): [Fragment, Jump] {
    const size = this.scope.size;
    const result = this.capture(() => this.expressions.perhaps(unknown, this.scope, work));
    this.scope.release(size);
    return result;
  }

  /** Writes what helmfile may not write. */
  private maybe(unknown: Unknown, work: () => Jump): Jump {
    const [fragment, jump] = this.perhaps(unknown, work);
    this.appendMaybe(fragment, unknown);
    return jump;
  }

  private appendMaybe(fragment: Fragment, unknown: Unknown): void {
    const start = this.output.text.length;
    this.output.append(fragment);
    if (fragment.text !== '')
      this.output.maybes.push({ start, end: this.output.text.length, unknown });
  }

  private capture(work: () => Jump): [Fragment, Jump] {
    const outer = this.output;
    const inner = (this.output = new Output());
    const jump = work();
    this.output = outer;
    return [inner, jump];
  }

  private through<T>(kind: Passage['kind'], span: Span, work: () => T): T {
    const { run } = this;
    const outer = run.via;
    spend(2 + (outer?.length ?? 0) / 4);
    run.via = [{ kind, span: spanOf(run.place(span)) }, ...(outer ?? [])];
    const result = work();
    run.via = outer;
    return result;
  }
}

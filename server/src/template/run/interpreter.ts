import type { Passage, Span } from '../../source';
import { spend } from '../budget';
import { checkLimit, LimitError } from '../faults';
import { formatValue } from '../go/format';
import { isBlank, parse } from '../parse/parser';
import { Recent } from '../recent';
import { spanOf } from '../source-map';
import type { ActionNode, Body, ControlNode, Pipeline, Template, TemplateNode } from '../syntax';
import { Unknown } from '../unknown';
import { GoObject, Int64, integerOf, OpenMap, sortedKeys, unknownOf, type Value } from '../values';
import { describe } from './arguments';
import { Expressions } from './expressions';
import { canFollow } from './line-shapes';
import { Output, type Fragment } from './output';
import { COMPUTED, type Run } from './run';
import { Scope } from './scope';

/** A `break` or `continue` on its way to its loop. With `unknown`, it may not have happened. */
type Jump = { readonly kind: 'break' | 'continue'; readonly unknown?: Unknown } | undefined;

const computedTemplates = new Recent<Template>();

/** Runs the nodes of a template, and writes their output. */
export class Interpreter {
  private readonly expressions: Expressions;
  private output = new Output();
  private scope = new Scope(null);
  private definitions: Map<string, Body> | undefined;
  private depth = 0;

  constructor(
    private readonly run: Run,
    private template: Template,
  ) {
    this.expressions = new Expressions(run, this);
  }

  render(data: Value): Fragment {
    this.scope = new Scope(data);
    this.walk(this.mainNodes(), data);
    return this.output;
  }

  /** The output of a definition. */
  include(name: string, data: Value, nameSpan: Span, call: Span): Fragment | Unknown {
    const body = this.definition(name);
    if (body) return this.nested(body.nodes, data, call);
    const templates = [this.template, ...this.run.host.partials()];
    // A syntax error may hide the definition.
    if (templates.some(({ faults }) => faults.some(({ kind }) => kind === 'syntax'))) {
      return this.run.failed(call);
    }
    const shown = this.run.sensitivity.mask(name, [name]);
    return this.run.fail(nameSpan, `No template "${shown}" is defined.`, () => {
      return {
        kind: 'unknown-template',
        name: shown,
        known: [...(this.definitions?.keys() ?? [])],
      };
    });
  }

  /** The output of a text taken as a template. It sees the partials, but not this file's definitions. */
  expand(text: string, data: Value, call: Span): Fragment {
    const { run, template, definitions } = this;
    const [piece, more] = run.fragmentOf(text)?.pieces ?? [];
    const { file, start } = piece?.literal && !more ? piece.source : { file: COMPUTED, start: 0 };
    const standIn = run.standIn;
    run.standIn = spanOf(run.place(call));
    spend(15 + text.length / 64);
    this.template = computedTemplates.get(`${start} ${file}\n${text}`, () => {
      spend(text.length);
      return parse(text, file, start);
    });
    this.definitions = undefined;
    for (const fault of this.template.faults) {
      if (fault.kind === 'limit') throw new LimitError(fault.limit);
      const hidden = run.sensitivity.holds(text);
      run.fail(fault.span, hidden ? 'The text is no valid template.' : fault.message, () => {
        return hidden ? { kind: 'syntax' } : fault;
      });
    }
    const fragment = this.nested(this.mainNodes(), data, call);
    [this.template, this.definitions, run.standIn] = [template, definitions, standIn];
    return fragment;
  }

  /** helmfile parses partials and file under one name, so a blank file gives way to a partial's text. */
  private mainNodes(): readonly TemplateNode[] {
    if (!isBlank(this.template)) return this.template.nodes;
    const partials = this.run.host.partials();
    return (partials.findLast((partial) => !isBlank(partial)) ?? partials[0] ?? this.template)
      .nodes;
  }

  private definition(name: string): Body | undefined {
    if (!this.definitions) {
      this.definitions = new Map();
      for (const { definitions } of [...this.run.host.partials(), this.template]) {
        spend(definitions.length);
        for (const { name, body } of definitions) {
          if (!this.definitions.has(name.value) || !isBlank(body))
            this.definitions.set(name.value, body);
        }
      }
    }
    return this.definitions.get(name);
  }

  private nested(nodes: readonly TemplateNode[], data: Value, call: Span): Fragment {
    const { run, scope } = this;
    const { action } = run;
    checkLimit('recursion', ++this.depth);
    this.scope = new Scope(data);
    const [fragment] = this.capture(() =>
      this.through('include', call, () => this.walk(nodes, data)),
    );
    this.scope = scope;
    run.action = action;
    this.depth--;
    return fragment;
  }

  private walk(nodes: readonly TemplateNode[], dot: Value, from = 0): Jump {
    for (let index = from, node; (node = nodes[index]); index++) {
      const jump = this.step(node, dot);
      if (!jump) continue;
      if (!jump.unknown) return jump;
      const [rest, later] = this.perhaps(jump.unknown, () => this.walk(nodes, dot, index + 1));
      this.appendMaybe(rest, jump.unknown);
      return later?.kind === 'break' ? { ...jump, kind: 'break' } : jump;
    }
    return undefined;
  }

  private step(node: TemplateNode, dot: Value): Jump {
    const { run } = this;
    spend(1);
    switch (node.kind) {
      case 'text':
        this.output.write(node.text, run.place(node), node.file !== COMPUTED, run.via, false);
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
    const { run } = this;
    const isKnown = !unknownOf(value) && !(value instanceof OpenMap);
    const turns = unknownOf(value) ? [] : this.turnsOf(node, value);
    const unknown =
      turns instanceof Unknown
        ? turns
        : value instanceof OpenMap
          ? value.unknown
          : unknownOf(value);
    let count = 0;
    this.through('loop', node.head, () => {
      let doubt: Unknown | undefined;
      for (const [key, item] of turns instanceof Unknown ? [] : turns) {
        count++;
        let jump: Jump;
        if (doubt) {
          const [text, result] = this.perhaps(doubt, () => this.turn(node, key, item));
          this.appendMaybe(text, doubt);
          jump = result;
        } else jump = this.turn(node, key, item);
        if (jump?.kind !== 'break') continue;
        if (!jump.unknown) break;
        doubt = jump.unknown;
      }
    });
    run.tracer?.branch(node.body, count > 0 || !isKnown);
    run.tracer?.branch(node.otherwise, count === 0);
    let jump: Jump;
    if (unknown) {
      const turn = () =>
        void this.through('loop', node.head, () => this.turn(node, unknown, unknown));
      jump = this.either(count > 0 ? { ...node, otherwise: undefined } : node, unknown, turn, dot);
    } else if (count === 0 && node.otherwise) jump = this.walk(node.otherwise.nodes, dot);
    // In Go, a `break` in the `else` of a loop ends that loop rather than the one around it.
    return jump?.kind === 'continue' ? jump : undefined;
  }

  private turnsOf({ pipeline }: ControlNode, value: Value): Iterable<[Value, Value]> | Unknown {
    if (value === null) return [];
    if (Array.isArray(value)) return value.map((item, index) => [BigInt(index), item]);
    if (value instanceof Map) {
      spend(value.size);
      return sortedKeys(value).map((key) => [key, this.run.read(value, key, pipeline) ?? null]);
    }
    const count = value instanceof GoObject ? undefined : integerOf(value);
    if (count !== undefined && pipeline.variables.length < 2)
      return countTo(count, value instanceof Int64);
    const message =
      count === undefined
        ? `\`range\` needs a list, a map or an integer, but got ${describe(value)}.`
        : '`range` over an integer gives one variable, not two.';
    return this.run.fail(pipeline, message, () => ({ kind: 'execution' }));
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

function* countTo(count: bigint, wide: boolean): Iterable<[Value, Value]> {
  for (let index = 0n; index < count; index++) yield [index, wide ? new Int64(index) : index];
}

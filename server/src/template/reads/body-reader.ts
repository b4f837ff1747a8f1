// Goes through the nodes of one template or definition, into both sides of every condition.
import type { Span } from '../../text/spans';
import type { Body, ControlNode, Operand, Pipeline, TemplateNode } from '../ast';
import { spend } from '../budget';
import { formatValue } from '../go/format';
import { compareText } from '../values';
import { isExactList, type Reads } from './reads';
import {
  anyKey,
  blurred,
  combinations,
  constant,
  Constant,
  DataKey,
  Derived,
  Dictionary,
  isSame,
  type Shape,
  nextSerial,
  union,
  unionOf,
  type Shapes,
} from './shapes';
import { Variables, type Moment } from './variables';

/** What a body needs of the reader around it. */
export interface Calls {
  readonly reads: Reads;
  call(name: string, args: readonly Shapes[], site: Span): Shapes;
}

/** A loop that still changes something after this many rounds may go on to any depth of the data. */
const mostRounds = 3;
/** A longer output is no key and no name of a definition. */
const longestName = 200;

export class BodyReader {
  private readonly reads: Reads;
  private readonly variables: Variables;
  /** The moments at which a `break` or `continue` may have left the innermost loop's body. */
  private jumps: Moment[] = [];

  constructor(
    private readonly calls: Calls,
    data: Shapes,
  ) {
    this.reads = calls.reads;
    this.variables = new Variables(data);
  }

  /** Gives what it may print. */
  body(body: Body | undefined, dot: Shapes): Shapes {
    return joined(body?.nodes.map((node) => this.node(node, dot)) ?? []);
  }

  private node(node: TemplateNode, dot: Shapes): Shapes {
    spend(1);
    switch (node.kind) {
      case 'text':
        return constant(node.text);
      case 'action': {
        const value = this.pipeline(node.pipeline, dot);
        if (node.pipeline.variables.length > 0) return constant('');
        const isText = value.every(
          (shape) => shape instanceof Constant || shape instanceof Derived,
        );
        return isText ? value : this.reads.takeWhole(value, node);
      }
      case 'template': {
        const data = node.pipeline ? this.pipeline(node.pipeline, dot) : [];
        return this.calls.call('include', [constant(node.name.value), data], node);
      }
      case 'if':
      case 'with':
      case 'range':
        return this.control(node, dot);
      case 'break':
      case 'continue':
        this.jumps.push(this.variables.now());
        return constant('');
      case 'broken':
      case 'comment':
        return constant('');
    }
  }

  private control(node: ControlNode, dot: Shapes): Shapes {
    const { variables } = this;
    const outer = variables.now();
    const value = this.pipeline(node.pipeline, dot);
    const start = variables.now();
    const branches: (() => Shapes)[] = [];
    const otherwise = () => this.body(node.otherwise, dot);
    if (node.kind !== 'range') {
      this.reads.test(value);
      branches.push(() => this.body(node.body, node.kind === 'with' ? value : dot), otherwise);
    } else {
      // A list that is spelt out is followed item by item, as in a helper that walks a dotted path.
      const others = value.filter((one) => !entriesOf(one));
      for (const entries of value.map(entriesOf))
        if (entries) branches.push(() => this.eachItem(node, entries));
      if (others.length > 0 || value.length === 0) branches.push(() => this.anyItems(node, others));
      if (node.otherwise || others.length > 0) branches.push(otherwise);
    }
    const ends: Moment[] = [];
    const outputs = branches.map((branch) => {
      variables.restore(start);
      const output = branch();
      ends.push(variables.now());
      return output;
    });
    variables.join(outer, ends);
    return unionOf(outputs);
  }

  private eachItem(node: ControlNode, entries: readonly Entry[]): Shapes {
    const jumps: Moment[] = [];
    const outputs = entries.map(([key, item]) => this.iteration(node, constant(key), item, jumps));
    const end = this.variables.now();
    this.variables.join(end, [end, ...jumps]);
    return jumps.length > 0 ? [new Derived(outputs.flat())] : joined(outputs);
  }

  /** Reads the body again for as long as one round leaves something new for the next. */
  private anyItems(node: ControlNode, value: Shapes): Shapes {
    const { reads, variables } = this;
    const [keys, items] = [reads.keysOf(value, node.head), reads.step(value, anyKey, node.head)];
    const outputs: Shapes[] = [];
    for (let round = 1, goesOn = true; goesOn; round++) {
      const [before, serial, changes] = [variables.now(), nextSerial(), reads.changes.length];
      outputs.push(this.iteration(node, keys, items, []));
      variables.join(before, [before, variables.now()]);
      const after = variables.now();
      const added = after.flatMap((shapes, index) =>
        shapes.filter((one) => !before[index]?.some((old) => isSame(old, one))),
      );
      variables.restore(
        after.map((shapes, index) => (shapes === before[index] ? shapes : blurred(shapes))),
      );
      if (round === mostRounds)
        reads.takeWhole(
          added.filter((one) => one instanceof DataKey),
          node.head,
        );
      const hasChangedMap = reads.changes.slice(changes).some((changed) => changed < serial);
      goesOn = round < mostRounds && (added.length > 0 || hasChangedMap);
    }
    return [new Derived(outputs.flat())];
  }

  private iteration(
    { pipeline, body }: ControlNode,
    key: Shapes,
    item: Shapes,
    jumps: Moment[],
  ): Shapes {
    const { variables } = this;
    const [scope, outer] = [variables.now(), this.jumps];
    for (const [index, { name }] of pipeline.variables.entries())
      variables.set(name, index === pipeline.variables.length - 1 ? item : key, !pipeline.assigns);
    this.jumps = jumps;
    const output = this.body(body, item);
    this.jumps = outer;
    variables.join(scope, [variables.now(), ...jumps]);
    return output;
  }

  private pipeline({ commands, variables, assigns }: Pipeline, dot: Shapes): Shapes {
    let piped: Shapes[] = [];
    for (const command of commands) {
      const [head, ...operands] = command.operands;
      const args = [...operands.map((operand) => this.operand(operand, dot)), ...piped];
      if (head.kind === 'function') piped = [this.calls.call(head.name, args, command)];
      else if (args.length === 0) piped = [this.operand(head, dot)];
      // This is a method, such as `.Files.Get`.
      else piped = [this.reads.takeWhole(union(this.operand(head, dot), args.flat()), command)];
    }
    const [value = []] = piped;
    for (const { name } of variables) this.variables.set(name, value, !assigns);
    return value;
  }

  private operand(operand: Operand, dot: Shapes): Shapes {
    spend(1);
    switch (operand.kind) {
      case 'dot':
        return dot;
      case 'literal':
        return constant(operand.value);
      case 'variable':
        return this.variables.get(operand.name);
      case 'function':
        return this.calls.call(operand.name, [], operand);
      case 'pipeline':
        return this.pipeline(operand, dot);
      case 'chain':
        return operand.fields.reduce(
          (shapes, field) => this.reads.step(shapes, field.name, field),
          this.operand(operand.target, dot),
        );
    }
  }
}

type Entry = readonly [key: string | bigint, item: Shapes];

/** In the order of a loop. Undefined unless the list or the map is spelt out. */
function entriesOf(shape: Shape): Entry[] | undefined {
  if (isExactList(shape)) return shape.items.map((item, index) => [BigInt(index), item]);
  if (!(shape instanceof Dictionary && shape.isExact)) return undefined;
  const entries = [...shape.fields].map(([key, item]) => [String(key), item] as const);
  return entries.sort(([a], [b]) => compareText(a, b));
}

/** The outputs one after the other. */
function joined(outputs: readonly Shapes[]): Shapes {
  const texts = combinations(outputs)?.map((way) => way.map(formatValue).join(''));
  if (texts?.every(({ length }) => length <= longestName)) return unionOf(texts.map(constant));
  return [new Derived(outputs.flat())];
}

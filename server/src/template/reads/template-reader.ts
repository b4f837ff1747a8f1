// Finds all that templates may read of their data, under any values, without running them. Where
// it cannot tell, it says that more is read, and never less.
import { cached } from '../../../../common/src/collections';
import type { Span } from '../../text/spans';
import { computedFile, type Body, type Template } from '../ast';
import { withBudget } from '../budget';
import type { FunctionTable } from '../functions/definition';
import { formatValue } from '../go/format';
import { asLimitError } from '../interpreter/render';
import { parse } from '../parse/parser';
import { BodyReader, type Calls } from './body-reader';
import { resultOf } from './functions';
import { Reads } from './reads';
import {
  anything,
  Constant,
  DataKey,
  Derived,
  Dictionary,
  nextSerial,
  signatureOf,
  unionOf,
  within,
  type Shape,
  type Shapes,
} from './shapes';

/** A definition that is inside itself this often is taken to walk its argument to any depth. */
const mostRecursion = 2;

export class TemplateReader implements Calls {
  readonly reads = new Reads();
  /** False once a template has passed a limit, after which anything may be read. */
  isComplete = true;

  private readonly outputs = new Map<Body, Map<string, Shapes>>();
  private readonly inProgress: { body: Body; signature: string }[] = [];
  private readonly texts = new Map<string, Template>();
  private top: Shapes = [];

  constructor(
    private readonly functions: FunctionTable,
    /** Where several definitions have one name, any of them may be in force. */
    private readonly definitions: ReadonlyMap<string, readonly Body[]>,
  ) {}

  /** Read the files of a chart in the order in which they run. */
  read(template: Body, data: Shapes): void {
    this.attempt(data, () => this.enter(template, data));
  }

  /** For a text that `tpl` may get. Give its file, or else a place that stands in for it. */
  readText(text: string, data: Shapes, place: string | Span | undefined): void {
    this.reads.tplCall = typeof place === 'string' ? undefined : place;
    this.attempt(data, () =>
      this.text(text, data, typeof place === 'string' ? place : computedFile),
    );
  }

  private attempt(data: Shapes, work: () => void): void {
    if (!this.isComplete) return;
    this.top = data;
    try {
      withBudget(work);
    } catch (error) {
      if (!asLimitError(error)) throw error;
      this.isComplete = false;
    }
  }

  call(name: string, args: readonly Shapes[], site: Span): Shapes {
    const { reads } = this;
    const [subject = [], data = []] = args;
    if (name === 'include')
      return unionOf(
        subject.flatMap((one) => this.bodiesCalled(one)).map((body) => this.enter(body, data)),
      );
    if (name === 'tpl') {
      if (site.file !== computedFile) reads.tplCall = site;
      const source = new Derived(reads.takeWhole(subject, site));
      const outputs = reads.renderAsTemplate(source, data).map((text) => this.text(text, data));
      return [
        new Derived([...source.from.filter((one) => one instanceof DataKey), ...outputs.flat()]),
      ];
    }
    const escape = (shapes: Shapes) => void this.call('tpl', [shapes, this.top], site);
    return resultOf(args, { name, site, reads, escape }, this.functions.get(name));
  }

  private text(text: string, data: Shapes, file = computedFile): Shapes {
    const template = cached(this.texts, `${file}\n${text}`, () =>
      parse(text, file, 0, this.functions),
    );
    // This is a piece of a template that is put together as it runs, so it may name any key.
    if (/\.Values(\.\w+)*\.?(%|$)/.test(text)) this.reads.takeWhole(data, template);
    const bodies = [template, ...template.definitions.map(({ body }) => body)];
    return unionOf(bodies.map((body) => this.enter(body, data)));
  }

  private bodiesCalled(name: Shape): readonly Body[] {
    if (name instanceof Constant) return this.definitions.get(formatValue(name.value)) ?? [];
    const pieces = name instanceof Derived ? name.pieces : [];
    return [...this.definitions].flatMap(([candidate, bodies]) =>
      pieces.every((piece) => candidate.includes(piece)) ? bodies : [],
    );
  }

  private enter(body: Body, data: Shapes): Shapes {
    const { reads, inProgress } = this;
    const signature = `${reads.dataVersion} ${signatureOf(data)}`;
    const outputs = cached(this.outputs, body, () => new Map<string, Shapes>());
    const known = outputs.get(signature);
    if (known) return known;
    const around = inProgress.filter((call) => call.body === body);
    if (around.some((call) => call.signature === signature)) return anything;
    if (around.length >= mostRecursion) {
      const held = within(data, (one) => !(one instanceof Dictionary && one.isShared));
      return reads.takeWhole(
        [...held].filter((one) => one instanceof DataKey),
        body,
      );
    }

    const [serial, changes] = [nextSerial(), reads.changes.length];
    inProgress.push({ body, signature });
    const output = new BodyReader(this, data).body(body, data);
    inProgress.pop();
    // A call that changes its caller's map must be read again for the next map.
    if (reads.changes.slice(changes).every((changed) => changed >= serial))
      outputs.set(signature, output);
    return output;
  }
}

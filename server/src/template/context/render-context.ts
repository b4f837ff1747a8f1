// The state of one render, which the interpreter and the functions share: its place, faults and
// data.
import { spanOf, type Origin, type Span } from '../../text/spans';
import { computedFile } from '../ast';
import { spend } from '../budget';
import type { TemplateFault, TemplateFaultDetail } from '../faults';
import type { RenderOptions, TemplateHost } from '../host';
import { nowhere, type Fragment, type Via } from '../output';
import { replacePlaceholders, Unknown, type UnknownKind } from '../unknown';
import { GoObject, OpenMap, truth, type Value, type ValueMap } from '../values';
import { Mutations } from './mutations';
import { Sensitivity } from './sensitivity';
import { Tracer } from './tracer';
import type { VariableScope } from './variable-scope';

/** What one render has found so far, and which action it is running. */
export class RenderContext {
  readonly mutations = new Mutations();
  readonly sensitivity: Sensitivity;
  readonly tracer: Tracer | undefined;
  readonly faults = new Map<string, TemplateFault>();
  readonly programs = new Map<string, { name: string; span: Span }>();
  readonly references: { text: string; span: Span; certain: boolean }[] = [];
  via: Via;
  /** The action that is running. */
  action: Span;
  /** The `tpl` call that stands in for every place in a computed template. */
  tplCall: Span;
  /** How many unknown conditions are around the action. */
  unknownConditions = 0;
  /** How often an action has failed or was cut short, counting repeats. */
  failures = 0;
  /**
   * The strings whose source map is known, by their text. A string of one line is only kept as
   * `latest`, until its action ends.
   */
  private readonly fragments = new Map<string, Fragment>();
  private latest: Fragment | undefined;
  private hasUnknownRegions = false;

  constructor(
    template: Span,
    private readonly data: Value,
    readonly host: TemplateHost,
    readonly options: RenderOptions,
  ) {
    this.action = this.tplCall = template;
    this.sensitivity = new Sensitivity(host);
    this.tracer = options.trace ? new Tracer(this.sensitivity) : undefined;
  }

  begin(action: Span): void {
    this.action = action;
    this.latest = undefined;
  }

  /**
   * Runs `work` under an unknown condition: its faults are not certain, and its effects are
   * unknown.
   */
  underUnknownCondition<T>(unknown: Unknown, scope: VariableScope, work: () => T): T {
    spend(10);
    this.unknownConditions++;
    const result = scope.underUnknownCondition(unknown, () =>
      this.mutations.underUnknownCondition(unknown, work),
    );
    this.unknownConditions--;
    return result;
  }

  place(span: Span): Span {
    return span.file === computedFile ? this.tplCall : span;
  }

  /** The place to which the text that a node writes maps back. */
  sourceOf(span: Span): Span {
    return this.options.unmapped ? nowhere : this.place(span);
  }

  origin(span: Span): Origin {
    const place = spanOf(this.place(span));
    return this.via ? { ...place, via: this.via } : place;
  }

  unknown(reason: string, span: Span, kind?: UnknownKind): Unknown {
    return new Unknown(reason, spanOf(this.place(span)), kind);
  }

  /** Records a fault, once for its place, and gives the unknown that stands for the result. */
  fail(span: Span, message: string, detail: () => TemplateFaultDetail): Unknown {
    spend(15);
    this.failures++;
    const origin = this.origin(span);
    const key = `${origin.start} ${origin.end} ${origin.file}`;
    const certain = this.unknownConditions === 0;
    const earlier = this.faults.get(key);
    if (!earlier || (certain && !earlier.certain)) {
      this.faults.set(key, {
        ...detail(),
        message: replacePlaceholders(message),
        span: origin,
        certain,
      });
    }
    return this.failed(span);
  }

  /** The result of something whose fault is reported elsewhere. */
  failed(span: Span): Unknown {
    return this.unknown('an action of the template fails', span, 'failed-action');
  }

  missingKey(map: ValueMap, key: string, span: Span): Unknown {
    const shown = this.sensitivity.mask(key, [key]);
    return this.fail(span, `There is no key "${shown}" here.`, () => {
      const path = pathTo(this.data, map);
      return {
        kind: 'missing-key',
        key: shown,
        ...(path && { path: [...path, shown] }),
        siblings: [...map.keys()].filter((sibling) => !this.sensitivity.holds(sibling)),
        action: spanOf(this.place(this.action)),
      };
    });
  }

  /** A key's value. That of a key which an open map lacks is unknown. */
  read(map: ValueMap, key: string, span: Span): Value | undefined {
    const value = map.get(key);
    if (value === undefined) return map instanceof OpenMap ? map.unknown : undefined;
    this.sensitivity.noteRead(map, key, value);
    this.tracer?.read(span, map, key);
    return value;
  }

  readField({ fields }: GoObject, name: string): Value | undefined {
    const value = fields.get(name);
    if (value !== undefined) this.sensitivity.noteRead(fields, name, value);
    return value;
  }

  /** Keeps the pieces of a function's result for when it is indented or printed. */
  remember(fragment: Fragment): string {
    const hasUnknownRegions = fragment.unknownRegions.length > 0;
    this.hasUnknownRegions ||= hasUnknownRegions;
    this.latest = fragment;
    if (hasUnknownRegions || (!this.options.unmapped && fragment.text.includes('\n')))
      this.fragments.set(fragment.text, fragment);
    if (fragment.pieces.some((piece) => piece.sensitive)) this.sensitivity.mark(fragment.text);
    return fragment.text;
  }

  fragmentOf(text: string): Fragment | undefined {
    if (this.latest?.text === text) return this.latest;
    return this.fragments.size > 0 ? this.fragments.get(text) : undefined;
  }

  /** The unknown condition that some of a string's text stands under. */
  unknownConditionIn(value: Value): Unknown | undefined {
    if (!this.hasUnknownRegions || typeof value !== 'string') return undefined;
    return this.fragmentOf(value)?.unknownRegions[0]?.unknown;
  }

  truth(value: Value): boolean | Unknown {
    return this.unknownConditionIn(value) ?? truth(value);
  }
}

/** The shortest way from the data to one of its maps. `.Values` is preferred to its aliases. */
function pathTo(data: Value, target: ValueMap): string[] | undefined {
  const queue: { value: Value; key?: string; from?: number }[] = [{ value: data }];
  const seen = new Set<Value>([data]);
  for (const [index, { value }] of queue.entries()) {
    if (value === target) {
      const path: string[] = [];
      for (let step = queue[index]; step?.key !== undefined; step = queue[step.from ?? 0]) {
        path.unshift(step.key);
      }
      return path;
    }
    const items = value instanceof GoObject ? value.fields : value;
    if (!(items instanceof Map) && !Array.isArray(items)) continue;
    for (const [key, item] of items.entries() as Iterable<[string | number, Value]>) {
      if (typeof item !== 'object' || seen.has(item)) continue;
      seen.add(item);
      queue.push({ value: item, key: String(key), from: index });
    }
  }
  return undefined;
}

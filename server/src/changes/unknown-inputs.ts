// Lists what goes into an unknown. We cannot tell what a program prints or a file decrypts to, but
// where all that goes in is the same on both sides, the change of the files has not changed it.
import { cached, groupBy } from '../../../common/src/collections';
import { secretReference } from '../../../common/src/secrets';
import {
  isContainer,
  placeOf,
  traceOf,
  type Load,
  type PathReference,
  type Rendered,
  type Source,
  type Visit,
} from '../state';
import {
  GoObject,
  replacePlaceholders,
  Unknown,
  unknownOf,
  unknownWithin,
  type ActionTrace,
  type Trace,
  type Value,
} from '../template';
import type { Span } from '../text/spans';
import { identityOf, leavesOf, unknownsIn, writtenText } from './leaves';
import { filesNamedIn, meaningOf, textOf, withoutComments } from './named-files';
import type { Side, SideLoad } from './side';

/** The texts that some unknowns may come from. */
export interface Scope extends SideLoad {
  readonly visit: Visit;
  readonly sources?: readonly Pick<Source, 'rendered'>[];
  readonly paths?: readonly PathReference[];
  /** Whether an action that prints there is another release's business. */
  readonly isForeign?: (span: Span) => boolean;
}

/** An action of a template that works with an unknown. */
interface Step {
  readonly action: ActionTrace;
  readonly unknowns: readonly Unknown[];
  readonly inputs: readonly string[];
}

const stepsByRender = new WeakMap<Rendered, Map<string, Step[]>>();
/** A trace keeps only the first rounds of a loop. With this many, there may have been more. */
const manyRounds = 12;

/** Lines that are the same on both sides if nothing that the unknowns rest on has changed. */
export function inputsOf(scope: Scope, unknowns: readonly Unknown[]): string[] {
  if (unknowns.length === 0) return [];
  const { side, load } = scope;
  const states = [];
  for (let visit: Visit | undefined = scope.visit; visit; visit = visit.parent)
    states.push(visit.state);
  const renders = [
    ...(scope.sources ?? []),
    ...states.flatMap(({ parts, valuesFiles }) => [...parts, ...valuesFiles]),
  ].flatMap(({ rendered }) => rendered ?? []);

  // An action that meets two unknowns hands on only one, so the other is followed from there.
  const wanted = new Map(unknowns.map((unknown) => [idOf(unknown), unknown]));
  const indexes = renders.map((rendered) =>
    cached(stepsByRender, rendered, () => byUnknown(stepsOf(side, load, rendered))),
  );
  const inputs: string[] = [];
  for (const [id] of wanted) {
    for (const step of indexes.flatMap((index) => index.get(id) ?? [])) {
      if (step.action.prints && scope.isForeign?.(step.action.span)) continue;
      inputs.push(...step.inputs);
      for (const unknown of step.unknowns) wanted.set(idOf(unknown), unknown);
    }
  }

  // Both sides of an unknown condition were rendered, and a later key may hide an earlier one.
  for (const { rendering } of renders)
    for (const { start, end, unknown } of rendering.map.unknownRegions)
      if (wanted.has(idOf(unknown)))
        inputs.push(withoutComments(replacePlaceholders(rendering.text.slice(start, end))));

  const paths = [
    ...(scope.paths ?? []),
    ...states.flatMap(({ valuesPaths, bases, includes }) => [
      ...valuesPaths,
      ...bases,
      ...includes.map(({ reference }) => reference),
    ]),
  ];
  for (const unknown of wanted.values()) {
    inputs.push(unknown.reason);
    // A value that sops encrypted counts by its own ciphertext, and not by its whole file.
    if (unknown.kind === 'encrypted-value') continue;
    for (const { path, files, target, remote } of paths) {
      if (!isAt(unknown, path.origin)) continue;
      inputs.push(path.value, ...files.map((file) => meaningOf(side, file)));
      if (!remote && files.length === 0) inputs.push(side.files.realPath(target));
    }
  }
  return [...new Set(inputs)].sort();
}

export function isAt({ span }: Unknown, { file, start }: Span): boolean {
  return span.file === file && span.start === start;
}

function idOf({ span, reason }: Unknown): string {
  return `${span.file} ${span.start} ${reason}`;
}

function byUnknown(steps: readonly Step[]): Map<string, Step[]> {
  const index = new Map<string, Step[]>();
  for (const step of steps)
    for (const id of new Set(step.unknowns.map(idOf))) cached(index, id, () => []).push(step);
  return index;
}

function stepsOf(side: Side, load: Load, rendered: Rendered): Step[] {
  const { text, map } = rendered.rendering;
  if (unknownsIn(text).length === 0 && map.unknownRegions.length === 0) return [];
  const trace = traceOf(load, rendered);
  const sourceOf = ({ file, start, end }: Span) =>
    textOf(side, file)
      .slice(start, end)
      .replace(/^\{\{-?\s*|\s*-?\}\}$/g, '');
  const isLoop = ({ span }: ActionTrace) => /^range\b/.test(sourceOf(span));
  const byPlace = groupBy(trace.actions, ({ span }) => `${span.file} ${span.start}`);
  const places = [...byPlace.values()].flatMap((rounds) =>
    rounds
      .slice(0, 1)
      .map((action) => ({ action, rounds, ...operandsOf(extentOf(side, action), trace) })),
  );

  return places.flatMap(({ action, rounds, operands, written }): Step[] => {
    // A map that is only given a name is not read yet. Its entries count where they are.
    if (!action.prints && !isLoop(action) && operands.every(isContainer)) return [];
    if (!operands.some((value) => unknownWithin(value))) return [];
    const loops = rounds.length < manyRounds ? [] : places.filter((one) => isLoop(one.action));
    const all = [...operands, ...loops.flatMap((loop) => loop.operands)];
    const source = withoutComments(sourceOf(extentOf(side, action)));
    const texts = [...operands.filter((value) => typeof value === 'string'), ...written];
    // A program or a secret's backend may read the files that its arguments name.
    const reaching = /exec\b/i.test(source) ? texts : texts.filter((t) => secretReference.test(t));
    const inputs = [
      [source, ...all.map(identityOf), ...written].join('\n'),
      ...filesNamedIn(side, rendered.folder, reaching),
    ];
    const unknowns = operands.flatMap((value) => leavesOf(value).flatMap((leaf) => leaf.unknowns));
    return [{ action, unknowns, inputs }];
  });
}

/** What stands under an unknown condition may come out as one placeholder, so it counts up to its `end`. */
function extentOf(side: Side, { span, value, prints }: ActionTrace): Span {
  if (prints || !unknownOf(value)) return span;
  const text = textOf(side, span.file).slice(span.start);
  if (!/^\{\{-?\s*(if|else|with|range)\b/.test(text)) return span;
  let depth = 1;
  for (const match of text.matchAll(/\{\{-?\s*(?:(end)|if|with|range|block)\b/g)) {
    if (match.index > 0) depth += match[1] ? -1 : 1;
    if (depth === 0) return { ...span, end: span.start + match.index };
  }
  return { ...span, end: span.start + text.length };
}

/** The values that an action works with, and how the unknown ones are written in their own files. */
function operandsOf(span: Span, trace: Trace): { operands: Value[]; written: string[] } {
  const isWithin = ({ span: { file, start, end } }: { span: Span }) =>
    file === span.file && start >= span.start && end <= span.end;
  const reads = trace.reads.filter(isWithin);
  // Of a map from which the action picks a key, only that key counts.
  const picked = new Set<Value>(reads.map(({ map }) => map));
  return {
    operands: trace.expressions
      .filter(isWithin)
      .map(({ value }) => value)
      .filter((value) => !picked.has(value) && !(value instanceof GoObject)),
    written: reads.flatMap(({ map, key }) => {
      const node = map.get(key) instanceof Unknown && placeOf(map, key)?.node;
      return node ? replacePlaceholders(writtenText(node)) : [];
    }),
  };
}

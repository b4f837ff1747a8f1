import type { Span } from '../../source';
import { placeOf, type Rendered } from '../../state';
import { visit, type Template, type Value, type ValueMap } from '../../template';
import type { Snapshot } from '../../workspace';
import { keyOf, syntaxIn, unquoted } from '../document';
import { places } from '../places';
import { traceOfRun } from '../runs';
import { filesOf, usesIn, type LoadedState } from '../uses';
import { namesAt } from './names';
import type { Finder, Reference } from './reference';

/** A step of a path into the state values, as it is written. */
type Step = Span & { readonly name: string };

const RUNS_PER_TEMPLATE = 20;

/** The keys that templates read, and the steps of `condition`s. */
export const stateValueReferences: Finder = (snapshot, loaded, file) => {
  const { load, state } = loaded;
  const runs = templateRuns(loaded, file?.endsWith('.tpl') ? undefined : file);
  const read = runs
    .flatMap((rendered) => traceOfRun({ load, rendered }).reads)
    .map(({ span, map, key }) => referenceTo(snapshot, unquoted(snapshot, span), map, key));
  // The trace knows nothing of a branch not taken, but a path from `.Values` speaks for itself.
  const files = new Set([...filesOf(state), ...runs.map(({ template }) => template.file)]);
  const paths = [
    ...[...files].flatMap((owner) => valuesChains(syntaxIn(snapshot, owner).template)),
    ...namesAt(snapshot, state, places.condition).map(({ text, span }) => stepsOf(text, span)),
  ];
  const key = ({ span }: Reference) => `${span.end}:${span.file}`;
  const traced = new Set(read.map(key));
  const written = paths.flatMap((steps) => follow(snapshot, state.values, steps));
  return [...read, ...written.filter((reference) => !traced.has(key(reference)))];
};

function templateRuns(loaded: LoadedState, file: string | undefined): Rendered[] {
  const counts = new Map<string, number>();
  return [
    ...usesIn(loaded).flatMap(({ source }) => source.rendered ?? []),
    ...loaded.state.releases.flatMap((release) => release.renderedFields),
  ].filter(({ template }) => {
    const count = counts.get(keyOf(template)) ?? 0;
    counts.set(keyOf(template), count + 1);
    return count < RUNS_PER_TEMPLATE && template.file === (file ?? template.file);
  });
}

function valuesChains(template: Template): Step[][] {
  const chains: Step[][] = [];
  visit(template, (node) => {
    if (node.kind !== 'chain') return;
    const fields = node.fields.slice(node.fields[0]?.name === 'Environment' ? 1 : 0);
    if (/^(State)?Values$/.test(fields[0]?.name ?? '')) chains.push(fields.slice(1));
  });
  return chains;
}

function stepsOf(path: string, { file, start }: Span): Step[] {
  return [...path.matchAll(/[^.]+/g)].map(({ 0: name, index }) => ({
    name,
    file,
    start: start + index,
    end: start + index + name.length,
  }));
}

function follow(snapshot: Snapshot, value: Value | undefined, steps: readonly Step[]): Reference[] {
  const [step, ...rest] = steps;
  if (!step || !(value instanceof Map)) return [];
  const reference = referenceTo(snapshot, step, value, step.name);
  return [reference, ...follow(snapshot, value.get(step.name), rest)];
}

function referenceTo(snapshot: Snapshot, span: Span, map: ValueMap, key: string): Reference {
  const origin = placeOf(map, key)?.keyOrigin;
  return { span, targets: origin ? [unquoted(snapshot, origin)] : [] };
}

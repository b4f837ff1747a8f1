// Finds references to state values, in templates and in `condition`s.
import { placeOf } from '../../state';
import { visit, type Template, type Value, type ValueMap } from '../../template';
import type { Span } from '../../text/spans';
import type { Snapshot } from '../../workspace';
import { syntaxIn } from '../documents/document';
import { keyPatterns } from '../documents/key-patterns';
import { unquoted } from '../documents/places';
import { firstRenders, rendersIn, readsOfRender } from '../documents/renders';
import { filesOf } from '../documents/usages';
import { referencedKeys } from './file-references';
import { namesAt, type Reference, type ReferenceFinder } from './names';

/** A step of a path into the state values, as it is written. */
type Step = Span & { readonly name: string };

/** Finds the keys that templates read, and the steps of `condition`s and of `ref+` references. */
export const stateValueReferences: ReferenceFinder = (snapshot, loaded, file) => {
  const { state } = loaded;
  const renders = firstRenders(rendersIn(loaded)).filter(
    ({ rendered }) =>
      file === undefined || file.endsWith('.tpl') || rendered.template.file === file,
  );
  const read = renders
    .flatMap(readsOfRender)
    .map(({ span, map, key }) => referenceTo(snapshot, unquoted(snapshot, span), map, key));
  // The trace knows nothing of a branch not taken, but a path from `.Values` speaks for itself.
  const files = new Set([
    ...filesOf(state),
    ...renders.map(({ rendered }) => rendered.template.file),
  ]);
  const paths = [
    ...[...files].flatMap((owner) => valuesChains(syntaxIn(snapshot, owner).template)),
    ...namesAt(snapshot, state, keyPatterns.condition).map(({ text, span }) => stepsOf(text, span)),
  ];
  const key = ({ span }: Reference) => `${span.end}:${span.file}`;
  const traced = new Set(read.map(key));
  const written = paths.flatMap((steps) => follow(snapshot, state.values, steps));
  return [
    ...read,
    ...written.filter((reference) => !traced.has(key(reference))),
    ...referencedKeys(snapshot, loaded, file),
  ];
};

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

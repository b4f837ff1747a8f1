// What `.` and the variables are at a place in a template.
import { dataOfRelease, isSecretEntry, type Rendered, type State } from '../state';
import { lastNodeBefore, pathOf, touches, type Typing } from '../syntax';
import {
  GoObject,
  Struct,
  Unknown,
  unknownOf,
  visit,
  type ActionTrace,
  type ControlNode,
  type Traced,
  type Value,
} from '../template';
import type { Span } from '../text/spans';
import type { Document } from './document';
import { fieldsOf } from './printing';
import { runsOver, traceOfRun, type Run } from './runs';
import { mostRuns } from './sample';
import { spanIn } from './spans';
import { isRendered, itemAround, releasesOfItem, nearestStates } from './uses';

export interface Scope {
  readonly dot?: Traced | undefined;
  /** By name, with the `$`. One whose value cannot be told has none. */
  readonly variables: ReadonlyMap<string, Traced | undefined>;
}

/** One for each time that the action ran. None where it is plain text to helmfile. */
export function scopesAt(document: Document, { action, escaped }: Typing, offset: number): Scope[] {
  const here = { start: offset, end: offset };
  const runs = runsOver(document, here, 'selected');
  if (escaped || (runs.length === 0 && document.role === 'state' && !isRendered(document))) {
    return nearestStates(document).flatMap(({ state }) =>
      secondPassScopes(document, state, offset),
    );
  }
  const ran = (candidates: Run[]) =>
    candidates.flatMap((run) =>
      traceOfRun(run).actions.filter(
        ({ span }) => span.file === document.file && touches(span, action.start + 2),
      ),
    );
  const selected = ran(runs);
  // In a block that lacks its `{{ end }}`, the run could not tell what anything is.
  const isKnown = ({ dot, variables }: ActionTrace) =>
    [dot, ...variables.values()].every(({ value }) => !unknownOf(value)?.failed);
  if (selected.length > 0 && selected.every(isKnown)) return selected;
  const all = runs.length > 0 ? runs : runsOver(document, here, 'all');
  return all.map((run) => inferredScope(document, run, offset));
}

/** Reads a path of fields, such as `.a.b` or `$x.a`. */
export function lookUp({ dot, variables }: Scope, chain: string): Traced | undefined {
  const [root = '', ...fields] = chain.split('.');
  return fields.filter(Boolean).reduce(fieldOf, root === '' ? dot : variables.get(root));
}

export function fieldOf(owner: Traced | undefined, key: string): Traced | undefined {
  const fields = fieldsOf(owner?.value);
  const value = fields?.get(key);
  if (!owner || !fields || value === undefined) return undefined;
  // The data of a render counts as sensitive once it holds anything that reads like a secret.
  const isRoot = owner.value instanceof GoObject && fields.has('Environment');
  return { value, sensitive: (owner.sensitive && !isRoot) || isSecretEntry(fields, key) };
}

/** For an action that did not run: follows the blocks around it as far as they are plain paths. */
function inferredScope({ syntax, text, file }: Document, run: Run, offset: number): Scope {
  const around: ControlNode[] = [];
  const declared: { name: string; source: string }[] = [];
  const sourceOf = ({ commands }: ControlNode['pipeline']) =>
    text.slice(commands[0]?.start ?? 0, commands.at(-1)?.end ?? 0);
  visit(syntax.template, (node) => {
    if ('body' in node && touches(node.body, offset)) around.push(node);
    if (node.kind !== 'action' || node.end > offset) return;
    for (const { name } of node.pipeline.variables)
      declared.push({ name, source: sourceOf(node.pipeline) });
  });
  const root = rootScope(run.rendered);
  const variables = new Map(root.variables);
  for (const { name, source } of declared)
    variables.set(name, lookUp({ ...root, variables }, source));
  const heads = traceOfRun(run).actions.filter(({ span }) => span.file === file);
  let { dot } = root;
  for (const { kind, head, pipeline } of around) {
    const reached: ActionTrace | undefined = heads.find(({ span }) => span.start === head.start);
    const isKnown = (traced?: Traced) => traced !== undefined && !unknownOf(traced.value);
    for (const [name, value] of reached?.variables ?? [])
      if (isKnown(value)) variables.set(name, value);
    if (isKnown(reached?.dot)) dot = reached?.dot;
    const subject = lookUp({ dot, variables }, sourceOf(pipeline));
    const value = kind === 'range' ? firstItem(subject) : subject;
    if (kind !== 'if') dot = value;
    pipeline.variables.forEach(({ name }, index, all) =>
      variables.set(name, index === all.length - 1 ? value : undefined),
    );
  }
  return { dot, variables };
}

function firstItem(collection: Traced | undefined): Traced | undefined {
  const value = collection?.value;
  if (value instanceof Map) return fieldOf(collection, [...value.keys()][0] ?? '');
  const first = Array.isArray(value) ? value[0] : undefined;
  return collection && first !== undefined ? { ...collection, value: first } : undefined;
}

/** What a release's own fields, or a hook, see. A half-typed one may have left the release out of the load. */
export function secondPassScopes(document: Document, state: State, offset: number): Scope[] {
  const node = lastNodeBefore(document.syntax.parts, offset);
  const item = itemAround(node);
  const isHook = node !== undefined && pathOf(node)[item ? 2 : 0] === 'hooks';
  if (document.role !== 'state' || !(item || isHook)) return [];
  const releases = item ? releasesOfItem(state, document.file, item).slice(0, mostRuns) : [];
  return (releases.length > 0 ? releases : [undefined]).map((release) => {
    const data = dataOfRelease(state, release);
    const shared = ['Environment', 'Namespace', ...(item ? ['Values', 'Release'] : [])];
    return rootScope({ data: isHook ? hookData(data, shared, spanIn(document, node)) : data });
  });
}

/** A hook sees a part of what a release does, and what fired it. */
function hookData(data: Value, shared: readonly string[], span: Span): Value {
  const later = new Unknown('it is set when the hook fires', span);
  return new Struct('hook', {
    ...Object.fromEntries([...(fieldsOf(data) ?? [])].filter(([name]) => shared.includes(name))),
    Event: new Struct('event', { Name: later, Error: later }),
    HelmfileCommand: later,
  });
}

function rootScope({ data }: Pick<Rendered, 'data'>): Scope {
  const dot = { value: data, sensitive: false };
  return { dot, variables: new Map([['$', dot]]) };
}

// Works out what `.` and the variables are at the cursor in a template.
import { dataOfRelease, type Rendered, type State } from '../../state';
import { lastNodeBefore, pathOf, touches, type ActionPrefix } from '../../syntax';
import {
  GoObject,
  Struct,
  Unknown,
  unknownOf,
  visit,
  type ActionTrace,
  type ControlNode,
  type Value,
} from '../../template';
import { spanIn, type Span } from '../../text/spans';
import type { Document } from './document';
import { rendersOver, traceOfRender, type LoadedRender } from './renders';
import { fieldsOf, maskableEntry, type MaskableValue } from './secrets';
import { isRendered, itemAround, mostRenders, nearestStates, releasesOfItem } from './usages';

export interface CursorScope {
  readonly dot?: MaskableValue | undefined;
  /** The variables by name, with the `$`. One whose value cannot be told maps to undefined. */
  readonly variables: ReadonlyMap<string, MaskableValue | undefined>;
}

/**
 * The scopes at the cursor, one for each time that the action ran. There are none where the action
 * is plain text to helmfile.
 */
export function scopesAt(
  document: Document,
  { action, escaped }: ActionPrefix,
  offset: number,
): CursorScope[] {
  const here = { start: offset, end: offset };
  const renders = rendersOver(document, here, 'selected');
  if (escaped || (renders.length === 0 && document.role === 'state' && !isRendered(document))) {
    return nearestStates(document).flatMap(({ state }) =>
      secondPassScopes(document, state, offset),
    );
  }
  const ran = (candidates: LoadedRender[]) =>
    candidates.flatMap((render) =>
      traceOfRender(render).actions.filter(
        ({ span }) => span.file === document.file && touches(span, action.start + 2),
      ),
    );
  const selected = ran(renders);
  // In a block that lacks its `{{ end }}`, the render could not tell what anything is.
  const isKnown = ({ dot, variables }: ActionTrace) =>
    [dot, ...variables.values()].every(({ value }) => !unknownOf(value)?.failed);
  if (selected.length > 0 && selected.every(isKnown)) return selected;
  const all = renders.length > 0 ? renders : rendersOver(document, here, 'all');
  return all.map((render) => inferredScope(document, render, offset));
}

/** Reads a path of fields, such as `.a.b` or `$x.a`. */
export function lookUp({ dot, variables }: CursorScope, chain: string): MaskableValue | undefined {
  const [root = '', ...fields] = chain.split('.');
  return fields.filter(Boolean).reduce(fieldOf, root === '' ? dot : variables.get(root));
}

export function fieldOf(owner: MaskableValue | undefined, key: string): MaskableValue | undefined {
  const fields = fieldsOf(owner?.value);
  const value = fields?.get(key);
  if (!owner || !fields || value === undefined) return undefined;
  // The root data of a render counts as sensitive once it holds any secret, which must not mask all
  // of its fields.
  const isRoot = owner.value instanceof GoObject && fields.has('Environment');
  return maskableEntry(isRoot ? { sensitive: false } : owner, fields, key, value);
}

/**
 * Infers the scope of an action that did not run, by following the blocks around it as far as their
 * pipelines are plain paths.
 */
function inferredScope(
  { syntax, text, file }: Document,
  render: LoadedRender,
  offset: number,
): CursorScope {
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
  const root = rootScope(render.rendered);
  const variables = new Map(root.variables);
  for (const { name, source } of declared)
    variables.set(name, lookUp({ ...root, variables }, source));
  const heads = traceOfRender(render).actions.filter(({ span }) => span.file === file);
  let { dot } = root;
  for (const { kind, head, pipeline } of around) {
    const reached: ActionTrace | undefined = heads.find(({ span }) => span.start === head.start);
    const isKnown = (traced?: MaskableValue) => traced !== undefined && !unknownOf(traced.value);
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

function firstItem(collection: MaskableValue | undefined): MaskableValue | undefined {
  const value = collection?.value;
  if (value instanceof Map) return fieldOf(collection, [...value.keys()][0] ?? '');
  const first = Array.isArray(value) ? value[0] : undefined;
  return collection && first !== undefined ? { ...collection, value: first } : undefined;
}

/**
 * The scopes that a release's own fields, or a hook, are rendered in. A half-typed field may have
 * left the release out of the load, and then one scope stands in.
 */
export function secondPassScopes(document: Document, state: State, offset: number): CursorScope[] {
  const node = lastNodeBefore(document.syntax.parts, offset);
  const item = itemAround(node);
  const isHook = node !== undefined && pathOf(node)[item ? 2 : 0] === 'hooks';
  if (document.role !== 'state' || !(item || isHook)) return [];
  const releases = item ? releasesOfItem(state, document.file, item).slice(0, mostRenders) : [];
  return (releases.length > 0 ? releases : [undefined]).map((release) => {
    const data = dataOfRelease(state, release);
    const shared = ['Environment', 'Namespace', ...(item ? ['Values', 'Release'] : [])];
    return rootScope({ data: isHook ? hookData(data, shared, spanIn(document, node)) : data });
  });
}

/** The data of a hook: a part of what a release sees, and the event that fired it. */
function hookData(data: Value, shared: readonly string[], span: Span): Value {
  const later = new Unknown('it is set when the hook fires', span);
  return new Struct('hook', {
    ...Object.fromEntries([...(fieldsOf(data) ?? [])].filter(([name]) => shared.includes(name))),
    Event: new Struct('event', { Name: later, Error: later }),
    HelmfileCommand: later,
  });
}

function rootScope({ data }: Pick<Rendered, 'data'>): CursorScope {
  const dot = { value: data, sensitive: false };
  return { dot, variables: new Map([['$', dot]]) };
}

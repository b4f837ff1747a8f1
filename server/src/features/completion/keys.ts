// Suggests YAML keys: helmfile's own, a chart's, state values and labels.
import { isWithin } from '../../../../common/src/capabilities';
import {
  describeShape,
  optionsOf,
  recordAt,
  shapeAt,
  type KeyPath,
  type Shape,
} from '../../state/schema';
import { isAt, type Cursor } from '../../syntax';
import { unknownInText, type Value } from '../../template';
import { lineStart } from '../../text/lines';
import { describeChartKey } from '../chart-values/describe';
import { knownKeys } from '../chart-values/keys';
import { pathInValues } from '../chart-values/position';
import type { Document } from '../documents/document';
import { fieldsOf } from '../documents/secrets';
import { isRendered, loadsOf, nearestStates, statesIn } from '../documents/usages';
import { describeKey } from '../hover/key';
import { blockSnippets, itemSnippets } from './snippets';
import { escapeSnippet, type Suggestion } from './suggestion';

/** A key that may stand at the cursor. */
interface Candidate extends Pick<Suggestion, 'detail' | 'documentation' | 'continues'> {
  readonly name: string;
  readonly holds?: 'map' | 'list' | undefined;
}

/** The keys whose values can be suggested from the workspace. */
const nameThings = new Set(
  'bases chart condition events inherit needs path selectors template'.split(' '),
);

/** Suggests keys, and the snippets that can start where a key can. */
export function keySuggestions(document: Document, cursor: Cursor): Suggestion[] {
  const { owner, entry, word } = cursor;
  // What follows a dash is read as a scalar until its colon is typed.
  const isItem = cursor.in === 'value' && !owner.key && owner.indent < Infinity && !owner.style;
  if (cursor.in === 'value' && (!isItem || owner.value?.quoted)) return [];
  const hasColon = entry !== undefined && !entry.lacksColon;
  const present = new Set(owner.children.flatMap((child) => (child === entry ? [] : child.step)));
  const before = document.text.slice(lineStart(document.text, word.start), word.start);
  // The editor indents further lines as the first one is, which leaves out the width of a dash.
  const margin = before.slice(0, before.search(/\S|$/));
  const indent = ' '.repeat(before.length - margin.length + 2);

  const keys = candidatesAt(document, cursor)
    .filter(({ name }) => !present.has(name))
    .map(({ name, holds, continues, ...about }): Suggestion => {
      const suggestion = { ...about, label: name, kind: 'key' as const, range: word };
      if (hasColon) return suggestion;
      if (!holds || owner.style) return { ...suggestion, text: `${name}: `, continues };
      const snippet = `${escapeSnippet(name)}:\n${indent}${holds === 'list' ? '- ' : ''}`;
      return { ...suggestion, text: `${name}:`, snippet, continues };
    });
  return hasColon || owner.style
    ? keys
    : [...keys, ...snippetsAt(document, cursor, isItem, margin)];
}

function candidatesAt(document: Document, { owner, path }: Cursor): Candidate[] {
  const parent = pathInValues(document, path);
  const chartKeys = (parent ? knownKeys(document, owner, parent) : []).map((key) => ({
    name: key.name,
    holds: key.holds,
    detail: key.type,
    documentation: describeChartKey(key),
    continues: key.choices !== undefined,
  }));
  if (document.role !== 'state') return [...chartKeys, ...stateValueKeys(document, path)];
  if (isAt(path.slice(0, 4), 'environments.*.values.*'))
    return stateValueKeys(document, path.slice(4));
  if (isAt(path, 'releases|templates.*.labels', 'commonLabels')) return labelKeys(document);
  const version = document.snapshot.client.helmfileVersion;
  const tableKeys = [...(recordAt(path)?.keys ?? [])]
    .filter(([, key]) => !key.hidden && isWithin(version, key))
    .map(([name, key]) => ({
      name,
      holds: holdingOf(key.shape),
      detail: describeShape(key.shape),
      documentation: describeKey(key),
      continues: key.shape.kind === 'bool' || 'values' in key.shape || nameThings.has(name),
    }));
  return [...tableKeys, ...chartKeys];
}

/** The state values that other files or environments set, and this one may want to override. */
function stateValueKeys(document: Document, path: KeyPath): Candidate[] {
  const { snapshot, file, role } = document;
  const readers = nearestStates(document).filter(
    ({ state }) => role === 'state' || state.valuesFiles.some(({ span }) => span.file === file),
  );
  const selected = statesIn(loadsOf(snapshot.entriesOf(file), 'selected')).filter(({ state }) =>
    readers.some((reader) => reader.state.file === state.file),
  );
  return [...readers, ...selected].flatMap(({ state }) => {
    const owner = path.reduce<Value | undefined>(
      (value, step) => fieldsOf(value)?.get(String(step)),
      state.values,
    );
    return [...(fieldsOf(owner) ?? [])]
      .filter(([name, value]) => value !== null && !unknownInText(name))
      .map(([name, value]) => ({
        name,
        detail: 'a state value',
        holds: value instanceof Map ? ('map' as const) : undefined,
      }));
  });
}

function labelKeys(document: Document): Candidate[] {
  return nearestStates(document)
    .flatMap(({ state }) => state.releases.flatMap((release) => [...release.labels]))
    .filter(([, { from }]) => from === 'release')
    .map(([name]) => ({ name, detail: 'a label of other releases', continues: true }));
}

function holdingOf(shape: Shape): Candidate['holds'] {
  const kind = optionsOf(shape)[0]?.kind;
  if (kind === 'list') return 'list';
  return kind === 'map' || kind === 'record' ? 'map' : undefined;
}

function snippetsAt(
  document: Document,
  { path, word }: Cursor,
  afterDash: boolean,
  margin: string,
): Suggestion[] {
  const list = afterDash ? path.slice(0, -1) : path;
  const isInTable = document.role === 'state' && (shapeAt(list)?.kind ?? 'any') !== 'any';
  const item = isInTable ? itemSnippets.get(String(list.at(-1))) : undefined;
  const blocks = !afterDash && isRendered(document) ? blockSnippets : [];
  return [...(item ? [item] : []), ...blocks].map(({ label, description, body }) => {
    const snippet = afterDash ? body.replace(/^- /, '') : body;
    const text = snippet
      .replace(/\$\{\d:([^}]*)\}|\$\d|\\(\$)/g, '$1$2')
      .replaceAll('\n', `\n${margin}`);
    return { label, kind: 'snippet', range: word, text, snippet, detail: description };
  });
}

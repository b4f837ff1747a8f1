// Suggests YAML values, going by the key that the value belongs to.
import { asScalar } from '../../rules';
import type { Effective } from '../../state';
import { optionsOf, shapeAt } from '../../state/schema';
import { childOf, descendants, hasAction, isAt, type Cursor } from '../../syntax';
import type { ValueMap } from '../../template';
import type { Range } from '../../text/spans';
import { describeChartKey } from '../chart-values/describe';
import { knownKeys } from '../chart-values/keys';
import { pathInValues, stepOfSetName, stepsOfSetName } from '../chart-values/position';
import type { Document } from '../documents/document';
import { keyPatterns } from '../documents/key-patterns';
import { isSecretField } from '../documents/secrets';
import { isRendered, nearestStates } from '../documents/usages';
import { namesAt, templateNames } from '../navigation/names';
import { needSuggestions } from './needs';
import { pathSuggestions } from './paths';
import { selectorSuggestions } from './selectors';
import type { Suggestion } from './suggestion';
import { destinationAt, shownValue, spellerAt } from './written';

export function valueSuggestions(document: Document, cursor: Cursor, offset: number): Suggestion[] {
  if (cursor.in === 'value' && document.text[cursor.word.start] === '*')
    return anchors(document, cursor);
  if (cursor.in === 'value') return valuesAt(document, cursor, offset);
  // On an empty line under a list, the items are offered with their dash.
  const isList = document.role === 'state' && shapeAt(cursor.path)?.kind === 'list';
  if (!isList || cursor.owner.style || (cursor.entry && !cursor.entry.lacksColon)) return [];
  return valuesAt(document, { ...cursor, path: [...cursor.path, 0] }, offset)
    .filter(({ range }) => range.start === cursor.word.start)
    .map((item) => ({ ...item, text: `- ${item.text ?? item.label}` }));
}

function valuesAt(document: Document, cursor: Cursor, offset: number): Suggestion[] {
  const { snapshot } = document;
  const { path, word } = cursor;
  const plain = (labels: readonly string[], kind: Suggestion['kind'] = 'value') =>
    labels.map((label) => ({ label, kind, range: word }));
  if (document.role !== 'state') return plain(chartChoices(document, cursor) ?? []);

  const states = nearestStates(document).map(({ state }) => state);
  const paths = (wanted: 'charts' | 'all') =>
    states.flatMap(({ folder }) => pathSuggestions(document, folder, word, offset, wanted));
  if (isAt(path, ...keyPatterns.need)) return needSuggestions(document, cursor);
  if (isAt(path, ...keyPatterns.selector)) return selectorSuggestions(document, cursor, offset);
  if (isAt(path, ...keyPatterns.setName)) return setNames(document, cursor, offset);
  if (isAt(path, ...keyPatterns.path)) return paths('all');
  if (isAt(path, ...keyPatterns.condition))
    return plain(states.flatMap(({ values }) => conditionsIn(values)));
  if (isAt(path, ...keyPatterns.templateUse)) {
    const names = states.flatMap((state) => templateNames(snapshot, state)).map(({ text }) => text);
    const others = names.filter((name) => path[0] !== 'templates' || name !== path[1]);
    return plain(others, 'template');
  }
  if (isAt(path, ...keyPatterns.chart)) {
    if (document.text.slice(word.start, offset).includes('/')) return paths('charts');
    const names = states.flatMap((state) => [
      ...state.repositories.flatMap(({ name }) =>
        name && !name.unknown && !isSecretField(name) ? name.value : [],
      ),
      ...namesAt(snapshot, state, keyPatterns.repositoryName).flatMap(({ text }) =>
        hasAction(text) ? [] : text,
      ),
    ]);
    // Without `./`, helmfile takes `charts/app` for a repository's chart in a `helmfile.d`.
    const local = paths('charts').map((item) => ({ ...item, label: `./${item.label}` }));
    const prefixes = names.map((name) => `${name}/`);
    return [...plain(prefixes, 'repository'), ...local];
  }
  const label = isAt(path, 'releases|templates.*.labels.*', 'commonLabels.*');
  if (label || isAt(path, 'releases|templates.*.namespace')) {
    const key = String(path.at(-1));
    const fields = states.flatMap(({ releases }) =>
      releases.flatMap(({ labels }) => labels.get(key) ?? []),
    );
    return fieldSuggestions(document, word, fields, key);
  }
  return plain(chartChoices(document, cursor) ?? choicesAt(cursor));
}

/** Shows what other releases have, and writes the template where they have one. */
function fieldSuggestions(
  document: Document,
  word: Range,
  fields: readonly Effective[],
  key: string,
): Suggestion[] {
  const typed = document.text.slice(word.start, word.end);
  const [spell, destination] = [spellerAt(document, word), destinationAt(document, word)];
  const rendered = isRendered(document);
  const suggestions = fields.flatMap((field): Suggestion[] => {
    const written = field.value && field.value !== typed ? spell(field, key) : undefined;
    const text = written && written !== typed && asScalar(written, destination, rendered);
    if (!text) return [];
    const label = shownValue(field, key) ?? written;
    return [{ label, kind: 'value', range: word, text, detail: label === text ? undefined : text }];
  });
  // Of two with one label only the first is kept, and a fixed text may suit only this environment.
  const computed = new Map(suggestions.flatMap((one) => (one.detail ? [[one.label, one]] : [])));
  return suggestions.map((one) => computed.get(one.label) ?? one);
}

/**
 * Suggests the anchors above the cursor in its own part, since an anchor does not reach past `---`.
 */
function anchors({ syntax }: Document, { word }: Cursor): Suggestion[] {
  const part = syntax.parts.filter(({ start }) => start <= word.start).slice(-1);
  return descendants(part).flatMap(({ anchor }) =>
    anchor && anchor.end < word.start
      ? { label: `*${anchor.text}`, kind: 'template', range: word }
      : [],
  );
}

function choicesAt({ path }: Cursor): string[] {
  const shape = shapeAt(path);
  return (shape ? optionsOf(shape) : []).flatMap((option) => {
    if (option.kind === 'bool') return ['true', 'false'];
    return ('values' in option && option.values) || [];
  });
}

/** The paths of the state values that end in `.enabled`. */
function conditionsIn(values: ValueMap, prefix = '', depth = 0): string[] {
  return [...values].flatMap(([key, value]) => {
    if (key === 'enabled' && prefix) return prefix + key;
    return value instanceof Map && depth < 8
      ? conditionsIn(value, `${prefix}${key}.`, depth + 1)
      : [];
  });
}

function setNames(document: Document, cursor: Cursor, offset: number): Suggestion[] {
  const { node, parent, range } = stepOfSetName(document, cursor, offset);
  const backslash = document.text[cursor.word.start - 1] === '"' ? '\\\\' : '\\';
  const isLast = range.end === cursor.word.end;
  return knownKeys(document, node, parent).map((key) => {
    const continues = isLast && key.holds === 'map';
    return {
      label: key.name,
      kind: 'key',
      range,
      text: key.name.replaceAll('.', `${backslash}.`) + (continues ? '.' : ''),
      continues,
      detail: key.type,
      documentation: describeChartKey(key),
    };
  });
}

/** The values that the chart allows at the cursor, which may be in the `value` of a `set` entry. */
function chartChoices(document: Document, { owner, path }: Cursor): readonly string[] | undefined {
  const isSet = document.role === 'state' && isAt(path, ...keyPatterns.setValue);
  const name = isSet ? childOf(owner.parent, 'name')?.value : undefined;
  const own = name
    ? stepsOfSetName(document.text, name).map(({ step }) => step)
    : pathInValues(document, path);
  if (!own?.length) return undefined;
  return knownKeys(document, owner, own.slice(0, -1)).find((key) => key.name === own.at(-1))
    ?.choices;
}

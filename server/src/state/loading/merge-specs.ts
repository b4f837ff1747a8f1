// helmfile's ways of merging the declarations of parts, documents, bases and includers.
import { changed, entryOf, type YamlEntry, type YamlNode } from '../../yaml';
import { isNull, textOf, type LostOverride } from '../model';
import { hasUnknownContent } from '../model/marks';
import {
  isZero,
  listIn,
  unknownContentIn,
  type EnvironmentSpec,
  type Section,
  type Spec,
} from '../model/spec';
import { sharedFields } from '../releases/inherit';
import { recordAt, stateShape, type RecordShape } from '../schema';
import type { LoadNotes } from '../sources/load-notes';

/** A later part replaces lists and environments. */
export function mergePart(spec: Spec, part: Spec, notes: LoadNotes): void {
  if (!notes.reader.settings.has.keepsHelmBinary) spec.fields.delete('helmBinary');
  mergeCommon(spec, part, { over: 'part', firstWins: false, lost: notes.lostOverrides });
  for (const [name, environment] of part.environments) spec.environments.set(name, environment);
}

/** A later document of a part appends to lists, and joins no environments. */
export function mergeDocument(spec: Spec, document: Spec, notes: LoadNotes): void {
  append(spec, document, notes, false);
}

/** A later base, and then the part that names them, append to lists. */
export function mergeLayer(spec: Spec, layer: Spec, notes: LoadNotes): void {
  append(spec, layer, notes, notes.reader.settings.has.joinsEnvironments);
}

/** Gives a sub-helmfile what it lacks of the sections that its entry names under `inherits`. */
export function inheritSections(
  spec: Spec,
  parent: Spec,
  names: readonly string[],
  notes: LoadNotes,
): void {
  const fill = <T>(own: Map<string, T>, inherited: ReadonlyMap<string, T>) => {
    for (const [key, value] of inherited) if (!own.has(key)) own.set(key, value);
  };
  for (const name of new Set(names)) {
    const unknownContent = unknownContentIn(parent, name);
    if (unknownContent) spec.unknownContent.set(name, unknownContent);
    if (name === 'commonLabels' || name === 'templates') fill(spec[name], parent[name]);
    if (name === 'helmDefaults') {
      const fields = new Map(parent.helmDefaults.fields);
      const rule = { over: 'includer', firstWins: false, lost: notes.lostOverrides } as const;
      mergeFields(fields, spec.helmDefaults.fields, recordAt([name]), rule);
      for (const [key, entry] of fields) spec.helmDefaults.fields.set(key, entry);
      fill(spec.helmDefaults.lists, parent.helmDefaults.lists);
    }
    const list = name === 'repositories' ? parent.lists.get(name) : undefined;
    if (list) spec.lists.set(name, { ...list, items: [...list.items, ...listIn(spec, name)] });
  }
}

interface Rule {
  /** What the earlier declarations come from. Only over a base are lists appended. */
  readonly over: 'part' | 'base' | 'includer';
  /** Whether the later declarations only fill gaps. */
  readonly firstWins: boolean;
  readonly lost: LostOverride[];
}

function append(spec: Spec, later: Spec, notes: LoadNotes, joins: boolean): void {
  const firstWins = !notes.reader.settings.has.lastBaseWins;
  const rule = { over: 'base', firstWins, lost: notes.lostOverrides } as const;
  mergeCommon(spec, later, rule);
  for (const [name, environment] of later.environments) {
    const earlier = spec.environments.get(name);
    if (!earlier) spec.environments.set(name, environment);
    else if (firstWins) noteIfOther(rule, environment.entry, earlier.entry);
    else spec.environments.set(name, joins ? joinEnvironments(earlier, environment) : environment);
  }
}

function mergeCommon(spec: Spec, later: Spec, rule: Rule): void {
  mergeSection(spec, later, stateShape, rule);
  mergeSection(spec.helmDefaults, later.helmDefaults, recordAt(['helmDefaults']), rule);
  for (const [name, label] of later.commonLabels) {
    const earlier = rule.firstWins ? spec.commonLabels.get(name) : undefined;
    if (earlier && textOf(earlier.value)) noteIfOther(rule, label, earlier);
    else spec.commonLabels.set(name, label);
  }
  for (const [name, template] of later.templates) {
    const earlier = rule.firstWins ? spec.templates.get(name) : undefined;
    if (earlier) noteIfOther(rule, template, earlier);
    spec.templates.set(name, earlier ? filledFrom(earlier, template) : template);
  }
  for (const [key, unknown] of later.unknownContent) spec.unknownContent.set(key, unknown);
}

function mergeSection(
  section: Section,
  later: Section,
  record: RecordShape | undefined,
  rule: Rule,
): void {
  mergeFields(section.fields, later.fields, record, rule);
  for (const [key, list] of later.lists) {
    const earlier = section.lists.get(key);
    const appends = earlier && rule.over === 'base';
    section.lists.set(key, appends ? { ...list, items: [...earlier.items, ...list.items] } : list);
    // `bases` and `values` take effect within their own part, so replacing them loses nothing.
    if (!earlier || appends || key === 'bases' || key === 'values') continue;
    const repeated = new Set(list.items.map(contentOf));
    const count = earlier.items.filter((item) => !repeated.has(contentOf(item))).length;
    const { origin } = earlier.key;
    if (count > 0)
      rule.lost.push({ kind: 'replaced-list', key, count, origin, winner: list.key.origin });
  }
}

function mergeFields(
  fields: Section['fields'],
  later: Section['fields'],
  record: RecordShape | undefined,
  rule: Rule,
): void {
  for (const [key, entry] of later) {
    const earlier = fields.get(key);
    if (!earlier || isZero(earlier, record)) {
      if (!earlier || !isZero(entry, record)) fields.set(key, entry);
    } else if (rule.firstWins) noteIfOther(rule, entry, earlier);
    else if (!isZero(entry, record)) fields.set(key, entry);
    else {
      const places = { origin: entry.value.origin, winner: earlier.value.origin };
      rule.lost.push({ kind: 'zero-value', over: rule.over, key, ...places });
    }
  }
}

/**
 * Where the first template of a name wins, a later one still reaches what Go shares between copies
 * of it: it adds to its labels, and replaces a zero behind a pointer.
 */
function filledFrom(first: YamlEntry, later: YamlEntry): YamlEntry {
  const node = first.value;
  if (node.kind !== 'map' || hasUnknownContent(node)) return first;
  const entries = node.entries.map((entry) => {
    const { key, value } = entry;
    const other = entryOf(later.value, key.text);
    if (!other || isNull(value) || isNull(other.value)) return entry;
    if (sharedFields.has(key.text)) return isZero(entry, recordAt(['releases', 0])) ? other : entry;
    if (key.text !== 'labels' || value.kind !== 'map' || other.value.kind !== 'map') return entry;
    const kept = value.entries.filter((label) => textOf(label.value));
    const labels = [...value.entries, ...other.value.entries, ...kept];
    const byKey = new Map(labels.map((label) => [label.key.text, label]));
    return { key, value: changed(value, { entries: [...byKey.values()] }) };
  });
  return { key: first.key, value: changed(node, { entries }) };
}

/** Notes a declaration that loses to an earlier one, unless it says the same or nothing. */
function noteIfOther({ lost }: Rule, { key, value }: YamlEntry, winner: YamlEntry): void {
  const content = contentOf(value);
  if (isNull(value) || content === '{}' || content === contentOf(winner.value)) return;
  lost.push({ kind: 'first-wins', key: key.text, origin: key.origin, winner: winner.key.origin });
}

/** A text that is equal for two nodes with the same content, wherever they are written. */
function contentOf(node: YamlNode): string {
  if (node.kind === 'scalar') return JSON.stringify(node.text);
  if (node.kind === 'list') return `[${node.items.map(contentOf).join()}]`;
  return `{${node.entries.map(({ key, value }) => contentOf(key) + contentOf(value)).join()}}`;
}

function joinEnvironments(earlier: EnvironmentSpec, later: EnvironmentSpec): EnvironmentSpec {
  const mergeStrategy = later.mergeStrategy?.value ? later.mergeStrategy : earlier.mergeStrategy;
  // The later definition wins either way, so under `fallback` its values go first.
  const order = mergeStrategy?.value === 'fallback' ? [later, earlier] : [earlier, later];
  return {
    entry: later.entry,
    name: later.name,
    values: order.flatMap(({ values }) => values),
    secrets: [...earlier.secrets, ...later.secrets],
    kubeContext: later.kubeContext?.value ? later.kubeContext : earlier.kubeContext,
    missingFileHandler: later.missingFileHandler ?? earlier.missingFileHandler,
    mergeStrategy,
    unknownContent: later.unknownContent ?? earlier.unknownContent,
  };
}

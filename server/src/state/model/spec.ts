// The declarations of a state file by top-level key, and helmfile's ways of merging those of its
// parts, documents and bases.
import { unknownInText, type Unknown } from '../../template';
import { entryOf, type YamlEntry, type YamlNode } from '../../yaml';
import { readBool, readInt, recordAt, stateShape, type RecordShape } from '../schema';
import type { LostOverride } from './faults';
import { anyKey, unknownConditionOnEntry, unknownContentOf } from './marks';
import type { ValuesEntry } from './sources';
import type { Environment } from './state';
import { fieldOf, isNull, itemsOf, writtenItems, writtenKey, WrittenText } from './written';

/** A map with fixed keys, split into its scalar fields and its lists. */
export interface Section {
  readonly fields: Map<string, YamlEntry>;
  /** Empty lists are left out, because they override nothing. */
  readonly lists: Map<string, { readonly key: YamlNode; readonly items: readonly YamlNode[] }>;
}

export interface Spec extends Section {
  readonly helmDefaults: Section;
  readonly commonLabels: Map<string, YamlEntry>;
  readonly templates: Map<string, YamlEntry>;
  readonly environments: Map<string, EnvironmentSpec>;
  /**
   * The top-level keys that may hold more than we can see, each with the reason. `anyKey` stands
   * for all.
   */
  readonly unknownContent: Map<string, Unknown>;
}

export interface EnvironmentSpec extends Environment {
  /** Why the environment may have values that we cannot see. */
  readonly unknownContent?: Unknown;
}

const namedSections = ['helmDefaults', 'commonLabels', 'templates', 'environments'];
const sections = [
  ...namedSections,
  'bases',
  'values',
  'releases',
  'helmfiles',
  'repositories',
  'defaultInherit',
];

export function emptySpec(): Spec {
  return {
    ...readSection(undefined),
    helmDefaults: readSection(undefined),
    commonLabels: new Map(),
    templates: new Map(),
    environments: new Map(),
    unknownContent: new Map(),
  };
}

export function readSpec(document: YamlNode, isVersion0: boolean): Spec {
  const valueOf = (key: string) => entryOf(document, key)?.value;
  const entries = (key: string) => {
    const value = valueOf(key);
    return new Map(value?.kind === 'map' ? value.entries.map((each) => [each.key.text, each]) : []);
  };
  const spec: Spec = {
    ...emptySpec(),
    ...readSection(document),
    helmDefaults: readSection(valueOf('helmDefaults')),
    commonLabels: entries('commonLabels'),
    templates: entries('templates'),
  };
  for (const [name, entry] of entries('environments')) {
    if (!unknownInText(name)) spec.environments.set(name, readEnvironment(entry));
  }
  for (const key of [anyKey, ...sections]) {
    const value = namedSections.includes(key) ? valueOf(key) : undefined;
    const inner = key === 'helmDefaults' ? 'kubeContext' : anyKey;
    const unknown = unknownContentOf(document, key) ?? (value && unknownContentOf(value, inner));
    if (unknown) spec.unknownContent.set(key, unknown);
  }

  const single = spec.fields.get('defaultInherit');
  if (single) spec.lists.set('defaultInherit', { key: single.key, items: [single.value] });
  spec.fields.delete('defaultInherit');
  if (isVersion0) readFormerKeys(spec);
  return spec;
}

export function unknownContentIn(
  { unknownContent }: Pick<Spec, 'unknownContent'>,
  key: string,
): Unknown | undefined {
  return unknownContent.get(key) ?? unknownContent.get(anyKey);
}

export function listIn(section: Section, key: string): readonly YamlNode[] {
  return section.lists.get(key)?.items ?? [];
}

/** A later part replaces lists and environments. */
export function mergePart(spec: Spec, part: Spec, lost: LostOverride[]): void {
  mergeCommon(spec, part, 'part', lost);
  for (const [name, environment] of part.environments) spec.environments.set(name, environment);
}

/** A later document of a part appends to lists, and replaces environments. */
export function mergeDocument(spec: Spec, document: Spec, lost: LostOverride[]): void {
  mergeCommon(spec, document, 'base', lost);
  for (const [name, later] of document.environments) spec.environments.set(name, later);
}

/** A later base, and then the part that names them, append to lists and join environments. */
export function mergeLayer(spec: Spec, layer: Spec, lost: LostOverride[]): void {
  mergeCommon(spec, layer, 'base', lost);
  for (const [name, later] of layer.environments) {
    const earlier = spec.environments.get(name);
    spec.environments.set(name, earlier ? joinEnvironments(earlier, later) : later);
  }
}

/** Gives a sub-helmfile what it lacks of the sections that its entry names under `inherits`. */
export function inheritSections(spec: Spec, parent: Spec, names: readonly string[]): void {
  const fill = <T>(own: Map<string, T>, inherited: ReadonlyMap<string, T>) => {
    for (const [key, value] of inherited) if (!own.has(key)) own.set(key, value);
  };
  for (const name of names) {
    const unknownContent = unknownContentIn(parent, name);
    if (unknownContent) spec.unknownContent.set(name, unknownContent);
    if (name === 'commonLabels' || name === 'templates') fill(spec[name], parent[name]);
    if (name === 'helmDefaults') {
      fill(spec.helmDefaults.fields, parent.helmDefaults.fields);
      fill(spec.helmDefaults.lists, parent.helmDefaults.lists);
    }
    const list = name === 'repositories' ? parent.lists.get(name) : undefined;
    if (list) spec.lists.set(name, { ...list, items: [...list.items, ...listIn(spec, name)] });
  }
}

/** Whether Go takes the entry for its type's zero value, which overrides nothing. */
export function isZero({ key, value }: YamlEntry, record: RecordShape | undefined): boolean {
  if (unknownConditionOnEntry(value)) return false;
  const kind = record?.keys.get(key.text)?.shape.kind;
  if (kind === 'bool') return readBool(value) === false;
  if (kind === 'int' || kind === 'float') return readInt(value) === 0;
  return value.kind === 'scalar' && value.text === '';
}

export function valuesEntry(node: YamlNode): ValuesEntry {
  const isPath = node.kind === 'scalar' && node.type === 'str';
  return isPath
    ? { kind: 'path', path: new WrittenText(node.text, node) }
    : { kind: 'inline', node };
}

function readSection(node: YamlNode | undefined): Section {
  const section: Section = { fields: new Map(), lists: new Map() };
  for (const entry of node?.kind === 'map' ? node.entries : []) {
    const { key, value } = entry;
    if (value.kind === 'scalar' && !isNull(value)) section.fields.set(key.text, entry);
    if (value.kind !== 'list') continue;
    const items = key.text === 'values' ? value.items : value.items.filter((item) => !isNull(item));
    if (items.length > 0) section.lists.set(key.text, { key, items });
  }
  return section;
}

function readEnvironment(entry: YamlEntry): EnvironmentSpec {
  const node = entry.value;
  return {
    name: writtenKey(entry),
    values: itemsOf(node, 'values').map(valuesEntry),
    secrets: writtenItems(itemsOf(node, 'secrets')),
    kubeContext: fieldOf(node, 'kubeContext'),
    missingFileHandler: fieldOf(node, 'missingFileHandler'),
    mergeStrategy: fieldOf(node, 'mergeStrategy'),
    unknownContent: unknownContentOf(node, 'values') ?? unknownContentOf(node, 'secrets'),
  };
}

/** helmfile 0.x took `charts` for `releases`, and `context` for `helmDefaults.kubeContext`. */
function readFormerKeys({ fields, lists, helmDefaults }: Spec): void {
  const charts = lists.get('charts');
  const context = fields.get('context');
  if (charts && !lists.has('releases')) lists.set('releases', charts);
  if (context && !helmDefaults.fields.has('kubeContext')) {
    helmDefaults.fields.set('kubeContext', context);
  }
}

function mergeCommon(spec: Spec, later: Spec, over: 'part' | 'base', lost: LostOverride[]): void {
  mergeSection(spec, later, stateShape, over, lost);
  mergeSection(spec.helmDefaults, later.helmDefaults, recordAt(['helmDefaults']), over, lost);
  for (const [name, label] of later.commonLabels) spec.commonLabels.set(name, label);
  for (const [name, template] of later.templates) spec.templates.set(name, template);
  for (const [key, unknown] of later.unknownContent) spec.unknownContent.set(key, unknown);
}

function mergeSection(
  section: Section,
  later: Section,
  record: RecordShape | undefined,
  over: 'part' | 'base',
  lost: LostOverride[],
): void {
  for (const [key, entry] of later.fields) {
    const earlier = section.fields.get(key);
    if (!earlier || !isZero(entry, record)) section.fields.set(key, entry);
    else if (!isZero(earlier, record)) {
      const { origin } = entry.value;
      lost.push({ kind: 'zero-value', over, key, origin, winner: earlier.value.origin });
    }
  }
  for (const [key, list] of later.lists) {
    const earlier = section.lists.get(key);
    const appends = earlier && over === 'base';
    section.lists.set(key, appends ? { ...list, items: [...earlier.items, ...list.items] } : list);
    // `bases` and `values` take effect within their own part, so replacing them loses nothing.
    if (!earlier || appends || key === 'bases' || key === 'values') continue;
    const repeated = new Set(list.items.map(contentOf));
    const count = earlier.items.filter((item) => !repeated.has(contentOf(item))).length;
    const { origin } = earlier.key;
    if (count > 0)
      lost.push({ kind: 'replaced-list', key, count, origin, winner: list.key.origin });
  }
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
    name: later.name,
    values: order.flatMap(({ values }) => values),
    secrets: [...earlier.secrets, ...later.secrets],
    kubeContext: later.kubeContext?.value ? later.kubeContext : earlier.kubeContext,
    missingFileHandler: later.missingFileHandler ?? earlier.missingFileHandler,
    mergeStrategy,
    unknownContent: later.unknownContent ?? earlier.unknownContent,
  };
}

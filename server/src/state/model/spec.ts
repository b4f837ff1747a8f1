// The declarations of a state file by top-level key.
import { cached } from '../../../../common/src/collections';
import { unknownInText, type Unknown } from '../../template';
import { entryOf, type YamlEntry, type YamlNode } from '../../yaml';
import { readBool, readInt, type RecordShape } from '../schema';
import { anyKey, unknownConditionOnEntry, unknownContentOf } from './marks';
import type { Settings } from './options';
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
  readonly entry: YamlEntry;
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

/** Every environment of every entry that shares a base reads all the base's environments. */
const environments = new WeakMap<YamlEntry, EnvironmentSpec>();

export function readSpec(document: YamlNode, { has, yamlLibrary }: Settings): Spec {
  const valueOf = (key: string) => entryOf(document, key)?.value;
  const entries = (key: string) => {
    const value = valueOf(key);
    return new Map(value?.kind === 'map' ? value.entries.map((each) => [each.key.text, each]) : []);
  };
  const spec: Spec = {
    ...emptySpec(),
    // go-yaml v2 takes a null item of `releases` for a release with no fields.
    ...readSection(document, yamlLibrary === 'v2' ? ['values', 'releases'] : ['values']),
    helmDefaults: readSection(valueOf('helmDefaults')),
    commonLabels: entries('commonLabels'),
    templates: entries('templates'),
  };
  for (const [name, entry] of entries('environments')) {
    if (!unknownInText(name))
      spec.environments.set(
        name,
        cached(environments, entry, () => readEnvironment(entry)),
      );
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
  if (has.formerKeys) readFormerKeys(spec);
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

/** `keepsNulls` names the lists whose null items count. */
function readSection(node: YamlNode | undefined, keepsNulls: readonly string[] = []): Section {
  const section: Section = { fields: new Map(), lists: new Map() };
  for (const entry of node?.kind === 'map' ? node.entries : []) {
    const { key, value } = entry;
    if (value.kind === 'scalar' && !isNull(value)) section.fields.set(key.text, entry);
    if (value.kind !== 'list') continue;
    const items = keepsNulls.includes(key.text)
      ? value.items
      : value.items.filter((item) => !isNull(item));
    if (items.length > 0) section.lists.set(key.text, { key, items });
  }
  return section;
}

function readEnvironment(entry: YamlEntry): EnvironmentSpec {
  const node = entry.value;
  return {
    entry,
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

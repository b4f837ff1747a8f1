// Builds the `State` of one state file with its bases, from its text to its releases.
import { Unknown, type ValueMap } from '../../template';
import { folderOf } from '../../text/paths';
import type { Origin } from '../../text/spans';
import { entryOf, type YamlNode } from '../../yaml';
import {
  effective,
  fieldOf,
  isNull,
  rawText,
  textOf,
  unset,
  writtenItems,
  WrittenText,
  writtenValue,
  type Effective,
  type EnvironmentScope,
  type LoadedRelease,
  type Repository,
  type State,
} from '../model';
import { anyKey, unknownContentOf, unknownConditionOnItem } from '../model/marks';
import { emptySpec, unknownContentIn, listIn, type Spec } from '../model/spec';
import { FieldRenderer } from '../releases/field-renderer';
import { Inheritance } from '../releases/inherit';
import { Lock } from '../releases/lock';
import { resolveNeeds, type UnresolvedRelease } from '../releases/needs';
import { buildRelease, readHooks, type ReleaseContext } from '../releases/release';
import { readBool } from '../schema';
import { LoadNotes } from '../sources/load-notes';
import type { Reader } from '../sources/reader';
import { readText } from '../sources/references';
import { emptyScope, mergedValues } from '../values/scope';
import { readIncludes, type Expansions } from './includes';
import { inheritSections } from './merge-specs';
import { loadStateFile, type LoadedFile } from './state-file';

interface StateRequest {
  readonly key: string;
  readonly file: string;
  readonly cwd: string;
  /** Where it is included; for an entry file, its own start. */
  readonly namedAt: () => Origin;
  readonly given?: EnvironmentScope;
  /** What its `helmfiles` entry hands on under `inherits`. */
  readonly inheritedSections?: { readonly parent: State; readonly sections: readonly string[] };
  readonly unknownCondition?: Unknown;
}

const specs = new WeakMap<State, Spec>();

export function loadState(reader: Reader, request: StateRequest): State {
  const { key, file, cwd, given, inheritedSections, unknownCondition } = request;
  const notes = new LoadNotes(reader, folderOf(file), unknownCondition ? 'nothing' : 'list');
  const expansions: Expansions = new Map();
  const content = readText(notes, file, request.namedAt());
  const inherited = inheritedSections?.sections.includes('environments')
    ? inheritedSections.parent.scope
    : undefined;
  const { spec, scope, lastScope, skipped } =
    content instanceof Unknown
      ? unreadable(reader, content)
      : loadStateFile({ notes, expansions, given, inherited }, file, content);

  const parentSpec = inheritedSections && specs.get(inheritedSections.parent);
  if (parentSpec) inheritSections(spec, parentSpec, inheritedSections.sections, notes);
  if (skipped) for (const name of ['releases', 'helmfiles']) spec.lists.delete(name);
  for (const name of skipped ? [] : ['releases', 'helmfiles', 'bases']) {
    const unknownContent = unknownContentIn(spec, name);
    if (unknownContent) notes.noteUnknownContent(unknownContent);
  }

  const values = mergedValues(lastScope);
  const overrides = overridesOf(notes, spec, skipped === undefined);
  const repositories = listIn(spec, 'repositories').map(readRepository);
  const includes = readIncludes(notes, spec, expansions);
  const inheritance = new Inheritance(notes, spec);
  const lockPath = writtenValue(spec.fields.get('lockFilePath'));
  const lock = new Lock(notes, request, lockPath, repositories);
  const shared = { notes, inheritance, lock, unknownCondition, ...overrides };
  const releases = buildReleases(spec, scope, values, shared, key);

  const references = uniqueBy(notes.references, ({ path }) => path.node);
  const state: State = {
    key,
    file,
    folder: notes.folder,
    cwd,
    skipped,
    incomplete: notes.incomplete || spec.unknownContent.has('repositories'),
    parts: notes.parts,
    bases: references.filter(({ role }) => role === 'base'),
    environment: scope.name,
    environments: spec.environments,
    scope,
    values,
    givenValues: given && mergedValues(given),
    valuesPaths: references.filter(({ role }) => role !== 'base' && role !== 'helmfile'),
    valuesFiles: uniqueBy(notes.valuesFiles, ({ span }) => span.file),
    fields: spec.fields,
    helmDefaults: spec.helmDefaults.fields,
    commonLabels: spec.commonLabels,
    apiVersions: writtenItems(listIn(spec, 'apiVersions')),
    helmArgs: writtenItems(listIn(spec.helmDefaults, 'args')).map(({ value }) => value),
    syncArgs: writtenItems(listIn(spec.helmDefaults, 'syncArgs')).map(({ value }) => value),
    namespace: overrides.namespace.value,
    kubeContext: overrides.kubeContext.value,
    templates: inheritance.templates,
    repositories,
    hooks: readHooks(listIn(spec, 'hooks')),
    includes,
    releases,
    lockFile: lock.file,
    lostOverrides: notes.lostOverrides,
    faults: notes.faults,
    unknownContent: notes.unknownContent,
  };
  specs.set(state, spec);
  return state;
}

type Shared = Pick<
  ReleaseContext,
  'notes' | 'inheritance' | 'lock' | 'unknownCondition' | 'namespace' | 'kubeContext'
>;

function buildReleases(
  spec: Spec,
  scope: EnvironmentScope,
  values: ValueMap,
  shared: Shared,
  stateKey: string,
): LoadedRelease[] {
  const { notes } = shared;
  const items = listIn(spec, 'releases');
  if (items.length === 0) return [];
  const { kubeContext: flag } = notes.reader.settings;
  const overrides = {
    namespace: rawText(shared.namespace),
    kubeContext: rawText(shared.kubeContext),
    chart: textOf(spec.fields.get('chart')?.value) ?? '',
  };
  const defaultContext = spec.helmDefaults.fields.get('kubeContext');
  const counts = new Map<string, number>();
  const context: ReleaseContext = {
    ...shared,
    renderer: new FieldRenderer(notes, scope, values, overrides),
    commonLabels: spec.commonLabels,
    unknownLabels: spec.unknownContent.get('commonLabels'),
    defaultContext: flag
      ? effective(flag)
      : effective(
          textOf(defaultContext?.value) ?? spec.unknownContent.get('helmDefaults')?.placeholder(),
          defaultContext,
        ),
    environmentContext: spec.environments.get(scope.name)?.kubeContext ?? unset,
    keyFor: (id) => numbered(counts, `${stateKey}:${id}`),
  };

  const unresolved: UnresolvedRelease[] = [];
  let isComplete = !unknownContentIn(spec, 'releases');
  for (const node of items) {
    const unknownContent = unknownContentOf(node, anyKey);
    const build = () => buildRelease(context, node);
    if (node.kind !== 'map') {
      if (unknownContent) notes.noteUnknownContent(unknownContent);
      else if (isNull(node))
        notes.under(unknownConditionOnItem(node), () =>
          notes.report(node.origin, { kind: 'missing-chart', release: '' }),
        );
      isComplete &&= !unknownContent;
    } else if (unknownContent?.kind === 'broken-file') unresolved.push(notes.ignoring(build));
    else unresolved.push(notes.under(unknownConditionOnItem(node), build));
  }
  resolveNeeds(notes, unresolved, isComplete);
  return unresolved.map(({ release }) => release);
}

/** Makes a name unique: it is unchanged the first time, and then gets `#2`, `#3` and so on. */
export function numbered(counts: Map<string, number>, name: string): string {
  const count = (counts.get(name) ?? 0) + 1;
  counts.set(name, count);
  return count === 1 ? name : `${name}#${count}`;
}

function overridesOf(notes: LoadNotes, spec: Spec, applies: boolean) {
  const read = (key: 'namespace' | 'kubeContext'): Effective => {
    const flag = notes.reader.settings[key];
    const entry = spec.fields.get(key);
    const written = writtenValue(entry);
    if (applies && flag && entry && written?.value && !written.unknown) {
      notes.report(entry.key.origin, { kind: 'flag-conflict', key });
    }
    return flag ? { value: flag } : (written ?? unset);
  };
  return { namespace: read('namespace'), kubeContext: read('kubeContext') };
}

function unreadable(reader: Reader, unknown: Unknown): LoadedFile {
  const spec = emptySpec();
  spec.unknownContent.set(anyKey, unknown);
  const scope = emptyScope(reader.settings);
  return { spec, scope, lastScope: scope };
}

function readRepository(node: YamlNode): Repository {
  const oci = readBool(entryOf(node, 'oci')?.value) ?? false;
  const unknownContent = unknownContentOf(node, 'name');
  const name =
    fieldOf(node, 'name') ??
    (unknownContent && new WrittenText(unknownContent.placeholder(), node));
  return { node, name, url: fieldOf(node, 'url'), oci };
}

/** Keeps the last item of each key, where `distinctBy` would keep the first. */
function uniqueBy<T>(items: readonly T[], keyOf: (item: T) => unknown): T[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

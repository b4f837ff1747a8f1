// Works out the values that helmfile would hand Helm for one release. Loading a state never needs
// them, so this is done on demand.
import { secretReference } from '../../../../common/src/secrets';
import type { Value, ValueMap } from '../../template';
import type { CachedWork } from '../caching/load-cache';
import type { StandIn } from '../sources/recent-renders';
import {
  isUnknown,
  rawText,
  textOf,
  WrittenText,
  writtenValue,
  type Fault,
  type Load,
  type PathReference,
  type LoadedRelease,
  type Rendered,
  type SetEntry,
  type State,
  type ValuesEntry,
  type ValuesFile,
  type Written,
} from '../model';
import { unknownConditionOnItem, unknownAt } from '../model/marks';
import { LoadNotes } from '../sources/load-notes';
import { Reader } from '../sources/reader';
import { unknownContentOfPath, resolveReference } from '../sources/references';
import { reworded } from '../sources/reworded';
import { inlineSecrets, loadSecrets } from '../sources/secrets-files';
import { loadValuesFile, unknownLayer, type TemplateInput } from '../sources/values-files';
import { assign, typed } from '../values/assignments';
import { inlineValues } from '../values/convert';
import { withUnknownEntries, override, overrideAll, patch } from '../values/merge';
import { placedList } from '../values/places';
import { compact } from './release';
import { ReleaseInput } from './release-data';

/** What Helm would be given for one release, apart from the chart's own values. */
export interface ReleaseValues {
  /**
   * The values, merged as Helm merges them, `set` included. `placeOf` tells the origin of each
   * entry.
   */
  readonly values: ValueMap;
  /** The paths under `values` and `secrets`, and the files of `set`. */
  readonly paths: readonly PathReference[];
  readonly files: readonly ValuesFile[];
  /** None of these faults stops `list`, which does not read a release's values. */
  readonly faults: readonly Fault[];
}

export function releaseValues(load: Load, state: State, release: LoadedRelease): ReleaseValues {
  const reader = Reader.of(load);
  return cached(reader, reader.cache.releaseValues, release, () => {
    const { notes, layers } = evaluate(reader, state, release);
    const values = release.set.reduce(applySet, overrideAll(layers));
    const { references, valuesFiles, faults } = notes;
    return { values, paths: references, files: valuesFiles, faults };
  });
}

/** All that checking needs of a release's values. It is small enough to keep for every release and environment. */
export interface ReleaseNotes extends Omit<ReleaseValues, 'values'> {
  readonly standIns: readonly StandIn[];
  /** What its templates printed that derives from a secret. */
  readonly secrets: readonly string[];
}

/**
 * The files of values that helmfile would hand Helm, in order and without `set`. It passes a file
 * on as it is written, and writes inline values anew. With `known`, no template is rendered: each
 * gives the values of its stand-in.
 */
export function releaseLayers(
  load: Load,
  state: State,
  release: LoadedRelease,
  known?: ReleaseNotes,
) {
  const standIns = known && [...known.standIns];
  const { notes, layers, files } = evaluate(Reader.of(load), state, release, { standIns });
  return {
    layers: layers.map((values) => ({ values, isAsWritten: files.has(values) })),
    paths: notes.references,
    faults: known?.faults ?? notes.faults,
  };
}

/**
 * Of the templates, `files` holds only those that `keeps` asks for. The result is cached, so `keeps`
 * must always answer alike.
 */
export function releaseLoadNotes(
  load: Load,
  state: State,
  release: LoadedRelease,
  keeps: (rendered: Rendered) => boolean,
): ReleaseNotes {
  const reader = Reader.of(load);
  return cached(reader, reader.cache.releaseLoadNotes, release, () => {
    const { notes } = evaluate(reader, state, release, { keeps });
    return {
      paths: compact(notes.references),
      files: compact(notes.valuesFiles),
      faults: compact(notes.faults),
      standIns: compact(notes.standIns),
      secrets: compact(notes.secrets),
    };
  });
}

/** The same files as in `releaseValues`. No render is kept, and a template's YAML is read only if it is asked for. */
export function releaseFiles(
  load: Load,
  state: State,
  release: LoadedRelease,
): readonly ValuesFile[] {
  const reader = Reader.of(load);
  return cached(
    reader,
    reader.cache.releaseFiles,
    release,
    () => evaluate(reader, state, release, { keeps: 'all' }).notes.valuesFiles,
  );
}

/**
 * The same notes, with the release's own values in place of the stand-ins. They are made without a
 * parse where that can be done, so the places of their entries are not to be shown. With `keys`,
 * the other keys at the top may keep the stand-in's words.
 */
export function withOwnWords(
  load: Load,
  state: State,
  release: LoadedRelease,
  notes: ReleaseNotes,
  keys?: ReadonlySet<string>,
): ReleaseNotes {
  const templates = releaseFiles(load, state, release).filter(({ rendered }) => rendered);
  const standIns = notes.standIns.map((standIn, index) => {
    const own = templates[index] ?? standIn;
    const [model, rendering] = [standIn.rendering, templates[index]?.rendered?.rendering];
    const values = model && rendering && reworded(standIn.values, model, rendering, keys);
    return { values: values ?? own.values };
  });
  return { ...notes, standIns };
}

/** The same paths as in `releaseValues`, found without reading or rendering a file. */
export function releasePaths(
  load: Load,
  state: State,
  release: LoadedRelease,
): readonly PathReference[] {
  const notes = new LoadNotes(Reader.of(load), state.folder);
  const { values, secrets, files } = pathsOf(release);
  for (const path of values)
    if (!isReference(path)) resolveReference(notes, 'release-values', path);
  for (const path of secrets) resolveReference(notes, 'release-secrets', path);
  for (const path of files) resolveReference(notes, 'set-file', path);
  return notes.references;
}

function cached<T>(
  reader: Reader,
  table: Map<string, CachedWork>,
  release: LoadedRelease,
  compute: () => T,
): T {
  const work = reader.perform(table.get(release.key), [release], compute);
  table.set(release.key, work);
  return work.value as T;
}

function evaluate(
  reader: Reader,
  state: State,
  release: LoadedRelease,
  { keeps, standIns }: Pick<TemplateInput, 'keeps' | 'standIns'> = {},
) {
  // A sync does not read the values of a release that it leaves out or uninstalls.
  const isSynced =
    release.enabled && release.installed && !isUnknown(release, 'presence', 'enabled', 'installed');
  const notes = new LoadNotes(reader, state.folder, isSynced ? 'run' : 'nothing');
  const handler = writtenValue(missingFileHandlerOf(state, release));
  const layers: ValueMap[] = [];
  const input = new ReleaseInput(reader, state, release, keeps, standIns);
  /** The layers that are files. */
  const files = new Set<ValueMap>();

  const addFile = (written: Written<string>): ValueMap[] => {
    const path = withPrefix(release, written);
    if (isReference(path)) return [unknownLayer(reader, unknownAt('reference', path.origin))];
    const reference = resolveReference(notes, 'release-values', path, handler);
    const unknownContent = unknownContentOfPath(reference);
    if (unknownContent) return [unknownLayer(reader, unknownContent)];
    if (reference.files.length > 1) notes.report(path.origin, { kind: 'ambiguous-glob' });
    const loaded = reference.files
      .slice(0, 1)
      .map((file) => loadValuesFile(notes, file, () => path.origin, input));
    for (const values of loaded) files.add(values);
    return loaded;
  };
  const addSecrets = (path: Written<string>) =>
    loadSecrets(notes, 'release-secrets', withPrefix(release, path), handler);
  const add = (entry: ValuesEntry, read: (path: Written<string>) => ValueMap[]) => {
    const unknownCondition = unknownConditionOnItem(
      entry.kind === 'path' ? entry.path.node : entry.node,
    );
    const found = notes.under(unknownCondition, () => {
      if (entry.kind === 'path') return read(entry.path);
      if (keeps && entry.node.kind === 'map') return [];
      const { values, faults } = inlineValues(entry.node, 'release-values');
      notes.addAll(faults);
      return [read === addSecrets ? inlineSecrets(entry.node) : values];
    });
    for (const layer of found)
      layers.push(unknownCondition ? withUnknownEntries(layer, unknownCondition) : layer);
  };
  for (const entry of release.values) add(entry, addFile);
  for (const entry of release.secrets) add(entry, addSecrets);
  for (const path of pathsOf(release).files) {
    notes.under(unknownConditionOnItem(path.node), () => resolveReference(notes, 'set-file', path));
  }
  return { notes, layers, files };
}

function applySet(values: ValueMap, entry: SetEntry): ValueMap {
  const { name, value, file, asString, node } = entry;
  const read = (text: Written<string>): Value =>
    text.unknown ?? (asString ? text.value : typed(text.value));
  const assigned: ValueMap = new Map();
  if (value?.value) assign(assigned, name, read(value), { value: value.node });
  else if (file?.value && !asString)
    assign(assigned, name, unknownAt('setFile', file.origin), { value: file.node });
  else if (entry.values.length > 0)
    assign(assigned, name, placedList(entry.values, read), { value: node });
  return name.includes('[') ? patch(values, assigned) : override(values, assigned);
}

function pathsOf(release: LoadedRelease) {
  const paths = (entries: readonly ValuesEntry[]) =>
    entries.flatMap((entry) => (entry.kind === 'path' ? [withPrefix(release, entry.path)] : []));
  const files = release.set.flatMap(({ file, value, asString }) =>
    file?.value && !value?.value && !asString ? [file] : [],
  );
  return { values: paths(release.values), secrets: paths(release.secrets), files };
}

/** helmfile resolves `ref+` in the paths of a release's values too. */
function isReference(path: Written<string>): boolean {
  return secretReference.test(path.value);
}

function withPrefix(release: LoadedRelease, path: Written<string>): Written<string> {
  const prefix = textOf(release.fields.get('valuesPathPrefix')?.value);
  return prefix ? new WrittenText(prefix + rawText(path), path.node) : path;
}

/** The `missingFileHandler` that is in force for the files of a release. */
export function missingFileHandlerOf({ fields, scope }: State, release: LoadedRelease) {
  const own = release.fields.get('missingFileHandler');
  return own ?? (scope.has.topLevelHandler ? fields.get('missingFileHandler') : undefined);
}

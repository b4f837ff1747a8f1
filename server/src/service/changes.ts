// Loads a workspace twice, as it is and as it was in a revision, and has the two compared.
import type { ChangeReport, Revision } from '../../../common/src/changes-protocol';
import { groupBy } from '../../../common/src/collections';
import type { ClientState } from '../../../common/src/protocol';
import { compareSides, confined, RevisionFiles, secretIdentityOf, type Side } from '../changes';
import {
  ChartFinder,
  finished,
  helmFoldersOf,
  newestHelm,
  type ChartFiles,
  type Work,
} from '../charts';
import { SharedCache } from '../state';
import { folderOf, isInside, normalizePath, relativePath, resolvePath } from '../text/paths';
import { findCandidates, type EntryCandidate } from '../workspace/candidates';
import { Discovery } from '../workspace/discovery';
import { Disk } from '../workspace/disk';
import { EntryLoader } from '../workspace/entry-loader';
import { EntrySieve } from '../workspace/entry-sieve';
import { Overlay } from '../workspace/overlay';
import { cacheFolderOf, setUpEntry, type Invocation } from '../workspace/setup';
import { findSecrets } from './deployments/secret-values';

export interface ChangesOptions extends Invocation {
  readonly folders: readonly string[];
  readonly client: ClientState;
  /** The open documents, by path. They count for the present side alone. */
  readonly texts: ReadonlyMap<string, string>;
  readonly revision: Revision;
}

/** It reads the disk by itself, so the workspace may change while it is paused. */
export function* changesSince(options: ChangesOptions): Work<ChangeReport & { entries: number }> {
  const { folders, client, texts, revision, flags } = options;
  const top = normalizePath(revision.top);
  const disk = new Disk();
  const present = new Overlay(disk);
  for (const [file, text] of texts) present.setText(file, text);
  const differing = revision.files
    .filter((file) => file.kind !== 'link' || !file.isSame)
    .map(({ path }) => resolvePath(top, path));
  const unsaved = [...texts.keys()].filter((file) => present.read(file) !== disk.read(file));
  const touched = [
    ...new Set([...differing, ...unsaved.map((file) => disk.realPath(file))]),
  ].sort();

  const discovery = new Discovery(folders, client.settings?.files);
  if (!flags?.entry) discovery.search();
  // An entry that only the revision has is not on disk.
  const unsure: string[] = [];
  for (const folder of folders) {
    const real = disk.realPath(folder);
    for (const path of differing.flatMap((file) => [file, folderOf(file)])) {
      const spelled = resolvePath(folder, relativePath(real, path));
      if (!isInside(path, real)) continue;
      if (discovery.isProposed(spelled)) discovery.found.add(spelled);
      else if (discovery.isWorthReading(spelled)) unsure.push(spelled);
    }
  }

  const variables = { ...options.variables, ...client.settings?.env };
  const helm = helmFoldersOf(variables);
  const remotes = cacheFolderOf(variables);
  const entryOptions = [flags?.options ?? [], Object.values(client.settings?.entries ?? {})].flat();
  const named = entryOptions
    .flatMap(({ stateValuesFiles = [] }) => stateValuesFiles)
    .flatMap((file) => folders.map((folder) => resolvePath(folder, file)))
    .filter((file) => !isInside(file, top));
  const sideOf = (all: ChartFiles): Side => {
    const files = confined(all, top, [remotes, ...named]);
    const forCharts = confined(all, top, [remotes, ...Object.values<string>({ ...helm })]);
    for (const file of unsure) discovery.consider(file, files.read(file));
    const candidates = flags?.entry
      ? [{ file: flags.entry.file, orphan: false }].filter(
          ({ file }) => files.stat(file) !== 'missing',
        )
      : findCandidates(files, folders, discovery, [...texts.keys()]);
    const shared = new SharedCache();
    const load = (candidate: EntryCandidate) =>
      new EntryLoader(setUpEntry(candidate, { files, folders, client }, options), shared);
    const charts = new ChartFinder(forCharts, helm, client.helmVersion ?? newestHelm);
    const loadsOf = (entry: EntryLoader) => entry.environments().map((name) => entry.record(name));
    const entries = finished(new EntrySieve(files).sift(candidates, load, loadsOf));
    return { files, charts, top, touched, entries };
  };
  const before = sideOf(new RevisionFiles(disk, revision));
  yield;
  const after = sideOf(present);
  const { subjects, ...report } = yield* compareSides(before, after);

  const secrets = new Set(subjects.flatMap(secretIdentityOf));
  for (const [load, own] of groupBy(subjects, (subject) => subject.load)) {
    // Each call goes through all the state values, so one for the whole load is cheaper than many.
    for (const only of own.length > 10 ? [undefined] : own.map(({ release }) => release))
      for (const secret of findSecrets(load, only).values) secrets.add(secret);
    yield;
  }
  return {
    ...report,
    secrets: [...secrets],
    entries: before.entries.length + after.entries.length,
  };
}

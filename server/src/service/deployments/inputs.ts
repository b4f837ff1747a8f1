// Lists the files that a run reads and takes their fingerprint, by which the client notices an
// edit.
import { createHash } from 'node:crypto';
import { mostFilesInChart, notPartOfChart } from '../../../../common/src/chart-files';
import type { Deployment } from '../../../../common/src/protocol';
import { localChart, releasePaths, stateFilesIn, type Files, type Load } from '../../state';
import { nativePath, normalizePath } from '../../text/paths';
import type { EntryLoader } from '../../workspace/entry-loader';
import type { Workspace } from '../../workspace/workspace';
import { indirectInputs } from './indirect-inputs';

/**
 * A chart's file of more bytes than this is fingerprinted by its size and times, since whatever is
 * read stays in memory.
 */
const largestReadInChart = 64 * 1024;

/**
 * What a run reads, and a digest of it. Call it after the rules have run, since they are what reads
 * the values files.
 */
export function inputsOf(
  load: Load,
  entry: EntryLoader,
  workspace: Workspace,
): Pick<Deployment, 'inputs' | 'fingerprint'> {
  const { files } = load.options;
  const charts = new Set<string>();
  const paths = new Set(entry.record(load.environment).recorder.texts);
  for (const { state } of load.visits) {
    const references = [...state.valuesPaths];
    for (const release of state.releases) {
      const chart = localChart(load, state, release);
      if (chart?.exists) charts.add(chart.folder);
      references.push(...releasePaths(load, state, release));
    }
    for (const file of references.flatMap((reference) => reference.files)) paths.add(file);
  }

  const unread = new Set([...charts, ...indirectInputs(load, paths, charts)]);
  const chartFiles = [...unread].flatMap((path) => filesUnder(path, files));
  const fingerprint = digest(
    settingsOf(entry, load.environment, workspace),
    paths,
    chartFiles,
    files,
    workspace,
  );
  const isInChart = new Set(chartFiles);
  const inputs = [
    ...[...paths].filter((path) => !isInChart.has(path) || load.files.has(path)),
    ...unread,
  ];
  return { inputs: [...new Set(inputs)].sort().map((path) => nativePath(path)), fingerprint };
}

/** Stands in for `inputsOf` where there is no load. Only the entry itself is known to be read. */
export function inputsWithoutLoad(
  entry: EntryLoader,
  environment: string,
  workspace: Workspace,
): Pick<Deployment, 'inputs' | 'fingerprint'> {
  const { files } = workspace;
  const paths =
    files.stat(entry.file) === 'folder' ? stateFilesIn(files, entry.file) : [entry.file];
  const settings = settingsOf(entry, environment, workspace);
  const fingerprint = digest(settings, new Set(paths), [], files, workspace);
  return { inputs: paths.map((path) => nativePath(path)), fingerprint };
}

/**
 * The fingerprint of a resolved deployment, which also covers the `inputs` that only helmfile told
 * us of. They count as they are on disk, since that is where helmfile read them.
 */
export function resolvedFingerprint(
  own: Deployment,
  inputs: string[],
  workspace: Workspace,
): string {
  const known = new Set(own.inputs);
  const more = inputs.filter((path) => !known.has(path));
  if (more.length === 0) return own.fingerprint;
  const { disk } = workspace;
  const found = more.flatMap((path) => filesUnder(normalizePath(path), disk));
  return digest(own.fingerprint, new Set(), found, disk, workspace);
}

function settingsOf({ options }: EntryLoader, environment: string, { client }: Workspace): string {
  return JSON.stringify([environment, options, client.helmfileVersion, client.settings?.env]);
}

/** Each of `paths` counts by its text, and each of `others` does so unless it is large. */
function digest(
  start: string,
  paths: ReadonlySet<string>,
  others: string[],
  files: Files,
  { disk }: Workspace,
): string {
  const hash = createHash('sha256').update(start);
  for (const file of [...new Set([...paths, ...others])].sort()) {
    const { stamp, size = 0 } = disk.statusOf(file);
    const content = paths.has(file) || size <= largestReadInChart ? files.read(file) : undefined;
    hash.update(`\0${file}\0${content && 'text' in content ? content.text : stamp}`);
  }
  return hash.digest('hex');
}

function filesUnder(top: string, files: Files): string[] {
  const found: string[] = [];
  const visited = new Set<string>();
  const queue = [top];
  for (const path of queue) {
    if (files.stat(path) === 'file') found.push(path);
    if (files.stat(path) !== 'folder' || visited.has(files.realPath(path))) continue;
    visited.add(files.realPath(path));
    for (const name of files.list(path) ?? []) {
      if (queue.length < mostFilesInChart && !notPartOfChart.test(name))
        queue.push(`${path}/${name}`);
    }
  }
  return found;
}

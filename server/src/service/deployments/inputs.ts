// Lists the files that a run reads and takes their fingerprint, by which the client notices an
// edit.
import { createHash } from 'node:crypto';
import { mostFilesInChart, notPartOfChart } from '../../../../common/src/chart-files';
import type { Deployment } from '../../../../common/src/protocol';
import { localChart, releasePaths, type Files, type Load } from '../../state';
import { nativePath } from '../../text/paths';
import type { EntryLoader } from '../../workspace/entry-loader';
import type { Workspace } from '../../workspace/workspace';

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
  const paths = new Set(entry.filesReadIn(load.environment));
  for (const { state } of load.visits) {
    const references = [...state.valuesPaths];
    for (const release of state.releases) {
      const chart = localChart(load, state, release);
      if (chart?.exists) charts.add(chart.folder);
      references.push(...releasePaths(load, state, release));
    }
    for (const file of references.flatMap((reference) => reference.files)) paths.add(file);
  }

  const hash = createHash('sha256');
  const { helmfileVersion, settings } = workspace.client;
  hash.update(JSON.stringify([load.environment, entry.options, helmfileVersion, settings?.env]));
  const chartFiles = [...charts].flatMap((folder) => filesUnder(folder, files));
  for (const file of [...new Set([...paths, ...chartFiles])].sort()) {
    const { stamp, size = 0 } = workspace.disk.statusOf(file);
    const content = paths.has(file) || size <= largestReadInChart ? files.read(file) : undefined;
    hash.update(`\0${file}\0${content && 'text' in content ? content.text : stamp}`);
  }
  const isInChart = new Set(chartFiles);
  const inputs = [
    ...[...paths].filter((path) => !isInChart.has(path) || load.files.has(path)),
    ...charts,
  ];
  return { inputs: inputs.sort().map((path) => nativePath(path)), fingerprint: hash.digest('hex') };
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

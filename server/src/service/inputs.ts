import { createHash } from 'node:crypto';
import type { Deployment } from '../protocol';
import { localChart, resolvePath } from '../state';
import type { Files, Load, Release, State } from '../state';
import { readString } from '../state/schema';
import { entryOf } from '../state/yaml';
import { nativePath } from '../workspace';
import type { LoadedEntry } from '../workspace/entry';
import type { Workspace } from '../workspace/workspace';

/** A chart at the top of a large repository must not make every plan slow. */
const mostFilesInChart = 2000;
/** `helm dependency build` writes these during a run, which must not look like an edit. */
const notPartOfChart =
  /^(?:\.git|node_modules|tmpcharts.*|Chart\.lock|requirements\.lock|.*\.tgz)$/;

/** What a run reads, and a digest of it. To be called after the rules, which read the values files. */
export function inputsOf(
  load: Load,
  entry: LoadedEntry,
  workspace: Workspace,
): Pick<Deployment, 'inputs' | 'fingerprint'> {
  const { files } = load.options;
  const charts = new Set<string>();
  const paths = new Set(entry.textsIn(load.environment));
  for (const { state } of load.visits) {
    for (const reference of state.valuesPaths) for (const file of reference.files) paths.add(file);
    for (const release of state.releases) {
      const chart = localChart(load, state, release);
      if (chart?.exists) charts.add(chart.folder);
      for (const path of pathsOf(release, state)) if (files.stat(path) === 'file') paths.add(path);
    }
  }

  const hash = createHash('sha256');
  const { helmfileVersion, settings } = workspace.client;
  hash.update(JSON.stringify([load.environment, entry.options, helmfileVersion, settings?.env]));
  const chartFiles = [...charts].flatMap((folder) => filesUnder(folder, files));
  for (const file of [...new Set([...paths, ...chartFiles])].sort()) {
    const content = files.read(file);
    hash.update(`\0${file}\0${'text' in content ? content.text : workspace.disk.stampOf(file)}`);
  }
  const isInChart = new Set(chartFiles);
  const inputs = [
    ...[...paths].filter((path) => !isInChart.has(path) || load.files.has(path)),
    ...charts,
  ];
  return { inputs: inputs.sort().map((path) => nativePath(path)), fingerprint: hash.digest('hex') };
}

/** Those that no rule has a reason to read, such as encrypted secrets, among them. */
function pathsOf(release: Release, state: State): string[] {
  const prefix = readString(release.fields.get('valuesPathPrefix')?.value) ?? '';
  const listed = (...keys: string[]) => keys.flatMap((key) => release.lists.get(key) ?? []);
  const paths = [
    ...[...release.values, ...release.secrets].map((item) =>
      item.kind === 'path' ? prefix + item.path.value : undefined,
    ),
    ...listed('set').map((item) => readString(entryOf(item, 'file')?.value)),
    ...listed('jsonPatches', 'strategicMergePatches', 'transformers').map((item) =>
      readString(item),
    ),
  ];
  return paths.flatMap((path) => (path ? resolvePath(state.folder, path) : []));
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

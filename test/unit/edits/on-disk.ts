// A workspace on disk to which edits are really applied. Each look at it is a fresh check, so nothing
// here rests on the trial that the product judges its edits by.
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { plainOf } from '../../../server/src/charts';
import type { Change } from '../../../server/src/features';
import { checkOnce } from '../../../server/src/service/check-once';
import { releaseValues, selectReleases } from '../../../server/src/state';
import { replacePlaceholders } from '../../../server/src/template';
import { normalizePath, relativePath } from '../../../server/src/text/paths';

export type Look = ReturnType<typeof look>;

export function look(folder: string, variables = {}) {
  const checked = checkOnce({
    folder: normalizePath(folder),
    paths: [],
    texts: new Map(),
    client: {},
    variables: { HOME: folder, ...variables },
    onError: (error) => {
      throw error;
    },
  });
  const serious = checked.diagnostics.filter(({ severity }) => /error|warning/.test(severity));
  const nameOf = (file: string) => relativePath(normalizePath(folder), file);
  return { ...checked, serious, nameOf };
}

/** Every release of every environment, as plain data. */
export function releasesOf({ loads }: Look) {
  return loads.flatMap((load) => {
    const { reached } = selectReleases(load, []);
    const all = load.visits.flatMap(({ state }) => state.releases);
    return load.visits.flatMap(({ state }) =>
      state.releases.map((release) => ({
        environment: load.environment,
        name: release.name.value,
        namespace: release.namespace.value,
        context: release.kubeContext.value,
        chart: release.chart.value.split('/').at(-1),
        version: release.version.value,
        isDeployed: release.installed && reached.includes(release),
        needs: release.needs.map(({ targets }) => targets.map((target) => all.indexOf(target))),
        values: replacePlaceholders(
          JSON.stringify(plainOf(releaseValues(load, state, release).values)),
        ),
      })),
    );
  });
}

/** Makes a change on disk, and gives the function that takes it back. */
export function make({ edits, creations = [], moves = [] }: Change): () => void {
  const undo: (() => void)[] = [];
  for (const file of new Set(edits.map(({ span }) => span.file))) {
    const saved = readFileSync(file, 'utf8');
    const mark = saved.startsWith('\uFEFF') ? '\uFEFF' : '';
    const text = edits
      .filter(({ span }) => span.file === file)
      .sort((a, b) => b.span.start - a.span.start || b.span.end - a.span.end)
      .reduce(
        (result, { span, text: added }) =>
          result.slice(0, span.start) + added + result.slice(span.end),
        saved.slice(mark.length),
      );
    writeFileSync(file, mark + text);
    undo.push(() => writeFileSync(file, saved));
  }
  const makeFolderOf = (file: string) => {
    const made = mkdirSync(dirname(file), { recursive: true });
    if (made) undo.push(() => rmSync(made, { recursive: true }));
  };
  for (const { file, text } of creations) {
    makeFolderOf(file);
    writeFileSync(file, text, { flag: 'wx' });
    undo.push(() => rmSync(file));
  }
  for (const { from, to } of moves) {
    makeFolderOf(to);
    renameSync(from, to);
    undo.push(() => renameSync(to, from));
  }
  return () => undo.reverse().forEach((step) => step());
}

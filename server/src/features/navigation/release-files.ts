// Finds the files that a release reaches through its own name, as in `values/{{ .Release.Name }}.yaml`.
import { distinctBy } from '../../../../common/src/collections';
import type { TextEdit } from '../../rules';
import { localChart, releasePaths } from '../../state';
import { isInside } from '../../text/paths';
import type { Snapshot } from '../../workspace';
import type { FileMove } from '../documents/changed-files';
import { Trial } from '../documents/trial';
import { sidesOf, type Side } from '../edits/differences';

/**
 * The moves that keep a renamed release with its files and its local chart, in every environment.
 * Nothing is moved onto another file, or outside the workspace.
 */
export function filesNamedAfter(
  snapshot: Snapshot,
  edits: readonly TextEdit[],
  old: string,
  name: string,
): FileMove[] {
  const moves = [...new Trial(snapshot, { edits }).pairs()].flatMap((pair) => {
    const next = sidesOf(pair.after);
    return sidesOf(pair.before).flatMap((before) => {
      const after = next[before.index];
      if (before.release.name.value !== old || after?.release.name.value !== name) return [];
      const targets = pathsOf(after);
      return pathsOf(before).flatMap(({ target, files }, index) => {
        const [was, is] = [target.split('/'), targets[index]?.target.split('/') ?? []];
        if (was.length !== is.length) return [];
        // Where a step is a glob, the file's own name has the rest.
        const stepAfter = (step: string, at: number) =>
          was[at] === is[at] ? step : step === was[at] ? is[at] : step.replace(old, name);
        return files.map((from) => ({ from, to: from.split('/').map(stepAfter).join('/') }));
      });
    });
  });
  const isOurs = (path: string) => snapshot.folders.some((folder) => isInside(path, folder));
  const possible = distinctBy(moves, ({ from }) => from).filter(
    ({ from, to }) => isOurs(from) && isOurs(to) && snapshot.files.stat(to) === 'missing',
  );
  // A values file may lie in the chart's folder, and then moves along with it.
  return possible.filter((move) =>
    possible.every((other) => other === move || !isInside(move.from, other.from)),
  );
}

function pathsOf({ load, state, release }: Side): { target: string; files: readonly string[] }[] {
  const chart = localChart(load, state, release);
  return [
    { target: chart?.folder ?? '', files: chart?.exists ? [chart.folder] : [] },
    ...releasePaths(load, state, release).map(({ target, files, remote }) => ({
      target,
      files: remote ? [] : files,
    })),
  ];
}

// Finds the releases that read a values file, in every environment.
import type { FileReader } from '../../../common/src/changes-protocol';
import { releasesToInstall } from '../charts';
import { shownField } from '../features/documents/secrets';
import { loadsOf } from '../features/documents/usages';
import { itemsOf, releasePaths, type PathReference, type Visit } from '../state';
import type { Snapshot } from '../workspace';

/** The file itself is not read, so it may be half-typed. A release that is switched off reads nothing. */
export function readersOf(snapshot: Snapshot, file: string): FileReader[] {
  if (snapshot.roleOf(file) !== 'values') return [];
  const real = snapshot.files.realPath(file);
  const names = ({ files }: PathReference) =>
    files.some((one) => snapshot.files.realPath(one) === real);
  const isGiven = ({ state, parent, include }: Visit): boolean =>
    state.valuesPaths.some((path) => path.role !== 'helmfile-values' && names(path)) ||
    (parent?.state.valuesPaths ?? []).some(
      (path) =>
        include &&
        path.role === 'helmfile-values' &&
        names(path) &&
        itemsOf(include.node, 'values').includes(path.path.node),
    );

  return loadsOf(snapshot.entriesOf(file), 'all').flatMap((load) => {
    const given = new Set(load.visits.filter(isGiven).map(({ state }) => state));
    return releasesToInstall(load).flatMap(({ state, release }): FileReader[] => {
      const isOwn = releasePaths(load, state, release).some(names);
      if (!isOwn && !given.has(state)) return [];
      return [
        {
          name: shownField(release.name),
          namespace: shownField(release.namespace),
          environment: load.environment,
          asStateValues: !isOwn,
          declaration: snapshot.place(release.declaration),
        },
      ];
    });
  });
}

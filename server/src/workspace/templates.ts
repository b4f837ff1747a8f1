// Tells helmfile's templates from those of other tools, which have the same endings.
import { releasePaths } from '../state';
import { folderOf, isPartialName, isTemplateName } from '../text/paths';
import type { Snapshot } from './snapshot';

/** Whether helmfile renders a file, or takes definitions from it, or would if a release were on. */
export function isHelmfileTemplate(snapshot: Snapshot, file: string): boolean {
  const isPartial = isPartialName(file);
  if (!isPartial && !isTemplateName(file)) return false;
  if (snapshot.roleOf(file) !== undefined) return true;
  return snapshot.entries().some((entry) => {
    const load = entry.load();
    return load.visits.some(({ state }) =>
      isPartial
        ? state.folder === folderOf(file)
        : state.releases.some(
            (release) =>
              !(release.enabled && release.installed) &&
              releasePaths(load, state, release).some(({ files }) => files.includes(file)),
          ),
    );
  });
}

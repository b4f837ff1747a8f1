// Follows files and folders that the user moves: it updates the paths that name them, and says what
// would break all the same.
import { finished } from '../../charts';
import type { TextEdit } from '../../rules';
import type { Load } from '../../state';
import { folderOf, nameOf } from '../../text/paths';
import type { Snapshot } from '../../workspace';
import { movedPath, type FileMove } from '../documents/changed-files';
import { fileName, placeName } from '../documents/places';
import { Trial } from '../documents/trial';
import { statesIn } from '../documents/usages';
import { isSerious, newProblems, outcomesOf, type Outcome } from '../edits/problems';
import { pathEdits } from './path-edits';
import { followedPaths } from './written-paths';

/** The edits are for the files as they are called before the moves. */
export function followMoves(
  snapshot: Snapshot,
  moves: readonly FileMove[],
): { edits: TextEdit[]; warnings: string[] } {
  if (!mayMatter(snapshot, moves)) return { edits: [], warnings: [] };
  const edits = pathEdits(snapshot, moves);
  const trial = new Trial(snapshot, { edits, moves });
  const outcomes = finished(outcomesOf(trial));
  // The first thing that breaks is often the cause of the others, so only that is told.
  const warnings = [
    ...outcomes.flatMap((outcome) => lostFiles(trial, outcome)),
    // A move that puts a file where it was missed brings that file's problems, but does not cause them.
    ...outcomes
      .filter(({ before, after }) => readsOf(after).length <= readsOf(before).length)
      .flatMap((outcome) =>
        newProblems(trial, outcome)
          .filter(isSerious)
          .map(
            ({ span, message }) =>
              `This move causes a problem in ${fileName(snapshot, span.file)}: ${message}`,
          ),
      ),
  ];
  return { edits, warnings: warnings.slice(0, 1) };
}

/** The editor waits for us at every move, and most have nothing to do with helmfile. */
function mayMatter(snapshot: Snapshot, moves: readonly FileMove[]): boolean {
  const trial = new Trial(snapshot, { edits: [], moves });
  const loads = snapshot
    .entries()
    .flatMap((entry) => entry.environments().map((name) => entry.record(name)));
  if (loads.some((load) => trial.concerns(load))) return true;
  // No load follows a path in a branch that is not taken, or one that only a run needs.
  const names = moves.flatMap(({ from }) => [nameOf(from), `${nameOf(folderOf(from))}/`]);
  const files = new Set(loads.flatMap(({ recorder }) => [...recorder.texts]));
  return [...files].some((file) => names.some((name) => snapshot.text(file)?.includes(name)));
}

/** helmfile may go on without a file, so that no diagnostic would ever tell of the loss. */
function lostFiles({ snapshot, change }: Trial, { before, after }: Outcome): string[] {
  const now = (path: string) => movedPath(change.moves, path);
  const kept = new Set(readsOf(after).map(({ state, name, file }) => [state, name, file].join()));
  return readsOf(before)
    .filter(({ state, name, file }) => !kept.has([now(state), name, now(file)].join()))
    .map(({ origin, file }) =>
      origin
        ? `The path at ${placeName(snapshot, origin)} no longer leads to ${fileName(snapshot, now(file))}, and cannot be updated for you, since it is computed or shared. Change it by hand.`
        : `helmfile no longer finds ${fileName(snapshot, now(file))}, which it looks for by its name and folder.`,
    );
}

/** Includers come first, since all that a lost sub-helmfile reads is lost with it. */
function readsOf(load: Load) {
  return statesIn([load])
    .reverse()
    .flatMap((loaded) => {
      const { file: state, lockFile } = loaded.state;
      const written = followedPaths(loaded).flatMap(({ origin, files, release }) =>
        files.map((file) => ({ state, name: release?.name.value, file, origin })),
      );
      const unwritten = [state, ...(lockFile ? [lockFile] : [])];
      return [
        ...written,
        ...unwritten.map((file) => ({ state, name: undefined, file, origin: undefined })),
      ];
    });
}

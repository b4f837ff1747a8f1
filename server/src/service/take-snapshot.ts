// Makes the read-only view of the workspace that one request works with. Nothing is copied, so the
// view throws once the workspace has changed, rather than mix old answers with new ones.
import { isPartialName } from '../text/paths';
import type { FileRole, Snapshot } from '../workspace';
import { isYamlLike } from '../workspace/candidates';
import type { EntryLoader } from '../workspace/entry-loader';
import type { Workspace } from '../workspace/workspace';
import type { Checker } from './checking/checker';

export function takeSnapshot(workspace: Workspace, checker: Checker): Snapshot {
  const { version, files, folders, client } = workspace;
  // Entries and `files` answer from the live workspace too, so they get the same guard.
  const guarded = <Target extends object>(target: Target): Target =>
    new Proxy(target, {
      get(_, key) {
        if (workspace.version !== version) {
          throw new Error('This snapshot is stale: the workspace has changed since it was taken.');
        }
        const member: unknown = Reflect.get(target, key);
        return typeof member === 'function' ? (member.bind(target) as unknown) : member;
      },
    });

  // A check that ends meanwhile can find further readers of a file, so the first answer is kept.
  const readersByFile = new Map<string, readonly EntryLoader[]>();
  function readersOf(file: string): readonly EntryLoader[] {
    const isReader = (entry: EntryLoader) => entry.file === file || entry.hasRead(file);
    // Hover must not wait for other environments just to learn what it knew before the keystroke.
    let readers = readersByFile.get(file) ?? workspace.knownEntries.filter(isReader);
    if (readers.length === 0 && isYamlLike(file)) readers = checker.entriesSoon().filter(isReader);
    readersByFile.set(file, readers);
    return readers;
  }

  function roleOf(file: string): FileRole | undefined {
    const readers = readersOf(file);
    if (readers.length === 0) return undefined;
    if (isPartialName(file)) return 'partial';
    return readers.some((entry) => entry.isState(file)) ? 'state' : 'values';
  }

  return guarded<Snapshot>({
    files: guarded(files),
    charts: workspace.charts,
    folders,
    client,
    text: (file) => workspace.text(file),
    lines: (file) => workspace.lines(file),
    place: (span) => workspace.place(span),
    roleOf,
    entries: () => checker.entriesSoon().map(guarded),
    entry: (path) => guarded(workspace.entry(path)),
    entriesOf: (file) => readersOf(file).map(guarded),
  });
}

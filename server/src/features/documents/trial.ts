// Loads the workspace as it would be after a change, so that the change can be judged before it is
// offered. Every fix, rename and move goes through here.
import { cached } from '../../../../common/src/collections';
import type { ChartFiles } from '../../charts';
import type { TextEdit } from '../../rules';
import { discoverEnvironments, load, LoadCache, type Load, type LoadOptions } from '../../state';
import { folderOf, isInside } from '../../text/paths';
import type { EntryFile, Snapshot } from '../../workspace';
import { RecordingFiles } from '../../workspace/recording-files';
import { ChangedFiles, movedPath, type Change } from './changed-files';

/** One entry in one environment, on both sides of a change. */
export interface LoadPair {
  readonly entry: EntryFile;
  readonly before: Load;
  readonly after: Load;
  /** Set for an environment that is in use only after the change. */
  readonly isNew: boolean;
}

export class Trial {
  readonly files: ChangedFiles;
  private readonly caches = new Map<LoadCache | undefined, LoadCache>();

  constructor(
    readonly snapshot: Snapshot,
    readonly change: Change,
  ) {
    this.files = new ChangedFiles(withBytes(snapshot), change);
  }

  /**
   * Every environment of every entry that the change may concern, or that reads `file`. Each is
   * loaded in its turn.
   */
  *pairs(file?: string): Generator<LoadPair, void> {
    const readers = file === undefined ? [] : this.snapshot.entriesOf(file).map((one) => one.file);
    for (const entry of this.snapshot.entries()) {
      const names = entry.environments();
      const loads = names.map((name) => entry.load(name));
      const [first] = loads;
      const isConcerned = readers.includes(entry.file) || loads.some((one) => this.concerns(one));
      if (!first || !isConcerned) continue;

      // The change may be one to the list of environments itself.
      const was = discoverEnvironments(first.options, (name) => entry.load(name)).checked;
      const { checked } = discoverEnvironments(this.optionsAfter(first));
      const kept = names.filter((name) => checked.includes(name) || !was.includes(name));
      for (const name of new Set([...kept, ...checked.filter((one) => !was.includes(one))])) {
        const before = entry.load(name);
        yield { entry, before, after: this.loadAfter(before), isNew: !names.includes(name) };
      }
    }
  }

  loadAfter(before: Load): Load {
    return load(this.optionsAfter(before));
  }

  /** Whether a load, or a rule that ran on it, has asked about a path that changes. */
  concerns({ options: { files } }: Load): boolean {
    const { edits, creations = [], moves = [] } = this.change;
    if (!(files instanceof RecordingFiles)) return true;
    const isAskedFor = (file: string) => files.asked.has(this.snapshot.files.realPath(file));
    // A glob, or the search for partials, has asked for the folder.
    const mayBeListed = (file: string) =>
      /\.(ya?ml|gotmpl|tpl)$/.test(file) && isAskedFor(folderOf(file));
    const edited = new Set(edits.map(({ span }) => span.file));
    const made = [...creations.map(({ file }) => file), ...moves.map(({ to }) => to)];
    return (
      [...edited].some(isAskedFor) ||
      made.some((file) => isAskedFor(file) || mayBeListed(file)) ||
      moves.some(({ from }) => [...files.asked].some((path) => isInside(path, from)))
    );
  }

  private optionsAfter({ options }: Load): LoadOptions {
    const { moves } = this.change;
    const file = options.file && movedPath(moves, options.file);
    const isRunBeside = file && options.file && options.cwd === folderOf(options.file);
    const cwd = isRunBeside ? folderOf(file) : movedPath(moves, options.cwd);
    const cache = cached(this.caches, options.cache, () => copyOf(options.cache));
    return { ...options, file, cwd, files: this.files, cache };
  }
}

/**
 * With a copy, a trial redoes only what the change touches, as a keystroke does, and the real loads
 * lose nothing of what they keep.
 */
function copyOf(cache: LoadCache | undefined): LoadCache {
  const copy = new LoadCache();
  for (const [slot, parsed] of cache?.parses ?? []) copy.parses.set(slot, parsed);
  for (const [name, kept] of cache?.environments ?? []) {
    const releaseValues = new Map(kept.releaseValues);
    const releaseLoadNotes = new Map(kept.releaseLoadNotes);
    copy.environments.set(name, { ...kept, releaseValues, releaseLoadNotes });
  }
  return copy;
}

function withBytes({ files, charts }: Snapshot): ChartFiles {
  return {
    read: (path) => files.read(path),
    stat: (path) => files.stat(path),
    list: (path) => files.list(path),
    realPath: (path) => files.realPath(path),
    bytes: (path, limit) => charts.files.bytes(path, limit),
  };
}

/** The files whose text a load has read, with those that the rules read on it. */
export function filesReadFor({ files, options }: Load): ReadonlySet<string> {
  return options.files instanceof RecordingFiles ? options.files.texts : files;
}

export function loadAfter(snapshot: Snapshot, before: Load, edits: readonly TextEdit[]): Load {
  return new Trial(snapshot, { edits }).loadAfter(before);
}

/** Every load, in any environment, that reads one of the edited files. */
export function loadsTouchedBy(snapshot: Snapshot, edits: readonly TextEdit[]): Load[] {
  const trial = new Trial(snapshot, { edits });
  return snapshot
    .entries()
    .flatMap((entry) => entry.environments().map((environment) => entry.load(environment)))
    .filter((one) => trial.concerns(one));
}

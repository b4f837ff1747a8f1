// Loads the workspace as it would be after a change, so that the change can be judged before it is
// offered. Every fix, rename and move goes through here.
import { cached } from '../../../../common/src/collections';
import type { ChartFiles } from '../../charts';
import type { TextEdit } from '../../rules';
import {
  discoverEnvironments,
  load,
  LoadCache,
  SharedCache,
  type Load,
  type LoadOptions,
} from '../../state';
import { folderOf, isInside } from '../../text/paths';
import type { EntryFile, Snapshot } from '../../workspace';
import type { LoadRecord } from '../../workspace/load-record';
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
  private readonly shared = new Map<SharedCache | undefined, SharedCache>();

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
      const isConcerned =
        readers.includes(entry.file) || names.some((name) => this.concerns(entry.record(name)));
      if (!isConcerned) continue;

      const first = entry.load();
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
  concerns({ recorder: files }: LoadRecord): boolean {
    const { edits, creations = [], moves = [] } = this.change;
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
    const cache = cached(this.caches, options.cache, () => this.copyOf(options.cache));
    return { ...options, file, cwd, files: this.files, cache };
  }

  /**
   * With a copy, a trial redoes only what the change touches, as a keystroke does, and the real loads
   * lose nothing of what they keep.
   */
  private copyOf(cache: LoadCache | undefined): LoadCache {
    const shared = cached(
      this.shared,
      cache?.shared,
      () => new SharedCache(new Map(cache?.shared.parses)),
    );
    const copy = new LoadCache(shared);
    for (const [name, kept] of cache?.environments ?? []) {
      const releaseValues = new Map(kept.releaseValues);
      const releaseLoadNotes = new Map(kept.releaseLoadNotes);
      const releaseFiles = new Map(kept.releaseFiles);
      copy.environments.set(name, { ...kept, releaseValues, releaseLoadNotes, releaseFiles });
    }
    return copy;
  }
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

export function loadAfter(snapshot: Snapshot, before: Load, edits: readonly TextEdit[]): Load {
  return new Trial(snapshot, { edits }).loadAfter(before);
}

/** Every load, in any environment, that reads one of the edited files. */
export function loadsTouchedBy(snapshot: Snapshot, edits: readonly TextEdit[]): Load[] {
  const trial = new Trial(snapshot, { edits });
  return snapshot
    .entries()
    .flatMap((entry) =>
      entry
        .environments()
        .flatMap((name) => (trial.concerns(entry.record(name)) ? entry.load(name) : [])),
    );
}

// Tells which candidates are entries: those that no other one includes.
import { cached } from '../../../common/src/collections';
import type { Work } from '../charts';
import type { Files } from '../state';
import { folderOf, isInside } from '../text/paths';
import type { EntryCandidate } from './candidates';
import type { EntryLoader } from './entry-loader';
import { addIncludedPaths, addMentionedPaths } from './included-paths';
import type { LoadRecord } from './load-record';

interface Kept {
  readonly candidate: EntryCandidate;
  readonly loads: LoadRecord[];
  readonly included: Set<string>;
  /** What it may include in a run that we do not see. This is worked out only when it is needed. */
  mayInclude?: Set<string>;
}

export class EntrySieve {
  private readonly kept = new Map<EntryLoader, Kept>();
  /** By path, the entries whose loads read it. Some may have been dropped since. */
  private readonly includers = new Map<string, EntryLoader[]>();
  /** The entries by their paths, and by those without links. */
  private readonly byPath = new Map<string, EntryLoader[]>();
  /** What the state files of the loads so far name, once `isMentioned` has been asked. */
  private readonly mentioned = new Set<string>();
  private readonly unsearched: LoadRecord[] = [];

  constructor(private readonly files: Files) {}

  /**
   * Gives the entries. `loadsOf` gives those loads of a candidate that count. The work can be paused
   * after each of its items, which may be undefined for that purpose alone.
   */
  *sift(
    candidates: Iterable<EntryCandidate>,
    loaderOf: (candidate: EntryCandidate) => EntryLoader,
    loadsOf: (entry: EntryLoader) => Iterable<LoadRecord | undefined>,
  ): Work<EntryLoader[]> {
    for (const candidate of candidates) {
      if (this.isIncluded(candidate)) continue;
      const entry = loaderOf(candidate);
      const kept: Kept = { candidate, loads: [], included: new Set() };
      this.kept.set(entry, kept);
      for (const path of this.pathsOf(entry.file)) cached(this.byPath, path, () => []).push(entry);
      for (const load of loadsOf(entry)) {
        if (load) this.addLoad(kept, load);
        yield;
      }
      this.dropIncludedBy(entry, kept);
    }
    return [...this.kept.keys()];
  }

  /** Whether a candidate is part of an entry so far, and so need not be loaded. */
  private isIncluded(candidate: EntryCandidate): boolean {
    const includers = this.pathsOf(candidate.file).flatMap(
      (path) => this.includers.get(path) ?? [],
    );
    return (
      includers.some((entry) => this.kept.has(entry)) ||
      (mayBeLeftOut(candidate) &&
        [...this.kept].some(([entry, kept]) => this.mayInclude(entry, kept, candidate)))
    );
  }

  /** Whether a load so far names a candidate, which another environment may then include. */
  isMentioned({ file }: EntryCandidate): boolean {
    for (const load of this.unsearched.splice(0))
      addMentionedPaths(this.mentioned, this.files, load);
    return this.mentioned.has(file) || this.mentioned.has(folderOf(file));
  }

  private addLoad(kept: Kept, load: LoadRecord): void {
    kept.loads.push(load);
    this.unsearched.push(load);
    addIncludedPaths(kept.included, load);
  }

  private dropIncludedBy(entry: EntryLoader, kept: Kept): void {
    for (const path of kept.included) cached(this.includers, path, () => []).push(entry);
    const included = new Set([...kept.included].flatMap((path) => this.byPath.get(path) ?? []));
    for (const [other, { candidate }] of this.kept) {
      const isIncluded =
        included.has(other) || (other !== entry && this.mayInclude(entry, kept, candidate));
      if (isIncluded && other !== entry && mayReplace(kept.candidate, candidate))
        this.kept.delete(other);
    }
  }

  private pathsOf(file: string): string[] {
    return [...new Set([file, this.files.realPath(file)])];
  }

  /**
   * A sub-helmfile that is loaded only in CI, or only in an environment that `-e` leaves out, would
   * be full of false errors by itself. So it is an entry only while the user has it open.
   */
  private mayInclude(entry: EntryLoader, kept: Kept, candidate: EntryCandidate): boolean {
    if (!mayBeLeftOut(candidate) || kept.loads.length === 0) return false;
    if (!kept.mayInclude) {
      const paths = (kept.mayInclude = new Set());
      const others = entry.passedOver().map((name) => entry.record(name));
      for (const load of others) addIncludedPaths(paths, load);
      for (const load of [...kept.loads, ...others]) addMentionedPaths(paths, this.files, load);
    }
    return kept.mayInclude.has(candidate.file);
  }
}

function mayBeLeftOut({ orphan, isOpen }: EntryCandidate): boolean {
  return orphan && !isOpen;
}

function mayReplace(includer: EntryCandidate, included: EntryCandidate): boolean {
  if (included.orphan || !includer.orphan) return true;
  // Merely opening a file must not take a real entry away. Neither may a wrapper that lies beside
  // the workspace's own helmfile, or below it.
  return includer.isRecognized === true && !isInside(includer.file, folderOf(included.file));
}

// Tells which candidates are entries: those that no other one includes.
import type { Files, Load } from '../state';
import { folderOf, isInside } from '../text/paths';
import type { EntryCandidate } from './candidates';
import type { EntryLoader } from './entry-loader';
import { addIncludedPaths, addMentionedPaths } from './included-paths';

interface Kept {
  readonly candidate: EntryCandidate;
  readonly loads: Load[];
  readonly included: Set<string>;
  /** What it may include in a run that we do not see. This is worked out only when it is needed. */
  mayInclude?: Set<string>;
}

/** Takes the candidates one at a time, each with its loads. */
export class EntrySieve {
  private readonly kept = new Map<EntryLoader, Kept>();

  constructor(private readonly files: Files) {}

  get entries(): EntryLoader[] {
    return [...this.kept.keys()];
  }

  /** Whether a candidate is part of an entry so far, and so need not be loaded. */
  isIncluded(candidate: EntryCandidate): boolean {
    const real = this.files.realPath(candidate.file);
    const kept = [...this.kept];
    return (
      kept.some(([, { included }]) => included.has(candidate.file) || included.has(real)) ||
      kept.some(([entry, each]) => this.mayInclude(entry, each, candidate))
    );
  }

  add(entry: EntryLoader, candidate: EntryCandidate): void {
    this.kept.set(entry, { candidate, loads: [], included: new Set() });
  }

  addLoad(entry: EntryLoader, load: Load): void {
    const kept = this.kept.get(entry);
    if (!kept) return;
    kept.loads.push(load);
    addIncludedPaths(kept.included, entry, load);
  }

  /** Call it once all the loads of an entry are added. */
  dropIncludedBy(entry: EntryLoader): void {
    const kept = this.kept.get(entry);
    if (!kept) return;
    for (const [other, { candidate }] of this.kept) {
      if (other === entry || !mayReplace(kept.candidate, candidate)) continue;
      const isIncluded =
        kept.included.has(other.file) || kept.included.has(this.files.realPath(other.file));
      if (isIncluded || this.mayInclude(entry, kept, candidate)) this.kept.delete(other);
    }
  }

  /**
   * A sub-helmfile that is loaded only in CI, or only in an environment that `-e` leaves out, would
   * be full of false errors by itself. So it is an entry only while the user has it open.
   */
  private mayInclude(entry: EntryLoader, kept: Kept, candidate: EntryCandidate): boolean {
    if (!candidate.orphan || candidate.isOpen || kept.loads.length === 0) return false;
    if (!kept.mayInclude) {
      const paths = (kept.mayInclude = new Set());
      const others = entry.passedOver().map((name) => entry.load(name));
      for (const load of others) addIncludedPaths(paths, entry, load);
      for (const load of [...kept.loads, ...others]) addMentionedPaths(paths, this.files, load);
    }
    return kept.mayInclude.has(candidate.file);
  }
}

function mayReplace(includer: EntryCandidate, included: EntryCandidate): boolean {
  if (included.orphan || !includer.orphan) return true;
  // Merely opening a file must not take a real entry away. Neither may a wrapper that lies beside
  // the workspace's own helmfile, or below it.
  return includer.isRecognized === true && !isInside(includer.file, folderOf(included.file));
}

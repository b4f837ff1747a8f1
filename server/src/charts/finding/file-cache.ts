// Keeps what was made of files, such as a loaded chart, until one of those files changes.
import { NotingFiles, type FileProblem } from '../../state';
import { ChartError, UnknownChart, type ChartFiles } from '../model/chart';

interface Kept {
  readonly result: unknown;
  readonly asked: ReadonlySet<string>;
  isInUse: boolean;
}

/** The work that it keeps must read its files through it. */
export class FileCache extends NotingFiles<ChartFiles> implements ChartFiles {
  /** Grows whenever a file that was asked about changes. */
  revision = 0;

  private readonly kept = new Map<string, Kept>();
  /** What the innermost `get` has asked about, or outside of any, what all of them have. */
  private asked = new Set<string>();

  /** A `ChartError` or an `UnknownChart` is kept too, and thrown each time. */
  get<T>(key: string, work: () => T): T {
    const kept = this.kept.get(key) ?? this.perform(work);
    this.kept.set(key, kept);
    kept.isInUse = true;
    for (const path of kept.asked) this.asked.add(path);
    if (kept.result instanceof Error) throw kept.result;
    return kept.result as T;
  }

  /** Drops what rests on these paths, and returns whether any of them was asked about. */
  forget(paths: readonly string[]): boolean {
    const changed = paths.filter((path) => this.asked.has(path));
    if (changed.length === 0) return false;
    this.revision++;
    for (const [key, { asked }] of this.kept)
      if (changed.some((path) => asked.has(path))) this.kept.delete(key);
    return true;
  }

  /** Drops what nobody has wanted since the last sweep, such as a version that was typed past. */
  sweep(): void {
    for (const [key, kept] of this.kept) {
      if (!kept.isInUse) this.kept.delete(key);
      kept.isInUse = false;
    }
  }

  bytes(path: string, limit: number): Buffer | FileProblem {
    return this.files.bytes(this.note(path), limit);
  }

  protected note(path: string): string {
    this.asked.add(path).add(this.files.realPath(path));
    return path;
  }

  private perform(work: () => unknown): Kept {
    const outer = this.asked;
    const asked = (this.asked = new Set<string>());
    try {
      return { result: work(), asked, isInUse: true };
    } catch (error) {
      if (!(error instanceof ChartError || error instanceof UnknownChart)) throw error;
      return { result: error, asked, isInUse: true };
    } finally {
      this.asked = outer;
    }
  }
}

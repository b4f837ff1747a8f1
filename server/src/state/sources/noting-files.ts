// Files that tell of every path that they are asked about, so that a result can be dropped when one changes.
import type { FileProblem, Files, FileText, PathKind } from '../model';

export abstract class NotingFiles<Inner extends Files = Files> implements Files {
  constructor(protected readonly files: Inner) {}

  /** Gives the path back. */
  protected abstract note(path: string): string;

  read(path: string): FileText | FileProblem {
    return this.files.read(this.note(path));
  }

  stat(path: string): PathKind {
    return this.files.stat(this.note(path));
  }

  list(path: string): readonly string[] | undefined {
    return this.files.list(this.note(path));
  }

  realPath(path: string): string {
    return this.files.realPath(this.note(path));
  }
}

// Records the paths that a load asks about, so that we know which changes make it stale.
import type { FileProblem, Files, FileText, PathKind } from '../state';

/** Passes every question on to other `Files`, and notes the path. */
export class RecordingFiles implements Files {
  readonly asked = new Set<string>();
  /** The paths whose text was read. */
  readonly texts = new Set<string>();

  constructor(private readonly files: Files) {}

  read(path: string): FileText | FileProblem {
    const content = this.files.read(this.note(path));
    if ('text' in content) this.texts.add(path);
    return content;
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

  private note(path: string): string {
    if (!this.asked.has(path)) this.asked.add(path).add(this.files.realPath(path));
    return path;
  }
}

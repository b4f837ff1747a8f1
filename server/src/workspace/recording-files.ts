// Records the paths that a load asks about, so that we know which changes make it stale.
import { NotingFiles, type FileProblem, type FileText } from '../state';

export class RecordingFiles extends NotingFiles {
  readonly asked = new Set<string>();
  /** The paths whose text was read. */
  readonly texts = new Set<string>();

  override read(path: string): FileText | FileProblem {
    const content = super.read(path);
    if ('text' in content) this.texts.add(path);
    return content;
  }

  protected note(path: string): string {
    if (!this.asked.has(path)) this.asked.add(path).add(this.files.realPath(path));
    return path;
  }
}

// Lays the unsaved text of open documents over the disk.
import type { ChartFiles } from '../charts';
import type { FileProblem, FileText, PathKind } from '../state';
import { folderOf, nameOf } from '../text/paths';
import { asSaved } from './encoding';
import { largestFile } from './file-system';

interface Document {
  readonly path: string;
  readonly text: string;
  /**
   * What `read` last returned for the document, and the content on disk at that time. Returning the
   * same object again lets loads reuse their work.
   */
  answer?: { content: FileText | FileProblem; saved: FileText | FileProblem };
}

/** Open documents laid over the disk. A document is seen through every link that leads to it. */
export class Overlay implements ChartFiles {
  /** The open documents, by the path under which they were opened. */
  private readonly documents = new Map<string, Document>();
  private byRealPath = new Map<string, Document>();

  constructor(private readonly disk: ChartFiles) {}

  openFiles(): string[] {
    return [...this.documents.keys()];
  }

  /** The path under which the user has this file open, which may be another link to it. */
  openedAs(path: string): string | undefined {
    return this.documentAt(path)?.path;
  }

  /** Opens or updates a document, or closes it if there is no text. */
  setText(path: string, text: string | undefined): void {
    if (text === undefined) this.documents.delete(path);
    else this.documents.set(path, { path, text });
    this.relink();
  }

  /** Resolves the documents' real paths again. Call it when links on disk may have changed. */
  relink(): void {
    const pairs = [...this.documents].map(([path, open]) => [this.realPath(path), open] as const);
    this.byRealPath = new Map(pairs);
  }

  read(path: string): FileText | FileProblem {
    const saved = this.disk.read(path);
    const document = this.documentAt(path);
    if (!document) return saved;
    if (document.text.length > largestFile) return { problem: 'too-large' };
    if ('text' in saved && saved.text === document.text) return saved;
    if (document.answer?.saved !== saved) {
      const content = asSaved(document.text, 'text' in saved ? saved : undefined);
      document.answer = { content, saved };
    }
    return document.answer.content;
  }

  bytes(path: string, limit: number): Buffer | FileProblem {
    if (!this.documentAt(path)) return this.disk.bytes(path, limit);
    const content = this.read(path);
    if ('problem' in content) return content;
    const bytes = Buffer.from(content.text);
    return bytes.length > limit ? { problem: 'too-large' } : bytes;
  }

  stat(path: string): PathKind {
    const kind = this.disk.stat(path);
    return kind === 'missing' && this.documentAt(path) ? 'file' : kind;
  }

  list(path: string): readonly string[] | undefined {
    const names = this.disk.list(path);
    const unsaved = this.openFiles().filter(
      (file) => this.disk.stat(file) === 'missing' && folderOf(file) === path,
    );
    return unsaved.length > 0 ? [...new Set([...(names ?? []), ...unsaved.map(nameOf)])] : names;
  }

  realPath(path: string): string {
    return this.disk.realPath(path);
  }

  private documentAt(path: string): Document | undefined {
    if (this.documents.size === 0) return undefined;
    return this.documents.get(path) ?? this.byRealPath.get(this.realPath(path));
  }
}

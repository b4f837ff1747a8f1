// A change to the workspace, and the files as they would be after it.
import { cached, groupBy } from '../../../../common/src/collections';
import type { ChartFiles } from '../../charts';
import { applied, inOrder, type TextEdit } from '../../rules';
import type { FileProblem, FileText, PathKind } from '../../state';
import { folderOf, isInside, nameOf, resolvePath } from '../../text/paths';
import type { Span } from '../../text/spans';

/** Its edits come first, so they name files as they are called before the moves. */
export interface Change {
  readonly edits: readonly TextEdit[];
  readonly creations?: readonly { readonly file: string; readonly text: string }[];
  readonly moves?: readonly FileMove[];
}

/** The renaming of a file, or of a folder with all that it holds. */
export interface FileMove {
  readonly from: string;
  readonly to: string;
}

/** Where a path is after some moves. */
export function movedPath(moves: readonly FileMove[] | undefined, path: string): string {
  const move = moves?.find(({ from }) => isInside(path, from));
  return move ? move.to + path.slice(move.from.length) : path;
}

/** Takes paths as they are after the change, and leaves the disk alone. */
export class ChangedFiles implements ChartFiles {
  /** By the real path that the file has before the change. */
  private readonly edits: Map<string, TextEdit[]>;
  private readonly texts = new Map<string, FileText>();
  private readonly created: Map<string, FileText>;
  private readonly newPaths: readonly string[];

  constructor(
    private readonly files: ChartFiles,
    private readonly change: Change,
  ) {
    const { edits, creations = [], moves = [] } = change;
    this.edits = groupBy(inOrder(edits), ({ span }) => files.realPath(span.file));
    this.created = new Map(creations.map(({ file, text }) => [file, { text }]));
    this.newPaths = [...this.created.keys(), ...moves.map(({ to }) => to)];
  }

  read(path: string): FileText | FileProblem {
    const [created, former] = [this.created.get(path), this.formerPath(path)];
    if (created || former === undefined) return created ?? { problem: 'missing' };
    const [content, edits] = [this.files.read(former), this.editsOf(former)];
    if (edits.length === 0 || 'problem' in content) return content;
    return cached(this.texts, path, () => ({ ...content, text: applied(content.text, edits) }));
  }

  bytes(path: string, limit: number): Buffer | FileProblem {
    const former = this.formerPath(path);
    if (former !== undefined && !this.created.has(path) && this.editsOf(former).length === 0)
      return this.files.bytes(former, limit);
    const content = this.read(path);
    return 'text' in content ? Buffer.from(content.text) : content;
  }

  stat(path: string): PathKind {
    if (this.created.has(path)) return 'file';
    const former = this.formerPath(path);
    const kind = former === undefined ? 'missing' : this.files.stat(former);
    return kind === 'missing' && this.newNamesIn(path).length > 0 ? 'folder' : kind;
  }

  list(path: string): readonly string[] | undefined {
    const former = this.formerPath(path);
    const names = former === undefined ? undefined : this.files.list(former);
    if (this.newPaths.length === 0) return names;
    const kept = names?.filter((name) => this.formerPath(resolvePath(path, name)) !== undefined);
    const added = this.newNamesIn(path);
    return added.length > 0 ? [...new Set([...(kept ?? []), ...added])] : kept;
  }

  realPath(path: string): string {
    return this.formerPath(path) === path ? this.files.realPath(path) : path;
  }

  /** Where a span is after the change. One that an edit reaches into takes in all of its text. */
  spanAfter({ file, start, end }: Span): Span {
    let [from, to] = [start, end];
    for (const { span, text } of this.editsOf(file)) {
      const growth = text.length - (span.end - span.start);
      if (span.end <= start && span.start < start) from += growth;
      else if (span.start < start) from -= start - span.start;
      if (span.end <= end) to += growth;
      else if (span.start < end) to += span.end - end + growth;
    }
    return { file: movedPath(this.change.moves, file), start: from, end: to };
  }

  /** Whether a span of the changed files holds any text that the change wrote. */
  isWritten({ file, start, end }: Span): boolean {
    let shift = 0;
    const isNew = ({ span, text }: TextEdit) => {
      const at = span.start + shift;
      shift += text.length - (span.end - span.start);
      return text !== '' && at < end && start < at + text.length;
    };
    return this.created.has(file) || this.editsOf(this.formerPath(file) ?? file).some(isNew);
  }

  private editsOf(former: string): readonly TextEdit[] {
    return this.edits.get(this.files.realPath(former)) ?? [];
  }

  /** What a path was called before. It is undefined for one that has been moved away. */
  private formerPath(path: string): string | undefined {
    const { moves = [] } = this.change;
    const move = moves.find(({ to }) => isInside(path, to));
    if (move) return move.from + path.slice(move.to.length);
    return moves.some(({ from }) => isInside(path, from)) ? undefined : path;
  }

  private newNamesIn(folder: string): string[] {
    return this.newPaths.flatMap((path) => {
      if (path === folder || !isInside(path, folder)) return [];
      let child = path;
      while (folderOf(child) !== folder) child = folderOf(child);
      return nameOf(child);
    });
  }
}

// The files of the two sides: a revision laid over the disk, and the bounds of what either may read.
import type { Revision, RevisionFile } from '../../../common/src/changes-protocol';
import { cached } from '../../../common/src/collections';
import type { ChartFiles } from '../charts';
import type { FileProblem, FileText, PathKind } from '../state';
import { folderOf, isInside, nameOf, normalizePath, resolvePath } from '../text/paths';
import { decode } from '../workspace/encoding';

const mostLinks = 40;

/** The files as they were in a revision, under the paths that they have on disk. */
export class RevisionFiles implements ChartFiles {
  private readonly entries = new Map<string, RevisionFile>();
  /** The folders on the way to what the revision has, each with those names in it. */
  private readonly folders = new Map<string, Set<string>>();
  /** The folders on the way to what it lacks, which it may then lack too. */
  private readonly thinned = new Set<string>();
  private readonly realPaths = new Map<string, string>();
  private readonly texts = new Map<string, FileText>();

  constructor(
    private readonly disk: ChartFiles,
    revision: Revision,
  ) {
    const top = normalizePath(revision.top);
    for (const file of revision.files) {
      let path = resolvePath(top, file.path);
      this.entries.set(path, file);
      for (; path !== top && isInside(path, top); path = folderOf(path)) {
        if (file.kind === 'absent') this.thinned.add(folderOf(path));
        else cached(this.folders, folderOf(path), () => new Set()).add(nameOf(path));
      }
    }
  }

  stat(path: string): PathKind {
    const real = this.realPath(path);
    if (this.folders.has(real)) return 'folder';
    const above = this.entryAbove(real);
    if (above?.kind === 'unknown') return 'hidden';
    if (above) return above.kind === 'file' && this.entries.has(real) ? 'file' : 'missing';
    const kind = this.disk.stat(real);
    const isEmptied = kind === 'folder' && this.thinned.has(real) && !this.namesIn(real).length;
    return isEmptied ? 'missing' : kind;
  }

  read(path: string): FileText | FileProblem {
    const real = this.realPath(path);
    const kind = this.stat(real);
    if (kind !== 'file') return { problem: kind };
    const entry = this.entries.get(real);
    if (entry?.kind !== 'file') return this.disk.read(real);
    return cached(this.texts, real, () => decode(Buffer.from(entry.base64, 'base64')));
  }

  bytes(path: string, limit: number): Buffer | FileProblem {
    const real = this.realPath(path);
    const kind = this.stat(real);
    if (kind !== 'file') return { problem: kind };
    const entry = this.entries.get(real);
    if (entry?.kind !== 'file') return this.disk.bytes(real, limit);
    const bytes = Buffer.from(entry.base64, 'base64');
    return bytes.length > limit ? { problem: 'too-large' } : bytes;
  }

  list(path: string): readonly string[] | undefined {
    return this.stat(path) === 'folder' ? this.namesIn(this.realPath(path)) : undefined;
  }

  realPath(path: string): string {
    return cached(this.realPaths, path, () => this.follow(path, { links: mostLinks }));
  }

  /** A link of the revision may lead elsewhere than it does on disk, so each step is taken here. */
  private follow(path: string, left: { links: number }): string {
    const parent = folderOf(path);
    if (parent === path) return path;
    const folder = left.links === mostLinks ? this.realPath(parent) : this.follow(parent, left);
    const here = resolvePath(folder, nameOf(path));
    const entry = this.entries.get(here);
    if (entry?.kind === 'link')
      return left.links-- > 0 ? this.follow(resolvePath(folder, entry.target), left) : here;
    return this.folders.has(here) || this.entryAbove(here) ? here : this.disk.realPath(here);
  }

  private namesIn(folder: string): string[] {
    const onDisk = (this.disk.list(folder) ?? []).filter((name) => {
      const path = resolvePath(folder, name);
      return !(this.entryAbove(path) || this.thinned.has(path)) || this.stat(path) !== 'missing';
    });
    return [...new Set([...onDisk, ...(this.folders.get(folder) ?? [])])].sort();
  }

  /** The entry at the path or above it, which then decides in place of the disk. */
  private entryAbove(path: string): RevisionFile | undefined {
    const parent = folderOf(path);
    return this.entries.get(path) ?? (parent === path ? undefined : this.entryAbove(parent));
  }
}

/**
 * Hides all but the repository and `others`. A pull request could otherwise name or link a file of
 * the machine, or `.git/config` with its token, and have it printed in the comment.
 */
export function confined(files: ChartFiles, top: string, others: readonly string[]): ChartFiles {
  const isVisible = (path: string) => {
    const real = files.realPath(path);
    if (others.some((other) => isInside(path, other) && isInside(real, files.realPath(other))))
      return true;
    return isInside(real, top) && !/\/\.git(\/|$)/i.test(real.slice(top.length));
  };
  const hidden = { problem: 'hidden' } as const;
  return {
    read: (path) => (isVisible(path) ? files.read(path) : hidden),
    bytes: (path, limit) => (isVisible(path) ? files.bytes(path, limit) : hidden),
    stat: (path) => (isVisible(path) ? files.stat(path) : 'hidden'),
    // A chart at the top of the repository has `.git` among its files.
    list: (path) => (isVisible(path) ? files.list(path)?.filter((n) => n !== '.git') : undefined),
    realPath: (path) => files.realPath(path),
  };
}

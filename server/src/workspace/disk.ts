// Caches what the disk answered about each path, and finds out what has changed since.
import type { ChartFiles } from '../charts';
import type { FileProblem, FileText, PathKind } from '../state';
import { folderOf } from '../text/paths';
import { decode } from './encoding';
import { followLinks, readBytes, readFolder, statusOf, type PathStatus } from './file-system';

interface Known {
  readonly status: PathStatus;
  realPath?: string;
  content?: FileText | FileProblem;
  names?: readonly string[] | undefined;
}

/** The disk as it was when each path was first asked about, until `refresh` is called. */
export class Disk implements ChartFiles {
  private readonly known = new Map<string, Known>();

  stat(path: string): PathKind {
    return this.about(path).status.kind;
  }

  read(path: string): FileText | FileProblem {
    const known = this.about(path);
    return (known.content ??= readContent(path, known.status.kind));
  }

  /** These are not kept, as the caller keeps what it makes of them. */
  bytes(path: string, limit: number): Buffer | FileProblem {
    const kind = this.stat(path);
    return kind === 'file' ? readBytes(path, limit) : { problem: kind };
  }

  list(path: string): readonly string[] | undefined {
    const known = this.about(path);
    if (known.status.kind === 'folder') known.names ??= readNames(path);
    return known.names;
  }

  realPath(path: string): string {
    return (this.about(path).realPath ??= followLinks(path));
  }

  statusOf(path: string): PathStatus {
    return this.about(path).status;
  }

  /**
   * Looks at `paths` again, by default all that are known, and returns those for which an answer changed. The `reported`
   * paths are read whatever their times say, since two writes can fall within one tick of the
   * clock.
   */
  refresh(
    reported: ReadonlySet<string> = new Set(),
    paths: Iterable<string> = this.known.keys(),
  ): Set<string> {
    const changed = new Set<string>();
    const folders = new Set([...reported].map(folderOf));
    for (const path of paths) {
      const before = this.known.get(path);
      if (!before) continue;
      const status = statusOf(path);
      const isSuspect = reported.has(path) || reported.has(before.realPath ?? path);
      if (status.stamp === before.status.stamp && !isSuspect && !folders.has(path)) continue;
      const after: Known = { status };
      if (before.realPath !== undefined) after.realPath = followLinks(path);
      if (before.content) after.content = readContent(path, status.kind);
      if (before.names && status.kind === 'folder') after.names = readNames(path);
      if (differ(before, after)) changed.add(path);
      else after.content = before.content;
      this.known.set(path, after);
    }
    return changed;
  }

  private about(path: string): Known {
    let known = this.known.get(path);
    // A path is often a slice of a file's text and would keep all of that text alive, so it is
    // copied.
    if (!known) this.known.set(structuredClone(path), (known = { status: statusOf(path) }));
    return known;
  }
}

function readContent(path: string, kind: PathKind): FileText | FileProblem {
  const bytes = kind === 'file' ? readBytes(path) : { problem: kind };
  return 'problem' in bytes ? bytes : decode(bytes);
}

function readNames(path: string): string[] | undefined {
  return readFolder(path)
    ?.map(({ name }) => name)
    .sort();
}

function differ(before: Known, after: Known): boolean {
  const isUnread = before.status.kind === 'file' && !before.content;
  return (
    before.status.kind !== after.status.kind ||
    before.realPath !== after.realPath ||
    (isUnread && before.status.stamp !== after.status.stamp) ||
    JSON.stringify([before.content, before.names]) !== JSON.stringify([after.content, after.names])
  );
}

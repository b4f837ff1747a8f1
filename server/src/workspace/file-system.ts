// The calls to the file system. None of them throws, blocks on a pipe, or reads without end.
import fs from 'node:fs';
import type { FileProblem, PathKind } from '../state';
import { folderOf, nameOf, normalizePath, resolvePath } from '../text/paths';

/** The size in bytes above which a file is not read. */
export const largestFile = 8 * 1024 * 1024;

export interface PathStatus {
  readonly kind: PathKind;
  /** A text that differs after any change to the file, or to the names in the folder. */
  readonly stamp: string;
  /** The size in bytes. */
  readonly size?: number;
  readonly isLinkLoop?: boolean;
}

export function statusOf(path: string): PathStatus {
  try {
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    if (!stats) return { kind: 'missing', stamp: '' };
    const kind = stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : 'special';
    const stamp = `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
    return { kind, stamp: kind === 'special' ? kind : stamp, size: stats.size };
  } catch (error) {
    // Something is there, and reading it will say what is wrong with it.
    const code = codeOf(error);
    const isLinkLoop = code === 'ELOOP';
    return { kind: isLinkLoop || code === 'EACCES' ? 'file' : 'missing', stamp: code, isLinkLoop };
  }
}

/** Reads a path whose status is `file`, up to a limit in bytes. */
export function readBytes(path: string, limit = largestFile): Buffer | FileProblem {
  let descriptor: number | undefined;
  try {
    // The file may have been replaced by a pipe since its status was taken, so opening it must not
    // block.
    descriptor = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    const stats = fs.fstatSync(descriptor);
    if (!stats.isFile()) return { problem: 'special' };
    if (stats.size > limit) return { problem: 'too-large' };
    // Files under /proc claim to be empty, whatever they hold.
    return stats.size > 0 ? fs.readFileSync(descriptor) : readUpToLimit(descriptor);
  } catch (error) {
    return { problem: codeOf(error) === 'ELOOP' ? 'link-loop' : 'unreadable' };
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

/**
 * Fills a buffer from a file's start, and gives the part that was filled. A link is not followed,
 * since it may lead out of the workspace.
 */
export function readHead(path: string, buffer: Buffer): Buffer | undefined {
  const { O_RDONLY, O_NONBLOCK, O_NOFOLLOW } = fs.constants;
  let descriptor: number | undefined;
  try {
    descriptor = fs.openSync(path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW);
    return buffer.subarray(0, fs.readSync(descriptor, buffer, 0, buffer.length, 0));
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

export function readFolder(path: string): fs.Dirent[] | undefined {
  try {
    return fs.readdirSync(path, { withFileTypes: true });
  } catch {
    return undefined;
  }
}

/** Where a path leads through symbolic links, even if nothing is there. */
export function followLinks(path: string, linksLeft = 40): string {
  try {
    return normalizePath(fs.realpathSync.native(path));
  } catch {
    const folder = folderOf(path);
    if (folder === path) return path;
    const realFolder = followLinks(folder, linksLeft);
    const target = linksLeft > 0 ? linkTarget(path) : undefined;
    // A loop leads nowhere, and each link of it would be followed again for every folder above.
    return target === undefined || statusOf(path).isLinkLoop
      ? resolvePath(realFolder, nameOf(path))
      : followLinks(resolvePath(realFolder, target), linksLeft - 1);
  }
}

function linkTarget(path: string): string | undefined {
  try {
    return fs.readlinkSync(path);
  } catch {
    return undefined;
  }
}

function readUpToLimit(descriptor: number): Buffer | FileProblem {
  const buffer = Buffer.allocUnsafe(largestFile + 1);
  let length = 0;
  while (length <= largestFile) {
    const count = fs.readSync(descriptor, buffer, length, buffer.length - length, null);
    if (count === 0) return Buffer.from(buffer.subarray(0, length));
    length += count;
  }
  return { problem: 'too-large' };
}

function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? '';
}

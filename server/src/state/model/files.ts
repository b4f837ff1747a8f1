// The interface through which a load sees the disk, so that this layer does no IO of its own.
import { resolvePath } from '../../text/paths';
/**
 * All that the loader knows of the disk. Paths are absolute, with forward slashes. Answers must not
 * change during one load; handing out the same object for an unchanged file makes reuse cheap.
 */
export interface Files {
  read(path: string): FileText | FileProblem;
  /** Follows symbolic links. */
  stat(path: string): PathKind;
  /** The names in a folder, in any order. Undefined for anything but a folder that may be read. */
  list(path: string): readonly string[] | undefined;
  /** The path with symbolic links resolved, or the path itself where that fails. */
  realPath(path: string): string;
}

/**
 * `special` is a device, a pipe or a socket. `hidden` is outside of what may be read, as in
 * Restricted Mode: it counts as unknown, never as missing.
 */
export type PathKind = 'file' | 'folder' | 'special' | 'missing' | 'hidden';

export interface FileText {
  /** The text as an editor shows it: decoded, with its line ends, and without a byte-order mark. */
  readonly text: string;
  /** Set where the bytes are not plain UTF-8. In `not-utf-8`, each bad byte reads U+FFFD. */
  readonly encoding?: 'utf-8-bom' | 'utf-16' | 'not-utf-8';
}

export interface FileProblem {
  readonly problem: Exclude<PathKind, 'file'> | 'unreadable' | 'too-large' | 'link-loop';
}

/**
 * Resolves a path as a process does from its working folder, where `..` leaves the target of a
 * symbolic link rather than the link.
 */
export function resolveFrom(files: Files, folder: string, written: string): string {
  const steps = /^(?:\.\/)*(?:\.\.(?:\/|$))+/.exec(written)?.[0];
  if (steps === undefined) return resolvePath(folder, written);
  const real = files.realPath(folder);
  const agrees =
    real === folder || files.realPath(resolvePath(folder, steps)) === resolvePath(real, steps);
  return resolvePath(agrees ? folder : real, written);
}

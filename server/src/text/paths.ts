// Path arithmetic that needs no disk. Inside the server, paths are absolute, with forward slashes
// and a lower-case drive letter, on every platform.
import path, { posix } from 'node:path';

const windowsRoot = /^([a-z]:|\/\/[^/]+\/[^/]+)(?=\/|$)/i;

/**
 * Resolves a written path against a folder by text alone. Backslashes and drive letters count only
 * where `folder` is a Windows path.
 */
export function resolvePath(folder: string, written: string): string {
  const root = windowsRoot.exec(folder)?.[0];
  if (root === undefined) return posix.resolve(folder, written);
  const path = written.replaceAll('\\', '/');
  const own = windowsRoot.exec(path)?.[0];
  if (own === undefined) return root + posix.resolve(folder.slice(root.length) || '/', path);
  const rest = posix.resolve('/', path.slice(own.length) || '.');
  return (own.endsWith(':') ? own.toLowerCase() : own) + rest;
}

export function folderOf(path: string): string {
  return resolvePath(path, '..');
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function isTemplateName(path: string): boolean {
  return path.endsWith('.gotmpl');
}

/** Whether helmfile parses the file before every template of its folder. */
export function isPartialName(path: string): boolean {
  return /^_.*\.tpl$/s.test(nameOf(path));
}

type Platform = Pick<typeof path, 'resolve' | 'sep'>;

/** A path as the server spells it: absolute, with forward slashes and a lower-case drive letter. */
export function normalizePath(native: string, platform: Platform = path): string {
  const absolute = platform.resolve(native);
  if (platform.sep === '/') return absolute;
  return absolute.replaceAll('\\', '/').replace(/^[A-Z]:/, (drive) => drive.toLowerCase());
}

/** A path as the client and the user spell it. */
export function nativePath(normalized: string, platform: Platform = path): string {
  return platform.sep === '/' ? normalized : normalized.replaceAll('/', platform.sep);
}

/** Whether a path lies in a folder. A folder counts as inside itself. */
export function isInside(file: string, folder: string): boolean {
  return file === folder || file.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}

/** The path from a folder to a file, with forward slashes on every platform. */
export function relativePath(folder: string, file: string): string {
  return path.relative(folder, file).replaceAll(path.sep, '/');
}

// Paths are absolute, with forward slashes and a lower-case drive letter, on every platform.
import { posix } from 'node:path';
import type { Files } from './files';

const windowsRoot = /^([a-z]:|\/\/[^/]+\/[^/]+)(?=\/|$)/i;

/** Joins by text alone. Backslashes and drive letters count where `folder` is a Windows path. */
export function resolvePath(folder: string, written: string): string {
  const root = windowsRoot.exec(folder)?.[0];
  if (root === undefined) return posix.resolve(folder, written);
  const path = written.replaceAll('\\', '/');
  const own = windowsRoot.exec(path)?.[0];
  if (own === undefined) return root + posix.resolve(folder.slice(root.length) || '/', path);
  const rest = posix.resolve('/', path.slice(own.length) || '.');
  return (own.endsWith(':') ? own.toLowerCase() : own) + rest;
}

/** As a process resolves it from its working folder: `..` leaves the target of a symbolic link. */
export function resolveFrom(files: Files, folder: string, written: string): string {
  const steps = /^(?:\.\/)*(?:\.\.(?:\/|$))+/.exec(written)?.[0];
  if (steps === undefined) return resolvePath(folder, written);
  const real = files.realPath(folder);
  const agrees =
    real === folder || files.realPath(resolvePath(folder, steps)) === resolvePath(real, steps);
  return resolvePath(agrees ? folder : real, written);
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

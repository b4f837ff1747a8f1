import path from 'node:path';

export { folderOf, nameOf, resolvePath } from '../state/paths';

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

/** A folder counts as inside itself. */
export function isInside(file: string, folder: string): boolean {
  return file === folder || file.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}

/** With forward slashes on every platform. */
export function relativePath(folder: string, file: string): string {
  return path.relative(folder, file).replaceAll(path.sep, '/');
}

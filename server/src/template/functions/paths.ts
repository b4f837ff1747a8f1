// Sprig's functions over paths. They work on text alone, and never look at the disk.
import { posix } from 'node:path';
import { computes, type Functions, type TemplateFunction } from './definition';

const slashPaths = {
  base: computes('path:string -> string', 'Gives the last element of a path.', (path) =>
    path === '' ? '.' : posix.basename(path) || '/',
  ),
  dir: computes('path:string -> string', 'Gives a path without its last element.', (path) =>
    cleanPath(path.slice(0, path.lastIndexOf('/') + 1)),
  ),
  clean: computes('path:string -> string', 'Gives the shortest form of a path.', cleanPath),
  ext: computes('path:string -> string', "Gives a path's extension, with its dot.", (path) =>
    path.lastIndexOf('.') > path.lastIndexOf('/') ? path.slice(path.lastIndexOf('.')) : '',
  ),
  isAbs: computes('path:string -> bool', 'Tells whether a path is absolute.', (path) =>
    path.startsWith('/'),
  ),
};

export const pathFunctions: Functions = {
  ...slashPaths,
  osBase: native(slashPaths.base),
  osDir: native(slashPaths.dir),
  osClean: native(slashPaths.clean),
  osExt: native(slashPaths.ext),
  osIsAbs: native(slashPaths.isAbs),
};

export function cleanPath(path: string): string {
  return posix.normalize(path).replace(/(?<=.)\/$/s, '');
}

function native(definition: TemplateFunction): TemplateFunction {
  const description = definition.description.replace(
    /\.$/,
    ', by the rules of the operating system.',
  );
  if (process.platform !== 'win32') return { ...definition, description };
  return computes('path:string -> any', description, (_, call) =>
    call.unknown(`\`${call.name}\` is not evaluated on Windows`),
  );
}

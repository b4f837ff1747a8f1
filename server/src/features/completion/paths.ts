// Suggests the files and folders that can continue a half-typed path.
import type { Files } from '../../state';
import { hasAction } from '../../syntax';
import { resolvePath } from '../../text/paths';
import type { Range } from '../../text/spans';
import type { Document } from '../documents/document';
import type { Suggestion } from './suggestion';

/** The entries of the folder that the typed part of `word` names, starting from `base`. */
export function pathSuggestions(
  { snapshot: { files }, text, file }: Document,
  base: string,
  word: Range,
  offset: number,
  wanted: 'charts' | 'folders' | 'all',
): Suggestion[] {
  const typed = text.slice(word.start, offset);
  if (hasAction(text.slice(word.start, word.end)) || typed.includes('://')) return [];
  const nameStart = typed.lastIndexOf('/') + 1;
  const folder = resolvePath(base, typed.slice(0, nameStart) || '.');
  const range = { start: word.start + nameStart, end: word.end };
  return [...(files.list(folder) ?? [])]
    .filter((name) => !name.startsWith('.') || typed.startsWith('.', nameStart))
    .sort()
    .flatMap((name): Suggestion[] => {
      const path = resolvePath(folder, name);
      const kind = files.stat(path);
      // helmfile takes the `chart` label from what follows the last slash, so a chart ends without one.
      if (kind === 'folder' && wanted === 'charts' && isChart(files, path))
        return [{ label: name, kind, range }];
      if (kind === 'folder') return [{ label: `${name}/`, kind, range, continues: true }];
      return kind === 'file' && wanted === 'all' && path !== file
        ? [{ label: name, kind, range }]
        : [];
    });
}

/** A folder of manifests serves as a chart too. One with no folder in it can be nothing else. */
function isChart(files: Files, folder: string): boolean {
  const names = files.list(folder) ?? [];
  return (
    names.some((name) => /^(Chart\.yaml|kustomization\.ya?ml|Kustomization)$/.test(name)) ||
    names.every((name) => files.stat(resolvePath(folder, name)) !== 'folder')
  );
}

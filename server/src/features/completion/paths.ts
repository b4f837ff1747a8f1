// Suggests the files and folders that can continue a half-typed path.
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
  wanted: 'folders' | 'all',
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
      if (kind === 'folder') return [{ label: `${name}/`, kind, range, continues: true }];
      return kind === 'file' && wanted === 'all' && path !== file
        ? [{ label: name, kind, range }]
        : [];
    });
}

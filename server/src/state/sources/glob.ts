// Expands globs as Go's `filepath.Glob` does. Libraries for shell globs differ from it: here `**`
// is `*`, dotfiles match, and braces are ordinary characters.
import { compareText } from '../../template';
import { resolvePath } from '../../text/paths';
import { resolveFrom, type Files } from '../model';

/** `*`, or a test of one character. */
type Token = '*' | ((character: string) => boolean);

/**
 * The most paths that one glob may match. It is far above what a real pattern needs, and one that
 * follows looping links reaches it quickly.
 */
export const mostGlobPaths = 20_000;

export function isGlob(pattern: string): boolean {
  return /[*?[]/.test(pattern);
}

/** The matches, sorted. Only `pattern` is read as a glob, never the folder that it starts from. */
export function expandGlob(
  files: Files,
  folder: string,
  pattern: string,
): string[] | 'malformed' | 'too-many' | 'hidden' {
  const segments = pattern.split(folder.startsWith('/') ? '/' : /[\\/]/);
  const first = segments.findIndex(isGlob);
  const fixed = segments.slice(0, first).map((segment) => `${segment}/`);
  let paths = [resolveFrom(files, folder, fixed.join(''))];
  if (paths.some((path) => files.stat(path) === 'hidden')) return 'hidden';

  for (const segment of segments.slice(first)) {
    if (segment === '' || segment === '.' || segment === '..') {
      paths = paths.map((path) => resolvePath(path, segment));
      continue;
    }
    const tokens = tokenize(segment);
    if (!tokens) return 'malformed';
    const found: string[] = [];
    for (const path of paths) {
      for (const name of files.list(path) ?? []) {
        if (matches(tokens, [...name])) found.push(resolvePath(path, name));
      }
      if (found.length > mostGlobPaths) return 'too-many';
    }
    paths = found;
  }
  return [...new Set(paths)].sort(compareText);
}

/** Go's `filepath.Match`, in which no wildcard matches a slash. Undefined for a malformed pattern. */
export function globMatcher(pattern: string): ((path: string) => boolean) | undefined {
  const segments = pattern.split('/').map(tokenize);
  if (segments.includes(undefined)) return undefined;
  return (path) => {
    const names = path.split('/');
    return (
      names.length === segments.length &&
      names.every((name, index) => matches(segments[index] ?? [], [...name]))
    );
  };
}

/**
 * Matches one name. It backtracks only to the last star, so that no pattern takes more than
 * quadratic time.
 */
function matches(tokens: readonly Token[], characters: readonly string[]): boolean {
  let position = 0;
  let star: { position: number; index: number } | undefined;
  for (let index = 0; index < characters.length;) {
    const token = tokens[position];
    if (token === '*') {
      star = { position: ++position, index };
    } else if (token?.(characters[index] ?? '')) {
      position++;
      index++;
    } else if (star) {
      position = star.position;
      index = ++star.index;
    } else {
      return false;
    }
  }
  return tokens.slice(position).every((token) => token === '*');
}

function tokenize(segment: string): Token[] | undefined {
  const tokens: Token[] = [];
  for (const [piece, negated, members] of segment.matchAll(
    /\[(\^?)((?:\\.|[^\]\\])*)\]|\\.|./gsu,
  )) {
    if (members !== undefined) {
      const isMember = characterClass(members);
      if (!isMember) return undefined;
      tokens.push((character) => isMember(character) !== (negated === '^'));
    } else if (piece === '[' || piece === '\\') return undefined;
    else if (piece === '*') tokens.push('*');
    else if (piece === '?') tokens.push(() => true);
    else tokens.push((character) => character === unescape(piece));
  }
  return tokens;
}

function characterClass(members: string): ((character: string) => boolean) | undefined {
  const ranges = [...members.matchAll(/(\\.|[^\\-])(?:-(\\.|[^\\-]))?/gsuy)];
  if (members === '' || ranges.map(([range]) => range).join('') !== members) return undefined;
  const code = (piece: string) => unescape(piece).codePointAt(0) ?? 0;
  return (character) => {
    const own = character.codePointAt(0) ?? 0;
    return ranges.some(([, low = '', high = low]) => code(low) <= own && own <= code(high));
  };
}

function unescape(piece: string): string {
  return piece.startsWith('\\') ? piece.slice(1) : piece;
}

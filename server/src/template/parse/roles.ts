// Says what each action does to the nesting of blocks. A half-typed keyword would upset that
// nesting and give errors far from it, so where the blocks do not balance it is taken as meant.
import type { FunctionTable } from '../functions/definition';
import type { ActionChunk, Chunk } from './lexer';

const openers = ['if', 'with', 'range', 'define', 'block'] as const;
export const keywords = [...openers, 'else', 'end', 'template', 'break', 'continue'] as const;

export type Keyword = (typeof keywords)[number];

const byName = new Map<string, Keyword>(keywords.map((keyword) => [keyword, keyword]));

export interface Roles {
  /** The broken actions that stand for a keyword. */
  readonly guesses: ReadonlyMap<ActionChunk, 'with' | 'else' | 'end'>;
  /** How many blocks still lack an `end` after those guesses. */
  readonly unclosed: number;
}

export function keywordOf({ tokens }: ActionChunk): Keyword | undefined {
  const first = tokens[0];
  return first?.kind === 'word' ? byName.get(first.text) : undefined;
}

export const isKeyword = (word: string): boolean => byName.has(word);

export function guessRoles(chunks: readonly Chunk[], functions: FunctionTable): Roles {
  const guesses = new Map<ActionChunk, 'with' | 'else' | 'end'>();
  const suspects: { chunk: ActionChunk; depth: number }[] = [];
  let depth = 0;
  for (const chunk of chunks) {
    if (chunk.kind !== 'action') continue;
    const keyword = keywordOf(chunk);
    if (keyword === 'end') depth--;
    else if (openers.some((opener) => opener === keyword)) depth++;
    else if (!keyword && isSuspect(chunk, functions)) suspects.push({ chunk, depth });
  }
  for (const suspect of suspects) {
    const word = suspect.chunk.tokens[0]?.text ?? '';
    if (suspect.depth > 0 && /^e(?:ls?|sle|les|lse\w+|lif)?$/.test(word) && depth === 0) {
      guesses.set(suspect.chunk, 'else');
    } else if (depth < 0) {
      // `with` leaves the dot unknown, which is right whichever keyword was meant.
      guesses.set(suspect.chunk, 'with');
      depth++;
    } else if (depth > 0 && suspect.depth > 0 && suspect.chunk.tokens.length <= 1) {
      guesses.set(suspect.chunk, 'end');
      depth--;
    }
  }
  return { guesses, unclosed: Math.max(depth, 0) };
}

function isSuspect({ tokens: [first], problem }: ActionChunk, functions: FunctionTable): boolean {
  if (!first) return true;
  if (first.kind !== 'word') return problem !== undefined && first.kind === 'number';
  return !functions.has(first.text) && !['true', 'false', 'nil'].includes(first.text);
}

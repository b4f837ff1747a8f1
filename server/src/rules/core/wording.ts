// Helpers for the text of messages: quoting, listing and "did you mean".
import { distance } from 'fastest-levenshtein';
import { shortened } from '../../../../common/src/wording';
import { replacePlaceholders } from '../../template';

const longestQuote = 120;

/** The user's text inside a message: in backticks, on one line, and of bounded length. */
export function quote(text: string): string {
  const line = replacePlaceholders(text).replaceAll('\n', '\\n').replaceAll('`', "'");
  return `\`${shortened(line, longestQuote)}\``;
}

/** "`a`, `b` and `c`", cut short with a count where there are more than `most`. */
export function quoteAll(texts: Iterable<string>, joiner: 'and' | 'or' = 'and', most = 8): string {
  const all = [...texts];
  const shown = all.slice(0, most).map(quote);
  if (all.length > most) shown.push(`${all.length - most} more`);
  const last = shown.pop() ?? '';
  return shown.length > 0 ? `${shown.join(', ')} ${joiner} ${last}` : last;
}

/** "`a` → `b` → `a`", with the middle of a long one left out. */
export function quoteCycle(names: readonly string[]): string {
  const quoted = names.map(quote);
  return (quoted.length > 12 ? quoted.toSpliced(8, quoted.length - 11, '…') : quoted).join(' → ');
}

/** The candidate that `word` is most likely a misspelling of, if any is close enough. */
export function nearest(
  word: string,
  candidates: Iterable<string>,
  mostSlips = 3,
): string | undefined {
  const lower = word.toLowerCase();
  const letters = sortLetters(lower);
  let best: string | undefined;
  let bestDistance = Math.min(mostSlips, Math.max(1, Math.round(word.length / 3))) + 1;
  for (const candidate of candidates) {
    if (candidate === word || Math.abs(candidate.length - word.length) >= bestDistance) continue;
    const other = candidate.toLowerCase();
    let steps = distance(lower, other);
    // Two swapped letters are one slip.
    if (steps === 2 && sortLetters(other) === letters) steps = 1;
    if (steps < bestDistance && steps < word.length) [best, bestDistance] = [candidate, steps];
  }
  return best;
}

/** A sentence to append, with its leading space, or nothing. */
export function didYouMean(suggestion: string | undefined): string {
  return suggestion === undefined ? '' : ` Did you mean ${quote(suggestion)}?`;
}

function sortLetters(word: string): string {
  return [...word].sort().join('');
}

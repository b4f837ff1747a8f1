// Writes a string as Go's YAML libraries do: plain, in quotes, or as a block.
import { spend } from '../budget';
import { hasStrayBytes, toBytes } from './bytes';
import { hex } from './strconv';
import { resolveScalar } from './yaml-scalar';

export const lineBreak = /[\n\r\x85\u2028\u2029]/;
const unprintable = /[^\t\n -~\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/u;
const oldWords =
  /^(?:[yYnN]|[Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF|[-+]?\d[\d_]*(?::[0-5]?\d)+(?:\.[\d_]*)?)$/;
const indicators = /^(?:[#,[\]{}&*!|>'"%@` ]|[?:-](?: |$)|---|\.\.\.)|:(?: |$)| #| $/;

/** go-yaml v2 breaks a line at the first space past this column. */
const width = 80;

/** Where a string is written. */
export interface StringPlace {
  /** The indentation of any further lines. */
  readonly margin: string;
  readonly isV2: boolean;
  /** Where its first line starts. A key has none, and is never folded. */
  readonly column?: number;
}

/** The last line of a block scalar comes without its line break. */
export function stringText(text: string, place: StringPlace): string {
  const { margin, isV2 } = place;
  spend(text.length / 16);
  // The commonest case: too long to be a word with a meaning, and free of anything special.
  if (/^[a-z][\w./-]{5,}$/i.test(text)) return text;
  if (hasStrayBytes(text)) {
    const lines =
      toBytes(text)
        .toString('base64')
        .match(/.{1,70}/g) ?? [];
    return `!!binary ${lines.length > 1 ? blockText(`${lines.join('\n')}\n`, margin) : lines.join('')}`;
  }
  const isSpecial = unprintable.test(text) || /[\u2028\u2029]/.test(text);
  const needsEscapes = text.includes('\n')
    ? / (?:\n|$)/.test(text) || (isV2 && text.includes('\t'))
    : text.includes('\t') || resolveScalar(text) !== text || oldWords.test(text);
  if (isSpecial || needsEscapes) return folded(doubleQuoted(text), place);
  if (text.includes('\n')) return blockText(text, margin);
  return folded(indicators.test(text) ? `'${text.replaceAll("'", "''")}'` : text, place);
}

/** Folds a scalar of one line, which has its quotes already. */
function folded(scalar: string, { margin, isV2, column }: StringPlace): string {
  if (!isV2 || column === undefined || column + scalar.length <= width) return scalar;
  const [isQuoted, isDouble] = [/^['"]/.test(scalar), scalar.startsWith('"')];
  const [first, last] = isQuoted ? [1, scalar.length - 2] : [0, scalar.length - 1];
  let lineStart = -column;
  return scalar.replace(/ +/g, (spaces, at: number) => {
    const isAlone = spaces.length === 1;
    if (at - lineStart <= width || at === first || at === last || !(isAlone || isDouble))
      return spaces;
    // In double quotes, a backslash keeps the spaces that would start the next line.
    const kept = isAlone ? '' : `\\${spaces.slice(1)}`;
    lineStart = at + spaces.length - kept.length - margin.length;
    return `\n${margin}${kept}`;
  });
}

function blockText(text: string, margin: string): string {
  const indentHint = /^[ \n]/.test(text) ? '2' : '';
  const keeps = text === '\n' || text.endsWith('\n\n');
  const chomping = keeps ? '+' : text.endsWith('\n') ? '' : '-';
  const lines = (text.endsWith('\n') ? text.slice(0, -1) : text).split('\n');
  spend(lines.length);
  return [`|${indentHint}${chomping}`, ...lines.map((line) => line && margin + line)].join('\n');
}

const escapes = new Map(
  [...'0abtnvfre"\\NLP_'].map((letter, index) => [
    '\0\x07\b\t\n\v\f\r\x1b"\\\x85\u2028\u2029\xa0'[index],
    letter,
  ]),
);

function doubleQuoted(text: string): string {
  // After a byte-order mark at the start, the library escapes every character.
  const special = text.startsWith('\ufeff')
    ? /[^]/gu
    : /["\\\u2028\u2029]|[^ -~\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/gu;
  const escaped = text.replace(special, (character) => {
    const code = character.codePointAt(0) ?? 0;
    const [letter, width] = code <= 0xff ? ['x', 2] : code <= 0xffff ? ['u', 4] : ['U', 8];
    return `\\${escapes.get(character) ?? letter + hex(code, width).toUpperCase()}`;
  });
  return `"${escaped}"`;
}

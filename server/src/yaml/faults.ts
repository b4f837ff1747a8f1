// The limits on a YAML text, and the plain wording of its syntax faults.
import type { ErrorCode, YAMLError } from 'yaml';
import { withCommas } from '../template';
import { lineEnd, syntaxFault, type SyntaxFault } from './syntax';
/** What one YAML text may hold. Past one of these, reading it stops with a `limit` fault. */
export const yamlLimits = {
  /** Maps and lists inside each other, counted through aliases. */
  depth: 200,
  /** Words, marks and gaps in one top-level entry or list item, which is parsed in one go. */
  tokensInPiece: 400_000,
  /** Values as they are written. */
  values: 600_000,
  /** Values that aliases stand for. */
  aliasedValues: 500_000,
  /**
   * Values that aliases may stand for, for each value written before them. go-yaml itself gives up
   * at about 100.
   */
  aliasedPerValue: 200,
} as const;

export const limitMessages = {
  depth: `Maps and lists are nested more than ${yamlLimits.depth} deep, which is the limit.`,
  tokensInPiece: `This entry is too large: the limit is ${withCommas(yamlLimits.tokensInPiece)} YAML tokens.`,
  values: `The file holds more than ${withCommas(yamlLimits.values)} values, which is the limit.`,
  aliasedValues: `Aliases expand too far: the limit is ${withCommas(yamlLimits.aliasedValues)} values, and ${yamlLimits.aliasedPerValue} for each one written.`,
} as const;

/** The most faults that are reported for one text. The rest of it is not read. */
export const mostFaults = 200;

export const notAKey = 'This line is not a `key: value` pair. Is a colon or indentation missing?';
export const complexKey = 'A key cannot be a map or a list.';
export const misplacedTab = 'YAML does not allow a tab here. Indent with spaces.';
export const dedented =
  'Nothing from here on is read, because this line is indented less than the first one.';
const startsLikeBlock =
  'A value that starts with > must be quoted, or YAML reads it as a block of text.';
const misaligned = 'This line is not indented like the entries beside it.';

// The library's own messages use the specification's terms, and some quote the user's values.
const messages: Partial<Record<ErrorCode, string>> = {
  ALIAS_PROPS: 'An alias cannot have an anchor or a tag.',
  BAD_DQ_ESCAPE: 'This is no escape that YAML knows. Double the backslash, or use single quotes.',
  BAD_INDENT: misaligned,
  BAD_SCALAR_START: 'A value that starts with this character must be quoted.',
  BLOCK_AS_IMPLICIT_KEY:
    'A key cannot follow a value. Check the indentation, or quote a value that holds ": ".',
  BLOCK_IN_FLOW: 'Inside [ ] or { }, entries are separated by commas, not by lines.',
  KEY_OVER_1024_CHARS: 'A key cannot be longer than 1024 characters.',
  MULTILINE_IMPLICIT_KEY: notAKey,
  MULTIPLE_ANCHORS: 'A value can have only one anchor.',
  MULTIPLE_TAGS: 'A value can have only one tag.',
};

/** An error of the `yaml` library in plain words, or undefined where go-yaml would not mind. */
export function faultOf(error: YAMLError, text: string): SyntaxFault | undefined {
  if (error.code === 'TAB_AS_INDENT' || error.message.startsWith('Comments must be separated')) {
    return undefined;
  }
  const start = firstWord(text, error.pos[0]);
  const end = Math.max(start + 1, Math.min(error.pos[1], lineEnd(text, start)));
  const indentation = text.slice(text.lastIndexOf('\n', start - 1) + 1, start);
  const isValueAsKey = error.code.endsWith('_IMPLICIT_KEY') && indentation.includes(': ');
  const indented = isValueAsKey && keyBelow(text, start);
  if (indented) return indented;
  if (/[:-] +>$/.test(indentation))
    return syntaxFault(startsLikeBlock, start - 1, lineEnd(text, start));
  if (/^ *\t\s*$/.test(indentation)) {
    return syntaxFault(misplacedTab, start - 1);
  }
  if (error.code === 'BLOCK_AS_IMPLICIT_KEY' && indentation.trim() === '')
    return syntaxFault(misaligned, start, end);
  return syntaxFault(messages[error.code] ?? describe(error, indentation), start, end);
}

/** A key that is indented too far continues the value above it, which is where the library points. */
function keyBelow(text: string, value: number): SyntaxFault | undefined {
  const rest = text.slice(value, value + 4096);
  const colon = rest.search(/:(?:\s|$)/);
  const line = colon < 0 ? -1 : rest.lastIndexOf('\n', colon);
  if (line < 0 || /^["'[{]/.test(rest)) return undefined;
  const start = firstWord(text, value + line);
  return syntaxFault(misaligned, start, Math.max(start + 1, value + colon));
}

function describe({ message }: YAMLError, before: string): string {
  if (message.startsWith('Implicit map keys')) return notAKey;
  if (message.startsWith('Missing ,')) return 'A comma is missing before this entry.';
  if (message.includes('on same line with key'))
    return 'A list cannot start on the line of its key.';
  if (message.includes('to end with a')) return 'This bracket does not match the one that is open.';
  return before.trim() === '' ? misaligned : 'YAML does not expect this here.';
}

/** The offset of the next word, since the library often points at the blanks before a token. */
function firstWord(text: string, offset: number): number {
  const blanks = text.slice(offset, offset + 200).search(/\S/);
  return Math.max(0, Math.min(offset + Math.max(blanks, 0), text.trimEnd().length - 1));
}

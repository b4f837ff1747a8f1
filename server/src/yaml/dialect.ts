// Finds what go-yaml refuses by looking at the tokens, for the cases where the `yaml` library
// accepts the text or names another cause.
import { CST } from 'yaml';
import { firstActions } from '../template';
import { complexKey, misplacedTab, mostFaults } from './faults';
import { lineEnd, syntaxFault, type SyntaxFault } from './syntax';
import { isClosedQuote, isMarker } from './tokens';

interface TokenReview {
  /** A fault for each unquoted `{{ }}`. */
  templates: SyntaxFault[];
  /** The first other fault. */
  fault?: SyntaxFault;
  /** Where that fault is an unclosed quote or bracket, the outermost that is open. */
  openAt?: number;
}

/** What the scan has seen before the token at `offset`. */
interface Scan {
  readonly text: string;
  offset: number;
  /** The offsets of the brackets that are still open. */
  readonly brackets: number[];
  /** The last token that is no blank and no comment. Empty for an unquoted or block scalar. */
  previous: string;
  /** The kind of that same token, except that a comment on a line of its own counts too. */
  last: 'plain' | 'comment' | 'other';
  /** Whether a key may start here: at the start of a line, or after `-` or `?`. */
  keyMayStart: boolean;
  hasExplicitKey: boolean;
}

export function reviewTokens(text: string, tokens: readonly string[]): TokenReview {
  const review: TokenReview = { templates: [] };
  const scan: Scan = {
    ...{ text, offset: 0, brackets: [], previous: '', last: 'other' },
    ...{ keyMayStart: true, hasExplicitKey: false },
  };
  let isScalar = false;
  for (const token of tokens) {
    if (!isScalar && isMarker(token)) {
      isScalar = token === CST.SCALAR;
      if (token === CST.FLOW_END) break;
      continue;
    }
    // This is YAML's own view: a flow map that opens right inside another.
    const isTemplate = token === '{' && text.startsWith('{{', scan.offset);
    const isNew = isTemplate && scan.offset >= (review.templates.at(-1)?.end ?? 0);
    if (isNew && review.templates.length < mostFaults) {
      review.templates.push(templateAt(text, scan.offset));
    }
    if (!review.fault) {
      review.fault = isScalar ? scalarFault(token, scan) : tokenFault(token, scan);
      if (review.fault && !isScalar && /^['"]/.test(token) && !isClosedQuote(token))
        review.openAt = scan.brackets[0] ?? scan.offset;
    }
    advance(scan, token, isScalar);
    isScalar = false;
  }

  const unclosed = scan.brackets.at(-1);
  if (unclosed !== undefined && !review.fault) {
    review.fault = syntaxFault(`This ${text.charAt(unclosed)} is never closed.`, unclosed);
    review.openAt = scan.brackets[0];
  }
  return review;
}

function advance(scan: Scan, token: string, isScalar: boolean): void {
  const first = isScalar ? '' : token.charAt(0);
  if (first === '\n' || first === '\r') {
    scan.keyMayStart = true;
  } else if (first === '#') {
    scan.last = scan.keyMayStart ? 'comment' : 'other';
  } else if (first !== ' ' && first !== '\t') {
    const isBlockScalar = isScalar && isBlockHeader(scan.previous);
    if (first === '[' || first === '{') scan.brackets.push(scan.offset);
    if (first === ']' || first === '}') scan.brackets.pop();
    scan.previous = isScalar ? '' : token;
    scan.last = isScalar && !isBlockScalar ? 'plain' : 'other';
    scan.keyMayStart = isBlockScalar || scan.previous === '-' || scan.previous === '?';
    scan.hasExplicitKey ||= scan.previous === '?';
  }
  scan.offset += token.length;
}

function tokenFault(token: string, scan: Scan): SyntaxFault | undefined {
  const { text, offset } = scan;
  const first = token.charAt(0);
  switch (first) {
    case ' ':
    case '\t':
      return scan.keyMayStart && token.includes('\t') ? tabFault(token, scan) : undefined;
    case '"':
    case "'":
      if (isClosedQuote(token) && !endsAtAnotherValue(token, scan)) return undefined;
      return syntaxFault(`This ${first} is never closed.`, offset, lineEnd(text, offset));
    case '&':
    case '*':
      return anchorFault(token, offset);
    case ':':
      if (scan.previous === ']' || scan.previous === '}') return syntaxFault(complexKey, offset);
      if (scan.hasExplicitKey || !(scan.keyMayStart || /^[[{,]$/.test(scan.previous))) break;
      return syntaxFault('This colon has no key before it on its line.', offset);
  }
  return undefined;
}

/** A quote that was left open runs on to the one that opens a later value, whose text then follows. */
function endsAtAnotherValue(token: string, { text, offset }: Scan): boolean {
  return token.includes('\n') && /[^\s#,\]}:]/.test(text.charAt(offset + token.length));
}

function scalarFault(token: string, scan: Scan): SyntaxFault | undefined {
  const { text, offset, brackets, previous } = scan;
  if (isBlockHeader(previous)) {
    const indentation = /\d/.test(previous) ? undefined : /^[ \r\n]*\t/.exec(token)?.[0];
    return indentation ? syntaxFault(misplacedTab, offset + indentation.length - 1) : undefined;
  }
  if (brackets.length === 0) return undefined;
  const end = offset + token.length;
  if (token.includes('\n') && /^[[{,]$/.test(previous) && /^ *:/.test(text.slice(end, end + 80)))
    return syntaxFault('A key must be on one line. A comma may be missing here.', offset, end);
  const mark = token.startsWith(':') ? ':' : token.includes('?', 1) ? '?' : undefined;
  if (mark === undefined) return undefined;
  const message = `Inside [ ] or { }, this value must be quoted because of its ${mark}.`;
  return syntaxFault(message, offset, end);
}

/** Where a key may start, go-yaml skips spaces but no tabs. */
function tabFault(blanks: string, { text, offset, brackets, last }: Scan): SyntaxFault | undefined {
  const tab = offset + blanks.indexOf('\t');
  const fault = syntaxFault(misplacedTab, tab);
  const startsLine = tab === 0 || text[tab - 1] === '\n';
  const [outermost] = brackets;
  if (outermost !== undefined) {
    const isNested = /[:-]\s/.test(text.slice(Math.max(0, outermost - 200), outermost));
    return last === 'plain' && startsLine && isNested ? fault : undefined;
  }
  const rest = text.slice(tab, tab + 512);
  // An unquoted value swallows the indented blanks after it, and a comment those before the next.
  if (last === 'plain' && !startsLine && /^[ \t]*([#\r\n]|$)/.test(rest)) return undefined;
  if (last === 'comment' && /^\s*#/.test(rest)) return undefined;
  const followsIndicator = /[-?] *$/.test(text.slice(Math.max(0, offset - 80), tab));
  return followsIndicator && /^[ \t]*#/.test(rest) ? undefined : fault;
}

function anchorFault(token: string, offset: number): SyntaxFault | undefined {
  if (/^.[\w-]+$/.test(token)) return undefined;
  const message =
    token.startsWith('*') && !/^\*\w/.test(token)
      ? 'A value that starts with * must be quoted, or YAML reads it as an alias.'
      : 'The name of an anchor can hold only letters, digits, - and _.';
  return syntaxFault(message, offset, offset + token.length);
}

function templateAt(text: string, start: number): SyntaxFault {
  return {
    kind: 'template-as-key',
    message: 'YAML reads an unquoted {{ as a map inside a map, which cannot be a key.',
    start,
    end: firstActions(text, { start, end: start + 500 })[0]?.end ?? start + 2,
  };
}

function isBlockHeader(token: string): boolean {
  return token.startsWith('|') || token.startsWith('>');
}

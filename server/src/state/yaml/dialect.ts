// What go-yaml refuses, judged from the tokens: where `yaml` accepts it or names another cause.
import { CST } from 'yaml';
import { lineEnd, syntaxFault, type SyntaxFault } from './syntax';
import { isClosedQuote, isMarker } from './tokens';

export interface TokenReview {
  /** Each unquoted `{{ }}`. */
  templates: SyntaxFault[];
  /** The first other fault. */
  fault?: SyntaxFault;
  /** Set where that fault is a quote or a bracket that later text might close. */
  open: boolean;
}

const tabMessage = 'YAML does not allow a tab here. Indent with spaces.';

export function reviewTokens(text: string, tokens: readonly string[]): TokenReview {
  const review: TokenReview = { templates: [], open: false };
  const brackets: number[] = [];
  let offset = 0;
  let isScalar = false;
  // Where a key may start, go-yaml skips spaces but no tabs.
  let keyMayStart = true;
  let last: 'plain' | 'comment' | 'other' = 'other';

  for (const token of tokens) {
    if (!isScalar && isMarker(token)) {
      isScalar = token === CST.SCALAR;
      if (token === CST.FLOW_END) break;
      continue;
    }
    const first = isScalar ? '' : token.charAt(0);
    const inFlow = brackets.length > 0;
    let fault: SyntaxFault | undefined;

    if (first === ' ' || first === '\t') {
      if (keyMayStart && !inFlow) fault = misplacedTab(text, offset, token, last);
    } else if (first === '\n' || first === '\r') {
      keyMayStart = true;
    } else if (first === '#') {
      last = keyMayStart ? 'comment' : 'other';
    } else {
      if (first === '[' || first === '{') {
        if (text.startsWith('{{', offset) && offset >= (review.templates.at(-1)?.end ?? 0)) {
          review.templates.push(templateAt(text, offset));
        }
        brackets.push(offset);
      } else if (first === ']' || first === '}') {
        brackets.pop();
      } else if ((first === '"' || first === "'") && !isClosedQuote(token)) {
        review.open = review.fault === undefined;
        fault = syntaxFault(`This ${first} is never closed.`, offset, lineEnd(text, offset));
      } else if (first === '&' || first === '*') {
        fault = badAnchor(token, offset);
      } else if (isScalar && inFlow) {
        fault = badPlainInFlow(token, offset);
      }
      keyMayStart = token === '-' || token === '?' || (isScalar && token.endsWith('\n'));
      last = isScalar && !token.endsWith('\n') ? 'plain' : 'other';
    }
    review.fault ??= fault;
    offset += token.length;
    isScalar = false;
  }

  const unclosed = brackets.at(-1);
  if (unclosed !== undefined && !review.fault) {
    review.fault = syntaxFault(`This ${text.charAt(unclosed)} is never closed.`, unclosed);
    // A list item cannot stand inside brackets, so no later text can mend that.
    review.open = !/\n *- /.test(text.slice(unclosed)) || /['"]/.test(text.slice(unclosed));
  }
  return review;
}

function templateAt(text: string, start: number): SyntaxFault {
  const line = text.slice(start, Math.min(lineEnd(text, start), start + 500));
  const close = line.indexOf('}}');
  return {
    kind: 'template-as-key',
    message: 'YAML reads an unquoted {{ as a map inside a map, which cannot be a key.',
    start,
    end: start + (close < 0 ? line.length : close + 2),
  };
}

function misplacedTab(
  text: string,
  offset: number,
  blanks: string,
  last: 'plain' | 'comment' | 'other',
): SyntaxFault | undefined {
  if (!blanks.includes('\t')) return undefined;
  const tab = offset + blanks.indexOf('\t');
  const rest = text.slice(tab, tab + 512);
  const startsLine = tab === 0 || text[tab - 1] === '\n';
  // An unquoted value swallows the indented blanks after it, and a comment those before the next.
  if (last === 'plain' && !startsLine && /^[ \t]*([#\r\n]|$)/.test(rest)) return undefined;
  if (last === 'comment' && /^\s*#/.test(rest)) return undefined;
  if (/^[ \t]*#/.test(rest) && /[-?] *$/.test(text.slice(Math.max(0, offset - 80), tab))) {
    return undefined;
  }
  return syntaxFault(tabMessage, tab);
}

function badAnchor(token: string, offset: number): SyntaxFault | undefined {
  if (/^.[\w-]+$/.test(token)) return undefined;
  const message =
    token.startsWith('*') && !/^\*\w/.test(token)
      ? 'A value that starts with * must be quoted, or YAML reads it as an alias.'
      : 'The name of an anchor can hold only letters, digits, - and _.';
  return syntaxFault(message, offset, offset + token.length);
}

function badPlainInFlow(token: string, offset: number): SyntaxFault | undefined {
  const mark = token.startsWith(':') ? ':' : token.includes('?', 1) ? '?' : undefined;
  if (mark === undefined) return undefined;
  const message = `Inside [ ] or { }, this value must be quoted because of its ${mark}.`;
  return syntaxFault(message, offset, offset + token.length);
}

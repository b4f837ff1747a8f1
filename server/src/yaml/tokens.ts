// `yaml` follows YAML 1.2, and go-yaml an older, looser grammar. This file turns the tokens of the
// first into those that the second would see; dialect.ts finds what only go-yaml refuses.
import { CST, Lexer } from 'yaml';
import type { Range } from '../text/spans';
import { yamlLimits } from './faults';

/** Whether a token is one of the lexer's own markers, which stand for no text. */
export function isMarker(token: string): boolean {
  return token === CST.SCALAR || token === CST.DOCUMENT || token === CST.FLOW_END;
}

export function isClosedQuote(token: string): boolean {
  const quote = token.charAt(0);
  if (token.length < 2 || !token.endsWith(quote)) return false;
  const escape = quote === '"' ? '\\' : "'";
  let escapes = 0;
  while (escapes < token.length - 2 && token[token.length - 2 - escapes] === escape) escapes++;
  return escapes % 2 === 0;
}

/** A stretch that the lexer gets wrong where it stands, and its right tokens. */
interface RelexedRange extends Range {
  tokens: string[];
}

interface Budget {
  tokens: number;
}

/** The tokens of a text, or undefined where they are too many. */
export function tokenize(text: string): string[] | undefined {
  const budget = { tokens: yamlLimits.tokensInPiece };
  const ranges = new Map<number, RelexedRange>();
  // Each range that the lexer got wrong is replaced by a quoted scalar of its length, and the text
  // is lexed again.
  for (let masked = text; budget.tokens > 0;) {
    const result = lexUntilMisread(masked, ranges, budget);
    if (Array.isArray(result)) return budget.tokens > 0 ? result : undefined;
    const { start, end } = result;
    ranges.set(start, result);
    masked = `${masked.slice(0, start)}"${' '.repeat(end - start - 2)}"${masked.slice(end)}`;
  }
  return undefined;
}

function lexUntilMisread(
  text: string,
  ranges: ReadonlyMap<number, RelexedRange>,
  budget: Budget,
): string[] | RelexedRange {
  const tokens: string[] = [];
  let offset = 0;
  let depth = 0;
  let flowStart = 0;
  let previous = '';
  for (const token of new Lexer().lex(text)) {
    if (budget.tokens-- <= 0) break;
    const isScalar = previous === CST.SCALAR;
    const first = isScalar ? '' : token.charAt(0);
    previous = isScalar ? '' : token;

    const known = first === '"' ? ranges.get(offset) : undefined;
    if (known) {
      for (const inner of known.tokens) tokens.push(inner);
    } else if (first === '[' || first === '{') {
      if (depth++ === 0) flowStart = offset;
      tokens.push(token);
    } else if ((first === ']' || first === '}') && depth > 0) {
      depth--;
      tokens.push(token);
    } else if (first === CST.FLOW_END) {
      // go-yaml ignores indentation inside brackets and quotes, as the lexer does at the top level.
      const range = lexAlone(text, flowStart, budget);
      if (range) return range;
      depth = 0;
      tokens.push(token);
    } else if ((first === '"' || first === "'") && !isClosedQuote(token)) {
      const range = lexAlone(text, depth > 0 ? flowStart : offset, budget);
      if (range) return range;
      tokens.push(token);
    } else if (first === '*' && depth === 0 && /^\*[\w-]+:$/.test(token)) {
      return { start: offset, end: offset + token.length - 1, tokens: [token.slice(0, -1)] };
    } else {
      append(tokens, token, first, depth > 0 ? text.charAt(offset + 1) : undefined);
    }
    if (isScalar || !isMarker(token)) offset += token.length;
  }
  return tokens;
}

/** Where the quoted scalar or flow collection at `start` ends, if it does. */
export function closingOffset(text: string, start: number): number | undefined {
  return lexAlone(text, start, { tokens: yamlLimits.tokensInPiece })?.end;
}

/**
 * Lexes the quoted scalar or flow collection at `start` by itself. It gives undefined if that never
 * ends.
 */
function lexAlone(text: string, start: number, budget: Budget): RelexedRange | undefined {
  const tokens: string[] = [];
  let end = start;
  let depth = 0;
  for (const token of new Lexer().lex(text.slice(start))) {
    if (budget.tokens-- <= 0 || token === CST.FLOW_END) return undefined;
    if (token === CST.DOCUMENT) continue;
    const first = tokens.at(-1) === CST.SCALAR ? '' : token.charAt(0);
    if ((first === '"' || first === "'") && !isClosedQuote(token)) return undefined;
    // A list item cannot stand inside brackets, so looking further for their end is wasted.
    if (first === '-' && /\s/.test(text.charAt(end + 1))) return undefined;
    if (first === '[' || first === '{') depth++;
    if (first === ']' || first === '}') depth--;
    append(tokens, token, first, text.charAt(end + 1));
    if (token !== CST.SCALAR) end += token.length;
    if (depth === 0) return { start, end, tokens };
  }
  return undefined;
}

/**
 * Adds a token, changed to what go-yaml would see. `nextInFlow` is the character after the token's
 * first, and is absent outside brackets.
 */
function append(tokens: string[], token: string, first: string, nextInFlow?: string): void {
  if ((first === '-' || first === ':') && token.length === 1 && /[,[\]{}]/.test(nextInFlow ?? '')) {
    // Only a blank makes these two indicators: `[-]` and `[c:]` hold strings.
    if (first === '-') tokens.push(CST.SCALAR, token);
    else if (tokens.at(-2) === CST.SCALAR) tokens.push(`${tokens.pop()}:`);
    else tokens.push(token);
  } else if (token === '' && nextInFlow !== undefined) {
    // The lexer sees an empty scalar between such an indicator and a comma.
    tokens.pop();
  } else if (first === '|' || first === '>') {
    joinWithKeyLine(tokens);
    tokens.push(token);
  } else if (first === '"' && token.includes("\\'")) {
    // go-yaml knows the escape \'. Spaces after the scalar keep later offsets right.
    const unescaped = token.replace(/\\[^]/g, (escape) => (escape === "\\'" ? "'" : escape));
    tokens.push(unescaped);
    if (unescaped !== token) tokens.push(' '.repeat(token.length - unescaped.length));
  } else {
    tokens.push(token);
  }
}

/** go-yaml lets a block scalar's `|` stand on the next line, even unindented. */
function joinWithKeyLine(tokens: string[]): void {
  const colon = tokens.findLastIndex((token) => !/^[ \r\n]+$/.test(token));
  if (tokens[colon] !== ':' || tokens[colon - 1] === CST.SCALAR) return;
  const blanks = tokens.splice(colon + 1).join('');
  if (blanks !== '') tokens.push(' '.repeat(blanks.length));
}

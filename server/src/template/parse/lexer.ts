// Cuts a template into text and actions. Offsets here count from the start of the text.
import type { Range } from '../../text/spans';
import { checkLimit } from '../faults';

type TokenKind =
  | 'word'
  | 'field'
  | 'variable'
  | 'dot'
  | 'string'
  | 'character'
  | 'number'
  | 'punctuation'
  | 'invalid';

export interface Token extends Range {
  readonly kind: TokenKind;
  readonly text: string;
}

interface Problem extends Range {
  readonly message: string;
}

interface TextChunk extends Range {
  readonly kind: 'text';
}

export interface ActionChunk extends Range {
  readonly kind: 'action' | 'comment';
  /** The action's tokens. If it has a problem, these are the ones that come before the problem. */
  readonly tokens: readonly Token[];
  readonly trimsAfter: boolean;
  readonly problem?: Problem;
}

export type Chunk = TextChunk | ActionChunk;

/**
 * Each broken action may cost a search to the end of the text, so after this many the rest is taken
 * as text.
 */
const mostProblems = 200;

export function lex(text: string): Chunk[] {
  let [tokens, problems] = [0, 0];
  const chunks: Chunk[] = [];
  let position = 0;
  while (position < text.length) {
    const open = problems < mostProblems ? text.indexOf('{{', position) : -1;
    const trims = open >= 0 && text[open + 2] === '-' && isSpace(text[open + 3]);
    let end = open < 0 ? text.length : open;
    while (trims && end > position && isSpace(text[end - 1])) end--;
    if (end > position) chunks.push({ kind: 'text', start: position, end });
    if (open < 0) break;

    const inside = open + (trims ? 4 : 2);
    const lexChunk = text.startsWith('/*', inside) ? lexComment : lexAction;
    const chunk = lexChunk(text, open, inside);
    chunks.push(chunk);
    checkLimit('tokens', (tokens += chunk.tokens.length + 2));
    if (chunk.problem) problems++;
    position = chunk.end;
    while (chunk.trimsAfter && isSpace(text[position])) position++;
  }
  return chunks;
}

function lexComment(text: string, start: number, inside: number): ActionChunk {
  const close = text.indexOf('*/', inside + 2);
  const length = close < 0 ? 0 : closerLength(text, close + 2);
  if (length > 0)
    return { kind: 'comment', start, end: close + 2 + length, tokens: [], trimsAfter: length > 2 };

  const message =
    close < 0
      ? 'This comment is never closed: end it with `*/}}`.'
      : 'A comment must end with `*/}}` or `*/ -}}`, with nothing in between.';
  const end = looseEnd(text, close < 0 ? inside : close);
  const problem = { message, start, end };
  return { kind: 'comment', start, end, tokens: [], trimsAfter: false, problem };
}

function lexAction(text: string, start: number, inside: number): ActionChunk {
  const tokens: Token[] = [];
  let position = inside;
  let problem: Problem | undefined;
  while (position < text.length) {
    const char = text[position];
    if (char === '{' && text[position + 1] === '{') break;
    const length = closerLength(text, position);
    if (length > 0) {
      return { kind: 'action', start, end: position + length, tokens, trimsAfter: length > 2 };
    }
    if (isSpace(char)) {
      position++;
      continue;
    }
    const token = tokenAt(text, position);
    problem = problemOf(text, token);
    if (token.kind !== 'invalid') checkLimit('tokens', tokens.push(token));
    if (problem) break;
    position = token.end;
  }
  return recover(text, start, tokens, problem);
}

/** Ends a broken action at its `}}` or, when it has none, with its first line. */
function recover(text: string, start: number, tokens: Token[], problem?: Problem): ActionChunk {
  if (problem) {
    const end = looseEnd(text, problem.start);
    // A `}}` on a later line may as well close two flow maps of the YAML that follows.
    const isOwn = !/\n[^\n]*:\s/.test(text.slice(start, problem.end + 1));
    if (isOwn && text.endsWith('}}', end)) {
      return { kind: 'action', start, end, tokens, trimsAfter: text[end - 3] === '-', problem };
    }
  }
  let end = start + 2;
  while (end < text.length && !'\r\n'.includes(text.charAt(end)) && !text.startsWith('{{', end)) {
    end++;
  }
  // The quotes and brackets of the YAML around it are left standing.
  const own = tokens.filter((token) => token.end <= end);
  const floor = own.at(-1)?.end ?? start + 2;
  while (end > floor && '"\'] \t'.includes(text.charAt(end - 1))) end--;
  const unclosed = { message: 'This action is never closed: end it with `}}`.', start, end };
  return { kind: 'action', start, end, tokens: own, trimsAfter: false, problem: unclosed };
}

const looseEndPattern = /\}\}|(?=\{\{|\r?\n|$)/g;

/**
 * The offset just past the next `}}` of this line, or else where the line ends or the next action
 * starts.
 */
function looseEnd(text: string, from: number): number {
  looseEndPattern.lastIndex = from;
  looseEndPattern.test(text);
  return looseEndPattern.lastIndex;
}

function closerLength(text: string, position: number): number {
  const char = text[position];
  if (char === '}') return text[position + 1] === '}' ? 2 : 0;
  return isSpace(char) && text[position + 1] === '-' && text.startsWith('}}', position + 2) ? 4 : 0;
}

const namePattern = /[\p{L}\p{Nd}_]*/uy;
const numberPattern = /[+-]?(?:0[xX](?:[pP][+-]|[\w.])*|(?:[eE][+-]|[\w.])*)(?:[+-][\w.]*i)?/y;

/** The token that starts at an offset inside an action. A quote that is never closed is `invalid`. */
export function tokenAt(text: string, start: number): Token {
  const first = text.charAt(start);
  if (first === '"' || first === '`' || first === "'") {
    const end = quoteEnd(text, start);
    return end < 0
      ? tokenOf(text, start, 'invalid', start + 1)
      : tokenOf(text, start, first === "'" ? 'character' : 'string', end);
  }
  if (first === '$')
    return tokenOf(text, start, 'variable', matchEnd(namePattern, text, start + 1));
  if (first === '.' && !isDigit(text[start + 1])) {
    const end = matchEnd(namePattern, text, start + 1);
    return tokenOf(text, start, end > start + 1 ? 'field' : 'dot', end);
  }
  if (isDigit(first) || '+-.'.includes(first))
    return tokenOf(text, start, 'number', matchEnd(numberPattern, text, start));
  if (text.startsWith(':=', start)) return tokenOf(text, start, 'punctuation', start + 2);
  if ('|()=,'.includes(first)) return tokenOf(text, start, 'punctuation', start + 1);
  const end = matchEnd(namePattern, text, start);
  return end > start
    ? tokenOf(text, start, 'word', end)
    : tokenOf(text, start, 'invalid', characterEnd(text, start));
}

function tokenOf(text: string, start: number, kind: TokenKind, end: number): Token {
  return { kind, text: text.slice(start, end), start, end };
}

function problemOf(text: string, { kind, start, end, text: word }: Token): Problem | undefined {
  if (kind === 'invalid') {
    if ('"\'`'.includes(word)) {
      return { message: 'This quote is never closed.', start, end: looseEnd(text, start) };
    }
    const hint = text.startsWith('/*', start) ? ' A comment starts with `{{/*` or `{{- /*`.' : '';
    return { message: `\`${word}\` has no meaning in an action.${hint}`, start, end };
  }
  if (kind !== 'word' && kind !== 'field' && kind !== 'variable' && kind !== 'dot')
    return undefined;
  const next = text[end];
  if (next === undefined || isSpace(next) || '.,|:()'.includes(next)) return undefined;
  if (text.startsWith('}}', end)) return undefined;
  if (next === '-' && text.startsWith('}}', end + 1)) {
    return { message: 'A trim marker needs a space before it: ` -}}`.', start: end, end: end + 1 };
  }
  const hint = next === '-' && kind === 'field' ? ' Read such a key with `index` or `get`.' : '';
  const stop = characterEnd(text, end);
  const message = `\`${text.slice(end, stop)}\` cannot be part of a name.${hint}`;
  return { message, start: end, end: stop };
}

function quoteEnd(text: string, start: number): number {
  const quote = text.charAt(start);
  if (quote === '`') return text.indexOf(quote, start + 1) + 1 || -1;
  for (let index = start + 1; index < text.length && text[index] !== '\n'; index++) {
    if (text[index] === quote) return index + 1;
    if (text[index] === '\\' && text[index + 1] !== '\n') index++;
  }
  return -1;
}

function matchEnd(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : start;
}

const characterEnd = (text: string, at: number) =>
  at + ((text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1);
const isDigit = (char?: string) => char !== undefined && char >= '0' && char <= '9';
const isSpace = (char?: string) => char === ' ' || char === '\n' || char === '\t' || char === '\r';

// Cuts a text at its top-level keys and list items, and large entries again, so that an edit
// parses only the piece that it touched. A cut can be wrong only inside quotes or brackets; the
// piece before it is then open, and is joined with those that follow.
import type { Range } from '../text/spans';
import { parsePieceCached } from './cache';
import { reviewTokens } from './dialect';
import { parseFastPath } from './fast-path';
import { dedented, limitMessages, mostFaults, notAKey, yamlLimits } from './faults';
import {
  lineEnd,
  shiftFaults,
  syntaxFault,
  type JoinedSyntax,
  type ParsedPiece,
  type Shifted,
  type YamlSyntax,
  type SyntaxFault,
} from './syntax';
import { closingOffset, tokenize } from './tokens';

/**
 * The fast path parses a text shorter than this in a millisecond, which is not worth a cache's
 * memory.
 */
const smallText = 16_000;
/** No text this short can pass the limit on values. */
const longestReadOnce = 1_000_000;
/** An entry shorter than this is not cut further. */
const smallEntry = 400;
const deepestCut = 8;

const documentMarker = /^(?:---|\.\.\.)(?=\s|$)[ \t]*(#.*)?(.?)/gm;
const firstContent = /^( *)(?:(-)(?=\s|$)|[^\s#])/m;
/** A key with nothing after it on its line. */
const bareKey = /^(?: *(?:#.*)?\r?\n)?( *)[\w.][\w./-]*:(?: +#.*| *)\r?\n/;

interface CutText {
  roots: Shifted<YamlSyntax>[];
  faults: SyntaxFault[];
}

export function parseInPieces(text: string, isReadOnce = false, unread?: string): CutText {
  const simple = parseFastPath(text, isReadOnce ? longestReadOnce : smallText, unread);
  if (simple) return inOnePiece(simple);
  const result: CutText = { roots: [], faults: [] };
  const budget = { values: yamlLimits.values, failedJoins: 3 };
  const documents = documentsOf(text);
  if (!documents) return inOnePiece(parsePieceCached(text));
  for (const { start, end, marked } of documents) {
    const body = text.slice(start, end);
    const { roots, faults } = parseDocument(body, budget);
    const present = roots.length === 0 && marked ? parsePieceCached('---').roots : roots;
    const shift = present === roots ? start : start - '---'.length;
    for (const node of present) result.roots.push({ node, shift });
    for (const fault of shiftFaults(faults, start)) result.faults.push(fault);
    if (budget.values < 0 || result.faults.length >= mostFaults) break;
  }
  return result;
}

function inOnePiece({ roots, faults }: ParsedPiece): CutText {
  return { roots: roots.map((node) => ({ node, shift: 0 })), faults: [...faults] };
}

interface DocumentText extends Range {
  /** Set where a `---` opens it, which makes it a document even if it is empty. */
  marked: boolean;
}

/** The text between document markers, or undefined where a marker does more than separate. */
function documentsOf(text: string): DocumentText[] | undefined {
  const documents: DocumentText[] = [];
  let start = 0;
  for (const marker of text.matchAll(documentMarker)) {
    if (marker[2] || marker[0].startsWith('.') || /^%/m.test(text.slice(start, marker.index))) {
      return undefined;
    }
    documents.push({ start, end: marker.index, marked: start > 0 });
    start = marker.index + marker[0].length;
  }
  return [...documents, { start, end: text.length, marked: start > 0 }];
}

interface Budget {
  values: number;
  /**
   * How many more attempts to join pieces may fail. Each may parse all the rest of the text, and
   * after one the text is known to be broken anyway.
   */
  failedJoins: number;
}

function parseDocument(text: string, budget: Budget): ParsedPiece {
  const whole = parseBlock(text, 0, budget) ?? parsePieceCached(text);
  const indent = firstContent.exec(text)?.[1]?.length ?? 0;
  if (whole.faults.length === 0) return whole;
  const closed = closedEarly(text, whole);
  if (closed || indent === 0) return closed ?? whole;

  // go-yaml ends a document at the first line that is indented less than its first one.
  const end = text.search(new RegExp(`^ {0,${indent - 1}}[^\\s#]`, 'm'));
  const before = end < 0 ? undefined : parseBlock(text.slice(0, end), 0, budget);
  if (!before || before.faults.length > 0) return whole;
  const start = end + text.slice(end).search(/\S/);
  const fault = syntaxFault(dedented, start, lineEnd(text, start));
  return { ...before, faults: [{ ...fault, afterDocument: true }] };
}

/** go-yaml also ends a document with the bracket that closes it, as in JSON with one `}` too many. */
function closedEarly(text: string, { roots: [root] }: ParsedPiece): ParsedPiece | undefined {
  if (root?.kind !== 'map' || !root.flow) return undefined;
  const gap = /^\s*(?=[^\s:#"'`@%|>&*!][^:\n]*$)/my.exec(text.slice(root.end));
  const before = gap && parsePieceCached(text.slice(0, root.end));
  if (!gap || !before || before.faults.length > 0) return undefined;
  const start = root.end + gap[0].length;
  const message = 'Nothing from here on is read, because the `}` before it ends the document.';
  const fault = syntaxFault(message, start, lineEnd(text, start));
  return { ...before, faults: [{ ...fault, afterDocument: true }] };
}

/** Parses a block map or list entry by entry. It gives undefined where the text is neither. */
function parseBlock(text: string, depth: number, budget: Budget): ParsedPiece | undefined {
  const first = firstContent.exec(text);
  if (!first) return undefined;
  const kind = first[2] ? 'list' : 'map';
  const cuts = cutsOf(text, first.index, first[1]?.length ?? 0, kind);
  const pieces: JoinedSyntax['pieces'][number][] = [];
  const faults: SyntaxFault[] = [];
  let openAt: number | undefined;

  for (let index = 0; index < cuts.length - 1 && faults.length < mostFaults;) {
    const shift = cuts[index] ?? 0;
    const entry = text.slice(shift, cuts[index + 1]);
    let piece = parseEntry(entry, depth, budget);
    let next = index + 1;
    if (piece.openAt !== undefined && budget.failedJoins > 0 && next < cuts.length - 1) {
      const opening = shift + piece.openAt;
      const safe = nextSafeCut(text, cuts, index, opening);
      const joined = safe && parseEntry(text.slice(shift, cuts[safe]), depth, budget);
      if (joined && isMended(shiftFaults(joined.faults, shift), text, opening))
        [piece, next] = [joined, safe];
      else budget.failedJoins--;
    }
    index = next;
    openAt = piece.openAt === undefined ? undefined : shift + piece.openAt;

    const [node] = piece.roots;
    const fits = node?.kind === kind && !node.flow;
    if (fits) pieces.push({ node, shift });
    else if (shift === 0 && piece.faults[0]?.kind !== 'limit') return undefined;
    const found = fits || piece.faults.length > 0 ? piece.faults : [strayLine(entry)];
    for (const fault of shiftFaults(found, shift)) faults.push(fault);

    budget.values -= piece.size;
    if (budget.values < 0) {
      if (!faults.some(({ kind }) => kind === 'limit')) {
        const end = lineEnd(text, shift);
        faults.push({ kind: 'limit', message: limitMessages.values, start: shift, end });
      }
      break;
    }
  }
  return { roots: pieces.length > 0 ? [{ kind: 'joined', pieces }] : [], faults, openAt, size: 0 };
}

/** Where each entry starts, and where the last one ends. */
function cutsOf(text: string, firstLine: number, indent: number, kind: 'map' | 'list'): number[] {
  const opener = kind === 'list' ? '-(?:\\s|$)' : '(?![-:](?:\\s|$))[^\\s#\\]}|>]';
  const entry = new RegExp(`\\n(?= {${indent}}${opener})`, 'g');
  const cuts = [0];
  entry.lastIndex = firstLine;
  while (entry.test(text)) cuts.push(entry.lastIndex);
  cuts.push(text.length);
  return cuts;
}

function parseEntry(text: string, depth: number, budget: Budget): ParsedPiece {
  if (text.length < smallEntry || depth >= deepestCut) return parsePieceCached(text);
  const keyLine = Math.max(0, text.search(firstContent));
  const key = bareKey.exec(text.slice(keyLine, keyLine + smallEntry));
  if (!key) return parsePieceCached(text);

  const shift = keyLine + key[0].length;
  const head = parsePieceCached(text.slice(0, shift));
  const body = text.slice(shift);
  const [map] = head.roots;
  const [pair] = map?.kind === 'map' ? map.pairs : [];
  const isNested = (firstContent.exec(body)?.[1]?.length ?? -1) >= (key[1]?.length ?? 0);
  const value = isNested && head.faults.length === 0 && parseBlock(body, depth + 1, budget);
  const joined = value ? value.roots[0] : undefined;
  if (!value || joined?.kind !== 'joined' || map?.kind !== 'map' || !pair) {
    return value && value.faults[0]?.kind === 'limit'
      ? { ...head, faults: shiftFaults(value.faults, shift) }
      : parsePieceCached(text);
  }
  // Keys that follow the value at a lesser indentation are a fault, or belong to this very map.
  if (value.faults.length > 0 && value.openAt === undefined && body.length < 4 * smallEntry) {
    return parsePieceCached(text);
  }

  const pieces = joined.pieces.map((piece) => ({ node: piece.node, shift: piece.shift + shift }));
  const last = pieces.at(-1);
  const end = last ? last.node.end + last.shift : map.end;
  return {
    roots: [{ ...map, end, pairs: [[pair[0], { kind: 'joined', pieces }]] }],
    faults: shiftFaults(value.faults, shift),
    openAt: value.openAt === undefined ? undefined : shift + value.openAt,
    size: head.size,
  };
}

/** The index of the first cut that no quote or bracket runs on over, from the one at `openAt` on. */
function nextSafeCut(
  text: string,
  cuts: readonly number[],
  index: number,
  openAt: number,
): number | undefined {
  let next = index + 1;
  for (let opening: number | undefined = openAt; opening !== undefined;) {
    const end = closingOffset(text, opening);
    if (end === undefined || end <= (cuts[next] ?? 0)) return undefined;
    while ((cuts[next] ?? Infinity) < end) next++;
    // The rest of that entry may open another quote or bracket. It cannot be parsed alone, so only
    // its tokens are looked at.
    const rest = text.slice(end, cuts[next]);
    const again: number | undefined = reviewTokens(rest, tokenize(rest) ?? []).openAt;
    opening = again === undefined ? undefined : end + again;
  }
  return next;
}

/**
 * Whether joining pieces has closed their quote or bracket. A quote that was left open by mistake
 * ends at the next one instead, and leaves a fault on that very line.
 */
function isMended(faults: readonly SyntaxFault[], text: string, opening: number): boolean {
  const end = lineEnd(text, closingOffset(text, opening) ?? opening);
  return faults.every(({ kind, start }) => kind === 'limit' || start > end);
}

function strayLine(entry: string): SyntaxFault {
  const start = entry.search(/\S/);
  return syntaxFault(notAKey, start, lineEnd(entry, start));
}

import { parseFastPath } from './fast-path';
import { parsePiece } from './piece';
import type { ParsedPiece } from './syntax';

interface Cached {
  text: string;
  piece: ParsedPiece;
}

// Two generations: a piece that goes unused from one turn to the next is dropped.
let young = new Map<string, Cached>();
let old = new Map<string, Cached>();
/** Characters since the last turn. */
let parsed = 0;
let reused = 0;

const leastParsedInTurn = 64_000;
const mostParsedInTurn = 4_000_000;

/** Parses a piece, unless one of the same content is remembered. */
export function parsePieceCached(slice: string): ParsedPiece {
  let cached = young.get(slice);
  if (cached) {
    reused += slice.length;
    return cached.piece;
  }
  cached = old.get(slice);
  if (cached) {
    reused += slice.length;
  } else {
    // A slice keeps the whole text alive, which would hold on to one version of the file per edit.
    const text = structuredClone(slice);
    cached = { text, piece: parseFastPath(text) ?? parsePiece(text) };
    parsed += text.length;
  }
  young.set(cached.text, cached);
  if (isTimeToTurn()) [old, young, parsed, reused] = [young, new Map<string, Cached>(), 0, 0];
  return cached.piece;
}

/** Mostly reusing means editing, which leaves garbage. A first load reuses little and leaves none. */
function isTimeToTurn(): boolean {
  return parsed > mostParsedInTurn || (parsed > leastParsedInTurn && reused > 4 * parsed);
}

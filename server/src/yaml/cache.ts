// Remembers parsed pieces of YAML by their text, so that an edit parses only the piece that it
// touched.
import { parseFastPath } from './fast-path';
import { parsePiece } from './piece';
import type { ParsedPiece } from './syntax';

interface Cached {
  text: string;
  piece: ParsedPiece;
}

// The cache has two generations. When they turn over, `young` becomes `old`, and a piece that was
// not used since the turn before is dropped.
let young = new Map<string, Cached>();
let old = new Map<string, Cached>();
/**
 * The characters that were parsed, and those that were reused, since the generations last turned
 * over.
 */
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
    // In V8 a slice keeps its whole text alive, which would hold on to one version of the file per
    // edit. So it is copied.
    const text = structuredClone(slice);
    cached = { text, piece: parseFastPath(text) ?? parsePiece(text) };
    parsed += text.length;
  }
  young.set(cached.text, cached);
  if (isTimeToTurn()) [old, young, parsed, reused] = [young, new Map<string, Cached>(), 0, 0];
  return cached.piece;
}

/**
 * When most pieces are reused, the user is editing, which leaves stale pieces to drop. A first load
 * reuses little and leaves none.
 */
function isTimeToTurn(): boolean {
  return parsed > mostParsedInTurn || (parsed > leastParsedInTurn && reused > 4 * parsed);
}

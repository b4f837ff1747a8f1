import type { Piece, Rendering } from '../template';
import { lineStart } from './lines';

const known = new WeakMap<Rendering, readonly Piece[]>();

/** The pieces of a template's own text that come out in the middle of a YAML comment. */
export function commentedPieces(rendering: Rendering): readonly Piece[] {
  const { text, map } = rendering;
  if (!text.includes('#')) return [];
  let pieces = known.get(rendering);
  if (!pieces) {
    pieces = map.pieces.filter(
      ({ start, literal }) =>
        literal &&
        /[\w-]/.test(text[start] ?? '') &&
        text.slice(lineStart(text, start), start).trimStart().startsWith('#'),
    );
    known.set(rendering, pieces);
  }
  return pieces;
}

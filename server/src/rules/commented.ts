import type { Piece, Rendering } from '../template';

const known = new WeakMap<Rendering, readonly Piece[]>();

/** The pieces of a template's own text that come out in the middle of a YAML comment. */
export function commentedPieces(rendering: Rendering): readonly Piece[] {
  if (!rendering.text.includes('#')) return [];
  const pieces = known.get(rendering) ?? findCommented(rendering);
  known.set(rendering, pieces);
  return pieces;
}

function findCommented({ text, map }: Rendering): Piece[] {
  const found: Piece[] = [];
  for (const comment of text.matchAll(/^[ \t]*(#.*)/gm)) {
    const end = comment.index + comment[0].length;
    let piece = map.pieceAt(end - (comment[1]?.length ?? 0));
    while (piece && piece.end < end && piece !== map.pieces.at(-1)) {
      piece = map.pieceAt(piece.end);
      if (piece?.literal && /[\w-]/.test(text[piece.start] ?? '')) found.push(piece);
    }
  }
  return found;
}

// Tells which source made each stretch of rendered text, and which stretches stand under an unknown
// condition.
import { countEarlier } from '../../../common/src/collections';
import { spanOf, type Origin, type Passage, type Range, type Span } from '../text/spans';
import type { Unknown } from './unknown';

/** A stretch of output and what made it. Pieces are in order, and cover the output. */
export interface Piece extends Range {
  readonly source: Span;
  /**
   * Set where the output is the source's text, character for character. Otherwise an action
   * computed it.
   */
  readonly literal: boolean;
  /** The loops and includes that it came through, innermost first. */
  readonly via: readonly Passage[] | undefined;
  /** Set where the text derives from an OS variable or a secret, and must never be shown. */
  readonly sensitive: boolean;
}

/**
 * Output under an unknown condition or loop, which helmfile may or may not produce. Both sides of
 * an `if` are there, each as its own region. Regions nest, and are in order of their ends.
 */
export interface UnknownRegion extends Range {
  readonly unknown: Unknown;
}

/** Translates between offsets in rendered text and spans of source, in both directions. */
export class SourceMap {
  constructor(
    private readonly template: Span,
    readonly pieces: readonly Piece[],
    readonly unknownRegions: readonly UnknownRegion[],
  ) {}

  /** The piece that holds the character at an offset; past the end, the last one. */
  pieceAt(offset: number): Piece | undefined {
    return this.pieces[this.indexAt(offset)];
  }

  /** What made a range of output. One that runs over several pieces spans them, where it can. */
  toSource(start: number, end: number): Origin {
    const first = this.pieceAt(start);
    if (!first) return { ...spanOf(this.template), end: this.template.start };
    const last = end > first.end ? (this.pieceAt(end - 1) ?? first) : first;
    const from = first.literal ? sourceOffset(first, start) : first.source.start;
    const joins = last.source.file === first.source.file && last.via === first.via;
    const closing = joins && last.source.start >= first.source.start ? last : first;
    const to = closing.literal ? sourceOffset(closing, end) : closing.source.end;
    const span = { file: first.source.file, start: from, end: Math.max(from, to) };
    return first.via ? { ...span, via: first.via } : span;
  }

  /** The output that a place in the source made: none in a branch not taken, several in a loop. */
  toOutput(file: string, offset: number): Range[] {
    return this.pieces
      .filter(({ source }) => source.file === file && source.start <= offset && offset < source.end)
      .map(({ start, end, source, literal }) => {
        const exact = start + offset - source.start;
        return literal ? { start: exact, end: exact + 1 } : { start, end };
      });
  }

  isSensitive(start: number, end: number): boolean {
    for (let index = this.indexAt(start); ; index++) {
      const piece = this.pieces[index];
      if (!piece || piece.start >= end) return false;
      if (piece.sensitive) return true;
    }
  }

  /**
   * Why the output at an offset may be absent. With `given`, only conditions count that the output
   * at that offset is not under as well: a field is certain within a release that may be present.
   */
  unknownConditionAt(offset: number, given = -1): Unknown | undefined {
    const holds = (region: UnknownRegion, at: number) => region.start <= at && at < region.end;
    return this.unknownRegions.find((region) => holds(region, offset) && !holds(region, given))
      ?.unknown;
  }

  /** Why a part of a range, such as some lines of a block scalar, may be absent. */
  unknownConditionWithin(start: number, end: number): Unknown | undefined {
    return this.unknownRegions.find((region) => start < region.start && region.start < end)
      ?.unknown;
  }

  /** The index of `pieceAt`. */
  indexAt(offset: number): number {
    const earlier = countEarlier(this.pieces, ({ end }) => end <= offset);
    return Math.max(Math.min(earlier, this.pieces.length - 1), 0);
  }
}

export function sourceOffset(piece: Piece, offset: number): number {
  return Math.min(piece.source.start + offset - piece.start, piece.source.end);
}

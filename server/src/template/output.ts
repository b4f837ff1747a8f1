// Builds rendered text together with its source map, and keeps the map right when text is inserted
// or cut.
import { countEarlier } from '../../../common/src/collections';
import type { Passage, Span } from '../text/spans';
import { spend } from './budget';
import { checkLimit } from './faults';
import { sourceOffset, type UnknownRegion, type Piece } from './source-map';

/** Text that knows what made each piece of it. */
export interface Fragment {
  readonly text: string;
  readonly pieces: readonly Piece[];
  readonly unknownRegions: readonly UnknownRegion[];
}

export type Via = readonly Passage[] | undefined;

/** The source of text that gets no piece, in a render that keeps no map. */
export const nowhere: Span = { file: '', start: 0, end: 0 };

export class Output implements Fragment {
  text = '';
  readonly pieces: (Piece & { end: number })[] = [];
  readonly unknownRegions: UnknownRegion[] = [];

  write(text: string, source: Span, literal: boolean, via?: Via, sensitive = false): void {
    if (text === '') return;
    const start = this.text.length;
    const end = start + text.length;
    checkLimit('output', end);
    spend(3);
    this.text += text;
    if (source === nowhere) return;
    const last = this.pieces[this.pieces.length - 1];
    const continues =
      !literal && last?.source === source && last.via === via && last.sensitive === sensitive;
    if (continues) last.end = end;
    else this.pieces.push({ start, end, source, literal, via, sensitive });
  }

  append({ text, pieces, unknownRegions }: Fragment): void {
    const shift = this.text.length;
    checkLimit('output', shift + text.length);
    spend(3 * (pieces.length + unknownRegions.length));
    this.text += text;
    for (const { start, end, source, literal, via, sensitive } of pieces) {
      this.pieces.push({ start: start + shift, end: end + shift, source, literal, via, sensitive });
    }
    for (const { start, end, unknown } of unknownRegions) {
      this.unknownRegions.push({ start: start + shift, end: end + shift, unknown });
    }
  }
}

export interface Insertion {
  readonly at: number;
  readonly text: string;
}

/** Inserts texts at ascending offsets. Each maps to the same source as the text that follows it. */
export function insertInto(fragment: Fragment, insertions: readonly Insertion[]): Fragment {
  const output = new Output();
  const moved: number[] = [];
  let next = 0;
  const insert = (offset: number, piece?: Piece) => {
    for (let item; (item = insertions[next]) && item.at <= offset; next++) {
      if (piece) output.write(item.text, spanAt(piece, offset), false, piece.via);
      moved.push((moved.at(-1) ?? 0) + item.text.length);
    }
  };
  const pieces = piecesOf(fragment);
  for (const piece of pieces) {
    for (let start = piece.start; start < piece.end;) {
      insert(start, piece);
      const end = Math.min(insertions[next]?.at ?? Infinity, piece.end);
      copy(output, fragment, piece, start, end);
      start = end;
    }
  }
  insert(Infinity, pieces.at(-1));
  const shifted = (offset: number) =>
    offset + (moved[countEarlier(insertions, ({ at }) => at < offset) - 1] ?? 0);
  for (const { start, end, unknown } of fragment.unknownRegions) {
    output.unknownRegions.push({ start: shifted(start), end: shifted(end), unknown });
  }
  return output;
}

export function sliceOf(fragment: Fragment, start: number, end: number): Fragment {
  const output = new Output();
  for (const piece of piecesOf(fragment)) {
    const [from, to] = [Math.max(piece.start, start), Math.min(piece.end, end)];
    if (from < to) copy(output, fragment, piece, from, to);
  }
  for (const region of fragment.unknownRegions) {
    const [from, to] = [Math.max(region.start, start), Math.min(region.end, end)];
    if (from < to) output.unknownRegions.push({ ...region, start: from - start, end: to - start });
  }
  return output;
}

function piecesOf({ pieces, text }: Fragment): readonly Piece[] {
  if (pieces.length > 0 || text === '') return pieces;
  return [
    {
      start: 0,
      end: text.length,
      source: nowhere,
      literal: false,
      via: undefined,
      sensitive: false,
    },
  ];
}

function copy(output: Output, fragment: Fragment, piece: Piece, start: number, end: number): void {
  const shift = piece.source.start - piece.start;
  const source = piece.literal
    ? { file: piece.source.file, start: start + shift, end: end + shift }
    : piece.source;
  output.write(fragment.text.slice(start, end), source, piece.literal, piece.via, piece.sensitive);
}

function spanAt(piece: Piece, offset: number): Span {
  const at = sourceOffset(piece, offset);
  return piece.literal ? { file: piece.source.file, start: at, end: at } : piece.source;
}

/** The fragment without any occurrence of a word. */
export function withoutWord(fragment: Fragment, word: string): Fragment {
  if (!fragment.text.includes(word)) return fragment;
  const output = new Output();
  let start = 0;
  for (const { length } of fragment.text.split(word)) {
    spend(fragment.pieces.length / 16);
    output.append(sliceOf(fragment, start, start + length));
    start += length + word.length;
  }
  return output;
}

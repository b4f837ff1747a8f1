// Matches places in a state file with those in its rendering, in the two texts that were mapped.
import type { Place, RenderedState } from '../../../../common/src/protocol';
import { isSameFile } from '../../session/deployments';

export type Side = 'source' | 'rendered';
type Position = Place['range']['start'];

/** Offsets into one text. `end` is exclusive. */
interface OffsetRange {
  start: number;
  end: number;
}

/** A stretch of rendered text, and the stretch of the source that made it. */
type SourceLink = Record<Side, OffsetRange>;

/**
 * It counts in the server's own text, and not in the editor's document. That is updated later, and
 * has one kind of line ending where a rendering of a CRLF file has both.
 */
export class SourceLinks {
  private readonly lineStarts: Record<Side, number[]>;
  private readonly links: SourceLink[];

  constructor(file: string, source: string, { text, mappings }: RenderedState) {
    this.lineStarts = { source: lineStartsOf(source), rendered: lineStartsOf(text) };
    this.links = mappings
      .filter((mapping) => isSameFile(mapping.source.file, file))
      .map(({ start, end, source: { range } }) => ({
        rendered: { start, end },
        source: {
          start: this.offsetAt('source', range.start),
          end: this.offsetAt('source', range.end),
        },
      }));
  }

  /** The first and the last line of each match on the other side. */
  linesFor(from: Side, cursor: Position): [first: number, last: number][] {
    const starts = this.lineStarts[from === 'source' ? 'rendered' : 'source'];
    const lineAt = (offset: number) => starts.findLastIndex((start) => start <= offset);
    return counterparts(this.links, from, this.offsetAt(from, cursor)).map(({ start, end }) => [
      lineAt(start),
      lineAt(Math.max(start, end - 1)),
    ]);
  }

  private offsetAt(side: Side, { line, character }: Position): number {
    return (this.lineStarts[side][line] ?? Infinity) + character;
  }
}

function lineStartsOf(text: string): number[] {
  return [0, ...[...text.matchAll(/\r\n?|\n/g)].map((found) => found.index + found[0].length)];
}

/** What matches the cursor on the other side. A loop gives several, an untaken branch none. */
export function counterparts(links: SourceLink[], from: Side, offset: number): OffsetRange[] {
  const to = from === 'source' ? 'rendered' : 'source';
  const inside = links.filter(({ [from]: at }) => at.start <= offset && offset < at.end);
  const around = inside.length > 0 ? inside : links.filter((link) => link[from].end === offset);
  const tightest = around.reduce((least, link) => Math.min(least, size(link[from])), Infinity);
  return around
    .filter((link) => size(link[from]) === tightest)
    .map((link) => {
      if (size(link[from]) !== size(link[to])) return link[to];
      // Literal text is copied as it is, so the very character can be told.
      const start = link[to].start + offset - link[from].start;
      return { start, end: start };
    });
}

const size = ({ start, end }: OffsetRange) => end - start;

/** Offsets into one text. `end` is exclusive. */
interface Stretch {
  start: number;
  end: number;
}

/** A stretch of rendered text, and the stretch of the source that made it. */
export type Link = Record<Side, Stretch>;
type Side = 'source' | 'rendered';

/** What matches the cursor on the other side. A loop gives several, an untaken branch none. */
export function counterparts(links: Link[], from: Side, offset: number): Stretch[] {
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

const size = ({ start, end }: Stretch) => end - start;

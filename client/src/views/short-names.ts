// Shortens long names in the middle, since a narrow view cuts off the end where they differ.
import { cached } from '../../../common/src/collections';

/** At the side bar's default width, this many characters leave room for a version and a revision. */
export const roomInRow = 15;
/** For a row that has little to say after its name. */
export const roomInHeading = 24;

const shortestWord = 3;

/** A name's label, among the names that the function was made for. */
export type Labels = (name: string) => string;

/** The words that follow some beginning of a name. A name that ends there has the empty one. */
type Continuations = Map<string, Continuations>;

/**
 * A name is shortened if it is long and starts like another, or fills a row by itself. It keeps its
 * start and each word at which it parts from another: `payments…eu-1`. No two names get one label.
 */
export function shortLabels(all: Iterable<string>, room = roomInRow): Labels {
  const names = [...new Set(all)];
  const tree: Continuations = new Map();
  for (const name of names) {
    let node = tree;
    for (const word of [...wordsOf(name), '']) node = cached(node, word, () => new Map());
  }
  const labels = new Map<string, string>();
  const taken = new Set(names);
  const shortest = names.map((name) => shorten(name, tree, room, true));
  const counts = new Map<string, number>();
  for (const label of shortest) counts.set(label, (counts.get(label) ?? 0) + 1);
  for (const [index, name] of names.entries()) {
    const short = shortest[index] ?? name;
    const label = counts.get(short) === 1 ? short : shorten(name, tree, room, false);
    if (!taken.has(label)) labels.set(name, label);
    taken.add(label);
  }
  return (name) => labels.get(name) ?? name;
}

/** Each word has its separator. One that is too long to be a word is cut into pieces. */
function wordsOf(name: string): string[] {
  const words = name.match(/[^-_./=]+[-_./=]*|[-_./=]+/g) ?? [];
  return words.flatMap((word) => (word.length > 16 ? (word.match(/.{1,4}/gsu) ?? []) : word));
}

function shorten(name: string, tree: Continuations, room: number, cutsWords: boolean): string {
  if (name.length <= room + 4) return name;
  const words = wordsOf(name);
  const partings = partingsOf(words, tree);
  let most = room;
  if (words.slice(0, partings.at(-1) ?? 0).join('').length < room * 0.8) {
    // It is told by its start. Only one that the view would cut off anyway is shortened, and less.
    if (name.length <= room + 10) return name;
    most += 5;
    if (partings.length === 0) partings.push(words.length - 1);
  }
  const last = partings.at(-1) ?? 0;

  const shown = words.map((word, index) => (index === 0 || partings.includes(index) ? word : '…'));
  const write = (parts = shown) => parts.join('').replace(/[-_./=]*…+/g, '…');
  const restore = (from: number, to: number, limit: number) => {
    const more = shown.toSpliced(from, to - from, ...words.slice(from, to));
    if (write(more).length <= limit) Object.assign(shown, more);
  };
  // A whole ending reads best, and is worth a shorter first word.
  const spare = Math.max(0, (words[0]?.length ?? 0) - shortestWord - 1);
  for (const from of partings) restore(from, words.length, room + spare);
  for (let to = last + 1; to <= words.length; to++) restore(last, to, room);
  for (let from = last; from > 0; from--) restore(from, last, room);

  for (const index of cutsWords ? [0, ...partings.slice(0, -1)].reverse() : []) {
    const word = words[index] ?? '';
    for (let end = word.length - 3; end >= shortestWord && write().length > most; end--)
      shown[index] = `${word.slice(0, end)}…`;
  }
  return write();
}

/** The indexes of the words after the first at which a name parts from another. */
function partingsOf(words: string[], tree: Continuations): number[] {
  const partings = new Set<number>();
  let node: Continuations | undefined = tree;
  for (const [index, word] of words.entries()) {
    if (index > 0 && (node?.size ?? 0) > 1) partings.add(index);
    node = node?.get(word);
  }
  // A name that others go on from differs by where it ends, which its last word shows.
  if ((node?.size ?? 0) > 1) partings.add(words.length - 1);
  return [...partings];
}

/** Paths without the folders and the file name that all of them share: `eu`, `us`. */
export function differingParts(all: Iterable<string>): Labels {
  const paths = [...new Set(all)];
  let parts = paths.map((path) => path.split(/[\\/]/));
  const isShared = (at: number) =>
    parts.length > 1 && parts.every((one) => one.length > 1 && one.at(at) === parts[0]?.at(at));
  while (isShared(0)) parts = parts.map((one) => one.slice(1));
  while (isShared(-1)) parts = parts.map((one) => one.slice(0, -1));
  const rests = parts.map((one) => one.join('/'));
  const short = shortLabels(rests);
  return (path) => short(rests[paths.indexOf(path)] ?? path);
}

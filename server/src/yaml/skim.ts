// Passes over a block that nobody will look at, and only makes sure that it is valid YAML. It goes a
// line at a time and builds nothing. Like the fast path, it gives up at anything unusual.
import { endOfContinuedPlain, endOfLongScalar } from './long-scalars';
import { gap, key, plainInBlock, quoted } from './patterns';

const deepest = 100;

/** The dashes and the key that a line starts with, and a value that is whole on that line. */
const line = new RegExp(
  `((?:- +)*)(${key.source}:)? *(?:(${plainInBlock.source})|(${quoted.source}|\\[\\]|\\{\\}))?`,
  'y',
);

/**
 * Where the value of a top-level key ends, given the offset after its colon. That is at the next
 * top-level key or at the end of the text. Undefined where the value must be read in full.
 */
export function endOfTopLevelValue(text: string, start: number): number | undefined {
  /** The columns of the open maps and lists. A list's is half a step in, as it may stand at its key's. */
  const open = [0];
  let awaitsValue = true;
  for (let offset = start; ;) {
    gap.lastIndex = offset;
    gap.test(text);
    const from = gap.lastIndex;
    if (from === text.length) return from;
    const lineStart = text.lastIndexOf('\n', from - 1) + 1;
    if (lineStart <= offset) return undefined;
    const column = from - lineStart;
    if (column === 0 && text[from] !== '-') return from;

    line.lastIndex = from;
    const parts = line.exec(text);
    const dashes = parts?.[1];
    const name = parts?.[2];
    if (dashes === undefined || (!dashes && !name) || name === '<<:') return undefined;

    const level = dashes ? column + 0.5 : column;
    if (awaitsValue && level > (open.at(-1) ?? 0)) open.push(level);
    while (level < (open.at(-1) ?? 0)) open.pop();
    if (level !== open.at(-1) || open.length > deepest) return undefined;
    for (let dash = dashes.indexOf('-', 1); dash > 0; dash = dashes.indexOf('-', dash + 1))
      open.push(column + dash + 0.5);
    if (dashes && name) open.push(column + dashes.length);

    const indent = Math.floor(open.at(-1) ?? 0);
    const next = text.charAt((offset = line.lastIndex));
    const isPlain = parts?.[3] !== undefined;
    const hasValue = isPlain || parts?.[4] !== undefined;
    const isLong = !hasValue && next !== '' && '|>"\''.includes(next);
    awaitsValue = !hasValue && !isLong;
    if (isPlain) offset = endOfContinuedPlain(text, offset, indent);
    if (!isLong) continue;
    const end = endOfLongScalar(text, offset, indent);
    if (end === undefined) return undefined;
    // A block scalar takes the break of its last line along, which the next gap must still see.
    offset = text[end - 1] === '\n' ? end - 1 : end;
  }
}

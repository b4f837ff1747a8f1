import { unknownText } from '../../../common/src/protocol';
import type { Span } from '../text/spans';

/**
 * A value that only running something could tell, or that a failed action would have given.
 *
 * In text it is a placeholder: one word of lower-case letters and digits, which is valid wherever
 * a YAML scalar is. The word spells out the span, so it can be explained long after the render
 * that made it, and nothing has to be kept for each unknown.
 */
export class Unknown {
  constructor(
    /** A clause for people, such as "`exec` runs git". */
    readonly reason: string,
    readonly span: Span,
    /** It stands for an action that failed, whose fault is reported already. */
    readonly failed = false,
  ) {}

  /** A different `serial` gives a different word for the same unknown. */
  placeholder(serial = 0): string {
    const { file, start, end } = this.span;
    const numbers = [intern(this.reason), intern(file), start, end, Number(this.failed), serial];
    return `${placeholderPrefix}${numbers.join('x')}z`;
  }
}

const placeholderPrefix = 'unknown0x';
const placeholderPattern = new RegExp(
  `${placeholderPrefix}(\\d+)x(\\d+)x(\\d+)x(\\d+)x([01])x\\d+z`,
);
const everyPlaceholder = new RegExp(placeholderPattern, 'g');

/** The first unknown whose placeholder is in the text. Quick when there is none. */
export function unknownInText(text: string): Unknown | undefined {
  if (text.length <= placeholderPrefix.length || !text.includes(placeholderPrefix))
    return undefined;
  const match = placeholderPattern.exec(text);
  return match ? decode(match) : undefined;
}

/** The unknown, if the text is one placeholder and nothing else. */
export function unknownOfText(text: string): Unknown | undefined {
  if (!text.startsWith(placeholderPrefix)) return undefined;
  const match = placeholderPattern.exec(text);
  return match?.[0] === text ? decode(match) : undefined;
}

/** The first unknown, if the text holds nothing but placeholders and spaces between them. */
export function unknownThroughout(text: string): Unknown | undefined {
  if (!text.startsWith(placeholderPrefix)) return undefined;
  return text.replace(everyPlaceholder, '').trim() === '' ? unknownInText(text) : undefined;
}

/** The same for the end of a text, from its last stretch of placeholders on. */
export function unknownAtEnd(text: string): { unknown: Unknown; before: string } | undefined {
  let found: { unknown: Unknown; before: string } | undefined;
  let end = text.length;
  for (
    let start;
    end > 0 && (start = text.lastIndexOf(placeholderPrefix, end - 1)) >= 0;
    end = start
  ) {
    const unknown = unknownOfText(text.slice(start, end).trimEnd());
    if (!unknown) break;
    found = { unknown, before: text.slice(0, start) };
  }
  return found;
}

/** The text as people should see it. */
export function replacePlaceholders(
  text: string,
  replacement: (unknown: Unknown, placeholder: string) => string = () => unknownText,
): string {
  if (!text.includes(placeholderPrefix)) return text;
  return text.replace(everyPlaceholder, (word) => {
    const unknown = unknownOfText(word);
    return unknown ? replacement(unknown, word) : word;
  });
}

const interned: string[] = [];
const indexes = new Map<string, number>();

function intern(text: string): number {
  let index = indexes.get(text);
  if (index === undefined) {
    index = interned.push(text) - 1;
    indexes.set(text, index);
  }
  return index;
}

function decode(match: RegExpExecArray): Unknown | undefined {
  const reason = interned[Number(match[1])];
  const file = interned[Number(match[2])];
  if (reason === undefined || file === undefined) return undefined;
  const span = { file, start: Number(match[3]), end: Number(match[4]) };
  return new Unknown(reason, span, match[5] === '1');
}

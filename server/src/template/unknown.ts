// The value that stands for what we cannot know, and the placeholder that carries it through text.
import { cached } from '../../../common/src/collections';
import { unknownText } from '../../../common/src/protocol';
import type { Span } from '../text/spans';

const kinds = [
  // Only something that we do not run or read could tell it, such as a program or the network.
  'external',
  // An action of a template failed, and its fault is reported already.
  'failed-action',
  // A file is missing, unreadable or mistaken, and its fault is reported already.
  'broken-file',
  // It is a value in a file that sops encrypted, which leaves all the keys readable.
  'encrypted-value',
  // It comes from a file that may set more keys than we can see in it, such as an HCL file.
  'partly-read-file',
  // As `partly-read-file`, for a file under `secrets` that is not in the format of sops.
  'partly-read-secrets',
  // As `external`, for a secret that helmfile fetches, decrypts or reads from a variable.
  'fetched-secret',
  // As `external`, for a text that chance makes and that is never empty, so `if` takes it for true.
  'random-text',
] as const;

/** Where an unknown comes from, as far as code needs to tell. Never branch on `reason`. */
export type UnknownKind = (typeof kinds)[number];

const secretKinds: UnknownKind[] = ['encrypted-value', 'partly-read-secrets', 'fetched-secret'];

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
    readonly kind: UnknownKind = 'external',
  ) {}

  /** Whether it follows from a fault that is reported already, and so needs no message of its own. */
  get failed(): boolean {
    return this.kind === 'failed-action' || this.kind === 'broken-file';
  }

  /** Whether it comes from a `secrets` file, a `ref+` reference or a variable that we lack. */
  get secret(): boolean {
    return secretKinds.includes(this.kind);
  }

  /** A different `serial` gives a different word for the same unknown. */
  placeholder(serial = 0): string {
    const { file, start, end } = this.span;
    const kind = kinds.indexOf(this.kind);
    const numbers = [intern(this.reason), intern(file), start, end, kind, serial];
    return `${placeholderPrefix}${numbers.join('x')}z`;
  }
}

const placeholderPrefix = 'unknown0x';
const placeholderPattern = new RegExp(
  `${placeholderPrefix}(\\d+)x(\\d+)x(\\d+)x(\\d+)x(\\d)x\\d+z`,
);
const everyPlaceholder = new RegExp(placeholderPattern, 'g');

/** The first unknown whose placeholder is in the text. Quick when there is none. */
export function unknownInText(text: string): Unknown | undefined {
  if (text.length <= placeholderPrefix.length || !text.includes(placeholderPrefix))
    return undefined;
  const match = placeholderPattern.exec(text);
  return match ? decode(match) : undefined;
}

/** The first secret among the unknowns of a text. Any other value has none. */
export function secretInText(text: unknown): Unknown | undefined {
  if (typeof text !== 'string' || !text.includes(placeholderPrefix)) return undefined;
  return [...text.matchAll(everyPlaceholder)].map(decode).find((unknown) => unknown?.secret);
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

/**
 * The unknown that ends a text, if only placeholders and spaces follow it, and the text before it.
 */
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
  return cached(indexes, text, () => interned.push(text) - 1);
}

function decode(match: RegExpExecArray): Unknown | undefined {
  const reason = interned[Number(match[1])];
  const file = interned[Number(match[2])];
  if (reason === undefined || file === undefined) return undefined;
  const span = { file, start: Number(match[3]), end: Number(match[4]) };
  return new Unknown(reason, span, kinds[Number(match[5])]);
}

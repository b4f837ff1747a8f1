// Gives a scalar the type and value that go-yaml would.
import { resolveScalar } from '../template';
import type { ScalarStyle } from './nodes';
import type { Spelling } from './syntax';

type Typed = Pick<Spelling, 'type' | 'value'>;

/**
 * The longest spelling that is shared. V8 copies a slice up to this length, while a longer one
 * would keep its whole text alive.
 */
const longestShared = 12;
const mostShared = 5000;
const shared = new Map<string, Spelling>();

/**
 * The spelling of a scalar with no tag. Keys and short values repeat thousands of times, so they
 * are shared.
 */
export function spellingOf(text: string, style: ScalarStyle): Spelling {
  if (style !== 'plain') return { text, style, type: 'str', value: text };
  let spelling = shared.get(text);
  if (!spelling) {
    const { type, value } = resolvePlain(text);
    spelling = { text, style, type, value };
    if (shared.size === mostShared) shared.clear();
    if (text.length <= longestShared) shared.set(text, spelling);
  }
  return spelling;
}

/** The spellings of YAML 1.1 for true and false. */
export const boolWords = new Map([
  ...['y', 'Y', 'yes', 'Yes', 'YES', 'on', 'On', 'ON'].map((word) => [word, true] as const),
  ...['n', 'N', 'no', 'No', 'NO', 'off', 'Off', 'OFF'].map((word) => [word, false] as const),
]);

/** go-yaml v2 takes those words for booleans, and leaves a date a string. */
export function spellingInV2(spelling: Spelling): Spelling {
  const { text, style, type, isTagged } = spelling;
  if (style !== 'plain' || isTagged) return spelling;
  if (type === 'timestamp') return { text, style, type: 'str', value: text };
  const value = boolWords.get(text);
  return value === undefined ? spelling : { text, style, type: 'bool', value };
}

/** What go-yaml v3 makes of an unquoted scalar. */
function resolvePlain(text: string): Typed {
  const value = resolveScalar(text);
  if (typeof value === 'string') return { type: 'str', value };
  if (typeof value === 'bigint') return { type: 'int', value };
  if (typeof value === 'number') return { type: 'float', value };
  if (typeof value === 'boolean') return { type: 'bool', value };
  return value === null ? { type: 'null', value } : { type: 'timestamp', value: text };
}

/**
 * What go-yaml makes of a scalar with a tag such as `!!int`. It is undefined where the two do not
 * fit.
 */
export function resolveTagged(text: string, tag: string): Typed | undefined {
  const name = /^tag:yaml\.org,2002:(null|bool|int|float|timestamp|binary)$/.exec(tag)?.[1];
  if (name === undefined) return { type: 'str', value: text };
  if (name === 'binary') {
    const encoded = text.replace(/[\r\n]/g, '');
    if (encoded.length % 4 !== 0 || !/^[A-Za-z\d+/]*={0,2}$/.test(encoded)) return undefined;
    return { type: 'str', value: Buffer.from(encoded, 'base64').toString() };
  }
  const typed = resolvePlain(text);
  if (name === 'float' && typed.type === 'int') return { type: name, value: Number(typed.value) };
  return typed.type === name ? typed : undefined;
}

import { actionAt, type Action } from './actions';

/** An action as far as it is typed: from its braces to the cursor. */
export interface Typing {
  readonly action: Action;
  /** It stands in a string of another action, which saves it for helmfile's second pass. */
  readonly escaped: boolean;
  /** The word or open string that ends at the cursor. Empty after a space. */
  readonly word: string;
  /** The finished words of each open command, outermost first. A group in brackets is one word. */
  readonly commands: readonly (readonly string[])[];
  /** The last word of the command that is piped into the innermost one. */
  readonly piped?: string | undefined;
}

const wordPattern = /"(?:[^"\\]|\\.)*"?|`[^`]*`?|:?=|[()|,]|[^\s()|,"`:=]+/g;
/** A command starts after each of these. */
const controlWords = new Set(['if', 'else', 'range', 'with']);

/** Undefined outside actions, and in a comment. */
export function typingAt(
  text: string,
  actions: readonly Action[],
  offset: number,
): Typing | undefined {
  const action = actionAt(actions, offset);
  const outer = action && read(text.slice(action.start, offset));
  if (!outer) return undefined;
  const opening = isOpenString(outer.word) ? outer.word.lastIndexOf('{{') : -1;
  if (opening < 0 || outer.word.includes('}}', opening))
    return { ...outer, action, escaped: false };
  const inner = read(outer.word.slice(opening));
  return inner && { ...inner, action, escaped: true };
}

export function isOpenString(word: string): boolean {
  return /^(?:"(?:[^"\\]|\\.)*|`[^`]*)$/.test(word);
}

function read(action: string): Omit<Typing, 'action' | 'escaped'> | undefined {
  const source = action.replace(/^\{\{(?:-\s)?/, '');
  if (source.trimStart().startsWith('/*')) return undefined;
  const words = [...(source.match(wordPattern) ?? [])];
  const last = words.at(-1) ?? '';
  const isTyping = source.endsWith(last) && !/^(?::?=|[()|,])$/.test(last);
  const word = (isTyping && words.pop()) || '';

  const frames: { words: string[]; piped?: string | undefined }[] = [];
  let frame: (typeof frames)[number] = { words: [] };
  for (const next of words) {
    if (next === '(') {
      frames.push(frame);
      frame = { words: [] };
    } else if (next === ')') {
      frame = frames.pop() ?? frame;
      frame.words.push('()');
    } else if (next === '|') frame = { words: [], piped: frame.words.at(-1) };
    else if (next === ':=' || next === '=' || controlWords.has(next)) frame = { words: [] };
    else frame.words.push(next);
  }
  return { word, commands: [...frames, frame].map((open) => open.words), piped: frame.piped };
}

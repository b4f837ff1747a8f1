// Reads a half-typed action up to the cursor, for completion and signature help.
import { tokenAt } from '../template/parse/lexer';
import { actionAt, type TemplateAction } from './actions';

/** An action as far as it is typed: from its braces to the cursor. */
export interface ActionPrefix {
  readonly action: TemplateAction;
  /**
   * The cursor is in an action inside a string of another action, which escapes it for helmfile's
   * second pass.
   */
  readonly escaped: boolean;
  /** The word or open string that ends at the cursor. Empty after a space. */
  readonly word: string;
  /** Nothing but `else` comes before the word, so the word may be a keyword. */
  readonly startsAction: boolean;
  /** The finished words of each open command, outermost first. A group in brackets is one word. */
  readonly commands: readonly (readonly string[])[];
  /** The last word of the command that is piped into the innermost one. */
  readonly piped?: string | undefined;
}

/** A command starts after each of these. */
const controlWords = new Set(['if', 'else', 'range', 'with']);

/**
 * Reads the action at an offset up to there. The result is undefined outside actions and in a
 * template comment.
 */
export function actionPrefixAt(
  text: string,
  actions: readonly TemplateAction[],
  offset: number,
): ActionPrefix | undefined {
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
  return /^["`]/.test(word) && tokenAt(word, 0).kind === 'invalid';
}

function read(action: string): Omit<ActionPrefix, 'action' | 'escaped'> | undefined {
  const source = action.replace(/^\{\{(?:-\s)?/, '');
  if (source.trimStart().startsWith('/*')) return undefined;
  const words = wordsOf(source);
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
  const commands = [...frames, frame].map((open) => open.words);
  const startsAction = words.every((finished) => finished === 'else');
  return { word, startsAction, commands, piped: frame.piped };
}

/** The lexer's tokens, with those that touch joined into one word, as in `$a.b.`. */
function wordsOf(source: string): string[] {
  const words: string[] = [];
  let wordEnd = -1;
  for (let start = 0; start < source.length;) {
    const { kind, text, end } = tokenAt(source, start);
    if (isOpenString(text)) return [...words, source.slice(start)];
    if (kind === 'string' || kind === 'punctuation') words.push(text);
    else if (!/^[\s:]$/.test(text)) {
      words.push(start === wordEnd ? words.pop() + text : text);
      wordEnd = end;
    }
    start = end;
  }
  return words;
}

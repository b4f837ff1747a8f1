// Finds the template actions of a text with the engine's own lexer. The parser's tree would not do,
// because it does not say where an `{{ end }}` or a half-typed action stands.
import { LimitError } from '../template/faults';
import { lex, type ActionChunk, type Chunk } from '../template/parse/lexer';
import type { Range } from '../text/spans';
import { printedFiller, silentFiller } from './scanner';

/** One `{{ … }}`, be it a comment or half-typed. The range and the text take in its braces. */
export interface TemplateAction extends Range, Pick<ActionChunk, 'kind' | 'tokens' | 'trimsAfter'> {
  readonly text: string;
  readonly closed: boolean;
}

/** Whether an action starts anywhere in the text. This is cheap enough to ask of every value. */
export function hasAction(text: string): boolean {
  return text.includes('{{');
}

export function hasClosedAction(text: string): boolean {
  return actionsIn(text).some(({ closed }) => closed);
}

export function actionsIn(text: string): TemplateAction[] {
  return chunksOf(text).flatMap((chunk) => {
    if (chunk.kind === 'text') return [];
    const { kind, start, tokens, trimsAfter } = chunk;
    const closed = text.endsWith('}}', chunk.end);
    let { end } = chunk;
    // The lexer leaves an open action's last blanks and quotes to the YAML around it, but that is
    // where the user is typing.
    while (!closed && /["'\] \t]/.test(text.charAt(end))) end++;
    return { kind, start, end, text: text.slice(start, end), tokens, trimsAfter, closed };
  });
}

/** The word that an action starts with, such as `if` or the name of a function. */
export function firstWordOf({ tokens: [first] }: TemplateAction): string {
  return first?.kind === 'word' ? first.text : '';
}

/** The action whose braces the offset is between. */
export function actionAt(
  actions: readonly TemplateAction[],
  offset: number,
): TemplateAction | undefined {
  return actions.find(
    ({ start, end, closed }) => start + 2 <= offset && offset <= (closed ? end - 2 : end),
  );
}

/** The text at the same length, with each action overwritten so that it cannot be read as YAML. */
export function maskActions(
  text: string,
  actions: readonly TemplateAction[],
  filler?: string,
): string {
  const pieces: string[] = [];
  let copied = 0;
  for (const action of actions) {
    const sign = filler ?? (printsNothing(action) ? silentFiller : printedFiller);
    pieces.push(text.slice(copied, action.start), sign.repeat(action.text.length));
    copied = action.end;
  }
  return pieces.join('') + text.slice(copied);
}

function printsNothing(action: TemplateAction): boolean {
  const [first, second] = action.tokens;
  if (first?.kind === 'variable') return second?.text === ':=' || second?.text === '=';
  const isControl = /^(if|else|end|range|with|define|break|continue)$/.test(firstWordOf(action));
  return isControl || action.kind === 'comment';
}

/** A text past the lexer's limit is taken to have no actions. Loading it reports the limit. */
function chunksOf(text: string): Chunk[] {
  try {
    return lex(text);
  } catch (error) {
    if (error instanceof LimitError) return [];
    throw error;
  }
}

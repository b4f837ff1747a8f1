// Where the template actions of a text are. The template parser's tree does not say where an
// `{{ end }}` or a half-typed action stands, and those must be blanked out too.
import type { Range } from '../text/spans';
import { printedFiller, silentFiller } from './scanner';

export interface Action extends Range {
  readonly closed: boolean;
}

const landmark = /"(?:[^"\\\n]|\\.)*"|`[^`]*`|'(?:[^'\\\n]|\\.)'|\}\}|\{\{/g;
const printsNothing =
  /^\{\{-?\s*(?:\/\*|(?:if|else|end|range|with|define|break|continue)\b|\$\w*\s*:?=)/;

/** An action that is not closed before the next one opens ends with its line. */
export function actionsIn(text: string): Action[] {
  const actions: Action[] = [];
  const lastCommentEnd = text.lastIndexOf('*/');
  for (let start = text.indexOf('{{'); start >= 0;) {
    const isComment =
      start + 3 < lastCommentEnd && /^(- )?\/\*/.test(text.slice(start + 2, start + 6));
    landmark.lastIndex = isComment ? text.indexOf('*/', start + 4) : start + 2;
    let found = landmark.exec(text);
    while (found && found[0] !== '}}' && found[0] !== '{{') found = landmark.exec(text);
    const closed = found?.[0] === '}}';
    const rest = text.slice(start, found?.index);
    const end = closed ? landmark.lastIndex : start + rest.search(/[\r\n]|$/);
    actions.push({ start, end, closed });
    start = text.indexOf('{{', end);
  }
  return actions;
}

/** The text at the same length, with filler in place of each action. */
export function maskActions(text: string, actions: readonly Action[]): string {
  let masked = '';
  for (const { start, end } of actions) {
    const filler = printsNothing.test(text.slice(start, end)) ? silentFiller : printedFiller;
    masked += text.slice(masked.length, start) + filler.repeat(end - start);
  }
  return masked + text.slice(masked.length);
}

/** The action whose braces the offset is between. */
export function actionAt(actions: readonly Action[], offset: number): Action | undefined {
  return actions.find(
    ({ start, end, closed }) => start + 2 <= offset && offset <= (closed ? end - 2 : end),
  );
}

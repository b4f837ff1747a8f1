import { touches } from '../syntax';
import { formatValue, replacePlaceholders, unknownWithin, type ActionTrace } from '../template';
import type { Range } from '../text/spans';
import type { Document } from './document';
import { shorten, summary } from './printing';
import { runsOver, traceOfRun } from './runs';
import { isSecretPlace } from './secrecy';

export interface InlayHint {
  readonly offset: number;
  readonly label: string;
}

const longestHint = 40;
/** An action that only prints a string, as those do that save `{{ }}` for the second pass. */
const printsLiteral = /^\{\{-?\s*(?:`[^`]*`|"(?:[^"\\]|\\.)*")\s*-?\}\}$/;

/** What each action prints in the selected environment. One in a loop lists its values. */
export function inlayHints(document: Document, range: Range): InlayHint[] {
  const { snapshot, file, text, syntax } = document;
  if (snapshot.client.settings?.inlayHints === false || syntax.actions.length === 0) return [];
  const byEnd = new Map<number, ActionTrace[]>();
  for (const run of runsOver(document, range, 'selected')) {
    for (const action of traceOfRun(run).actions) {
      const { span } = action;
      if (!action.prints || span.file !== file || !touches(range, span.end)) continue;
      if (printsLiteral.test(text.slice(span.start, span.end))) continue;
      byEnd.set(span.end, [...(byEnd.get(span.end) ?? []), action]);
    }
  }
  return [...byEnd]
    .sort(([a], [b]) => a - b)
    .flatMap(([offset, actions]) => {
      const shown = actions.filter(({ value }) => !unknownWithin(value)?.failed);
      if (shown.length === 0 || actions.some(({ sensitive }) => sensitive)) return [];
      if (!text.startsWith('}}', offset - 2) || isSecretPlace(syntax, offset - 1)) return [];
      return { offset, label: shorten([...new Set(shown.map(printed))].join(', '), longestHint) };
    });
}

function printed(action: ActionTrace): string {
  const { value } = action;
  if (value === null) return '<no value>';
  if (typeof value === 'object') return summary(action);
  return replacePlaceholders(formatValue(value)).replace(/\s+/g, ' ').trim() || '""';
}

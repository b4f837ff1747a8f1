// Inlay hints, which show after each action what it prints.
import { actionsIn, touches } from '../../syntax';
import { formatValue, replacePlaceholders, unknownWithin } from '../../template';
import type { Range } from '../../text/spans';
import { shorten, summary } from '../display/values';
import type { Document } from '../documents/document';
import { rendersOver, traceOfRender } from '../documents/renders';
import { isMasked, isSecretPlace, secrecyInTrace, type MaskableValue } from '../documents/secrets';

const longestHint = 40;

/**
 * What each action prints in the selected environment. An action in a loop lists all of its values.
 */
export function inlayHints(document: Document, range: Range): { offset: number; label: string }[] {
  const { snapshot, file, text, syntax } = document;
  if (snapshot.client.settings?.inlayHints === false || syntax.actions.length === 0) return [];
  const byEnd = new Map<number, MaskableValue[]>();
  for (const trace of rendersOver(document, range, 'selected').map(traceOfRender)) {
    const withSecrecy = secrecyInTrace(trace);
    for (const action of trace.actions) {
      const { span } = action;
      if (!action.prints || span.file !== file || !touches(range, span.end)) continue;
      if (!deservesHint(text.slice(span.start, span.end))) continue;
      byEnd.set(span.end, [...(byEnd.get(span.end) ?? []), withSecrecy(action)]);
    }
  }
  return [...byEnd]
    .sort(([a], [b]) => a - b)
    .flatMap(([offset, actions]) => {
      const shown = actions.filter(({ value }) => !unknownWithin(value)?.failed);
      if (shown.length === 0 || actions.some(isMasked)) return [];
      if (isSecretPlace(syntax, offset - 1)) return [];
      return { offset, label: shorten([...new Set(shown.map(printed))].join(', '), longestHint) };
    });
}

/** An action that only prints a string, as one that escapes `{{ }}` does, speaks for itself. */
function deservesHint(source: string): boolean {
  const { closed = false, tokens = [] } = actionsIn(source).at(-1) ?? {};
  return closed && !(tokens.length === 1 && tokens[0]?.kind === 'string');
}

function printed(action: MaskableValue): string {
  const { value } = action;
  if (value === null) return '<no value>';
  if (typeof value === 'object') return summary(action);
  return replacePlaceholders(formatValue(value)).replace(/\s+/g, ' ').trim() || '""';
}

// Inlay hints, which show after each action what it prints.
import { cached } from '../../../../common/src/collections';
import { actionsIn, touches } from '../../syntax';
import { formatValue, replacePlaceholders, unknownWithin } from '../../template';
import type { Range } from '../../text/spans';
import { shorten, summary } from '../display/values';
import type { Document } from '../documents/document';
import { rendersOver, traceOfRender, type LoadedRender } from '../documents/renders';
import { isMasked, isSecretPlace, secrecyInTrace, type MaskableValue } from '../documents/secrets';

const longestHint = 40;

/**
 * What each action prints in the selected environment. An action in a loop lists all of its values.
 */
export function inlayHints(document: Document, range: Range): { offset: number; label: string }[] {
  const { snapshot, file, text, syntax } = document;
  if (snapshot.client.settings?.inlayHints === false || syntax.actions.length === 0) return [];
  const byEnd = new Map<number, MaskableValue[]>();
  const isDeserved = new Map<number, boolean>();
  for (const trace of tellingRenders(document, range).map(traceOfRender)) {
    const withSecrecy = secrecyInTrace(trace);
    for (const action of trace.actions) {
      const { span } = action;
      if (!action.prints || span.file !== file || !touches(range, span.end)) continue;
      if (!cached(isDeserved, span.end, () => deservesHint(text.slice(span.start, span.end))))
        continue;
      cached(byEnd, span.end, () => []).push(withSecrecy(action));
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

/** A trace is costly, so a release's render is left out where it prints nothing new that a hint has room for. */
function tellingRenders(document: Document, range: Range): LoadedRender[] {
  const renders = rendersOver(document, range, 'selected');
  if (document.role !== 'values') return renders;
  const hints = new Map<number, { texts: Set<string>; length: number }>();
  // An action that prints nothing leaves no piece, so only their number tells of it.
  const counts = new Set<number>();
  return renders.filter(({ rendered: { rendering } }) => {
    let isTelling = counts.size < counts.add(rendering.map.pieces.length).size;
    for (const { literal, source, start, end } of rendering.map.pieces) {
      if (literal || source.file !== document.file || !touches(range, source.end)) continue;
      const hint = cached(hints, source.end, () => ({ texts: new Set<string>(), length: 0 }));
      if (hint.length > longestHint) continue;
      const text = rendering.text.slice(start, end);
      if (hint.texts.has(text)) continue;
      hint.texts.add(text);
      // The hint for a long text may be as short as `map of 2`.
      hint.length += Math.min(text.length, 8) + 2;
      isTelling = true;
    }
    return isTelling;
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

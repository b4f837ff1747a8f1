// Recognizes templates that helmfile treats otherwise than their author expects: in a comment,
// across a `---` line, meant for another program, or in a file that is not rendered.
import { cached } from '../../../../common/src/collections';
import type { Part } from '../../state';
import { actionAt, hasClosedAction, syntaxOf, touches } from '../../syntax';
import { parse } from '../../template';
import { lineEnd, lineStart } from '../../text/lines';
import type { Origin, Range, Span } from '../../text/spans';
import type { YamlScalar } from '../../yaml';
import type { FaultOf, FaultWithOwner, RuleContext } from '../core/context';
import { foreignActions } from '../fixes/foreign';
import { contains } from './missing-values';

const runsInComments =
  ' helmfile runs an action in a YAML comment too: only `{{/* */}}` turns it off.';

/** A sentence to append where a template fault sits in what looks like dead text. */
export function commentNote(context: RuleContext, { origin }: { origin: Origin }): string {
  const places = [origin, ...(origin.via ?? []).filter(isCall).map(({ span }) => span)];
  return places.some((place) => isCommented(context, place)) ? runsInComments : '';
}

function isCall({ kind }: { kind: string }): boolean {
  return kind === 'include';
}

/** Whether a place is in an action that follows the `#` of a YAML comment. */
export function isCommented(context: RuleContext, { file, start }: Span): boolean {
  const text = context.textOf(file);
  const from = lineStart(text, start);
  if (!text.slice(from, start).includes('#')) return false;
  const lead = syntaxOf(file, text).masked.slice(from, start);
  // A quote opens a string only at the start of a value, and the place may be inside one.
  return /(^|\s)#/.test(lead.replace(/(?<=^\s*|[:,[{-]\s+|[[{])("[^"]*"?|'[^']*'?)/g, ''));
}

const printsLines = /\b(toYaml|toPrettyJson|n?indent|include|template|tpl|readFile)\b/;

/**
 * A sentence to append where a fault of the rendered YAML is in, or just after, lines that an action
 * may have printed out of a comment.
 */
export function spillNote(context: RuleContext, origin: Origin): string {
  const spills = ({ file, start }: Span) => {
    const { text, actions } = syntaxOf(file, context.textOf(file));
    const above = lineStart(text, Math.max(0, lineStart(text, start) - 1));
    // The parser blames the first of several comment lines.
    const [comments = ''] = /^(?:\r?\n[ \t]*#.*)*/.exec(text.slice(lineEnd(text, start))) ?? [];
    const lines = { start: above, end: lineEnd(text, start) + comments.length };
    return actions.some(
      (action) =>
        touches(lines, action.start) &&
        printsLines.test(action.text) &&
        isCommented(context, { ...action, file }),
    );
  };
  return [origin, ...(origin.via ?? []).map(({ span }) => span)].some(spills) ? runsInComments : '';
}

/**
 * The same for a key that `toYaml` printed out of a comment. Its origin is in the state values, so
 * only the rendered text leads back to the action.
 */
export function spilledKeyNote(context: RuleContext, parts: readonly Part[], key: YamlScalar) {
  const spills = parts.some(({ span, text, rendered }) => {
    if (!text.startsWith(key.text, key.start)) return false;
    const before = rendered?.rendering.map.pieces.findLast(
      ({ start, source, literal }) => literal && start <= key.start && contains(span, source),
    );
    if (!before || key.start < before.end) return false;
    const { file, end } = before.source;
    const isAction = /^[ \t]*\{\{/.test(context.textOf(file).slice(end, end + 100));
    return isAction && isCommented(context, { file, start: end, end });
  });
  return spills ? runsInComments : '';
}

export const escapeExample = '{{`{{ … }}`}}';

/** Looking for foreign actions costs much in a long file, so only this many files are asked. */
const mostFiles = 20;
const foreign = new WeakMap<RuleContext, Map<string, readonly Range[]>>();

/** Whether the action at a place reads nothing of helmfile's, and so may be for another program. */
export function mayBeForeign(context: RuleContext, { file, start }: Span): boolean {
  const byFile = cached(foreign, context, () => new Map<string, readonly Range[]>());
  if (!byFile.has(file) && byFile.size >= mostFiles) return false;
  const actions = cached(byFile, file, () => foreignActions(context, file));
  return actions.some((action) => touches(action, start));
}

export const foreignNote = ` If the action is meant for another program, such as Prometheus or Grafana, escape it, as in ${escapeExample}.`;

/** The text of the action around a place. */
export function actionAround(context: RuleContext, { file, start }: Span): string {
  return actionAt(syntaxOf(file, context.textOf(file)).actions, start)?.text ?? '';
}

/** A sentence to append where a syntax fault would be none, were the file not cut into parts. */
export function partNote(context: RuleContext, { origin, use }: FaultOf<'template'>): string {
  const text = context.textOf(origin.file);
  if (use !== 'state' || !/^---$/m.test(text)) return '';
  if (parse(text, origin.file).faults.some(({ kind }) => kind === 'syntax')) return '';
  return ' Blocks and variables cannot reach across a `---` line.';
}

/** Whether a file is missing because its path is a template in a state file that is not rendered. */
export function isUnrenderedPath({
  fault,
  visit,
  release,
}: FaultWithOwner<'missing-file'>): boolean {
  if (release || !hasClosedAction(fault.reference.path.value)) return false;
  const parts = visit?.state.parts.filter(({ span }) => span.file === fault.origin.file) ?? [];
  return parts.length > 0 && parts.every(({ rendered }) => !rendered);
}

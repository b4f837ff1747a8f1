// Recognizes templates that helmfile treats otherwise than their author expects: in a comment,
// across a `---` line, meant for another program, or in a file that is not rendered.
import { cached } from '../../../../common/src/collections';
import { actionAt, hasClosedAction, syntaxOf, touches } from '../../syntax';
import { parse } from '../../template';
import { lineStart } from '../../text/lines';
import type { Origin, Range, Span } from '../../text/spans';
import type { FaultOf, FaultWithOwner, RuleContext } from '../core/context';
import { foreignActions } from '../fixes/foreign';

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

/**
 * A sentence to append where a fault of the rendered YAML is in, or just after, lines that an action
 * printed out of a comment.
 */
export function spillNote(context: RuleContext, origin: Origin): string {
  for (const { rendering } of context.renderings()) {
    if (!rendering.text.includes('#')) continue;
    const { text, map } = rendering;
    const [output] = map.toOutput(origin.file, origin.start);
    if (!output) continue;
    const above = lineStart(text, Math.max(0, lineStart(text, output.start) - 1));
    const spills = map.pieces.some(
      (piece) =>
        !piece.literal &&
        piece.start <= output.end &&
        piece.end >= above &&
        text.slice(piece.start, piece.end).includes('\n') &&
        isCommented(context, piece.source),
    );
    if (spills) return runsInComments;
  }
  return '';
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

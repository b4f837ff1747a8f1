// Recognizes templates that helmfile treats otherwise than their author expects: in a comment,
// across a `---` line, or in a file that is not rendered.
import { hasClosedAction } from '../../syntax';
import { parse } from '../../template';
import { lineStart } from '../../text/lines';
import type { FaultOf, FaultWithOwner, RuleContext } from '../core/context';

/** A sentence to append where a template fault sits in what looks like dead text. */
export function commentNote(context: RuleContext, { origin }: FaultOf<'template'>): string {
  const text = context.textOf(origin.file);
  const before = text.slice(lineStart(text, origin.start), origin.start);
  if (!before.trimStart().startsWith('#')) return '';
  return ' A template runs in a YAML comment too: only `{{/* */}}` turns it off.';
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

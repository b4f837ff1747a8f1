// The fix for a key that helmfile has removed.
import type { SchemaFault } from '../../state/schema';
import { syntaxOf } from '../../syntax';
import { lineBreakOf, lineStart, startsLine } from '../../text/lines';
import { entryOf } from '../../yaml';
import type { RuleContext } from '../core/context';
import type { Fix, TextEdit } from '../core/diagnostic';
import { quote } from '../core/wording';
import { correction, edit, literalSpan } from './edits';

type RemovedKeyFault = Extract<SchemaFault, { kind: 'removed-key' }>;

/** Deletes a removed key, or hands its value to the key that replaced it. */
export function migrateKey(context: RuleContext, fault: RemovedKeyFault): Fix | undefined {
  const { entry, parent, origin } = fault;
  const [outer, inner] = fault.removed.replacement ?? [];
  const removal = removeEntry(context, fault);
  if (outer === undefined)
    return removal && { title: `Delete ${quote(entry.key.text)}`, edits: [removal] };

  const existing = entryOf(parent, outer);
  if (inner === undefined) {
    return existing ? undefined : correction(context, origin, entry.key.text, outer);
  }
  if (!removal || parent.flow || entryOf(existing?.value, inner)) return undefined;
  const text = context.textOf(origin.file);
  const moved = inner + text.slice(origin.end, removal.span.end).trimEnd();
  const lineBreak = lineBreakOf(text);
  const title = `Move it to ${quote(`${outer}.${inner}`)}`;
  if (!existing) {
    return { title, edits: [{ ...removal, text: `${outer}:${lineBreak}  ${moved}${lineBreak}` }] };
  }
  const isBlock = existing.value.kind === 'map' && !existing.value.flow;
  const first = existing.value.origin;
  if (!isBlock || first.file !== origin.file || !startsLine(text, first)) return undefined;
  const at = lineStart(text, first.start);
  const line = text.slice(at, first.start) + moved + lineBreak;
  return { title, edits: [removal, edit(origin.file, at, at, line)] };
}

function removeEntry(
  context: RuleContext,
  { entry, parent, origin }: RemovedKeyFault,
): TextEdit | undefined {
  if (!literalSpan(context, origin, entry.key.text)) return undefined;
  const text = context.textOf(origin.file);
  if (parent.flow) {
    const { end } = entry.value.origin;
    const comma = /^\s*,\s*/.exec(text.slice(end))?.[0] ?? '';
    return edit(origin.file, origin.start, end + comma.length, '');
  }
  const lines = syntaxOf(origin.file, text).linesOfEntry(origin.start);
  if (startsLine(text, origin)) return edit(origin.file, lines.start, lines.end, '');
  // The key follows a list item's dash, which the next key has to take over.
  const indent = ' '.repeat(origin.start - lines.start);
  const hasNext =
    text.startsWith(indent, lines.end) && /\w/.test(text[lines.end + indent.length] ?? '');
  return hasNext ? edit(origin.file, origin.start, lines.end + indent.length, '') : undefined;
}

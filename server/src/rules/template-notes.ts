import type { Context, FaultOf } from './context';
import { lineStart } from './lines';

/** A sentence to append where a template fault sits in what looks like dead text. */
export function commentNote(context: Context, { origin }: FaultOf<'template'>): string {
  const text = context.textOf(origin.file);
  const before = text.slice(lineStart(text, origin.start), origin.start);
  if (!before.trimStart().startsWith('#')) return '';
  return ' A template runs in a YAML comment too: only `{{/* */}}` turns it off.';
}

import { parse } from '../template';
import type { Context, FaultOf } from './context';
import { lineStart } from './lines';

/** A sentence to append where a template fault sits in what looks like dead text. */
export function commentNote(context: Context, { origin }: FaultOf<'template'>): string {
  const text = context.textOf(origin.file);
  const before = text.slice(lineStart(text, origin.start), origin.start);
  if (!before.trimStart().startsWith('#')) return '';
  return ' A template runs in a YAML comment too: only `{{/* */}}` turns it off.';
}

/** A sentence to append where a syntax fault would be none, were the file not cut into parts. */
export function partNote(context: Context, { origin, use }: FaultOf<'template'>): string {
  const text = context.textOf(origin.file);
  if (use !== 'state' || !/^---$/m.test(text)) return '';
  if (parse(text, origin.file).faults.some(({ kind }) => kind === 'syntax')) return '';
  return ' Blocks and variables cannot reach across a `---` line.';
}

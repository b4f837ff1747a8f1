// Reads and writes the `helmfile-ls: ignore` comments that silence a diagnostic.
import { actionAt, actionsIn, syntaxOf } from '../syntax';
import { lineAt, lineEnd, lineStart } from '../text/lines';
import type { Diagnostic, Fix } from './core/diagnostic';

const marker = 'helmfile-ls: ignore';
const commentPattern = /(#|\/\*)\s*helmfile-ls: ignore(?![\w-])((?:[ ,]+[a-z][a-z-]*)*)/;

/**
 * A quick test of a whole file. Most have no such comment, which spares a search for each
 * diagnostic.
 */
export function hasSilencingComment(text: string): boolean {
  return text.includes(marker);
}

/**
 * Whether a comment silences the diagnostic: one on its line, or alone on the line above. A comment
 * that names no code silences them all.
 */
export function isSilenced({ span, code }: Diagnostic, text: string): boolean {
  const start = lineStart(text, span.start);
  const above = start === 0 ? '' : lineAt(text, start - 1).trimStart();
  const commentAbove = commentIn(above);
  return [commentIn(lineAt(text, start)), commentAbove?.start === 0 && commentAbove].some(
    (comment) => comment && (comment.codes.length === 0 || comment.codes.includes(code)),
  );
}

/** The edit that silences a diagnostic, unless a comment on its line would change the file. */
export function silencingFix({ span, code }: Diagnostic, text: string): Fix | undefined {
  const insert = (at: number, addition: string): Fix => ({
    title: `Ignore ${code} on this line`,
    edits: [{ span: { file: span.file, start: at, end: at }, text: addition }],
  });
  const [start, end] = [lineStart(text, span.start), lineEnd(text, span.start)];
  const existing = commentIn(text.slice(start, end));
  if (existing) return insert(start + existing.codesEnd, `, ${code}`);
  const actions = /\.(gotmpl|tpl)$/.test(span.file) ? syntaxOf(span.file, text).actions : [];
  const last = actions.findLast((action) => action.start < end && start < action.end);
  if (!last) return insert(end, ` # ${marker} ${code}`);
  if (!last.closed || last.end > end) return undefined;
  // A YAML comment would become part of the output, and swallow what a trim marker pulls up.
  const trims = last.trimsAfter && text.slice(last.end, end).trim() === '';
  return insert(end, `{{/* ${marker} ${code} */${trims ? ' -' : ''}}}`);
}

/** The silencing comment of a line, be it a YAML comment or a template comment. */
function commentIn(line: string) {
  const found = commentPattern.exec(line);
  if (!found) return undefined;
  const { index, 0: whole, 1: opener, 2: codes = '' } = found;
  const start = opener === '#' ? index : actionAt(actionsIn(line), index)?.start;
  if (start === undefined) return undefined;
  return { start, codes: codes.split(/[ ,]+/).filter(Boolean), codesEnd: index + whole.length };
}

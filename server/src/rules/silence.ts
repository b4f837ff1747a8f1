import type { Diagnostic, Fix } from './diagnostic';
import { lineAt, lineEnd, lineStart } from './lines';

const marker = 'helmfile-ls: ignore';
const commentPattern =
  /(?:#|\{\{(?:- )?\/\*)\s*helmfile-ls: ignore(?![\w-])((?:[ ,]+[a-z][a-z-]*)*)/;

/** Most files have no such comment, which spares the search for each diagnostic. */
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
  const comments = [commentPattern.exec(lineAt(text, start))];
  const commentAbove = commentPattern.exec(above);
  if (commentAbove?.index === 0) comments.push(commentAbove);
  return comments.some((comment) => {
    const codes = comment?.[1]?.split(/[ ,]+/).filter(Boolean);
    return codes !== undefined && (codes.length === 0 || codes.includes(code));
  });
}

/** The edit that silences a diagnostic, unless a comment on its line would change the file. */
export function silencingFix({ span, code }: Diagnostic, text: string): Fix | undefined {
  const insert = (at: number, addition: string): Fix => ({
    title: `Ignore ${code} on this line`,
    edits: [{ span: { file: span.file, start: at, end: at }, text: addition }],
  });
  const line = lineAt(text, span.start);
  const existing = commentPattern.exec(line);
  if (existing) {
    return insert(lineStart(text, span.start) + existing.index + existing[0].length, `, ${code}`);
  }
  const end = lineEnd(text, span.start);
  if (!/\.(gotmpl|tpl)$/.test(span.file) || !/\{\{|\}\}/.test(line)) {
    return insert(end, ` # ${marker} ${code}`);
  }
  if (text.lastIndexOf('{{', end) > text.lastIndexOf('}}', end)) return undefined;
  // A YAML comment would become part of the output, and swallow what a trim marker pulls up.
  const trims = line.trimEnd().endsWith('-}}');
  return insert(end, `{{/* ${marker} ${code} */${trims ? ' -' : ''}}}`);
}

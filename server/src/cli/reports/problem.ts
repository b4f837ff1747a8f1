import type { Diagnostic, Severity } from '../../rules';
import type { Files } from '../../state';
import { linesOf, type Lines } from '../../text/lines';
import { relativePath } from '../../text/paths';
import type { Span } from '../../text/spans';

/** Lines and columns count from 1, columns in UTF-16 units. The end is exclusive. */
export interface Location {
  /** Relative to the current folder, with forward slashes. */
  file: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  /** The text of its first line. */
  source: string;
}

export interface Problem extends Location {
  severity: Severity;
  code: string;
  message: string;
  related: (Location & { message: string })[];
}

export function problemsOf(
  diagnostics: readonly Diagnostic[],
  files: Files,
  cwd: string,
): Problem[] {
  const locate = locator(files, cwd);
  return diagnostics.map(({ span, severity, code, message, related }) => ({
    ...locate(span),
    ...{ severity, code, message },
    related: related.map((other) => ({ ...locate(other.span), message: other.message })),
  }));
}

export function locator(files: Files, cwd: string): (span: Span) => Location {
  const indexes = new Map<string, Lines>();
  return ({ file, start, end }) => {
    let lines = indexes.get(file);
    if (!lines) {
      const content = files.read(file);
      indexes.set(file, (lines = linesOf('text' in content ? content.text : '')));
    }
    const from = lines.positionAt(start);
    const to = lines.positionAt(end);
    const wholeLine = { start: { ...from, character: 0 }, end: { ...from, character: Infinity } };
    return {
      file: relativePath(cwd, file),
      line: from.line + 1,
      column: from.character + 1,
      endLine: to.line + 1,
      endColumn: to.character + 1,
      source: lines.getText(wholeLine).replace(/[\r\n]+$/, ''),
    };
  };
}

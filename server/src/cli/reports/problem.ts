// Turns diagnostics into the problems that every report prints, with lines and columns for offsets.
import { cached } from '../../../../common/src/collections';
import { isSecretPath } from '../../../../common/src/secrets';
import type { Diagnostic, Severity } from '../../rules';
import { hasAction, lastNodeBefore, pathOf, syntaxOf, touches } from '../../syntax';
import { lineEnd, linesOf, lineStart, type Lines } from '../../text/lines';
import { relativePath } from '../../text/paths';
import type { Span } from '../../text/spans';

/** Lines and columns count from 1, columns in UTF-16 units. The end is exclusive. */
export interface Location {
  /** The path relative to the current folder, with forward slashes. */
  file: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  /** The text of its first line, with secrets masked. Only the report for people asks for it. */
  sourceLine: () => string;
}

export interface Problem extends Location {
  severity: Severity;
  code: string;
  message: string;
  related: (Location & { message: string })[];
}

type TextOf = (file: string) => string | undefined;

export function problemsOf(
  diagnostics: readonly Diagnostic[],
  textOf: TextOf,
  cwd: string,
): Problem[] {
  const locate = locator(textOf, cwd);
  return diagnostics.map(({ span, severity, code, message, related }) => ({
    ...locate(span),
    ...{ severity, code, message },
    related: related.map((other) => ({ ...locate(other.span), message: other.message })),
  }));
}

export function locator(textOf: TextOf, cwd: string): (span: Span) => Location {
  const indexes = new Map<string, Lines>();
  return ({ file, start, end }) => {
    const lines = cached(indexes, file, () => linesOf(textOf(file) ?? ''));
    const text = lines.getText();
    const from = lines.positionAt(start);
    const to = lines.positionAt(end);
    return {
      file: relativePath(cwd, file),
      line: from.line + 1,
      column: from.character + 1,
      endLine: to.line + 1,
      endColumn: to.character + 1,
      sourceLine: () => withoutSecrets(file, text, lineStart(text, start), lineEnd(text, start)),
    };
  };
}

/**
 * A stretch of one line with its secret values masked, since a report often ends up in a CI log.
 * It goes by `key: value` in the text, so that it also covers comments and broken YAML.
 */
function withoutSecrets(file: string, text: string, start: number, end: number): string {
  const keyAndValue = /(?<![\w.-])([\w.-]+)(["']?:[ \t]+)([^\s{[].*)?/g;
  const mask = (whole: string, key: string, colon: string, rest = '', index: number) => {
    if (rest === '') return whole;
    const node = lastNodeBefore(syntaxOf(file, text).parts, start + index);
    const path = node && touches(node.key, start + index) ? pathOf(node) : [key];
    // A template or a reference to a file is no secret, and may be what is at fault.
    const isHarmless = hasAction(rest) || /^["']?ref\+(file|sops):\/\/\S+$/.test(rest);
    if (isSecretPath(path)) return isHarmless ? whole : key + colon + '*'.repeat(rest.length);
    if (rest.length >= 2000) return whole;
    const restStart = start + index + key.length + colon.length;
    return key + colon + withoutSecrets(file, text, restStart, restStart + rest.length);
  };
  return text.slice(start, end).replace(keyAndValue, mask);
}

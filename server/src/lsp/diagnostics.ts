// Converts our diagnostics to the protocol's, each with a link to its rule's explanation.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  DiagnosticSeverity,
  type ClientCapabilities,
  type Diagnostic as LspDiagnostic,
} from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { cached } from '../../../common/src/collections';
import { explanationLink, type Diagnostic } from '../rules';
import { nativePath } from '../text/paths';
import type { Span } from '../text/spans';
import type { Converter } from './convert';

const severities = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  information: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};

const links = new Map<string, string | undefined>();

export function toDiagnostic(
  diagnostic: Diagnostic,
  convert: Converter,
  capabilities: ClientCapabilities,
): LspDiagnostic {
  const declared = capabilities.textDocument?.publishDiagnostics;
  const { span, code, severity, message, related } = diagnostic;
  const href = declared?.codeDescriptionSupport
    ? cached(links, code, () => linkTo(code))
    : undefined;
  return {
    range: convert.range(span),
    severity: severities[severity],
    source: 'helmfile',
    code,
    codeDescription: href === undefined ? undefined : { href },
    message,
    relatedInformation:
      related.length === 0 || !declared?.relatedInformation
        ? undefined
        : related.map((one) => toRelated(one, span, convert)),
  };
}

/** A place that the editor cannot open is named in the message, and stands at the diagnostic's own. */
function toRelated(
  { span, message }: Diagnostic['related'][number],
  own: Span,
  convert: Converter,
) {
  const location = convert.openable(span);
  if (location) return { location, message };
  const place = `${nativePath(span.file)}:${convert.range(span).start.line + 1}`;
  return { location: convert.location(own), message: `${place}: ${message}` };
}

/**
 * The link to a rule's explanation. The manual ships beside `dist/`, so the link works offline. A
 * bare bundle has no manual and gets no link.
 */
function linkTo(code: string): string | undefined {
  try {
    const path = join(dirname(__filename), '..', 'docs', 'rules.md');
    return explanationLink(code, {
      url: URI.file(path).toString(),
      text: readFileSync(path, 'utf8'),
    });
  } catch {
    return undefined;
  }
}

// Copies diagnostics so that they do not keep their load in memory.
import type { Diagnostic } from '../../rules';
import type { Span } from '../../text/spans';

/** Their fixes are the only part that needs the load. `again` loads and checks once more for those. */
export function detached(
  diagnostics: readonly Diagnostic[],
  again: () => readonly Diagnostic[],
): Diagnostic[] {
  return diagnostics.map(({ span, code, severity, message, subject, related }) => {
    const copy = {
      span: bare(span),
      code,
      severity,
      message,
      subject,
      related: related.map((one) => ({ span: bare(one.span), message: one.message })),
    };
    return Object.assign(copy, { fixes: fixesOf(copy, again) });
  });
}

const bare = ({ file, start, end }: Span): Span => ({ file, start, end });

function fixesOf(copy: Omit<Diagnostic, 'fixes'>, again: () => readonly Diagnostic[]) {
  const isSame = ({ span, message }: Diagnostic) =>
    span.file === copy.span.file && span.start === copy.span.start && message === copy.message;
  return () => again().find(isSame)?.fixes() ?? [];
}

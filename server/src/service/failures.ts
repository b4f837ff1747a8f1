import type { Diagnostic } from '../rules';
import type { Fault } from '../state';

type Failure = Pick<Diagnostic, 'span' | 'message' | 'code'>;

/** Faults are data, and the rules have the words for them: each gets the diagnostic at its place. */
export function explainFaults(
  faults: readonly Fault[],
  diagnostics: readonly Diagnostic[],
): Failure[] {
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  const byStart = new Map<string, Diagnostic>();
  for (const diagnostic of [...errors, ...diagnostics].reverse()) {
    byStart.set(`${diagnostic.span.file}:${diagnostic.span.start}`, diagnostic);
  }
  const failures = faults.map(({ origin, kind }): Failure => {
    const isInFile = ({ span }: Diagnostic) => span.file === origin.file;
    const overlaps = ({ span }: Diagnostic) => span.start <= origin.end && origin.start <= span.end;
    return (
      byStart.get(`${origin.file}:${origin.start}`) ??
      diagnostics.find((diagnostic) => isInFile(diagnostic) && overlaps(diagnostic)) ??
      errors.find(isInFile) ?? { span: origin, code: kind, message: 'helmfile would fail here.' }
    );
  });
  return [...new Set(failures)];
}

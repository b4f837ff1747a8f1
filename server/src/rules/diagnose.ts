import type { Load } from '../state';
import { replacePlaceholders } from '../template';
import { spanOf, type Span } from '../text/spans';
import { rules } from './catalog';
import { Context, type DiagnoseOptions } from './context';
import type { Diagnostic } from './diagnostic';
import { sourceOf } from './fixes/tokens';
import { redactorFor, type Redact } from './redaction';
import type { Finding, Rule } from './rule';

/** Runs every rule on one load. `combine` turns the results into what the user is shown. */
export function diagnose(load: Load, options: DiagnoseOptions): Diagnostic[] {
  const context = new Context(load, options);
  const redact = redactorFor(context);
  const doubtful = doubtfulFiles(load);
  const diagnostics: Diagnostic[] = [];
  const attempt = (code: string, work: () => void) => {
    try {
      work();
    } catch (error) {
      options.onError(error, code);
    }
  };

  attempt('template-error', () => context.addRunFaults());
  for (const rule of rules) {
    attempt(rule.code, () => {
      for (const finding of rule.check(context)) {
        const diagnostic = complete(context, rule, finding, redact);
        const isDoubtful =
          diagnostic.severity === 'error' &&
          (doubtful.has(finding.span.file) || dependsOnIncluder(context, diagnostic));
        diagnostics.push(isDoubtful ? { ...diagnostic, severity: 'warning' } : diagnostic);
      }
    });
  }
  return diagnostics;
}

function complete(context: Context, rule: Rule, finding: Finding, redact: Redact): Diagnostic {
  const related = (finding.related ?? []).filter(({ span }) => !isSame(span, finding.span));
  const visible = () => [finding, ...related].map(({ span }) => sourceOf(context, span)).join('\n');
  const clean = (text: string) => redact(replacePlaceholders(text), visible);
  return {
    span: spanOf(finding.span),
    code: rule.code,
    severity: finding.severity ?? rule.severity,
    message: clean(finding.message),
    related: related.map(({ span, message }) => ({ span: spanOf(span), message: clean(message) })),
    subject: finding.subject && clean(`"${finding.subject}"`).slice(1, -1),
    // A fix whose title had to be masked would write the secret into a file.
    fixes: () =>
      (finding.fixes?.() ?? []).flatMap((fix) =>
        fix && clean(fix.title) === fix.title ? fix : [],
      ),
  };
}

/** What an action gives in an orphan may differ under the values and environment of its includer. */
function dependsOnIncluder(context: Context, { code, span }: Diagnostic): boolean {
  if (!context.orphan || /^(template|limit)-/.test(code)) return false;
  return /\{\{.*\.(Values|StateValues|Environment)\b/.test(sourceOf(context, span));
}

/** The files that helmfile reads only if an unknown condition holds, so it may not fail on them. */
function doubtfulFiles({ visits }: Load): Set<string> {
  const files = new Set<string>();
  if (!visits.some(({ uncertain }) => uncertain)) return files;
  const filesOf = (certain: boolean) =>
    visits
      .filter(({ uncertain }) => !uncertain === certain)
      .flatMap(({ state }) => [
        state.file,
        ...[...state.parts, ...state.valuesFiles].map(({ span }) => span.file),
      ]);
  for (const file of filesOf(false)) files.add(file);
  for (const file of filesOf(true)) files.delete(file);
  return files;
}

function isSame(a: Span, b: Span): boolean {
  return a.file === b.file && a.start === b.start && a.end === b.end;
}

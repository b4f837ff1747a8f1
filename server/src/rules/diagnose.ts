// Runs the rules on one load, and matches the load's faults with the diagnostics that explain them.
import type { Fault, Load } from '../state';
import { actionsIn } from '../syntax';
import { replacePlaceholders } from '../template';
import { placeKey, spanOf, type Span } from '../text/spans';
import { hookFaults } from './analysis/hooks';
import { rules } from './catalog';
import { RuleContext, sourceOf, type DiagnoseOptions } from './core/context';
import type { Diagnostic } from './core/diagnostic';
import type { RuleFinding, Rule } from './core/rule';
import { redactorFor, type Redact } from './redaction';

/** Runs every rule on one load. `combine` turns the results into what the user is shown. */
export function diagnose(load: Load, options: DiagnoseOptions): Diagnostic[] {
  const context = new RuleContext(load, options);
  const redact = redactorFor(context);
  const conditional = conditionalFiles(load);
  const diagnostics: Diagnostic[] = [];
  const attempt = (code: string, work: () => void) => {
    try {
      work();
    } catch (error) {
      options.onError(error, code);
    }
  };

  // A sync meets these faults only after loading, so the load does not have them.
  attempt('template-error', () => {
    context.addChartValuesFaults();
    for (const fault of hookFaults(context)) context.addFault(fault);
  });
  for (const rule of rules) {
    attempt(rule.code, () => {
      for (const finding of rule.check(context)) {
        const diagnostic = complete(context, rule, finding, redact);
        const mayNotFail =
          diagnostic.severity === 'error' &&
          (conditional.has(finding.span.file) || dependsOnIncluder(context, rule, finding.span));
        diagnostics.push(mayNotFail ? { ...diagnostic, severity: 'warning' } : diagnostic);
      }
    });
  }
  return diagnostics;
}

function complete(
  context: RuleContext,
  rule: Rule,
  finding: RuleFinding,
  redact: Redact,
): Diagnostic {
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

/**
 * Whether a finding in an orphan is at an action that reads state values. Under the values and
 * environment of the unseen includer, that action may give something else.
 */
function dependsOnIncluder(context: RuleContext, rule: Rule, span: Span): boolean {
  if (!context.options.orphan || rule.keepsSeverityInOrphans) return false;
  return actionsIn(sourceOf(context, span)).some(({ text }) =>
    /\.(Values|StateValues|Environment)\b/.test(text),
  );
}

/** The files that helmfile reads only if an unknown condition holds, so it may not fail on them. */
function conditionalFiles({ visits }: Load): Set<string> {
  const files = new Set<string>();
  if (!visits.some(({ unknownCondition }) => unknownCondition)) return files;
  const filesOf = (certain: boolean) =>
    visits
      .filter(({ unknownCondition }) => !unknownCondition === certain)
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

type Failure = Pick<Diagnostic, 'span' | 'message' | 'code'>;

/**
 * Puts faults into words. A fault has no message of its own, so each gets the diagnostic at its
 * place.
 */
export function explainFaults(
  faults: readonly Fault[],
  diagnostics: readonly Diagnostic[],
): Failure[] {
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  const byStart = new Map<string, Diagnostic>();
  for (const diagnostic of [...errors, ...diagnostics].reverse()) {
    byStart.set(placeKey(diagnostic.span), diagnostic);
  }
  const failures = faults.map(({ origin, kind }): Failure => {
    const isInFile = ({ span }: Diagnostic) => span.file === origin.file;
    const overlaps = ({ span }: Diagnostic) => span.start <= origin.end && origin.start <= span.end;
    return (
      byStart.get(placeKey(origin)) ??
      diagnostics.find((diagnostic) => isInFile(diagnostic) && overlaps(diagnostic)) ??
      errors.find(isInFile) ?? { span: origin, code: kind, message: 'helmfile would fail here.' }
    );
  });
  return [...new Set(failures)];
}

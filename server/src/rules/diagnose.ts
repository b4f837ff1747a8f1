// Runs the rules on one load, and matches the load's faults with the diagnostics that explain them.
import { finished, type Work } from '../charts';
import type { Fault, Load } from '../state';
import { placeKey } from '../text/spans';
import { hookFaults } from './analysis/hooks';
import { stateRules } from './catalog';
import { RuleContext, type DiagnoseOptions } from './core/context';
import type { Diagnostic } from './core/diagnostic';
import { Reporter } from './reporter';

/** Runs every rule on one load. `combine` turns the results into what the user is shown. */
export function diagnose(load: Load, options: DiagnoseOptions): Diagnostic[] {
  return finished(diagnosing(load, options));
}

/** As `diagnose`. It can be paused after each release whose values took a render. */
export function* diagnosing(load: Load, options: DiagnoseOptions): Work<Diagnostic[]> {
  const reporter = new Reporter(new RuleContext(load, options));
  const { context } = reporter;
  // A sync meets these faults only after loading, so the load does not have them.
  try {
    yield* context.addChartValuesFaults();
    for (const fault of hookFaults(context)) context.addFault(fault);
  } catch (error) {
    options.onError(error, 'template-error');
  }
  for (const rule of stateRules) reporter.run(rule, () => rule.check(context));
  return reporter.diagnostics;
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

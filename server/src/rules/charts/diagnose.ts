// Runs the rules that look into charts on one load.
import type { ClientState } from '../../../../common/src/protocol';
import { ChartError, UnknownChart, type ChartFinder, type Work } from '../../charts';
import type { Load } from '../../state';
import type { EnvironmentDiagnostics } from '../combine';
import { RuleContext, type DiagnoseOptions } from '../core/context';
import type { Diagnostic } from '../core/diagnostic';
import { Reporter } from '../reporter';
import { chartRules } from './catalog';

export interface ChartOptions extends DiagnoseOptions {
  readonly finder: ChartFinder;
  readonly clusters?: ClientState['clusters'];
}

export interface ChartDiagnosis {
  readonly diagnostics: readonly Diagnostic[];
}

export function* diagnoseCharts(load: Load, options: ChartOptions): Work<ChartDiagnosis> {
  const { finder } = options;
  const context = new RuleContext(load, options);
  const reporter = new Reporter(context);
  for (const { release, visit } of context.deployed) {
    let chart;
    try {
      chart = finder.chartOf(load, visit.state, release);
    } catch (error) {
      if (!(error instanceof ChartError || error instanceof UnknownChart)) throw error;
      chart = error;
    }
    const subject = { release, visit, finder, chart };
    for (const rule of chartRules) reporter.run(rule, () => rule.check(subject, context));
    yield;
  }
  return { diagnostics: reporter.diagnostics };
}

export function joinDiagnoses(
  diagnoses: readonly (ChartDiagnosis & EnvironmentDiagnostics)[],
): EnvironmentDiagnostics[] {
  return [...diagnoses];
}

import type { Load } from '../state/model';
import { rules } from './catalog';
import type { DiagnoseOptions } from './context';
import type { Diagnostic } from './diagnostic';

/** Runs every rule on one load. `combine` turns the results into what the user is shown. */
export function diagnose(load: Load, options: DiagnoseOptions): Diagnostic[] {
  return rules.flatMap(({ code, severity, check }) =>
    [...check({ ...options, load })].map(({ span, message }) => ({
      span,
      message,
      code,
      severity,
      related: [],
      fixes: () => [],
    })),
  );
}

import { combine, diagnose, type Diagnosis, type Diagnostic } from '../rules';
import type { Load } from '../state';
import type { Snapshot } from '../workspace';
import type { LoadedEntry } from '../workspace/entry';

/** What the rules say of each load, kept for as long as the load is. */
export class Diagnoses {
  private readonly byLoad = new WeakMap<Load, Diagnosis>();

  constructor(
    private readonly snapshot: () => Snapshot,
    private readonly onError: (error: unknown) => void,
  ) {}

  diagnose(entry: LoadedEntry, environment: string): Diagnosis {
    const load = entry.load(environment);
    let diagnosis = this.byLoad.get(load);
    if (!diagnosis) {
      const diagnostics = diagnose(load, {
        orphan: entry.orphan,
        otherYamlChecker: this.snapshot().client.otherYamlChecker,
        onError: (cause, code) => this.onError(new Error(`The rule ${code} failed.`, { cause })),
      });
      diagnosis = { entry: entry.file, environment, diagnostics };
      this.byLoad.set(load, diagnosis);
    }
    return diagnosis;
  }

  /** Those that are there without any work, the selected environment first. */
  ready(entry: LoadedEntry): Diagnosis[] {
    return entry.lastEnvironments.flatMap((environment) => {
      const load = entry.loaded(environment);
      return (load && this.byLoad.get(load)) ?? [];
    });
  }

  /** What the user is shown. */
  combine(diagnoses: readonly Diagnosis[]): Diagnostic[] {
    const snapshot = this.snapshot();
    const levels = snapshot.client.settings?.rules;
    return combine(diagnoses, { levels, textOf: (file) => snapshot.text(file) });
  }
}

// Runs the rules that look into charts on the loads of a workspace.
import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../../../common/src/collections';
import { finished, type Work } from '../../charts';
import {
  diagnoseCharts,
  joinDiagnoses,
  type ChartDiagnosis,
  type ChartOptions,
  type EnvironmentDiagnostics,
} from '../../rules';
import type { EntryLoader } from '../../workspace/entry-loader';
import type { LoadRecord } from '../../workspace/load-record';
import type { Workspace } from '../../workspace/workspace';
import type { Checker } from './checker';
import { detached } from './detached';

interface Known {
  readonly inputs: readonly unknown[];
  readonly diagnosis: ChartDiagnosis;
}

export class ChartChecker {
  /** Whether the latest whole check has met a chart that is at hand. Without one, it is no slower than that of the keys. */
  hasRendered = false;

  private readonly byLoad = new WeakMap<LoadRecord, Known>();

  constructor(
    private readonly workspace: Workspace,
    private readonly checker: Checker,
  ) {}

  /**
   * Checks every load that the entries have, and gives the results by entry file. With `keys`, it
   * renders no chart. After a change the caller must drop this work and start again, which repeats
   * little of it.
   */
  *check(
    entries: readonly EntryLoader[],
    depth: 'whole' | 'keys' = 'whole',
  ): Work<Map<string, EnvironmentDiagnostics[]>> {
    const { charts: finder, client } = this.workspace;
    const { clusters } = client;
    const inputs = [finder, finder.files.revision, JSON.stringify(clusters)];
    const keysOnly = depth === 'keys';
    const onRender = () => void (this.hasRendered = true);
    const diagnoses: (ChartDiagnosis & EnvironmentDiagnostics)[] = [];
    let hasAskedForAll = !keysOnly;
    if (!keysOnly) this.hasRendered = false;
    for (const entry of entries) {
      for (const environment of entry.lastEnvironments) {
        const record = entry.recorded(environment);
        if (!record || !entry.isChecked(environment)) continue;
        const known = this.byLoad.get(record);
        let diagnosis = known?.inputs.every((one, at) => one === inputs[at]) && known.diagnosis;
        if (diagnosis) hasAskedForAll = false;
        else {
          const options = {
            ...this.checker.optionsFor(entry),
            finder,
            clusters,
            keysOnly,
            onRender,
          };
          diagnosis = yield* this.diagnose(entry, environment, options);
          // An entry mostly has the same ones in every environment, and one copy saves much memory.
          const sharers = diagnoses.at(-1)?.sharers;
          if (sharers && isDeepStrictEqual(sharers, diagnosis.sharers))
            diagnosis = { ...diagnosis, sharers };
          if (!keysOnly) this.byLoad.set(record, { inputs, diagnosis });
        }
        diagnoses.push({ ...diagnosis, entry: entry.file, environment });
      }
      yield;
    }
    // A check that had nothing to do has not asked for its charts, which are still in use.
    if (hasAskedForAll) finder.files.sweep();
    return groupBy(joinDiagnoses(diagnoses), ({ entry }) => entry);
  }

  private *diagnose(
    entry: EntryLoader,
    environment: string,
    options: ChartOptions,
  ): Work<ChartDiagnosis> {
    const run = () => diagnoseCharts(entry.load(environment), options);
    if (this.checker.keepsLoad(entry, environment)) return yield* run();
    const { diagnostics, ...rest } = yield* run();
    entry.release(environment);
    return { ...rest, diagnostics: detached(diagnostics, () => finished(run()).diagnostics) };
  }
}

// Puts together what the user is shown, from the results that are there and from what stands in
// for those that are not.
import { cached } from '../../../../common/src/collections';
import type { Work } from '../../charts';
import type { EnvironmentDiagnostics } from '../../rules';
import type { EntryLoader } from '../../workspace/entry-loader';
import type { Workspace } from '../../workspace/workspace';
import type { Checker } from './checker';
import { movingWithText, ProvisionalDiagnostics } from './provisional';
import type { Publisher } from './publisher';

export class ShownDiagnostics {
  private readonly provisional = new WeakMap<EntryLoader, ProvisionalDiagnostics>();
  /** By entry file, what the last look into the charts found, at the places to which edits have moved it since. */
  private ofCharts = new Map<string, () => readonly EnvironmentDiagnostics[]>();

  constructor(
    private readonly workspace: Workspace,
    private readonly checker: Checker,
    private readonly publisher: Publisher,
  ) {}

  /** Call it when every environment is checked. They then stand in for themselves after an edit. */
  *noteStates(): Work<void> {
    for (const entry of this.workspace.knownEntries) {
      this.provisionalOf(entry).note(this.checker.ready(entry));
      yield;
    }
  }

  /** `keeps` tells which of the earlier diagnostics the new results do not replace. */
  *noteCharts(
    results: ReadonlyMap<string, readonly EnvironmentDiagnostics[]>,
    keeps?: (code: string) => boolean,
  ): Work<void> {
    const noted: typeof this.ofCharts = new Map();
    for (const [entry, own] of results) {
      const kept = (keeps ? (this.ofCharts.get(entry)?.() ?? []) : []).map((result) => ({
        ...result,
        diagnostics: result.diagnostics.filter(({ code }) => keeps?.(code)),
      }));
      const left = kept.filter(({ diagnostics }) => diagnostics.length > 0);
      noted.set(entry, movingWithText([...own, ...left], this.textOf));
      yield;
    }
    this.ofCharts = noted;
  }

  *publish(): Work<void> {
    const entries = this.workspace.knownEntries;
    const combiner = this.checker.newCombiner();
    for (const entry of entries) {
      const [selected] = entry.lastEnvironments;
      combiner.add(this.provisionalOf(entry).complete(this.checker.ready(entry), selected));
      yield;
    }
    for (const { file } of entries) {
      combiner.add(this.ofCharts.get(file)?.() ?? []);
      yield;
    }
    const isOurs = (file: string) => entries.some((entry) => entry.hasRead(file));
    yield* this.publisher.publish(yield* combiner.result(), isOurs);
  }

  private provisionalOf(entry: EntryLoader): ProvisionalDiagnostics {
    return cached(this.provisional, entry, () => new ProvisionalDiagnostics(this.textOf));
  }

  private readonly textOf = (file: string) => this.workspace.text(file);
}

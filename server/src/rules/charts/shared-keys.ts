// Withdraws `unused-value` from a key that another release, in any environment, may read.
import { groupBy } from '../../../../common/src/collections';
import type { KeyOffsets } from '../../charts';
import type { EnvironmentDiagnostics } from '../combine';
import type { Diagnostic } from '../core/diagnostic';
import { unusedValue } from './values/unused-value';

export interface ChartDiagnosis {
  readonly diagnostics: readonly Diagnostic[];
  /** For each layer of each release, the keys that its chart may read. */
  readonly read: readonly KeyOffsets[];
  /** Every release with its files of values. One that is switched off is not checked. */
  readonly sharers: readonly { release: string; files: readonly string[]; isChecked: boolean }[];
}

export function joinDiagnoses(
  diagnoses: readonly (ChartDiagnosis & EnvironmentDiagnostics)[],
): EnvironmentDiagnostics[] {
  const unused = diagnoses.flatMap(({ diagnostics }) =>
    diagnostics.filter(({ code }) => code === unusedValue.code),
  );
  // Releases that share a file mostly have the same object for it.
  const layers = unused.length > 0 ? [...new Set(diagnoses.flatMap(({ read }) => read))] : [];
  const withdrawn = new Set<Diagnostic>();
  for (const [file, inFile] of groupBy(unused, ({ span }) => span.file)) {
    const read = new Set(layers.flatMap((offsets) => offsets.get(file) ?? []));
    const sharers = diagnoses.flatMap((one) =>
      one.sharers.filter(({ files }) => files.includes(file)),
    );
    const hasUnseenReader = [...groupBy(sharers, ({ release }) => release).values()].some((same) =>
      same.every(({ isChecked }) => !isChecked),
    );
    for (const diagnostic of inFile)
      if (hasUnseenReader || read.has(diagnostic.span.start)) withdrawn.add(diagnostic);
  }
  return diagnoses.map(({ entry, environment, diagnostics }) => ({
    entry,
    environment,
    diagnostics: diagnostics.filter((diagnostic) => !withdrawn.has(diagnostic)),
  }));
}

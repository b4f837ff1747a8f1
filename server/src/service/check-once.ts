import type { ClientState } from '../../../common/src/protocol';
import type { Diagnostic } from '../rules';
import type { Load } from '../state';
import { isInside } from '../text/paths';
import type { Entry, Snapshot } from '../workspace';
import { Workspace, type WorkspaceOptions } from '../workspace/workspace';
import { Diagnoses } from './diagnoses';

export interface CheckOptions extends Omit<WorkspaceOptions, 'check'> {
  readonly folder: string;
  readonly client: ClientState;
  /** Narrows the check to the entries that read these files, or lie in these folders. */
  readonly paths: readonly string[];
  /** Texts that are not on disk, by path. */
  readonly texts: ReadonlyMap<string, string>;
}

export interface CheckResult {
  readonly snapshot: Snapshot;
  readonly entries: readonly Entry[];
  readonly loads: readonly Load[];
  readonly diagnostics: readonly Diagnostic[];
}

/** The whole check of a folder in one go, for a caller that has no edits to follow. */
export function checkOnce(options: CheckOptions): CheckResult {
  const diagnoses: Diagnoses = new Diagnoses(() => workspace, options.onError);
  const workspace = new Workspace({ ...options, check: diagnoses.diagnose.bind(diagnoses) });
  workspace.configure([options.folder], options.client);
  for (const [file, text] of options.texts) workspace.setText(file, text);
  // Naming a file is like opening it: one that nothing includes is then an entry.
  for (const path of options.paths) workspace.setText(path, workspace.text(path));
  if (!options.flags?.entry) workspace.search();

  const { paths } = options;
  const entries = workspace
    .entries()
    .filter(
      (entry) =>
        paths.length === 0 ||
        paths.some((path) => isInside(entry.file, path) || entry.hasRead(path)),
    );
  return {
    snapshot: workspace,
    entries,
    loads: entries.flatMap((entry) =>
      entry.lastEnvironments.flatMap((name) => entry.loaded(name) ?? []),
    ),
    diagnostics: diagnoses.combine(entries.flatMap((entry) => diagnoses.ready(entry))),
  };
}

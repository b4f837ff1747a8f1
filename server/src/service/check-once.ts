// Checks a folder once from start to end, for `helmfile-ls check`.
import type { ClientState } from '../../../common/src/protocol';
import { finished } from '../charts';
import { isInside } from '../text/paths';
import type { Invocation } from '../workspace/setup';
import { Workspace } from '../workspace/workspace';
import { ChartChecker } from './checking/chart-checker';
import { Checker } from './checking/checker';
import { takeSnapshot } from './take-snapshot';

export interface CheckOptions extends Invocation {
  readonly onError: (error: unknown) => void;
  readonly folder: string;
  readonly client: ClientState;
  /** Narrows the check to the entries that read these files, or lie in these folders. */
  readonly paths: readonly string[];
  /** Texts that are not on disk, by path. */
  readonly texts: ReadonlyMap<string, string>;
}

export type CheckResult = ReturnType<typeof checkOnce>;

/** The whole check of a folder in one go, for a caller that has no edits to follow. */
export function checkOnce(options: CheckOptions) {
  const { workspace, checker, entries, loads } = loadOnce(options);
  const combiner = checker.newCombiner();
  for (const entry of entries) combiner.add(checker.ready(entry));
  for (const results of finished(new ChartChecker(workspace, checker).check(entries)).values())
    combiner.add(results);
  const diagnostics = finished(combiner.result());
  return { snapshot: takeSnapshot(workspace, checker), entries, loads, diagnostics };
}

/** Finds the entry files and loads each in every environment, without a look into any chart. */
export function loadOnce(options: CheckOptions) {
  const workspace = new Workspace(options);
  const checker = new Checker(workspace, options.onError);
  workspace.configure([options.folder], options.client);
  for (const [file, text] of options.texts) workspace.setText(file, text);
  // Naming a file is like opening it: one that nothing includes is then an entry.
  for (const path of options.paths) workspace.setText(path, workspace.text(path));
  if (!options.flags?.entry) workspace.search();

  const { paths } = options;
  const entries = checker
    .entries()
    .filter(
      (entry) =>
        paths.length === 0 ||
        paths.some((path) => isInside(entry.file, path) || entry.hasRead(path)),
    );
  const loads = entries.flatMap((entry) =>
    entry.lastEnvironments
      .filter((name) => entry.isChecked(name))
      .flatMap((name) => (entry.recorded(name) ? entry.load(name) : [])),
  );
  return { workspace, checker, entries, loads };
}

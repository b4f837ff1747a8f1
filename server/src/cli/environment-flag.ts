// What is said of an `-e` for which helmfile would skip every entry file. It does that in silence,
// so a misspelt name would pass.
import { load, type Load, type State } from '../state';
import { normalizePath, relativePath } from '../text/paths';
import { UsageError, type WorkspaceFlags } from './command-io';

/** For `check`. An environment that only a sub-helmfile has is a mistake in the files, which a rule reports. */
export function refuseUndefinedEnvironment(flags: WorkspaceFlags, loads: readonly Load[]): void {
  if (skipsAll(flags, loads) && !declaredBelow(loads)) throw undefinedEnvironment(flags);
}

/** For the commands that would have no release to work on, whatever the reason. */
export function refuseUnreachedEnvironment(flags: WorkspaceFlags, loads: readonly Load[]): void {
  if (!skipsAll(flags, loads)) return;
  const found = declaredBelow(loads);
  if (!found) throw undefinedEnvironment(flags);
  const [below, root] = found.map(({ file }) => relativePath(normalizePath('.'), file));
  throw new UsageError(
    `${below} defines the environment "${flags.environment}", but helmfile never gets there: it skips ${root}, which does not. Declare it there too.`,
  );
}

function skipsAll({ environment }: WorkspaceFlags, loads: readonly Load[]): boolean {
  const roots = loads.flatMap(({ roots }) => roots);
  return Boolean(environment) && roots.length > 0 && roots.every(({ state }) => state.skipped);
}

function undefinedEnvironment({ environment }: WorkspaceFlags): UsageError {
  return new UsageError(`No state file defines the environment "${environment}".`);
}

/** A skipped file has no sub-helmfiles, so they are looked for in the environments that it has. */
function declaredBelow(loads: readonly Load[]): [below: State, root: State] | undefined {
  for (const { options, roots, environment: wanted } of loads) {
    const declared = roots.flatMap(({ state }) => [...state.environments.keys()]);
    for (const environment of new Set(['default', ...declared])) {
      const found = load({ ...options, environment }).visits.find(
        ({ parent, state }) => parent && state.environments.has(wanted),
      );
      let root = found;
      while (root?.parent) root = root.parent;
      if (found && root) return [found.state, root.state];
    }
  }
  return undefined;
}

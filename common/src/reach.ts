// Which releases helmfile acts on, given the `-l` flags of a command. The `selectors` of a
// `helmfiles` entry replace those flags in that sub-helmfile, and can make a newer helmfile skip it
// whole.
import { capabilitiesOf } from './capabilities';
import type { Deployment, Release, StateFile } from './protocol';
import { labelsOf, matchSelectors, parseSelectors, type Selector } from './selectors';

/** The `selectors` that one `helmfiles` entry sets. They are alternatives, as with repeated `-l`. */
export type SelectorOverride = readonly Selector[];

/**
 * What selects the releases of a state file, or undefined if helmfile does not even load the file.
 * `overrides` are those of the `helmfiles` entries on the way to it, outermost first.
 */
export function selectorsInForce(
  command: readonly Selector[],
  overrides: readonly SelectorOverride[],
  helmfileVersion: string | undefined,
): readonly Selector[] | undefined {
  const isRuledOut = overrides.some((override) => rulesOut(override, command));
  if (isRuledOut && capabilitiesOf(helmfileVersion).skipsContradicted) return undefined;
  return overrides.at(-1) ?? command;
}

/** An enabled release that a run loads, with the overrides between the run's first file and it. */
export interface ReachableRelease {
  release: Release;
  overrides: SelectorOverride[];
  helmfileVersion: string | undefined;
}

/**
 * By the key of each state file that a run can come to, the overrides on the way there. `start` is a
 * file below the entry that is run by itself. What was set above it then has no effect.
 */
export function overridesByState(
  deployment: Deployment,
  start?: StateFile,
): Map<string, SelectorOverride[]> {
  const found = new Map<string, SelectorOverride[]>();
  for (const [key, chain] of includeChains(deployment)) {
    if (start && !chain.includes(start)) continue;
    const overrides = chain
      .slice(start ? chain.indexOf(start) + 1 : 0)
      .filter(({ setsSelectors }) => setsSelectors)
      .map(({ selectors = [] }) => parseSelectors(selectors));
    found.set(key, overrides);
  }
  return found;
}

export function reachableReleases(deployment: Deployment, start?: StateFile): ReachableRelease[] {
  const byState = overridesByState(deployment, start);
  const { helmfileVersion } = deployment;
  return deployment.releases.flatMap((release) => {
    const overrides = byState.get(release.state);
    return release.enabled && overrides ? { release, overrides, helmfileVersion } : [];
  });
}

export function reachedReleases(
  reachable: readonly ReachableRelease[],
  command: readonly Selector[],
): Release[] {
  return reachable.flatMap(({ release, overrides, helmfileVersion }) => {
    const selectors = selectorsInForce(command, overrides, helmfileVersion);
    return selectors && matchSelectors(selectors, labelsOf(release)) ? release : [];
  });
}

/** By the key of each state file: the files that lead to it, outermost first, and itself last. */
export function includeChains({ states }: Deployment): Map<string, StateFile[]> {
  const byKey = new Map(states.map((state) => [state.key, state]));
  const chainOf = (key: string | undefined): StateFile[] => {
    const state = key === undefined ? undefined : byKey.get(key);
    return state ? [...chainOf(state.parent), state] : [];
  };
  return new Map(states.map(({ key }) => [key, chainOf(key)]));
}

/** Whether no release could match both the entry's selectors and the command's. */
function rulesOut(override: SelectorOverride, command: readonly Selector[]): boolean {
  if (command.length === 0 || override.length === 0) return false;
  return command.every((one) => override.every((other) => contradict(one, other)));
}

/** Whether two selectors demand different values for one key. */
function contradict(first: Selector, second: Selector): boolean {
  return first.some(
    (one) =>
      !one.negated &&
      second.some((other) => !other.negated && one.key === other.key && one.value !== other.value),
  );
}

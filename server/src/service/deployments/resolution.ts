// Replaces what could not be told without running something by the real helmfile's answer.
import { groupBy } from '../../../../common/src/collections';
import {
  unknownText,
  type Deployment,
  type Release,
  type Resolution,
  type Selection,
  type StateFile,
} from '../../../../common/src/protocol';
import { reachableReleases, reachedReleases } from '../../../../common/src/reach';
import { labelsOf, matchSelectors, parseSelectors } from '../../../../common/src/selectors';
import type { Listing } from '../../state';
import { nativePath, normalizePath } from '../../text/paths';
import { readBuild, type BuiltRelease, type BuiltState } from './build-output';

export const keysOf = (releases: readonly { key: string }[]) => releases.map(({ key }) => key);

export function fillUnknowns(own: Deployment, resolution: Resolution): Deployment {
  const unmatched = readBuild(resolution.build, own.cwd, own.environment);
  const isEnabled = enabledBy(resolution.list);
  const builtFor = new Map<StateFile, BuiltState | undefined>();
  for (const state of own.states) {
    const index = unmatched.findIndex(({ file }) => file === normalizePath(state.file));
    builtFor.set(state, index < 0 ? undefined : unmatched.splice(index, 1)[0]);
  }
  // These are the states that an unknown had hidden, such as a remote sub-helmfile. They go first,
  // as sub-helmfiles run first.
  const parent = own.states.findLast((state) => state.parent === undefined)?.key;
  const hidden = unmatched.map((built, index): [StateFile, BuiltState] => {
    const key = `${built.file}#resolved${index}`;
    return [{ key, file: nativePath(built.file), parent, ...built.settings }, built];
  });

  const states: StateFile[] = [];
  const releases: Release[] = [];
  for (const [state, built] of [...hidden, ...builtFor]) {
    const ours = own.releases.filter((release) => release.state === state.key);
    states.push({ ...state, ...built?.settings });
    const fallback = own.gaps.find(({ place }) => place?.file === state.file)?.place;
    releases.push(...resolveState(state, ours, built?.releases ?? [], isEnabled, fallback));
  }
  return { ...own, states, releases, gaps: [], failures: [] };
}

/** Applies well-formed selectors to a deployment that the real helmfile resolved. */
export function selectResolved(deployment: Deployment, selectors: readonly string[]): Selection {
  const command = parseSelectors(selectors);
  const matched = deployment.releases.filter(
    (release) => release.enabled && matchSelectors(command, labelsOf(release)),
  );
  const reached = reachedReleases(reachableReleases(deployment), command);
  return { matched: keysOf(matched), reached: keysOf(reached), undecided: [] };
}

function resolveState(
  state: StateFile,
  ours: readonly Release[],
  built: readonly BuiltRelease[],
  isEnabled: (release: BuiltRelease) => boolean,
  fallback: Release['declaration'] | undefined,
): Release[] {
  const left = new Set(ours);
  const take = (fits: (release: Release) => boolean) => {
    for (const release of left) if (fits(release) && left.delete(release)) return release;
    return undefined;
  };
  // Exact matches are paired first, so that a release with an unknown name cannot take another's
  // place.
  const exact = built.map((real) =>
    take(({ id, chart }) => id === real.id && chart === real.chart),
  );
  const start = { line: 0, character: 0 };
  const resolved = built.map((real, index): Release => {
    const ours = exact[index] ?? take((release) => mayBe(release, real));
    return {
      ...real,
      key: ours?.key ?? `${state.key}#${real.id}#${index}`,
      state: state.key,
      enabled: ours?.unknown.length === 0 ? ours.enabled : isEnabled(real),
      localChart: ours?.localChart,
      inputs: ours?.inputs,
      declaration: ours?.declaration ??
        fallback ?? { file: state.file, range: { start, end: start } },
      unknown: [],
    };
  });
  // helmfile does not print the releases that an entry's `selectors` filter out, so ours are kept.
  const filtered = state.selectors ? [...left].filter(({ unknown }) => unknown.length === 0) : [];
  const byId = groupBy([...resolved, ...filtered], ({ id }) => id);
  for (const release of resolved)
    release.needs = release.needs.flatMap((id) => keysOf(byId.get(id) ?? []));
  return [...resolved, ...filtered];
}

/** Whether all that we know of a release agrees with helmfile's. */
function mayBe(release: Release, real: BuiltRelease): boolean {
  return (['name', 'namespace', 'chart'] as const).every(
    (field) => release[field] === unknownText || release[field] === real[field],
  );
}

/** Only `list` tells whether a condition holds. It leaves out the disabled under a selector. */
function enabledBy(list: string): (release: BuiltRelease) => boolean {
  const rows = JSON.parse(list.trim() || '[]') as Listing['rows'] | null;
  const identify = (name: string, namespace: string, labels: string) =>
    JSON.stringify([name, namespace, labels.split(',').sort()]);
  const enabled = new Set(
    rows?.filter((row) => row.enabled).map((row) => identify(row.name, row.namespace, row.labels)),
  );
  return ({ name, namespace, labels }) =>
    enabled.has(identify(name, namespace, labels.map((label) => label.join(':')).join(',')));
}

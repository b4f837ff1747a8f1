// Works out what `helmfile list --skip-charts` prints, and how it exits.
import { capabilitiesOf, type Capabilities } from '../../../../common/src/capabilities';
import { groupBy } from '../../../../common/src/collections';
import { unknownText, type UnknownField } from '../../../../common/src/protocol';
import { parseSelector, parseSelectors } from '../../../../common/src/selectors';
import { compareText, type Unknown } from '../../template';
import {
  effective,
  isCertain,
  isUnknown,
  textOf,
  type Effective,
  type Fault,
  type Load,
  type LoadedRelease,
  type State,
} from '../model';
import { statesReached, matchRelease, type ReachedState } from './select';

interface ListRow {
  readonly name: string;
  readonly namespace: string;
  readonly enabled: boolean | typeof unknownText;
  readonly installed: boolean | typeof unknownText;
  /** `key:value,key:value`, sorted by key. */
  readonly labels: string;
  readonly chart: string;
  readonly version: string;
}

export interface Listing {
  /** 1 where helmfile would fail, and 3 where no release matches. */
  readonly exitCode: 0 | 1 | 3;
  readonly rows: readonly ListRow[];
  /** The faults that helmfile would fail on. */
  readonly faults: readonly Fault[];
  /** Why it does not exit 0, where no fault in a file is the cause. */
  readonly message?: string;
  /** What makes a field unknown, or may add or remove rows. */
  readonly unknowns: readonly Unknown[];
}

const unlisted: readonly UnknownField[] = ['needs', 'kubeContext'];

export function listReleases(load: Load, selectorTexts: readonly string[]): Listing {
  const parsed = selectorTexts.map(parseSelector);
  const reached = statesReached(load, parseSelectors(selectorTexts));
  const selected = reached.map(listedIn);
  const releases = selected.flat();
  const has = capabilitiesOf(load.options.helmfileVersion);
  const faults = stoppingFaults(load, reached, selected, has);

  // helmfile parses a selector only once it comes to a file that the selector applies to.
  const applies = reached.some(({ visit, isCommand }) => isCommand && !visit.state.skipped);
  const message =
    load.refusal ?? (applies ? parsed.flatMap(({ errors }) => errors)[0]?.message : undefined);
  if (message !== undefined || faults.length > 0) {
    return { exitCode: 1, rows: [], faults, message, unknowns: [] };
  }

  const unknowns = [
    ...reached.flatMap(({ visit }) => visit.state.unknownContent.map(({ unknown }) => unknown)),
    ...reached.flatMap(
      ({ visit }) => visit.selectors?.flatMap(({ unknown }) => unknown ?? []) ?? [],
    ),
    ...releases
      .flatMap((release) => release.unknowns)
      .flatMap(({ field, unknown }) => (unlisted.includes(field) ? [] : unknown)),
  ];
  if (releases.length > 0 || unknowns.length > 0) {
    const rows = reached.flatMap(({ visit }, index) =>
      (selected[index] ?? []).map((release) => rowOf(release, visit.state)),
    );
    if (has.listGathersRows)
      rows.sort((a, b) => compareText(a.namespace, b.namespace) || compareText(a.name, b.name));
    return { exitCode: 0, rows, faults, unknowns };
  }
  return { exitCode: 3, rows: [], faults, unknowns, message: noMatch(load, selectorTexts) };
}

/** Disabled releases are listed too, but only where no selector applies. */
function listedIn({ visit, selectors }: ReachedState): readonly LoadedRelease[] {
  const { releases } = visit.state;
  if (selectors?.length === 0) return releases;
  return releases.filter((release) => matchRelease(release, selectors) !== false);
}

function stoppingFaults(
  load: Load,
  reached: readonly ReachedState[],
  selected: readonly (readonly LoadedRelease[])[],
  { listReadsLock }: Capabilities,
): Fault[] {
  const visits = reached.map(({ visit }) => visit);
  const entered = new Set(visits.map(({ include }) => include));
  const parsed = new Set(
    visits.flatMap(({ state, selectors = [] }) =>
      state.skipped ? [] : selectors.map(({ value }) => value),
    ),
  );
  const found = visits.flatMap(({ state }, index) => {
    const listed = new Set(selected[index]);
    const duplicates = groupBy([...listed].filter(isCertain), ({ id }) => id);
    const unmet = state.includes.flatMap((include) => (entered.has(include) ? [] : include.faults));
    return state.faults.filter((fault) => {
      if (fault.kind === 'duplicate-release') {
        return listed.has(fault.release) && (duplicates.get(fault.release.id)?.length ?? 0) > 1;
      }
      if (fault.stops !== 'list' || unmet.includes(fault)) return false;
      if (fault.kind === 'selector-syntax') return parsed.has(fault.selector);
      // helmfile opens the lock file only for the releases that it has selected.
      if (fault.origin.file === state.lockFile) return listReadsLock && listed.size > 0;
      return fault.kind !== 'not-locked' || (listReadsLock && listed.has(fault.release));
    });
  });
  const ofStates = new Set(load.visits.flatMap(({ state }) => state.faults));
  return [
    ...found,
    ...load.faults.filter((fault) => fault.stops === 'list' && !ofStates.has(fault)),
  ];
}

function rowOf(release: LoadedRelease, { commonLabels, scope: { has } }: State): ListRow {
  const shown = new Map<string, Effective>(release.ownLabels);
  for (const [key, entry] of has.listRepeatsCommonLabels ? commonLabels : []) {
    if (shown.has(key)) shown.set(key, effective(textOf(entry.value), entry));
  }
  const labels = [...shown].sort(([a], [b]) => compareText(a, b));
  return {
    name: release.name.value,
    namespace: release.namespace.value,
    enabled:
      release.enabled && isUnknown(release, 'enabled', 'presence') ? unknownText : release.enabled,
    installed: isUnknown(release, 'installed') ? unknownText : release.installed,
    labels: labels
      .map(([key, { value }]) => `${key}:${value}`)
      .join()
      .replace(/^,+|,+$/g, ''),
    chart: release.chart.value,
    version: (has.listReadsLock ? release.version : release.writtenVersion).value,
  };
}

function noMatch({ environment, visits }: Load, selectors: readonly string[]): string {
  const found = `no releases found that matches specified selector(${selectors.join(', ')}) and environment(${environment}), in any helmfile`;
  const isUndefined = visits.length > 0 && visits.every(({ state }) => state.skipped);
  return isUndefined ? `${found}. No state file defines the environment "${environment}".` : found;
}

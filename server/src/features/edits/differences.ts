// Says in what the releases of a load differ after a change.
import { entriesOf } from '../../charts';
import {
  isContainer,
  localChart,
  placeOf,
  releaseValues,
  selectReleases,
  type Load,
  type LoadedRelease,
  type State,
} from '../../state';
import type { KeyPath } from '../../state/schema';
import {
  formatValue,
  OpenMap,
  replacePlaceholders,
  Unknown,
  unknownInText,
  type Value,
} from '../../template';
import type { Span } from '../../text/spans';
import { movedPath } from '../documents/changed-files';
import type { LoadPair, Trial } from '../documents/trial';

export interface Side {
  readonly load: Load;
  readonly state: State;
  readonly release: LoadedRelease;
  /** Its place among the releases of its load. */
  readonly index: number;
  /** Whether a run without `-l` acts on it, or may. */
  readonly isReached: boolean;
}

export type Aspect =
  | 'name'
  | 'namespace'
  | 'context'
  | 'chart'
  | 'version'
  | 'labels'
  | 'needs'
  | 'selection'
  | 'files';

/** A release that differs. One that comes or goes has only one side, and nothing else. */
export interface ReleaseDifference {
  readonly before: Side | undefined;
  readonly after: Side | undefined;
  /** What a fault kept us from knowing before the change is left out. */
  readonly aspects: readonly Aspect[];
  readonly values: readonly ValueDifference[];
}

export interface ValueDifference {
  readonly path: KeyPath;
  /** Where the value in force is written. */
  readonly before: Span | undefined;
  readonly after: Span | undefined;
  /** Set where a fault kept us from knowing the value before the change. */
  readonly wasHidden: boolean;
}

/** It yields undefined for a release that stays as it is, so that the caller can pause. */
export function* differencesOf(
  trial: Trial,
  pair: LoadPair,
): Generator<ReleaseDifference | undefined, void> {
  const [old, next] = [sidesOf(pair.before), sidesOf(pair.after)];
  const byKey = new Map(next.map((side) => [side.release.key, side]));
  // No change that we offer reorders releases, while a key changes with a name or a file.
  const partners = new Map(
    old.map(({ release, index }) => [
      release,
      old.length === next.length ? next[index] : byKey.get(release.key),
    ]),
  );
  const { edits, creations = [], moves = [] } = trial.change;
  const editsOnlyStates =
    creations.length + moves.length === 0 &&
    edits.every(({ span }) => trial.snapshot.roleOf(span.file) === 'state');
  for (const before of old) {
    const after = partners.get(before.release);
    if (!after) {
      yield { before, after, aspects: [], values: [] };
      continue;
    }
    // A state that the change does not reach is reused whole, which spares rendering its values.
    if (editsOnlyStates && before.state === after.state && before.isReached === after.isReached)
      continue;
    const was = factsOf(
      before,
      (path) => movedPath(trial.change.moves, path),
      (need) => partners.get(need)?.release.key,
    );
    const is = factsOf(
      after,
      (path) => path,
      (need) => need.key,
    );
    const aspects = (Object.keys(was) as Aspect[]).filter(
      (aspect) => was[aspect] !== undefined && was[aspect] !== is[aspect],
    );
    const values = differingValues(valuesOf(before).values, valuesOf(after).values);
    yield aspects.length + values.length > 0 ? { before, after, aspects, values } : undefined;
  }
  const paired = new Set(partners.values());
  for (const after of next)
    if (!paired.has(after)) yield { before: undefined, after, aspects: [], values: [] };
}

export function sidesOf(load: Load): Side[] {
  const { reached, undecided } = selectReleases(load, []);
  const inRun = new Set([...reached, ...undecided]);
  return load.visits
    .flatMap(({ state }) => state.releases.map((release) => ({ state, release })))
    .map((own, index) => ({ ...own, load, index, isReached: inRun.has(own.release) }));
}

function valuesOf({ load, state, release }: Side) {
  return releaseValues(load, state, release);
}

/** Texts that are equal where nothing has changed. Paths and releases are named as after the change. */
function factsOf(
  side: Side,
  pathAfter: (path: string) => string,
  keyAfter: (release: LoadedRelease) => string | undefined,
): Record<Aspect, string | undefined> {
  const { load, state, release } = side;
  const known = ({ value, unknown }: { value: string; unknown?: Unknown | undefined }) =>
    unknown?.failed ? undefined : value;
  const unless = (fields: readonly string[], fact: unknown) =>
    release.unknowns.some(({ field, unknown }) => unknown.failed && fields.includes(field))
      ? undefined
      : JSON.stringify(fact);
  const chart = localChart(load, state, release);
  const labels = [...release.labels].filter(([, { from }]) => from !== 'built-in');
  const { paths } = valuesOf(side);
  return {
    name: known(release.name),
    namespace: known(release.namespace),
    context: known(release.kubeContext),
    chart: chart?.exists ? pathAfter(chart.folder) : known(release.chart)?.concat(' as written'),
    version: known(release.version),
    labels: unless(
      ['labels'],
      labels.map(([key, { value }]) => [key, value]),
    ),
    needs: unless(
      ['needs'],
      release.needs.map(({ targets }) => targets.map(keyAfter)),
    ),
    selection: unless(['presence', 'enabled', 'installed'], [side.isReached, release.installed]),
    files: paths.some(({ unknown }) => unknown?.failed)
      ? undefined
      : JSON.stringify(
          paths.flatMap((one) => (one.remote ? one.target : one.files.map(pathAfter))),
        ),
  };
}

function differingValues(before: Value, after: Value): ValueDifference[] {
  const found: ValueDifference[] = [];
  const compare = (
    [was, is]: [Value | undefined, Value | undefined],
    place: () => Omit<ValueDifference, 'wasHidden'>,
    above: readonly Value[],
    isHiddenAbove = false,
  ): void => {
    if (was === is) return;
    if (!isContainer(was) || !isContainer(is) || Array.isArray(was) !== Array.isArray(is)) {
      if (identityOf(was) !== identityOf(is))
        found.push({ ...place(), wasHidden: isHiddenAbove || isHidden(was) });
      return;
    }
    // A template can make a map hold itself.
    if (above.includes(was)) return;
    const [old, next] = [new Map(entriesOf(was)), new Map(entriesOf(is))];
    for (const key of new Set([...old.keys(), ...next.keys()])) {
      // The placeholder of an unknown key spells out its offset, which an edit moves.
      if (typeof key === 'string' && unknownInText(key)) continue;
      const own = () => ({
        path: [...place().path, key],
        before: placeOf(was, key)?.origin,
        after: placeOf(is, key)?.origin,
      });
      compare([old.get(key), next.get(key)], own, [...above, was], isHiddenAbove || isHidden(was));
    }
  };
  compare([before, after], () => ({ path: [], before: undefined, after: undefined }), []);
  return found;
}

function isHidden(value: Value | undefined): boolean {
  if (typeof value === 'string') return unknownInText(value)?.failed === true;
  const unknown = value instanceof OpenMap ? value.unknown : value;
  return unknown instanceof Unknown && unknown.failed;
}

/** Two unknowns count as the same, since nothing can be said of them. */
function identityOf(value: Value | undefined): string {
  if (value === undefined) return 'absent';
  if (value instanceof Unknown) return value.failed ? 'failed' : 'unknown';
  if (isContainer(value)) return Array.isArray(value) ? 'list' : 'map';
  return `${typeof value} ${replacePlaceholders(formatValue(value))}`;
}

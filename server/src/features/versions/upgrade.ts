// Says what another version of its chart would do to a release, and how to get there. It edits nothing.
import { splitTag } from '../../../../common/src/chart-address';
import type { ChartUpgrade, PlacedEdit, UpgradeSide } from '../../../../common/src/chart-protocol';
import {
  checkValues,
  entriesOf,
  finished,
  ifKnown,
  plainOf,
  renderRelease,
  UnknownChart,
  valuesWithDefaults,
  type Chart,
  type KeyCursor,
  type ReleaseInLoad,
} from '../../charts';
import { dotted, meantBy, type TextEdit } from '../../rules';
import { isContainer, placeOf } from '../../state';
import type { KeyPath } from '../../state/schema';
import { replacePlaceholders, type Value } from '../../template';
import type { Snapshot } from '../../workspace';
import { placeName } from '../documents/places';
import { shownName } from '../documents/secrets';
import { clusterOf } from '../inspection/release-rendering';
import { isWithinRange, lockEdit, movesOf, versionEdit } from './version-edit';

/** Nothing here is masked. The caller adds the secrets, by which the client masks it. */
export function upgradeOf(
  snapshot: Snapshot,
  subject: ReleaseInLoad,
  version: string,
): Omit<ChartUpgrade, 'secrets'> {
  const { charts } = snapshot;
  const { load, state, release } = subject;
  const old = ifKnown(() => charts.chartOf(load, state, release));
  const chart = chartAt(snapshot, subject, version);
  const wanted = charts.wantedBy(load, state, release);
  const available = (wanted && charts.versionsOf(wanted)) ?? [];
  // Without a version of its own, a release may have one in its chart's address.
  const written = release.writtenVersion.value || splitTag(release.chart.value).tag;
  const isLocked = state.lockFile !== undefined && release.version.origin?.file === state.lockFile;
  const needsEdit = !(isLocked && isWithinRange(written, version));
  const edit = needsEdit ? versionEdit(snapshot, subject, written, version, available) : undefined;
  const lock =
    edit || !needsEdit ? lockEdit(snapshot, subject, version, edit ? [edit] : []) : undefined;
  const placed = (one: TextEdit | undefined): PlacedEdit | undefined =>
    one && { ...snapshot.place(one.span), text: one.text };
  const others = movesOf(snapshot, [edit ?? [], lock ?? []].flat()).filter(
    (move) => move.release !== release,
  );
  return {
    chart: chart.metadata.name,
    before: old && sideOf(snapshot, subject, old),
    after: sideOf(snapshot, subject, chart),
    lost: old ? lostValues(snapshot, subject, old, chart) : [],
    changesCrds: old !== undefined && definitionsOf(old) !== definitionsOf(chart),
    edit: placed(edit),
    lockEdit: placed(lock),
    isLocked,
    others: [
      ...new Set(others.map((move) => `${shownName(move.release)} in ${move.load.environment}`)),
    ],
  };
}

function chartAt(
  { charts }: Snapshot,
  { load, state, release }: ReleaseInLoad,
  version: string,
): Chart {
  try {
    return charts.chartOf(load, state, release, version);
  } catch (error) {
    if (error instanceof UnknownChart)
      throw new Error(`Version ${version} cannot be read, since ${error.message}.`, {
        cause: error,
      });
    throw error;
  }
}

function sideOf(snapshot: Snapshot, subject: ReleaseInLoad, chart: Chart): UpgradeSide {
  const { charts } = snapshot;
  const { load, state, release } = subject;
  const rendering = renderRelease(charts, load, state, release, {
    chart,
    cluster: clusterOf(snapshot, subject),
  });
  const values = ifKnown(() => valuesWithDefaults(charts, load, state, release, chart));
  const side = {
    version: chart.metadata.version,
    values: replacePlaceholders(JSON.stringify(plainOf(values ?? new Map()))),
  };
  switch (rendering.kind) {
    case 'rendered':
      return {
        ...side,
        manifests: rendering.manifests.map(({ text }) => replacePlaceholders(text)),
        unapplied: [...rendering.unapplied],
      };
    case 'failed':
      return { ...side, problem: `Helm would fail. ${replacePlaceholders(rendering.message)}` };
    case 'unknown':
      return { ...side, problem: `It cannot be rendered, since ${rendering.reason}.` };
    case 'faulty-values':
      return { ...side, problem: 'Its values have problems, which the Problems view explains.' };
  }
}

/** The outermost of the user's keys that the old chart can read and the new one cannot. */
function lostValues(
  snapshot: Snapshot,
  { load, state, release }: ReleaseInLoad,
  old: Chart,
  chart: Chart,
): ChartUpgrade['lost'] {
  const check = (one: Chart) =>
    finished(checkValues(snapshot.charts, load, state, release, { chart: one, keysOnly: true }));
  const [before, { given, keys: top }] = [check(old).keys, check(chart)];
  if (!before || !top) return undefined;
  const lostIn = (
    container: Value,
    above: KeyPath,
    was: KeyCursor,
    is: KeyCursor,
  ): NonNullable<ChartUpgrade['lost']> =>
    entriesOf(container).flatMap(([step, value]) => {
      const [path, then, now] = [[...above, step], was.step(step), is.step(step)];
      if (!then.isRead || now.isWhole) return [];
      if (now.isRead) return lostIn(value, path, then, now);
      const place = isContainer(container) ? placeOf(container, step) : undefined;
      const meant = typeof step === 'string' ? meantBy(top, given, path) : undefined;
      return {
        key: dotted(path),
        place: place && placeName(snapshot, place.keyOrigin ?? place.origin),
        meant: meant && dotted(meant),
      };
    });
  return lostIn(given, [], before, top);
}

function definitionsOf({ files, subcharts }: Chart): string {
  const own = files
    .filter(({ name }) => name.startsWith('crds/'))
    .map(({ bytes }) => bytes.toString());
  return [...own, ...subcharts.map(definitionsOf)].sort().join('');
}

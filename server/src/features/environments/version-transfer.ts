// Finds the edit that gives a release the chart version which it has in another environment.
import { splitTag } from '../../../../common/src/chart-address';
import type { VersionTransfer } from '../../../../common/src/environments-protocol';
import { ifKnown, type ReleaseInLoad } from '../../charts';
import { localChart, type Load, type LoadedRelease } from '../../state';
import type { Snapshot } from '../../workspace';
import { shownName } from '../documents/secrets';
import { loadAfter } from '../documents/trial';
import { movesOf, versionEdit } from '../versions/version-edit';

export function versionTransfer(
  snapshot: Snapshot,
  from: ReleaseInLoad,
  to: ReleaseInLoad,
  canEdit: (file: string) => boolean,
): VersionTransfer {
  const impossible = (reason: string): VersionTransfer => ({ kind: 'impossible', reason });
  const obstacle = obstacleIn(from) ?? obstacleIn(to);
  if (obstacle) return impossible(obstacle);
  if (chartNameOf(from.release) !== chartNameOf(to.release))
    return impossible(`${named(to)} has another chart than in ${from.load.environment}.`);
  const version = versionOf(from.release);
  if (!version) return impossible(`${named(from)} declares no version. Give it one first.`);
  if (version === versionOf(to.release)) return { kind: 'same', version };

  const { load, state, release } = to;
  const { charts } = snapshot;
  // A range is kept only where the index decides what it comes to. Under a lock file it may stay put.
  const wanted = state.lockFile ? undefined : ifKnown(() => charts.wantedBy(load, state, release));
  const available = (wanted && charts.versionsOf(wanted)) ?? [];
  const written = release.writtenVersion.value || splitTag(release.chart.value).tag;
  const edit = versionEdit(snapshot, to, written, version, available);
  if (!edit || !canEdit(edit.span.file)) {
    return impossible(
      `No text of the workspace sets the version of ${named(to)} alone. Set ${version} where it comes from.`,
    );
  }
  const others = movesOf(snapshot, [edit]).filter((move) => move.release !== release);
  return {
    kind: 'edit',
    version,
    edit: { ...snapshot.place(edit.span), text: edit.text },
    others: [...new Set(others.map(named))],
    outdatesLock: loadAfter(snapshot, load, [edit]).faults.some(
      (fault) => fault.kind === 'not-locked' && fault.release.key === release.key,
    ),
  };
}

function obstacleIn(subject: ReleaseInLoad): string | undefined {
  const { load, state, release } = subject;
  const unknown = release.chart.unknown ?? release.version.unknown;
  if (unknown) return `The version of ${named(subject)} is not known, since ${unknown.reason}.`;
  if (!localChart(load, state, release)) return undefined;
  return `${named(subject)} has a local chart, whose version is that of its Chart.yaml.`;
}

function named({ load, release }: { load: Load; release: LoadedRelease }): string {
  return `${shownName(release)} in ${load.environment}`;
}

/** The locked version, where there is a lock file. */
function versionOf(release: LoadedRelease): string {
  return release.version.value || splitTag(release.chart.value).tag;
}

/** Environments often take one chart from different repositories. */
function chartNameOf({ chart }: LoadedRelease): string | undefined {
  return splitTag(chart.value).chart.split('/').at(-1);
}

// Builds the rows of Compare Environments as plain data.
import { splitTag } from '../../../../common/src/chart-address';
import { groupBy } from '../../../../common/src/collections';
import type { Deployment, Release } from '../../../../common/src/protocol';
import { satisfiesConstraint } from '../../../../common/src/version-ranges';
import { listed } from '../../../../common/src/wording';
import { targetKey, type InstalledChart, type Target } from '../../cluster/model/types';
import type { ReleaseRow } from '../../ui/tree/nodes';
import { staleReason, statusAppearance } from '../release-status';
import type { Counterparts, Declared } from './matching';
import type { TableCell, TableRow } from './messages';

/** Where the live side comes from. There is none until the user has connected. */
export interface LiveSource {
  rowOf(deployment: Deployment, release: Release): ReleaseRow;
  chartOf(target: Target): InstalledChart | undefined;
}

export function tableRows(
  deployments: Deployment[],
  matched: Counterparts[],
  live: LiveSource | undefined,
): TableRow[] {
  const byName = groupBy(matched, ([first]) => first?.release.name);
  return matched.map((all) => {
    const distinct = (read: (release: Release) => string) => [
      ...new Set(all.map(({ release }) => read(release))),
    ];
    const hasNamesake = (byName.get(all[0]?.release.name)?.length ?? 0) > 1;
    const place = hasNamesake && listed(distinct(placeOf).filter(Boolean));
    const charts = distinct(({ chart }) => splitTag(chart).chart);
    const cells = deployments.map((deployment) => {
      const own = all.find((one) => one.deployment === deployment);
      return own ? cellOf(own, all, charts.length > 1, live) : absentCell(deployment);
    });
    return {
      id: all[0]?.release.key ?? '',
      name: distinct(({ name }) => name).join(' / '),
      detail: [charts.length === 1 && charts[0], place && `in ${place}`].filter(Boolean).join(' '),
      differs: new Set(cells.map(({ declared }) => declared)).size > 1,
      cells,
    };
  });
}

const placeOf = ({ kubeContext, namespace }: Release) =>
  [kubeContext, namespace].filter(Boolean).join('/');

function versionOf({ localChart, version, chart }: Release): string {
  return localChart ? (localChart.version ?? '') : version || splitTag(chart).tag;
}

function absentCell({ failures, gaps }: Deployment): TableCell {
  const doubt = failures[0]?.message ?? gaps[0]?.reason;
  return { declared: doubt === undefined ? 'not declared' : 'not known', tooltip: doubt ?? '' };
}

function cellOf(
  own: Declared,
  all: Counterparts,
  namesChart: boolean,
  live: LiveSource | undefined,
): TableCell {
  const { release } = own;
  const { key, chart, enabled, installed, localChart, unknown } = release;
  const version = versionOf(release) || (localChart ? 'local' : 'newest');
  const declared = [
    namesChart ? `${splitTag(chart).chart} ${version}` : version,
    !enabled && 'disabled',
    !installed && 'installed: false',
    unknown.some(({ field }) => ['presence', 'enabled', 'installed'].includes(field)) &&
      'may be off',
  ];
  const { lines = [], ...status } = live ? liveSide(own, all, live) : {};
  return {
    key,
    declared: declared.filter(Boolean).join(' · '),
    ...status,
    tooltip: [release.id, chart, ...unknown.map(({ reason }) => reason), ...lines].join('\n'),
  };
}

function liveSide({ deployment, release }: Declared, all: Counterparts, live: LiveSource) {
  const { target, status } = live.rowOf(deployment, release);
  const { word, tone } = statusAppearance(status);
  const isThere = status.kind === 'recorded' && status.record.status !== 'uninstalled';
  const installed = target && isThere ? live.chartOf(target)?.version : undefined;
  const wanted = versionOf(release);
  const isOther =
    !!installed &&
    !!wanted &&
    installed !== wanted &&
    satisfiesConstraint(wanted, installed) === false;
  // Environments that name no context of their own all show the release of the current one.
  const twins = all.flatMap((other) => {
    const theirs =
      other.deployment !== deployment && live.rowOf(other.deployment, other.release).target;
    return theirs && target && targetKey(theirs) === targetKey(target)
      ? other.deployment.environment
      : [];
  });
  const stale = staleReason(status);
  const words = [
    [word, installed].filter(Boolean).join(' '),
    isOther && 'not as declared',
    stale !== undefined && 'stale',
    isThere && twins.length > 0 && `same target as ${listed(twins, 3)}`,
  ];
  const lines = [
    target && `Context: ${target.context} (${target.server})`,
    'reason' in status ? status.reason : stale,
  ];
  return {
    live: words.filter(Boolean).join(' · '),
    tone: isOther && tone === 'good' ? ('warning' as const) : tone,
    lines: lines.filter((line): line is string => !!line),
  };
}

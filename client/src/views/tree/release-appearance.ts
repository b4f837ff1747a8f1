// Decides what the row of one release says: its status, notes, version drift and tooltip.
import type { Release } from '../../../../common/src/protocol';
import { satisfiesConstraint } from '../../../../common/src/version-ranges';
import type { InstalledChart } from '../../cluster/model/types';
import type { ReleaseRow, RowNote, UndeclaredRow } from '../../ui/tree/nodes';
import type { RowAppearance } from '../../ui/tree/rows';
import { withQuotes } from '../quoted';
import {
  iconTells,
  isQuietHealth,
  needsRecovery,
  staleReason,
  statusAppearance,
} from '../release-status';
import { contextIn, nameIn, namespaceIn, type Distinction } from './siblings';

export interface RowContext {
  notes: RowNote[];
  chart: InstalledChart | undefined;
  /** The newest version of the declared chart, where that is newer than the release takes. */
  newer?: string | undefined;
  /** Why the release has failed, where it has. */
  failure?: string | undefined;
  distinction?: Distinction | undefined;
  /** The row comes from the last good load of a file that is broken now. */
  outdated: boolean;
  expandable: boolean;
}

/** Something worth a few words on the row, and a sentence in its tooltip. */
type Note = Omit<RowNote, 'kind'> & Partial<Pick<RowNote, 'kind'>>;
type AnyRow = ReleaseRow | UndeclaredRow;

export function releaseAppearance(row: AnyRow, context: RowContext): RowAppearance {
  const { release, status } = row;
  const { word, icon, tone } = statusAppearance(status);
  const [name, namespace] = [nameIn(row), namespaceIn(row)];
  const { label = name, place = [], omitsNamespace = false } = context.distinction ?? {};
  const notes = allNotes(row, context);
  const revision = status.kind === 'recorded' ? status.record.revision : undefined;
  const version = hasVersionDrift(row, context)
    ? undefined
    : (context.chart?.version ?? (release && declaredVersion(release)));

  const newer = context.newer && `${context.newer} available`;
  const said = [word, ...textsOf(notes)];
  const running = context.notes.some((note) => note.kind === 'running');
  const idle = release && !isWanted(release) && status.kind !== 'recorded';
  const troubled = notes.some((note) => note.attention);
  const stuck = needsRecovery(status, context.notes);
  return {
    label,
    // A narrow view cuts off the end, so what sets this row apart comes first.
    description: joined(
      [
        ...place,
        !running && !iconTells(status) && word,
        ...textsOf(notes.filter((note) => !canWait(note) && !isSaidElsewhere(note, context))),
        version,
        revision && `r${revision}`,
        newer,
        ...textsOf(notes.filter((note) => canWait(note) && !isSaidElsewhere(note, context))),
        !omitsNamespace && namespace,
      ],
      ' · ',
    ),
    icon: running ? 'sync~spin' : idle ? 'circle-slash' : icon,
    tone: running ? 'busy' : troubled && tone === 'good' ? 'warning' : tone,
    mark: stuck ? 'error' : troubled ? 'warning' : idle || context.outdated ? 'dimmed' : undefined,
    tooltip: tooltipOf(row, context, name, notes),
    accessibleName: joined(
      [
        name,
        ...said,
        namespace && `namespace ${namespace}`,
        version && `chart version ${version}`,
        newer,
        revision && `revision ${revision}`,
        place.length > 0 && contextIn(row) && `context ${contextIn(row)}`,
      ],
      ', ',
    ),
    contextValue: joined(
      [
        release ? `release ${release.enabled ? 'enabled' : 'disabled'}` : 'undeclared',
        status.kind === 'not-installed' && 'absent',
        status.kind === 'recorded' && 'recorded',
        stuck && 'stuck',
        release && release.unknown.length > 0 && 'unresolved',
        ...context.notes.map((note) => note.kind),
      ],
      ' ',
    ),
    expansion: context.expandable ? 'collapsed' : undefined,
    action: release && { command: 'openDeclaration' },
  };
}

/** Whether a release is in trouble, or is not as the files declare it. */
export function needsAttention(row: ReleaseRow, context: RowContext): boolean {
  return (
    needsRecovery(row.status, context.notes) ||
    (isWanted(row.release) && row.status.kind === 'not-installed') ||
    context.notes.some((note) => note.kind === 'running') ||
    allNotes(row, context).some((note) => note.attention)
  );
}

const textsOf = (notes: Note[]) => notes.map(({ text }) => text);

/** Good news, which most rows have alike. */
function canWait({ kind, attention }: Note): boolean {
  return kind === 'upToDate' || (kind === 'health' && !attention);
}

/** The green icon says the one, and the entry file's row the other. */
function isSaidElsewhere({ text }: Note, { outdated }: RowContext): boolean {
  return text === 'healthy' || (text === 'stale' && outdated);
}

function allNotes(row: AnyRow, context: RowContext): Note[] {
  const notes: Note[] = [];
  const stale = context.outdated
    ? 'A state file is broken. This row is from its last good load.'
    : staleReason(row.status);
  if (stale !== undefined) notes.push({ text: 'stale', detail: stale });
  notes.push(...context.notes.filter((note) => !isQuietHealth(note)));
  if (context.chart?.problem !== undefined) {
    notes.push({ text: 'unreadable record', detail: context.chart.problem, attention: true });
  }
  if (row.release) notes.push(...declarationNotes(row, context), ...unknownNotes(row.release));
  return [...notes, ...context.notes.filter(isQuietHealth)];
}

function declarationNotes(row: ReleaseRow, context: RowContext): Note[] {
  const { release, status } = row;
  if (!release.enabled) {
    const detail = 'Its condition is off, so helmfile neither syncs nor destroys it.';
    return [{ text: 'disabled', detail }];
  }
  if (!release.installed) {
    if (status.kind !== 'recorded' || status.record.status === 'uninstalled') {
      return [{ text: 'installed: false' }];
    }
    const detail = 'It is declared with installed: false, so the next sync uninstalls it.';
    return [{ text: 'installed: false, still there', detail, attention: true }];
  }
  if (!hasVersionDrift(row, context)) return [];
  const [installed, declared] = [context.chart?.version, declaredVersion(release)];
  const detail = `Chart version ${installed} is installed, but ${declared} is declared.`;
  return [{ text: `${installed} → ${declared}`, detail, attention: true }];
}

function unknownNotes({ unknown }: Release): Note[] {
  return [...new Set(unknown.map(({ field }) => field))].map((field) => {
    const text = field === 'presence' ? 'may be present' : `${field} unknown`;
    const reasons = unknown.filter((item) => item.field === field).map(({ reason }) => reason);
    return { text, detail: withQuotes(`${text}: ${[...new Set(reasons)].join('; ')}`) };
  });
}

function tooltipOf(row: AnyRow, context: RowContext, name: string, notes: Note[]): string {
  const { release, status, target } = row;
  const { chart, newer, failure } = context;
  const namespace = namespaceIn(row);
  const revision = status.kind === 'recorded' ? `, revision ${status.record.revision}` : '';
  const lines = [
    `${name}: ${statusAppearance(status).word}${revision}`,
    failure && `${failure}\n`,
    'reason' in status && status.reason,
    namespace && `Namespace: ${namespace}`,
    target && `Context: ${target.context} (${target.server})`,
    !target && release?.kubeContext && `Context: ${release.kubeContext}`,
    release && `Declared chart: ${release.chart} ${declaredVersion(release)}`.trim(),
    newer && `Newest version: ${newer}`,
    chart?.name && `Installed chart: ${chart.name} ${chart.version}`,
  ];
  const details = notes.map(
    (note) => note.detail ?? (note.kind === 'health' && `Health: ${note.text}`),
  );
  return joined([joined(lines, '\n'), ...details], '\n\n');
}

function hasVersionDrift({ release }: AnyRow, { chart }: RowContext): boolean {
  return !!release && isWanted(release) && !!chart?.version && hasDrifted(release, chart.version);
}

const isWanted = (release: Release) => release.enabled && release.installed;
const joined = (parts: (string | false | 0 | undefined)[], separator: string) =>
  parts.filter(Boolean).join(separator);

/** The chart version that a sync asks for: a version, a range, or empty for the newest. */
function declaredVersion(release: Release): string {
  // Helm ignores `version` for a chart on disk.
  return release.localChart ? (release.localChart.version ?? '') : release.version;
}

/** True only where the installed version certainly is not what is declared. */
export function hasDrifted(release: Release, installed: string): boolean {
  if (release.unknown.some(({ field }) => field === 'version' || field === 'chart')) return false;
  const declared = declaredVersion(release);
  if (declared === '' || declared === installed) return false;
  return satisfiesConstraint(declared, installed) === false;
}

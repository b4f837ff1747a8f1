// The words, icons and tones for a release's status, which the tree, the lenses and the graph
// share.
import { groupBy } from '../../../common/src/collections';
import type { HelmStatus, ReleaseStatus } from '../cluster/model/releases';
import type { ReleaseRow, RowNote } from '../ui/tree/nodes';
import type { Tone } from '../ui/tree/rows';

interface StatusAppearance {
  /** Helm's own word, where Helm has one. */
  word: string;
  icon: string;
  tone: Tone;
}

const helmAppearances: Record<HelmStatus, [icon: string, tone: Tone]> = {
  deployed: ['pass-filled', 'good'],
  failed: ['error', 'error'],
  'pending-install': ['cloud-upload', 'warning'],
  'pending-upgrade': ['arrow-circle-up', 'warning'],
  'pending-rollback': ['discard', 'warning'],
  uninstalling: ['trash', 'warning'],
  uninstalled: ['archive', 'warning'],
  superseded: ['versions', 'quiet'],
  unknown: ['report', 'warning'],
};

export function statusAppearance(status: ReleaseStatus): StatusAppearance {
  switch (status.kind) {
    case 'recorded': {
      const [icon, tone] = helmAppearances[status.record.status];
      // What is no longer known to be true must not look healthy.
      const doubtful = tone === 'good' && status.stale !== undefined;
      return { word: status.record.status, icon, tone: doubtful ? 'quiet' : tone };
    }
    case 'not-installed':
      return { word: 'not installed', icon: 'circle-large-outline', tone: 'quiet' };
    case 'forbidden':
      return { word: 'forbidden', icon: 'lock', tone: 'quiet' };
    case 'unknown':
      return { word: 'unknown', icon: 'question', tone: 'quiet' };
  }
}

/** Whether anyone would read the status from its icon. The rarer ones need their word. */
export function iconTells(status: ReleaseStatus): boolean {
  if (status.kind !== 'recorded') return status.kind !== 'forbidden';
  return status.record.status === 'deployed' || status.record.status === 'failed';
}

/**
 * Whether a release is stuck or failed. One that a run of ours is working on is neither, since it
 * passes through these statuses rightly.
 */
export function needsRecovery(status: ReleaseStatus, notes: RowNote[]): boolean {
  if (status.kind !== 'recorded' || notes.some((note) => note.kind === 'running')) return false;
  return !['deployed', 'superseded', 'unknown'].includes(status.record.status);
}

/** A release that a run of ours is working on is not, since its objects come and go rightly. */
export function isUnhealthy(notes: RowNote[]): boolean {
  const running = notes.some(({ kind }) => kind === 'running');
  return !running && notes.some(({ kind, attention }) => kind === 'health' && attention);
}

/** Health that gives no cause for concern, which yields its room to all else. */
export function isQuietHealth({ kind, attention }: RowNote): boolean {
  return kind === 'health' && !attention;
}

/** Why the watch behind a status is not current, if it is not. */
export function staleReason(status: ReleaseStatus): string | undefined {
  return status.kind === 'recorded' || status.kind === 'not-installed' ? status.stale : undefined;
}

/** The status and what runs add to it, for places with room for a few words only. */
export function shortStatus({ status }: ReleaseRow, notes: RowNote[]): string {
  const stale = staleReason(status) === undefined ? [] : ['stale'];
  const said = notes.filter((note) => !isQuietHealth(note));
  return [statusAppearance(status).word, ...stale, ...said.map((note) => note.text)].join(' · ');
}

/** `deployed · rev 3`, or for several releases `2 deployed, 1 not installed`. */
export function statusTitle(rows: ReleaseRow[], notesOf: (row: ReleaseRow) => RowNote[]): string {
  const [only] = rows;
  if (only && rows.length === 1) {
    const revision = only.status.kind === 'recorded' && `rev ${only.status.record.revision}`;
    const disabled = !only.release.enabled && 'disabled';
    return [shortStatus(only, notesOf(only)), revision, disabled].filter(Boolean).join(' · ');
  }
  const byStatus = groupBy(rows, (row) => shortStatus(row, notesOf(row)));
  return [...byStatus].map(([status, alike]) => `${alike.length} ${status}`).join(', ');
}

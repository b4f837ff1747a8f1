import type { HelmStatus, ReleaseStatus } from '../../cluster/release-types';
import type { ReleaseRow, RowFact } from './model';

export type Tone = 'good' | 'warning' | 'error' | 'busy' | 'quiet';

interface StatusLook {
  /** Helm's own word, where Helm has one. */
  word: string;
  icon: string;
  tone: Tone;
}

const helmLooks: Record<HelmStatus, [icon: string, tone: Tone]> = {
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

export function statusLook(status: ReleaseStatus): StatusLook {
  switch (status.kind) {
    case 'recorded': {
      const [icon, tone] = helmLooks[status.record.status];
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

/** A release that one of our own runs is working on passes through these states rightly. */
export function needsRecovery(status: ReleaseStatus, facts: RowFact[]): boolean {
  if (status.kind !== 'recorded' || facts.some((fact) => fact.kind === 'running')) return false;
  return !['deployed', 'superseded', 'unknown'].includes(status.record.status);
}

/** Why the watch behind a status is not current, if it is not. */
export function staleReason(status: ReleaseStatus): string | undefined {
  return status.kind === 'recorded' || status.kind === 'not-installed' ? status.stale : undefined;
}

/** The status and what runs add to it, for places with room for a few words only. */
export function shortStatus({ status }: ReleaseRow, facts: RowFact[]): string {
  const stale = staleReason(status) === undefined ? [] : ['stale'];
  return [statusLook(status).word, ...stale, ...facts.map((fact) => fact.text)].join(' · ');
}

// What a preview finds out about a release.
import type { Release } from '../../../common/src/protocol';
import type { RecordSummary } from '../cluster/model/releases';
import type { Target } from '../cluster/model/types';
import type { ObjectChange } from './compare';
import type { DriftedObject } from './live/drift';
import type { Origins } from './masking';

/** What a sync would do to one release. Its objects hold secrets. */
export type Preview = Compared | { release: Release; action: 'unchecked'; problem: string };

export interface Compared {
  release: Release;
  target: Target;
  /** What the files change. Drift and `crds` do not count here. */
  action: 'install' | 'upgrade' | 'uninstall' | 'none';
  /** Objects and hooks, and for an install what it takes from crds/. */
  changes: ObjectChange[];
  /** Set where the chart has another version than the installed one. */
  chartChange?: { from: string; to: string };
  /** How crds/ differs from the cluster, which no upgrade mends. */
  crds: ObjectChange[];
  drift: DriftedObject[];
  /** Masked sentences on why the sync will fail. */
  failures: string[];
  /** Masked sentences on what could not be compared with the cluster, or tried on it. */
  gaps: { drift: string[]; dryRun: string[] };
  /** The newest record at the time. */
  record?: RecordSummary;
  /** Sentences on what is special about this comparison. */
  notes: string[];
  /** What to hide when the changes are shown. */
  origins: Origins;
  /** The version of the chart that was rendered, where the files leave it open. */
  version?: string;
}

/** Whether the files, Helm's record and the cluster differ in anything. */
export function differs({ action, drift, crds }: Compared): boolean {
  return action !== 'none' || drift.length > 0 || crds.length > 0;
}

/** Whether "Sync Changed" takes it: it differs, or its last operation failed. */
export function needsSync(preview: Preview): boolean {
  if (preview.action === 'unchecked') return false;
  return differs(preview) || (preview.release.installed && preview.record?.status === 'failed');
}

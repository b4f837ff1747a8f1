// Remembers what each release's last preview found, so that its row can go on saying so.
import type { Deployment, Release } from '../../../common/src/protocol';
import type { RecordSummary } from '../cluster/model/releases';
import { targetKey, type Target } from '../cluster/model/types';
import { summarizeChanges } from './compare';
import { driftLines } from './drift-text';
import type { Compared, Preview } from './result';

export { needsSync } from './result';

/** What is kept of a preview. Its texts are masked, and it holds no object. */
export interface PreviewSummary {
  action: Preview['action'];
  /** `1 added, 2 changed`, or why it could not be checked. */
  detail: string;
  /** Unset where it could not be checked. */
  findings?: Pick<Compared, 'chartChange' | 'failures' | 'gaps'> & {
    drift: string[];
    crds: string[];
  };
}

/** A summary is given back only while the release's files, target and record stay the same. */
export class PreviewCache {
  private readonly known = new Map<
    string,
    PreviewSummary & { fingerprint: string; basis?: string; version?: string }
  >();

  remember(deployment: Deployment, preview: Preview): void {
    const checked = preview.action !== 'unchecked';
    this.known.set(keyOf(deployment, preview.release), {
      action: preview.action,
      detail: checked ? summarizeChanges(preview.changes) : preview.problem,
      findings: checked ? findingsOf(preview) : undefined,
      fingerprint: deployment.fingerprint,
      basis: checked ? basisOf(preview.target, preview.record) : undefined,
      version: checked ? preview.version : undefined,
    });
  }

  of(
    deployment: Deployment,
    release: Release,
    target: Target,
    record: RecordSummary | undefined,
  ): PreviewSummary | undefined {
    const summary = this.known.get(keyOf(deployment, release));
    if (summary?.fingerprint !== deployment.fingerprint) return undefined;
    return summary.basis === undefined || summary.basis === basisOf(target, record)
      ? summary
      : undefined;
  }

  /** The chart version that was previewed, as long as the files are the same. */
  versionOf(deployment: Deployment, release: Release): string | undefined {
    const summary = this.known.get(keyOf(deployment, release));
    return summary?.fingerprint === deployment.fingerprint ? summary.version : undefined;
  }
}

function findingsOf(preview: Compared): PreviewSummary['findings'] {
  const { chartChange, failures, gaps, drift, crds, origins } = preview;
  return {
    ...{ chartChange, failures, gaps },
    drift: drift.flatMap((object) => driftLines(object, origins)),
    crds: crds.map(({ ref }) => ref.name),
  };
}

function keyOf({ entry, environment }: Deployment, release: Release): string {
  return [entry, environment, release.key].join('\n');
}

function basisOf(target: Target, record: RecordSummary | undefined): string {
  return `${targetKey(target)}\n${record?.uid}\n${record?.status}`;
}

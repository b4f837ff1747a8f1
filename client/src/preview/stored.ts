// What may be shown of the records that Helm stored for a release.
import type { Deployment } from '../../../common/src/protocol';
import type { Clusters } from '../cluster/clusters';
import type { RecordSummary, ReleasePayload, ReleaseRecord } from '../cluster/model/releases';
import { targetKey, type Target } from '../cluster/model/types';
import type { Programs } from '../programs/command';
import { KnownSecrets } from '../programs/known-secrets';
import { ranWell } from '../recovery/diagnosis';
import type { Origins } from './masking';

/** A release in a cluster, with the deployment that tells where its secrets come from. */
export interface StoredRelease {
  clusters: Clusters;
  programs: Programs;
  /** Loaded `withSecrets`. */
  deployment: Deployment;
  target: Target;
}

/** A revision's row, without the payload that it came from. */
export interface RevisionSummary extends RecordSummary {
  deployedAt: number;
  chart: string;
  version: string;
  app: string;
  /** Masked. */
  description: string;
  /** It is an earlier revision that ran, so a rollback may go to it. */
  restorable: boolean;
}

/** The secrets that the files tell of, and those that these records of the release hold. */
export function originsOf(
  { clusters, programs, deployment, target }: StoredRelease,
  records: ({ payload?: ReleasePayload } | undefined)[],
): Origins {
  const declarations = deployment.releases.filter((release) => {
    const own = release.name === target.name && clusters.resolve(release).target;
    return own && targetKey(own) === targetKey(target);
  });
  const places = declarations.flatMap(({ secretPlaces }) => secretPlaces ?? []);
  const release = declarations[0] && { ...declarations[0], secretPlaces: places };
  const secrets = new KnownSecrets({ env: programs.env, args: [] }, deployment);
  for (const record of records)
    if (record?.payload) secrets.learnFromRecord(record.payload, release);
  return { mask: secrets.mask, places };
}

/** Reads every revision of a release, newest first. */
export async function readHistory(stored: StoredRelease): Promise<RevisionSummary[]> {
  const history = await stored.clusters.records.history(stored.target);
  // A failed patch quotes the objects of earlier revisions too.
  const { mask } = originsOf(stored, history);
  const summaryOf = ({ payload, problem, ...record }: ReleaseRecord, index: number) => ({
    ...record,
    deployedAt: payload?.info.lastDeployed ?? record.modifiedAt,
    chart: payload ? `${payload.chart.name} ${payload.chart.version}` : '',
    version: payload?.chart.version ?? '',
    app: payload?.chart.appVersion ?? '',
    description: mask(payload?.info.description ?? problem ?? ''),
    restorable: index < history.length - 1 && ranWell(history, index),
  });
  return history.map(summaryOf).reverse();
}

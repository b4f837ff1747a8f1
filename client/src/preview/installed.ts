// Reads what Helm has installed for a release, and how the cluster has drifted from that.
import type { Release } from '../../../common/src/protocol';
import type { Clusters } from '../cluster/clusters';
import type { KubeObject, PlacedObject } from '../cluster/model/objects';
import type { RecordSummary, ReleasePayload } from '../cluster/model/releases';
import type { KnownSecrets } from '../programs/known-secrets';
import type { ClusterView } from './live/cluster-view';
import { commonDrift, findDrift, noDrift, type Drift } from './live/drift';
import type { SectionReader } from './sections';

export interface Installed {
  objects: PlacedObject[];
  hooks: KubeObject[];
  chartVersion: string;
  /** That of the newest record, which decides how Helm writes the next. */
  serverSide?: boolean;
  drift: Drift;
  notes: string[];
}

interface Reading {
  release: Release;
  view: ClusterView;
  reader: SectionReader;
  revisions: RecordSummary[];
}

/** Undefined if the release is not installed. */
export async function readInstalled(
  { release, view, reader, revisions }: Reading,
  { records }: Clusters,
  secrets: KnownSecrets,
): Promise<Installed | undefined> {
  const newest = revisions.at(-1);
  if (!newest || newest.status === 'uninstalled') return undefined;
  const read = async ({ revision }: RecordSummary): Promise<[ReleasePayload, PlacedObject[]]> => {
    const record = await records.read(view.target, revision);
    if (!record?.payload) throw new Error(record?.problem ?? 'Its record was removed meanwhile.');
    secrets.learnFromRecord(record.payload, release);
    const { objects, crds } = await reader.read(record.payload.manifest);
    return [record.payload, await view.place([...objects, ...crds])];
  };
  // Helm also starts an upgrade from the last revision that worked.
  const base = revisions.findLast(({ status }) => status === 'deployed') ?? newest;
  const [payload, objects] = await read(base);
  const hooks = payload.hooks.flatMap(({ manifest }) => reader.parse(`${manifest.trimEnd()}\n`));
  // Of a revision that never worked, nobody knows which objects Helm got to write.
  const isWhole = release.installed && base.status === 'deployed';
  const drift = isWhole ? await findDrift(view, objects) : noDrift;
  const installed = {
    objects,
    hooks,
    chartVersion: payload.chart.version,
    serverSide: payload.serverSide,
    drift,
    notes: [],
  };
  if (base === newest) return installed;

  const [attempt, attempted] = await read(newest);
  return {
    ...installed,
    serverSide: attempt.serverSide,
    drift: drift.drifted.length > 0 ? commonDrift(drift, await findDrift(view, attempted)) : drift,
    notes: [
      `${release.name} is compared with revision ${base.revision}, since revision ${newest.revision} is ${newest.status}.`,
    ],
  };
}

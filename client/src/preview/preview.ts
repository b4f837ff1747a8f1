// Works out what a sync would change, by comparing rendered manifests with those that Helm stored.
import type { Deployment, Release } from '../../../common/src/protocol';
import type { Clusters } from '../cluster/clusters';
import type { RecordSummary } from '../cluster/model/releases';
import type { Capabilities, ClusterRef, Target } from '../cluster/model/types';
import type { Programs } from '../programs/command';
import { messageOf } from '../util/untyped';
import { compareManifests, type ObjectChange } from './compare';
import type { Origins } from './masking';
import { ManifestRenderer, type Rendered } from './render';

interface PreviewRequest {
  clusters: Clusters;
  programs: Programs;
  /** Loaded `withSecrets`. */
  deployment: Deployment;
  releases: Release[];
  signal: AbortSignal;
  onPreview?: (preview: Preview) => void;
}

/** What a sync would do to one release. Its objects hold secrets. */
export type Preview = Compared | { release: Release; action: 'unchecked'; problem: string };

export interface Compared {
  release: Release;
  target: Target;
  action: 'install' | 'upgrade' | 'uninstall' | 'none';
  changes: ObjectChange[];
  /** The newest record at the time. */
  record?: RecordSummary;
  /** Sentences on what is special about this comparison. */
  notes: string[];
  /** What to hide when the changes are shown. */
  origins: Origins;
  /** The version of the chart that was rendered, where the files leave it open. */
  version?: string;
}

export const previewLimits =
  'A preview cannot know what a chart reads with lookup, or makes from random values or the time, ' +
  'and it does not show edits made directly in the cluster.';

/** One result for each enabled release, in order. A failure spoils only its own. */
export function previewReleases(request: PreviewRequest): Promise<Preview[]> {
  const { clusters, programs, deployment, releases, signal, onPreview } = request;
  const renderer = new ManifestRenderer(programs, deployment, signal);
  const known = new Map<string, Promise<Capabilities>>();
  const capabilitiesOf = (cluster: ClusterRef) => {
    const capabilities = known.get(cluster.context) ?? clusters.capabilities(cluster);
    known.set(cluster.context, capabilities);
    return capabilities;
  };
  const previewOf = async (release: Release): Promise<Preview> => {
    const preview = await compare(release, clusters, renderer, capabilitiesOf).catch(
      (error: unknown): Preview => ({ release, action: 'unchecked', problem: messageOf(error) }),
    );
    onPreview?.(preview);
    return preview;
  };
  return Promise.all(releases.filter(({ enabled }) => enabled).map(previewOf));
}

async function compare(
  release: Release,
  clusters: Clusters,
  renderer: ManifestRenderer,
  capabilitiesOf: (cluster: ClusterRef) => Promise<Capabilities>,
): Promise<Compared> {
  const { target, problem } = clusters.resolve(release);
  if (!target) throw new Error(problem);
  const revisions = await clusters.records.revisions(target);
  const record = revisions.at(-1);
  const upgrade = record !== undefined && record.status !== 'uninstalled';
  const notes: string[] = [];

  const { secrets } = renderer;
  let rendered: Rendered = { manifest: '', notes: [] };
  if (release.installed) {
    const options = {
      context: target.context,
      capabilities: await capabilitiesOf(target),
      upgrade,
    };
    rendered = await renderer.render(release, options).catch(async (error: unknown) => {
      if (!upgrade || !messageOf(error).includes('execution error')) throw error;
      // Many charts refuse an upgrade unless `lookup` finds their passwords, which it cannot here.
      const asInstall = await renderer.render(release, { ...options, upgrade: false });
      notes.push(
        `${release.name} is shown as a first install, since as an upgrade it failed: ${messageOf(error)}`,
      );
      return asInstall;
    });
  }

  notes.push(...rendered.notes);

  let stored = '';
  if (upgrade) {
    // Helm also starts an upgrade from the last revision that worked.
    const base = revisions.findLast(({ status }) => status === 'deployed') ?? record;
    const read = await clusters.records.read(target, base.revision);
    if (!read?.payload) throw new Error(read?.problem ?? 'Its record was removed meanwhile.');
    stored = read.payload.manifest;
    secrets.learnFromRecord(read.payload, release);
    if (base !== record) {
      notes.push(
        `${release.name} is compared with revision ${base.revision}, since revision ${record.revision} is ${record.status}.`,
      );
    }
  }

  const changes = compareManifests(stored, rendered.manifest, target.namespace);
  const action = actionOf(release, upgrade, changes);
  const origins = { mask: secrets.mask };
  return { release, target, action, changes, record, notes, origins, version: rendered.version };
}

function actionOf(release: Release, present: boolean, changes: ObjectChange[]): Compared['action'] {
  if (!release.installed) return present ? 'uninstall' : 'none';
  if (!present) return 'install';
  return changes.length > 0 ? 'upgrade' : 'none';
}

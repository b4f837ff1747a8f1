// The objects under a release.
import type { Deployment } from '../../../../common/src/protocol';
import type { Clusters } from '../../cluster/clusters';
import { objectKey, type PlacedObject } from '../../cluster/model/objects';
import { targetKey, type Target } from '../../cluster/model/types';
import type { Health } from '../../cluster/objects/health/status';
import { LiveObjects, type LiveObject } from '../../cluster/objects/live-objects';
import { verdictOn, type ReleaseVerdict } from '../../cluster/objects/release-health';
import { hideByShape } from '../../programs/mask';
import type { Session } from '../../session/session';
import type { DetailNode, OpenDetails } from '../../ui/tree/nodes';
import type { Tone } from '../../ui/tree/rows';
import type { Subscription } from '../../util/events';
import { messageOf } from '../../util/untyped';
import { shortLabels, type Labels } from '../short-names';
import { addHealthNotes } from './health';
import { detailItem, onClick, type ObjectNode } from './nodes';

export function addObjectRows(session: Session): void {
  const open = new Set<ObjectRows>();
  session.tree.addDetails({
    order: 20,
    applies: ({ status }) => status.kind === 'recorded' && status.record.status !== 'uninstalled',
    open({ deployment, target }, redraw) {
      if (!target) throw new Error('A release with a record has a target.');
      const rows = new ObjectRows(session.clusters(), deployment, target, () => {
        redraw();
        session.live.refresh();
      });
      open.add(rows);
      return {
        children: () => rows.children(),
        dispose() {
          rows.dispose();
          open.delete(rows);
          session.live.refresh();
        },
      };
    },
  });
  addHealthNotes(session, (target) => {
    const key = open.size > 0 && targetKey(target);
    return [...open].find((rows) => rows.key === key)?.verdict();
  });
}

/** Follows the objects of a release's newest revision. */
class ObjectRows implements OpenDetails {
  readonly key: string;
  private readonly live: LiveObjects;
  private readonly subscription: Subscription;
  /** Names the record that was last read, or is being read. */
  private version?: string;
  private declared: PlacedObject[] = [];
  private loaded = false;
  private problem?: string;
  private drawn = '';

  constructor(
    private readonly clusters: Clusters,
    private readonly deployment: Deployment,
    private readonly target: Target,
    private readonly redraw: () => void,
  ) {
    this.key = targetKey(target);
    this.live = new LiveObjects(clusters.objects, target, () => this.changed());
    this.subscription = clusters.statuses.onDidChange(() => void this.load());
    void this.load();
  }

  children(): DetailNode[] {
    const group = { id: 'objects', label: 'Objects', icon: 'symbol-structure' };
    if (this.problem !== undefined) {
      const item = detailItem({
        ...group,
        description: [this.problem],
        icon: 'warning',
        tone: 'warning',
      });
      return [{ kind: 'detail', item }];
    }
    const objects = this.live.current;
    const item = detailItem({
      ...group,
      description: [this.loaded ? String(objects.length || 'none') : 'loading'],
      expansion: this.loaded && objects.length === 0 ? undefined : 'Expanded',
    });
    const children = () => objectNodes(this.deployment, this.target, inOrder(this.live.current));
    return [{ kind: 'detail', item, children }];
  }

  verdict(): ReleaseVerdict | undefined {
    return this.loaded && this.problem === undefined
      ? verdictOn(this.live.current, this.declared)
      : undefined;
  }

  dispose(): void {
    this.version = undefined;
    this.subscription.dispose();
    this.live.dispose();
  }

  private async load(): Promise<void> {
    const status = this.clusters.statuses.get(this.target);
    if (status.kind !== 'recorded') return;
    // A read that failed while the cluster was away is repeated when it is back.
    const version = `${status.record.resourceVersion} ${status.stale === undefined}`;
    if (version === this.version || (this.loaded && status.stale !== undefined)) return;
    this.version = version;
    try {
      const record = await this.clusters.records.read(this.target, status.record.revision);
      if (!record?.payload) throw new Error(record?.problem ?? 'Its record is gone.');
      const objects = await this.clusters.objects.ofManifest(this.target, record.payload.manifest);
      if (version !== this.version) return;
      this.declared = objects;
      this.live.follow(objects.map(({ ref }) => ref));
      this.loaded = true;
      this.problem = undefined;
    } catch (error) {
      if (version !== this.version) return;
      this.live.follow([]);
      this.problem = messageOf(error);
    }
    this.changed();
  }

  /**
   * Redraws only if a row would read differently, since most changes of an object leave it as it
   * is.
   */
  private changed(): void {
    const drawn = JSON.stringify(
      [this.loaded, this.problem, this.live.current],
      (key, value: unknown) => (key === 'object' ? undefined : value),
    );
    if (drawn === this.drawn) return;
    this.drawn = drawn;
    this.redraw();
  }
}

const healthAppearances: Record<Health['state'], { icon: string; tone: Tone }> = {
  healthy: { icon: 'check', tone: 'good' },
  present: { icon: 'circle-small-filled', tone: 'quiet' },
  suspended: { icon: 'debug-pause', tone: 'quiet' },
  progressing: { icon: 'sync', tone: 'busy' },
  unknown: { icon: 'question', tone: 'quiet' },
  unhealthy: { icon: 'error', tone: 'error' },
  missing: { icon: 'circle-slash', tone: 'error' },
};

function objectNodes(deployment: Deployment, target: Target, objects: LiveObject[]): ObjectNode[] {
  const labelOf = shortLabels(objects.map(({ ref }) => ref.name));
  return objects.map((live) => objectNode(deployment, target, live, labelOf));
}

function objectNode(
  deployment: Deployment,
  target: Target,
  live: LiveObject,
  labelOf: Labels,
): ObjectNode {
  const { ref, health, object, pods } = live;
  const elsewhere =
    ref.namespace && ref.namespace !== target.namespace ? `in ${ref.namespace}` : '';
  const hasLogs = object && (ref.kind === 'Pod' || pods.length > 0);
  const item = detailItem({
    id: objectKey(ref),
    label: ref.name,
    brief: { label: labelOf(ref.name) },
    description:
      ref.kind === 'Pod' ? [health.summary, ref.kind] : [ref.kind, health.summary, elsewhere],
    detail: health.detail && hideByShape(health.detail),
    ...healthAppearances[health.state],
    contextValue: ['object', object && 'live', hasLogs && 'logs'].filter(Boolean).join(' '),
    expansion: pods.length > 0 ? 'Collapsed' : undefined,
  });
  const children = () => objectNodes(deployment, target, pods);
  const node: ObjectNode = { kind: 'detail', item, deployment, target, live, children };
  return object ? onClick(node, 'openLiveYaml') : node;
}

/** Sorts workloads first. The order does not depend on health, so that rows do not jump. */
function inOrder(objects: LiveObject[]): LiveObject[] {
  const nameOf = ({ ref }: LiveObject) =>
    `${/^(apps|batch)\//.test(ref.apiVersion) ? 0 : 1} ${ref.kind} ${ref.name}`;
  return objects.toSorted((a, b) => nameOf(a).localeCompare(nameOf(b)));
}

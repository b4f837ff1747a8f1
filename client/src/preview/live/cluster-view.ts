// One release's questions to its cluster during a preview. Each object is read once.
import { cached } from '../../../../common/src/collections';
import {
  objectKey,
  type KubeObject,
  type ObjectLookup,
  type ObjectRef,
  type PlacedObject,
} from '../../cluster/model/objects';
import type { Target } from '../../cluster/model/types';
import type { Write } from '../../cluster/objects/dry-run';
import type { ClusterObjects } from '../../cluster/objects/objects';
import { mapAt } from '../../util/untyped';

export const ownerName = 'meta.helm.sh/release-name';
export const ownerNamespace = 'meta.helm.sh/release-namespace';
export const managedBy = 'app.kubernetes.io/managed-by';

export class ClusterView {
  private readonly found = new Map<string, Promise<ObjectLookup>>();

  constructor(
    readonly objects: ClusterObjects,
    readonly target: Target,
  ) {}

  find(ref: ObjectRef): Promise<ObjectLookup> {
    return cached(this.found, `${ref.apiVersion}\n${objectKey(ref)}`, () =>
      this.objects.find(this.target, ref),
    );
  }

  dryRun(ref: ObjectRef, write: Write) {
    return this.objects.dryRun(this.target, ref, write);
  }

  place(objects: KubeObject[]): Promise<PlacedObject[]> {
    return this.objects.placed(this.target, objects);
  }

  /** The object as Helm sends it: in its namespace, and marked as the release's own. */
  asSent({ ref, declared }: PlacedObject): KubeObject {
    const { name, namespace } = this.target;
    const texts = (key: string) =>
      Object.fromEntries(
        Object.entries(mapAt(declared.metadata, key)).map(([name, text]) => [name, text ?? '']),
      ) as Record<string, string>;
    const metadata = {
      ...declared.metadata,
      namespace: ref.namespace,
      labels: { ...texts('labels'), [managedBy]: 'Helm' },
      annotations: { ...texts('annotations'), [ownerName]: name, [ownerNamespace]: namespace },
    };
    return { ...declared, metadata };
  }
}

/** `Deployment api`. */
export function nameOf({ kind, name }: ObjectRef): string {
  return `${kind} ${name}`.trim();
}

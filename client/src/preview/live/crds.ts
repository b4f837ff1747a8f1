// Compares a chart's crds/ folder with the cluster. Helm's record cannot tell, since an upgrade
// stores the new files and leaves the definitions as they were.
import type { KubeObject, PlacedObject } from '../../cluster/model/objects';
import { fieldAt } from '../../util/untyped';
import { withoutNulls, type ObjectChange } from '../compare';
import { nameOf, type ClusterView } from './cluster-view';
import { comparable, compare, type Difference } from './fields';

export async function compareCrds(view: ClusterView, objects: KubeObject[]) {
  const unchecked: string[] = [];
  const changeOf = async ({ ref, declared }: PlacedObject): Promise<ObjectChange[]> => {
    const found = await view.find(ref);
    if (found.kind === 'gone') return [{ kind: 'added', ref, after: declared }];
    if (found.kind === 'unchecked') {
      unchecked.push(`${nameOf(ref)} was not compared with the cluster: ${found.reason}`);
      return [];
    }
    const live = found.object;
    if (schemaDifferences(declared, live).length === 0) return [];
    // The server drops the keywords that it does not know, and fills in defaults.
    const answer = await view.dryRun(ref, {
      verb: 'merge',
      body: withoutNulls(contentOf(declared)),
    });
    const next = answer.kind === 'accepted' ? answer.object : declared;
    if (schemaDifferences(next, live).length === 0) return [];
    const [before, after] = [live, next].map(
      (side) => ({ ...contentOf(side), metadata: { name: ref.name } }) as KubeObject,
    );
    return [{ kind: 'changed', ref, before, after }];
  };
  const changes = (await Promise.all((await view.place(objects)).map(changeOf))).flat();
  return { changes, unchecked };
}

/** Labels and annotations are left out, since many name only the version of a generator. */
function contentOf(object: KubeObject): Record<string, unknown> {
  return { ...comparable(object), metadata: {} };
}

/** Versions are compared both ways, since a newer chart may have dropped a property. */
function schemaDifferences(declared: KubeObject, live: KubeObject): Difference[] {
  const versionsOf = (object: KubeObject) => fieldAt(object, 'spec', 'versions');
  return [
    ...compare(contentOf(declared), live, []).filter(({ path }) => path.at(-1) !== 'caBundle'),
    ...compare(versionsOf(live), versionsOf(declared), []),
  ];
}

// Works out what a sync may have done by the time that it reaches a release.
import type { Deployment, Release } from '../../../../common/src/protocol';
import { objectKey, type KubeObject } from '../../cluster/model/objects';
import { hasHook } from '../../plan/model/hooks';
import { textAt } from '../../util/untyped';
import type { Compared } from '../result';
import type { EarlierSteps } from './rehearsal';

/** `all` are the releases of the preview, which one sync would take together. */
export function earlierSteps(
  deployment: Deployment,
  all: Compared[],
): (one: Compared) => EarlierSteps {
  const settled = new Set(
    all.filter(({ action }) => action === 'none').map(({ release }) => release.key),
  );
  const byServer = new Map<string, Omit<EarlierSteps, 'unforeseeable'>>();
  return ({ release, target }) => {
    const known =
      byServer.get(target.server) ??
      foreseen(all.filter((one) => one.target.server === target.server));
    byServer.set(target.server, known);
    const state = deployment.states.find(({ key }) => key === release.state);
    const hasCommand = [release, state].some((owner) =>
      hasHook(owner, 'prepare', 'preapply', 'presync'),
    );
    return {
      ...known,
      unforeseeable: hasCommand || release.needs.some((key) => !settled.has(key)),
    };
  };
}

function foreseen(all: Compared[]): Omit<EarlierSteps, 'unforeseeable'> {
  const changes = all.flatMap((one) => one.changes);
  const written = changes.flatMap(({ after }) => after ?? []);
  const ofKind = (kind: string) => written.filter((object) => object.kind === kind);
  const kindOf = (definition: KubeObject) =>
    `${textAt(definition, 'spec', 'group')}/${textAt(definition, 'spec', 'names', 'kind')}`;
  const createsNamespace = ({ writeOptions }: Release) => writeOptions?.createNamespace ?? true;
  return {
    kinds: new Set(ofKind('CustomResourceDefinition').map(kindOf)),
    namespaces: new Set([
      ...ofKind('Namespace').map(({ metadata }) => metadata.name),
      ...all
        .filter(({ action, release }) => action === 'install' && createsNamespace(release))
        .map(({ target }) => target.namespace),
    ]),
    // A comparison gives a namespace even to an object whose kind has none.
    removed: new Set(
      changes
        .filter(({ kind }) => kind === 'removed')
        .flatMap(({ ref }) => [objectKey(ref), objectKey({ ...ref, namespace: undefined })]),
    ),
  };
}

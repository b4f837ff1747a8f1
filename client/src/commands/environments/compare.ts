// Opens a release's values or objects in two environments side by side. Nothing is run or contacted.
import { unknownText } from '../../../../common/src/protocol';
import { counted } from '../../../../common/src/wording';
import { noLongerDeclared } from '../../plan/steps/inputs';
import { KnownSecrets } from '../../programs/known-secrets';
import type { Session } from '../../session/session';
import { commandButton, Refusal, showInfo } from '../../ui/notifications';
import type { Viewer } from '../../ui/viewer';
import type { Declared } from '../../views/environments/matching';
import { comparedManifests, comparedValues, type Pair } from '../../views/environments/sides';
import { pickCounterpart, targetOf } from './counterpart';

export async function compareValues(session: Session, viewer: Viewer, own: Declared) {
  const pair = await pairFor(session, own, 'values', async (side) => ({
    values: await session.server.request('helmfile/givenValues', targetOf(side)),
  }));
  await viewer.compare(titleOf(pair, 'values'), [comparedValues(pair)]);
}

export async function compareObjects(session: Session, viewer: Viewer, own: Declared) {
  const pair = await pairFor(session, own, 'objects', (side) => render(session, side));
  const { files, unread } = comparedManifests(pair);
  const caveats = [
    ...(pair.some(({ manifests }) => manifests.some((text) => text.includes(unknownText)))
      ? [`What reads ${unknownText} may differ unseen.`]
      : []),
    ...(unread > 0
      ? [`Not compared, for an unknown condition: ${counted(unread, 'manifest')}.`]
      : []),
    ...new Set(pair.flatMap(({ notes }) => notes)),
  ];
  if (files.length > 0) await viewer.compare(titleOf(pair, 'objects'), files);
  const [left, right] = pair.map(({ deployment }) => deployment.environment);
  const same = `No object of ${own.release.name} differs between ${left} and ${right}.`;
  const remarks = files.length > 0 ? caveats : [same, ...caveats];
  if (remarks.length > 0) void showInfo(remarks.join(' '));
}

async function render(session: Session, side: Declared) {
  const { rendering } = await session.server.request('helmfile/liveManifests', targetOf(side));
  if (rendering.kind === 'rendered') {
    // Patches and transformers are left out of our own rendering, and may be where the two differ.
    const notes = rendering.notes.filter((note) => note.startsWith('Not applied'));
    return { manifests: rendering.manifests.map(({ text }) => text), notes };
  }
  const { deployment, release } = side;
  const reason = new KnownSecrets({ env: {}, args: [] }, deployment).mask(rendering.reason);
  throw new Refusal(
    `${release.name} in ${deployment.environment}: ${reason}`,
    rendering.kind === 'missing' ? { 'Fetch Charts': commandButton('fetchCharts') } : {},
  );
}

async function pairFor<More>(
  session: Session,
  own: Declared,
  what: string,
  read: (side: Declared) => Promise<More>,
): Promise<Pair<More>> {
  const title = `Compare the ${what} of ${own.release.name} in ${own.deployment.environment} with`;
  const other = await pickCounterpart(session, own, { title });
  const sideOf = async (declared: Declared) => {
    const deployment = await session.deployments.withSecrets(declared.deployment);
    const release = deployment.releases.find(({ key }) => key === declared.release.key);
    if (!release) throw new Refusal(noLongerDeclared);
    return { deployment, release, ...(await read({ deployment, release })) };
  };
  return [await sideOf(own), await sideOf(other)];
}

function titleOf([left, right]: Pair<unknown>, what: string): string {
  return `${left.release.name} ${what}: ${left.deployment.environment} ↔ ${right.deployment.environment}`;
}

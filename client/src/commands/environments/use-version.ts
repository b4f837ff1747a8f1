// Use This Version in…, which gives a release the chart version that it has in another environment.
import { isDeepStrictEqual } from 'node:util';
import type { VersionTransfer } from '../../../../common/src/environments-protocol';
import { listed } from '../../../../common/src/wording';
import type { Session } from '../../session/session';
import { showPlace } from '../../ui/documents';
import { commandButton, Refusal, showInfo, showWarning } from '../../ui/notifications';
import type { ReleaseChoice } from '../../ui/tree/nodes';
import type { Declared } from '../../views/environments/matching';
import { applyEdit } from '../charts/upgrade';
import { pickCounterpart, targetOf } from './counterpart';

/** A place that other releases or environments take their version from is edited only on request. */
export async function useVersion(session: Session, from: Declared): Promise<void> {
  const title = `Use the version of ${from.release.name} from ${from.deployment.environment} in`;
  const to = await pickCounterpart(session, from, { title, alwaysAsks: true });
  const name = `${to.release.name} in ${to.deployment.environment}`;
  const ask = () =>
    session.server.request('helmfile/versionTransfer', { from: targetOf(from), to: targetOf(to) });
  const transfer = await ask();
  if (transfer.kind === 'impossible') {
    throw new Refusal(transfer.reason, {
      'Open Declaration': () => showPlace(to.release.declaration),
    });
  }
  if (transfer.kind === 'same') return void showInfo(`${name} takes ${transfer.version} already.`);
  const { edit, others } = transfer;
  if (others.length === 0) return carryOut(to, name, transfer);

  const place = `${session.nameOf(edit.file)}:${edit.range.start.line + 1}`;
  throw new Refusal(
    `Nothing was edited. The place that sets the version of ${name} is shared: ${place} also sets it for ${listed(others)}.`,
    {
      'Open the Place': () => showPlace(edit),
      async 'Change It for All'() {
        // The place was found in the text as it was then.
        if (isDeepStrictEqual(await ask(), transfer)) return carryOut(to, name, transfer);
        throw new Refusal(
          'The files have changed, so nothing was edited. Choose the version again.',
        );
      },
    },
  );
}

async function carryOut(
  { deployment: { entry, environment } }: Declared,
  name: string,
  { edit, others, version, outdatesLock }: Extract<VersionTransfer, { kind: 'edit' }>,
): Promise<void> {
  await applyEdit(edit);
  const done = `${listed([name, ...others])} now ${others.length > 0 ? 'take' : 'takes'} ${version}.`;
  if (!outdatesLock) return void showInfo(`${done} Save, and sync when you are ready.`);
  const whole: ReleaseChoice = { kind: 'choice', entry, environment };
  void showWarning(`${done} helmfile refuses to run until the lock file has that version.`, {
    'Update Lock File…': commandButton('updateLockFile', whole),
  });
}

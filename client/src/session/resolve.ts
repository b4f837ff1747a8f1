// Runs the real helmfile, with the user's consent, to fill in what the server cannot know.
import { CancellationError } from 'vscode';
import type { Deployment } from '../../../common/src/protocol';
import { onOneLine, shortened } from '../../../common/src/wording';
import { failureReason } from '../programs/failure';
import { listArguments } from '../programs/helmfile';
import { askHelmfile } from '../programs/learning-run';
import { Refusal, withProgress } from '../ui/notifications';
import { prompts } from '../ui/prompts';
import type { Session } from './session';
import { saveAll, unsavedInputs } from './unsaved';

export async function resolveUnknowns(
  session: Session,
  deployment: Deployment,
): Promise<Deployment | undefined> {
  session.requireTrust('Resolving with helmfile');
  const { entry, environment } = deployment;
  const name = `${session.nameOf(entry)} in "${environment}"`;
  const unsaved = unsavedInputs(deployment);
  const saving = unsaved.map(({ uri }) => session.nameOf(uri.fsPath)).join(', ');
  const answer = await prompts.ask(
    `Resolve ${name} with helmfile?`,
    warning(deployment) + (saving && `\n\nSaved first: ${saving}`),
    [saving ? 'Save and Run helmfile' : 'Run helmfile'],
  );
  if (!answer) return undefined;
  await saveAll(unsaved);
  // The deployment is loaded again, since saving may have formatted a file.
  const current = await session.deployments.withSecrets(deployment);
  const { fingerprint } = current;

  const { build, list } = await withProgress(`Resolving ${name} with helmfile`, async (signal) => ({
    build: await ask(session, current, 'build', signal),
    list: await ask(session, current, 'list', signal),
  }));
  const resolution = { entry, environment, fingerprint, build, list };
  const resolved = await session.server.request('helmfile/resolve', resolution);
  if (resolved.fingerprint !== fingerprint) {
    throw new Refusal('The files changed while helmfile was reading them. Try again.');
  }
  return resolved;
}

async function ask(
  session: Session,
  deployment: Deployment,
  verb: 'build' | 'list',
  signal: AbortSignal,
) {
  const args = verb === 'build' ? ['build', '--skip-deps'] : listArguments;
  const result = await askHelmfile(session.programs(), deployment, args, signal);
  if (signal.aborted) throw new CancellationError();
  if (result.exitCode === 0) return result.stdout;

  const reason = shortened(onOneLine(failureReason(result)), 400);
  throw new Refusal(`helmfile ${verb} failed: ${reason}`, {
    // The output goes into a document and not the log, which the editor writes to disk.
    'Show Output': () => session.documents.show([`helmfile ${verb}.log`], result.stderr),
  });
}

function warning({ gaps, releases }: Deployment): string {
  const unknowns = [...gaps, ...releases.flatMap((release) => release.unknown)];
  const reasons = [...new Set(unknowns.map(({ reason }) => `• ${reason}`))];
  return [
    'This runs the workspace’s commands: exec calls and prepare and cleanup hooks. ' +
      'It also reads secrets and fetches remote files. The answer is kept in memory until a file changes.',
    [...reasons.slice(0, 6), ...(reasons.length > 6 ? ['• …'] : [])].join('\n'),
  ].join('\n\n');
}

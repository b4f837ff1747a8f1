import { CancellationError, ProgressLocation, window, workspace } from 'vscode';
import type { Deployment } from '../../../server/src/protocol';
import { helmfileCommand } from '../runs/helmfile';
import { complete } from '../runs/process/complete';
import { Refusal } from '../views/notify';
import { plainMessage } from '../views/text';
import { reads } from './loads';
import type { Session } from './session';

export async function resolveUnknowns(
  session: Session,
  deployment: Deployment,
): Promise<Deployment | undefined> {
  session.requireTrust('Resolving with helmfile');
  const { entry, environment } = deployment;
  const name = `${session.nameOf(entry)} in "${environment}"`;
  const unsaved = workspace.textDocuments.filter(
    ({ isDirty, uri }) => isDirty && reads(deployment, uri.fsPath),
  );
  const saving = unsaved.map(({ uri }) => session.nameOf(uri.fsPath)).join(', ');
  const answer = await window.showWarningMessage(
    plainMessage(`Resolve ${name} with helmfile?`),
    {
      modal: true,
      detail: plainMessage(warning(deployment) + (saving && `\n\nSaved first: ${saving}`)),
    },
    saving ? 'Save and Run helmfile' : 'Run helmfile',
  );
  if (!answer) return undefined;
  for (const document of unsaved) {
    if (!(await document.save())) throw new Refusal(`${document.fileName} could not be saved.`);
  }
  // Saving may have formatted a file.
  const { fingerprint } = await session.deployments.load(entry, environment);

  const title = plainMessage(`Resolving ${name} with helmfile`);
  const { build, list } = await window.withProgress(
    { location: ProgressLocation.Notification, title, cancellable: true },
    async (_progress, token) => {
      const abort = new AbortController();
      token.onCancellationRequested(() => abort.abort());
      return {
        build: await ask(session, deployment, ['build', '--skip-deps'], abort.signal),
        list: await ask(session, deployment, listArguments, abort.signal),
      };
    },
  );
  const resolution = { entry, environment, fingerprint, build, list };
  const resolved = await session.server.request('helmfile/resolve', resolution);
  if (resolved.fingerprint !== fingerprint) {
    throw new Refusal('The files changed while helmfile was reading them. Try again.');
  }
  return resolved;
}

const listArguments = ['list', '--skip-charts', '--output=json'];

async function ask(session: Session, deployment: Deployment, args: string[], signal: AbortSignal) {
  const command = helmfileCommand({ programs: session.programs(), deployment }, args);
  const { exitCode, stdout, stderr } = await complete(command, {
    signal,
    secrets: deployment.secrets,
  });
  if (signal.aborted) throw new CancellationError();
  if (exitCode === 0) return stdout;

  // helmfile's own message starts with the file that it was reading, after any progress lines.
  const reason = stderr
    .slice(Math.max(0, stderr.search(/^in /m)))
    .replace(/\s+/g, ' ')
    .trim();
  throw new Refusal(`helmfile ${args[0]} failed: ${reason.slice(0, 400)}`, {
    // Not in the log, which the editor writes to disk.
    'Show Output': () => session.documents.show([`helmfile ${args[0]}.log`], stderr),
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

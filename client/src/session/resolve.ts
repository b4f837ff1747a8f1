// Runs the real helmfile, with the user's consent, where the server cannot know or may be wrong.
import { CancellationError } from 'vscode';
import type { Deployment } from '../../../common/src/protocol';
import { inParagraphs, onOneLine, shortened } from '../../../common/src/wording';
import { buildFailure, runBuild } from '../programs/build';
import { Refusal, withProgress } from '../ui/notifications';
import { prompts } from '../ui/prompts';
import type { Session } from './session';
import { saveAll, unsavedInputs } from './unsaved';

/** A dialog has room for this many reasons. */
const reasonsShown = 6;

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
    deployment.failures.length > 0
      ? `${name} does not seem to load. Ask helmfile itself?`
      : `Resolve ${name} with helmfile?`,
    inParagraphs([...explanation(session, deployment), saving ? [`Saved first: ${saving}`] : []]),
    [saving ? 'Save and Run helmfile' : 'Run helmfile'],
  );
  if (!answer) return undefined;
  await saveAll(unsaved);
  // The deployment is loaded again, since saving may have formatted a file.
  const current = await session.deployments.withSecrets(deployment);
  const result = await withProgress(`Resolving ${name} with helmfile`, (signal) =>
    runBuild(session.programs(), current, signal),
  );
  if (result.exitCode !== 0) {
    const reason = shortened(onOneLine(buildFailure(result)), 400);
    throw new Refusal(`helmfile build failed: ${reason}`, {
      // The output goes into a document and not the log, which the editor writes to disk.
      'Show Output': () => session.documents.show(['helmfile build.log'], result.stderr),
    });
  }
  const resolution = { entry, environment, fingerprint: current.fingerprint, build: result.stdout };
  return session.server.request('helmfile/resolve', resolution);
}

/**
 * The deployment itself if it loads, and else helmfile's answer. Throws a `CancellationError` if the
 * user would rather not ask, and a `Refusal` if helmfile fails too.
 */
export async function loadedOrAsked(session: Session, deployment: Deployment): Promise<Deployment> {
  if (deployment.failures.length === 0) return deployment;
  const resolved = await session.resolveUnknowns(deployment);
  if (!resolved) throw new CancellationError();
  return resolved;
}

function explanation(session: Session, { failures, gaps, releases }: Deployment): string[][] {
  const consent =
    'This runs the workspace’s commands: exec calls and prepare and cleanup hooks. ' +
    'It also reads secrets and fetches remote files. The answer is kept in memory until a file changes.';
  if (failures.length === 0) {
    const unknowns = [...gaps, ...releases.flatMap((release) => release.unknown)];
    return [[consent], bullets(unknowns.map(({ reason }) => reason))];
  }
  const found = failures.map(({ message, place }) =>
    place ? `${session.nameOf(place.file)}:${place.range.start.line + 1}: ${message}` : message,
  );
  return [
    bullets(found),
    [
      'If that is right, cancel and fix it. If you disagree, run helmfile and go on from its answer.',
    ],
    [consent],
  ];
}

function bullets(reasons: string[]): string[] {
  const lines = [...new Set(reasons)].map((reason) => `• ${shortened(onOneLine(reason), 300)}`);
  return [...lines.slice(0, reasonsShown), ...(lines.length > reasonsShown ? ['• …'] : [])];
}

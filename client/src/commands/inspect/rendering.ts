// The Show Manifests and Lint commands. Neither needs a cluster.
import { listed } from '../../../../common/src/wording';
import { parseManifest } from '../../cluster/model/manifest';
import { Addresser } from '../../plan/steps/addressing';
import { capabilityFlags, renderSeconds } from '../../preview/render';
import { manifestText } from '../../preview/texts';
import { failureReason } from '../../programs/failure';
import { helmfileCommand } from '../../programs/helmfile';
import { createMask } from '../../programs/mask';
import { runReadOnly, type ProgramResult } from '../../programs/read-only';
import type { Session } from '../../session/session';
import { showError, showInfo, Refusal, showWarning, withProgress } from '../../ui/notifications';
import type { Viewer } from '../../ui/viewer';
import type { ChosenReleases } from '../choosing/releases';
import { nameOfSelection, releasesToRender } from './releases-to-render';

export function registerRenderingCommands(session: Session, viewer: Viewer): void {
  session.command('showManifests', (...args) => showManifests(session, viewer, args));
  session.command('lint', (...args) => lint(session, viewer, args));
}

async function showManifests(session: Session, viewer: Viewer, args: unknown[]): Promise<void> {
  const selection = await releasesToRender(session, args, 'Show Manifests');
  const name = nameOfSelection(selection);
  const results = await withProgress(`Rendering ${name}`, (signal) =>
    runOn(session, selection, signal, async (chosen) => [
      'template',
      ...(await clusterFlags(session, chosen)),
    ]),
  );
  const failed = results.find(({ exitCode }) => exitCode !== 0);
  if (failed) {
    throw new Refusal(`${name} could not be rendered. ${failureReason(failed)}`, {
      'Show Output': () => viewer.openLog([`${name} template.log`], () => failed.stderr),
    });
  }
  const objects = results.flatMap(({ stdout }) => parseManifest(stdout));
  if (objects.length === 0) return void showInfo(`helmfile rendered no object for ${name}.`);
  await viewer.open([...folderOf(selection), `${name} manifests.yaml`], (revealed) =>
    manifestText(objects, revealed),
  );
}

async function lint(session: Session, viewer: Viewer, args: unknown[]): Promise<void> {
  const selection = await releasesToRender(session, args, 'Lint');
  const name = nameOfSelection(selection);
  const results = await withProgress(`Linting ${name}`, (signal) =>
    runOn(session, selection, signal, () => ['lint']),
  );
  const secrets = selection.flatMap(({ deployment }) => deployment.secrets ?? []);
  const mask = createMask({ env: session.programs().env, args: [] }, secrets);
  // Where Helm has named the fault, helmfile only repeats it at length.
  const text = results
    .map(
      ({ stdout, stderr, exitCode }) =>
        mask(stdout) + (exitCode === 0 || stdout.includes('[ERROR]') ? '' : stderr),
    )
    .join('\n');
  await viewer.openLog([...folderOf(selection), `${name} lint.log`], () => text);
  if (results.some(({ exitCode }) => exitCode !== 0)) void showError(`Lint failed for ${name}.`);
  else if (text.includes('[WARNING]')) void showWarning(`Lint passed for ${name}, with warnings.`);
  else void showInfo(`Lint passed for ${name}.`);
}

async function runOn(
  session: Session,
  selection: ChosenReleases[],
  signal: AbortSignal,
  argumentsFor: (chosen: ChosenReleases) => string[] | Promise<string[]>,
): Promise<ProgramResult[]> {
  const results: ProgramResult[] = [];
  for (const chosen of selection) {
    const { deployment, releases, whole } = chosen;
    const addresser = new Addresser(deployment);
    const { addresses, extra } = whole
      ? { addresses: [addresser.whole()], extra: [] }
      : addresser.cover(releases);
    if (extra.length > 0) {
      void showWarning(
        `No selector leaves out ${listed(extra.map(({ id }) => id))}, so the result covers more than you chose.`,
      );
    }
    const args = await argumentsFor(chosen);
    for (const address of addresses) {
      const command = helmfileCommand({ programs: session.programs(), deployment, address }, args);
      results.push(
        await runReadOnly(command, { seconds: renderSeconds, signal, secrets: deployment.secrets }),
      );
    }
  }
  return results;
}

/** The cluster's version and APIs, where the releases share one cluster that is answering now. */
async function clusterFlags(session: Session, { releases }: ChosenReleases): Promise<string[]> {
  if (!session.connection.connected) return [];
  const clusters = session.clusters();
  const [first, ...others] = releases.map((release) => clusters.resolve(release).target);
  if (!first || others.some((other) => other?.context !== first.context)) return [];
  if (clusters.statuses.connection(first.context).kind !== 'live') return [];
  return capabilityFlags({ capabilities: await clusters.capabilities(first), upgrade: false });
}

function folderOf(selection: ChosenReleases[]): string[] {
  return selection.slice(0, 1).map(({ deployment }) => deployment.environment);
}

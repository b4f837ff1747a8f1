// Show Manifests and Lint. Neither needs a cluster.
import { listed } from '../../../../common/src/wording';
import { parseManifest } from '../../cluster/manifest';
import { Addresser } from '../../plan/steps/addressing';
import { capabilityFlags, renderSeconds } from '../../preview/render';
import { manifestText } from '../../preview/texts';
import { failureReason } from '../../programs/failure';
import { helmfileCommand } from '../../programs/helmfile';
import { createMask } from '../../programs/mask';
import { runReadOnly, type ProgramResult } from '../../programs/read-only';
import type { Session } from '../../session/session';
import type { Viewer } from '../../views/inspect/viewer';
import { complain, inform, Refusal, warn } from '../../views/notify';
import { withProgress } from '../../views/progress';
import type { Targets } from '../targets';
import { nameOfSelection, selectionOf } from './selection';

export function registerRenderingCommands(session: Session, viewer: Viewer): void {
  session.command('showManifests', (...args) => showManifests(session, viewer, args));
  session.command('lint', (...args) => lint(session, viewer, args));
}

async function showManifests(session: Session, viewer: Viewer, args: unknown[]): Promise<void> {
  const selection = await selectionOf(session, args, 'Show Manifests');
  const name = nameOfSelection(selection);
  const results = await withProgress(`Rendering ${name}`, (signal) =>
    runOn(session, selection, signal, async (targets) => [
      'template',
      ...(await clusterFlags(session, targets)),
    ]),
  );
  const failed = results.find(({ exitCode }) => exitCode !== 0);
  if (failed) {
    throw new Refusal(`${name} could not be rendered. ${failureReason(failed)}`, {
      'Show Output': () => viewer.open([`${name} template.log`], () => failed.stderr),
    });
  }
  const objects = results.flatMap(({ stdout }) => parseManifest(stdout));
  if (objects.length === 0) return void inform(`helmfile rendered no object for ${name}.`);
  await viewer.open([...folderOf(selection), `${name} manifests.yaml`], (revealed) =>
    manifestText(objects, revealed),
  );
}

async function lint(session: Session, viewer: Viewer, args: unknown[]): Promise<void> {
  const selection = await selectionOf(session, args, 'Lint');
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
  await viewer.open([...folderOf(selection), `${name} lint.log`], () => text);
  if (results.some(({ exitCode }) => exitCode !== 0)) void complain(`Lint failed for ${name}.`);
  else if (text.includes('[WARNING]')) void warn(`Lint passed for ${name}, with warnings.`);
  else void inform(`Lint passed for ${name}.`);
}

async function runOn(
  session: Session,
  selection: Targets[],
  signal: AbortSignal,
  argumentsFor: (targets: Targets) => string[] | Promise<string[]>,
): Promise<ProgramResult[]> {
  const results: ProgramResult[] = [];
  for (const targets of selection) {
    const { deployment, releases, whole } = targets;
    const addresser = new Addresser(deployment);
    const { addresses, extra } = whole
      ? { addresses: [addresser.whole()], extra: [] }
      : addresser.cover(releases);
    if (extra.length > 0) {
      void warn(
        `No selector leaves out ${listed(extra.map(({ id }) => id))}, so the result covers more than you chose.`,
      );
    }
    const args = await argumentsFor(targets);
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
async function clusterFlags(session: Session, { releases }: Targets): Promise<string[]> {
  if (!session.connection.connected) return [];
  const clusters = session.clusters();
  const [first, ...others] = releases.map((release) => clusters.resolve(release).target);
  if (!first || others.some((other) => other?.context !== first.context)) return [];
  if (clusters.statuses.connection(first.context).kind !== 'live') return [];
  return capabilityFlags({ capabilities: await clusters.capabilities(first), upgrade: false });
}

function folderOf(selection: Targets[]): string[] {
  return selection.slice(0, 1).map(({ deployment }) => deployment.environment);
}

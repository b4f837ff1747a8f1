// The Show Manifests and Lint commands. Neither needs a cluster.
import { parseManifest } from '../../cluster/model/manifest';
import { lintText, outputsOf, type Output } from '../../preview/output';
import { capabilityFlags } from '../../preview/render';
import { manifestText } from '../../preview/texts';
import { failureReason } from '../../programs/failure';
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
  const parts = results
    .map(({ stdout, mask }) => ({ objects: parseManifest(stdout), mask }))
    .filter(({ objects }) => objects.length > 0);
  if (parts.length === 0) return void showInfo(`helmfile rendered no object for ${name}.`);
  await viewer.open([...folderOf(selection), `${name} manifests.yaml`], (revealed) =>
    parts.map(({ objects, mask }) => manifestText(objects, revealed, { mask })).join('---\n'),
  );
}

async function lint(session: Session, viewer: Viewer, args: unknown[]): Promise<void> {
  const selection = await releasesToRender(session, args, 'Lint');
  const name = nameOfSelection(selection);
  const results = await withProgress(`Linting ${name}`, (signal) =>
    runOn(session, selection, signal, () => ['lint']),
  );
  const text = lintText(results);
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
): Promise<Output[]> {
  const outputs: Output[] = [];
  const onWarning = (warning: string) => void showWarning(warning);
  for (const chosen of selection) {
    const request = { ...chosen, programs: session.programs(), signal, onWarning };
    outputs.push(...(await outputsOf(request, await argumentsFor(chosen))));
  }
  return outputs;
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

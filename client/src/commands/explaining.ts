// The commands that show what helmfile makes of the files.
import { Uri, window, type WebviewPanel } from 'vscode';
import { isSameFile } from '../session/deployments';
import type { Session } from '../session/session';
import { Refusal } from '../ui/notifications';
import { plainLabel } from '../ui/plain-text';
import { pickOne } from '../ui/prompts';
import { RenderedStates } from '../views/editor/rendered-state';
import { SelectorExplanations } from '../views/editor/selector-explanations';
import { createGraphPanel } from '../views/graph/panel';
import type { TreeFilters } from '../views/tree/filters';
import { entryOfRow, parseArguments } from './choosing/arguments';
import { deploymentOf } from './choosing/releases';
import { askForSelectors } from './choosing/selector-box';

export function registerExplaining(session: Session, filters: TreeFilters): void {
  const rendered = new RenderedStates(session);
  const explanations = new SelectorExplanations(session);

  session.command('showRenderedState', async (row) => {
    await rendered.show(await stateFileOf(session, row));
  });

  session.command('explainSelector', async (...args) => {
    const title = 'Explain Selector';
    const request = parseArguments(args);
    const given = request.kind === 'argument' ? request.argument : undefined;
    const deployment = await deploymentOf(
      session,
      given ? [{ ...given, selectors: [] }] : args,
      title,
    );
    const selectors =
      given?.selectors ??
      (await askForSelectors(session, [deployment], { title, initial: filters.choices.selectors }));
    if (!selectors) return;
    await explanations.show({
      entry: deployment.entry,
      environment: given?.environment,
      selectors,
    });
  });

  session.command('resolve', async (...args) => {
    session.requireTrust('Resolving with helmfile');
    const deployment = await deploymentOf(session, args, 'Resolve with helmfile');
    await session.resolveUnknowns(deployment);
  });
}

/** The file that was clicked, or else the state file in the editor, or else one that is picked. */
async function stateFileOf(session: Session, row: unknown): Promise<string> {
  if (row instanceof Uri) return row.fsPath;
  await session.deployments.ready();
  const entry = entryOfRow(row);
  const loads = session.deployments.entries
    .map(({ shown }) => shown)
    .filter((load) => entry === undefined || load.entry === entry);
  const files = [...new Set(loads.flatMap(({ states }) => states.map(({ file }) => file)))];

  const active = entry === undefined ? window.activeTextEditor?.document.uri : undefined;
  if (active?.scheme === 'file') {
    const file = active.fsPath;
    const listed = files.some((other) => isSameFile(other, file));
    // A base is rendered too, though it is no state of its own.
    if (listed || (await session.server.request('helmfile/renderedState', { file }))) return file;
  }
  if (files.length === 0) throw new Refusal('Open a state file first.');
  const picked = await pickOne(
    files.map((file) => ({ label: plainLabel(session.nameOf(file)), file })),
    { title: 'Show Rendered State', placeHolder: 'Choose a state file' },
  );
  return picked.file;
}

export function registerGraph(session: Session): void {
  const panels = new Map<string, WebviewPanel>();
  session.command('showGraph', async (...args) => {
    const { entry } = await deploymentOf(session, args, 'Show Dependency Graph');
    const open = panels.get(entry);
    if (open) return open.reveal();
    const panel = createGraphPanel(session, entry);
    panels.set(entry, panel);
    panel.onDidDispose(() => panels.delete(entry));
  });
}

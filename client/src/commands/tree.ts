// The commands that steer the releases tree: connecting, filtering, grouping and revealing.
import { commands, Uri, window, type QuickPickItem } from 'vscode';
import type { Session } from '../session/session';
import type { Grouping } from '../session/stored-state';
import { showPlace } from '../ui/documents';
import { plainLabel } from '../ui/plain-text';
import { releasesViewId } from '../ui/tree/nodes';
import type { Row } from '../ui/tree/rows';
import type { TreeFilters } from '../views/tree/filters';
import { parseArguments } from './choosing/arguments';
import { askForSelectors } from './choosing/selector-box';

export function registerTreeCommands(session: Session, filters: TreeFilters): void {
  const { connection, deployments, server } = session;

  session.command('connect', async () => {
    await connection.connect();
    connection.clusters().reload();
    connection.clusters().retry();
  });
  session.command('disconnect', () => connection.disconnect());
  session.command('restartServer', () => server.restart());
  session.command('showLog', () => session.log.show());

  session.command('filter', async () => {
    await deployments.ready();
    const selectors = await askForSelectors(
      session,
      deployments.entries.map(({ latest }) => latest),
      {
        title: 'Filter by Selector',
        initial: filters.choices.selectors,
        whenEmpty: 'Type a selector: a comma means "and", a space means "or". Empty shows all.',
      },
    );
    if (selectors) await filters.choose({ selectors });
  });
  session.command('showAttention', () => filters.choose({ onlyAttention: true }));
  session.command('clearFilters', () => filters.choose({ selectors: [], onlyAttention: false }));
  session.command('groupBy', async () => {
    const grouping = await pickGrouping(session, filters.choices.grouping);
    if (grouping) await filters.choose({ grouping });
  });

  session.command('openDeclaration', (node) => openDeclaration(node as Row['node'] | undefined));
  session.command('revealRelease', async (...args) => {
    const request = parseArguments(args);
    const choice = request.kind === 'rows' ? request.choices[0] : undefined;
    await commands.executeCommand(`${releasesViewId}.focus`);
    if (choice?.keys?.[0]) await session.tree.reveal(choice.entry, choice.keys[0]);
  });
}

async function openDeclaration(node: Row['node'] | undefined): Promise<void> {
  if (node?.kind === 'release') {
    await showPlace(node.release.declaration);
  } else if (node?.kind === 'notice' && node.place) {
    await showPlace(node.place);
  } else if (node?.kind === 'entry') {
    // An entry that is a folder stands for its first file.
    const { entry, states } = node.deployment;
    const file = states.find(({ parent }) => parent === undefined)?.file ?? entry;
    await window.showTextDocument(Uri.file(file));
  } else {
    await commands.executeCommand('workbench.actions.view.problems');
  }
}

async function pickGrouping({ deployments }: Session, current: Grouping) {
  const releases = deployments.entries.flatMap(({ shown }) => shown.releases);
  const keys = new Set(releases.flatMap(({ labels }) => labels.map(([key]) => key)));
  const labels = [...keys].filter((key) => key !== 'name' && key !== 'namespace').sort();
  const item = (label: string, grouping: Grouping): QuickPickItem & { grouping: Grouping } => ({
    label,
    description: JSON.stringify(grouping) === JSON.stringify(current) ? 'current' : undefined,
    grouping,
  });
  const picked = await window.showQuickPick(
    [
      item('$(file-code) State file', { by: 'file' }),
      item('$(symbol-namespace) Namespace', { by: 'namespace' }),
      item('$(server-environment) Context', { by: 'context' }),
      ...labels.map((key) => item(`$(tag) Label ${plainLabel(key)}`, { by: 'label', key })),
      item('$(list-flat) No groups', { by: 'none' }),
    ],
    { title: 'Group Releases', placeHolder: 'Group by' },
  );
  return picked?.grouping;
}

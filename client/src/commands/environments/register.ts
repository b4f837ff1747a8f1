// Registers the commands about how environments differ.
import type { WebviewPanel } from 'vscode';
import type { Session } from '../../session/session';
import { showPlace } from '../../ui/documents';
import { plainLabel } from '../../ui/plain-text';
import { pickOne } from '../../ui/prompts';
import type { Viewer } from '../../ui/viewer';
import type { Declared } from '../../views/environments/matching';
import { createEnvironmentsPanel } from '../../views/environments/panel';
import { deploymentOf } from '../choosing/releases';
import { releaseOf } from '../inspect/one-release';
import { compareObjects, compareValues } from './compare';
import { useVersion } from './use-version';

export function registerEnvironments(session: Session, viewer: Viewer): void {
  const actions = [
    {
      command: 'compareValues',
      label: 'Compare Values with…',
      run: (one: Declared) => compareValues(session, viewer, one),
    },
    {
      command: 'compareObjects',
      label: 'Compare Objects with…',
      run: (one: Declared) => compareObjects(session, viewer, one),
    },
    {
      command: 'useVersionIn',
      label: 'Use This Version in…',
      run: (one: Declared) => useVersion(session, one),
    },
  ];
  for (const { command, label, run } of actions)
    session.command(command, async (...args) => run(await releaseOf(session, args, label)));

  const offerActions = async (chosen: Declared) => {
    const { deployment, release } = chosen;
    const open = { label: 'Open Declaration', run: () => showPlace(release.declaration) };
    const title = plainLabel(`${release.name} in ${deployment.environment}`);
    const { run } = await pickOne([...actions, open], { title, placeHolder: 'Choose what to do' });
    await run(chosen);
  };
  const panels = new Map<string, WebviewPanel>();
  session.command('compareEnvironments', async (...args) => {
    const { entry } = await deploymentOf(session, args, 'Compare Environments');
    if (panels.has(entry)) return panels.get(entry)?.reveal();
    const panel = createEnvironmentsPanel(session, entry, offerActions);
    panel.onDidDispose(() => panels.delete(entry));
    panels.set(entry, panel);
  });
}

// What the editor loads first. It can tell a workspace with state files from one with other YAML
// only by their names, so it calls this for both. The rest is loaded where it is needed.
import type { ExtensionContext } from 'vscode';
import type * as Extension from './extension';
import { isPlainlyWanted, watchForSigns } from './session/waking/signs';
import { registerStandIns } from './session/waking/stand-ins';

let extension: typeof Extension | undefined;

export async function activate(context: ExtensionContext) {
  if (await isPlainlyWanted(context)) return start(context);

  let waking: Promise<void> | undefined;
  const wake = () =>
    (waking ??= (async () => {
      signs.dispose();
      // The code is loaded first, so that no command is missing for longer than a moment.
      await import('./extension');
      await standIns.withdraw();
      await start(context);
    })());
  const standIns = registerStandIns(context, wake);
  const signs = watchForSigns(() => void wake());
  context.subscriptions.push(signs);
  return undefined;
}

export async function deactivate(): Promise<void> {
  await extension?.deactivate();
}

async function start(context: ExtensionContext) {
  extension = await import('./extension');
  return extension.activate(context);
}

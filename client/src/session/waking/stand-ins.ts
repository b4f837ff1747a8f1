// Takes the place of the commands and of the releases view while the extension sleeps.
import { commands, TreeItem, window, type ExtensionContext } from 'vscode';
import { releasesViewId } from '../../ui/tree/nodes';
import { listAt, textAt } from '../../util/untyped';

/** Using any of them calls `wake`, which must `withdraw` them before it registers the real ones. */
export function registerStandIns(context: ExtensionContext, wake: () => Promise<void>) {
  const names = listAt(context.extension.packageJSON, 'contributes', 'commands').map((each) =>
    textAt(each, 'command'),
  );
  const standIns = names.map((name) =>
    commands.registerCommand(name, async (...args: unknown[]) => {
      await wake();
      return commands.executeCommand(name, ...args);
    }),
  );
  // The editor asks for a view's rows only once it is shown.
  const view = window.createTreeView<string>(releasesViewId, {
    treeDataProvider: {
      getTreeItem: (label) => new TreeItem(label),
      getChildren() {
        void wake();
        return [];
      },
    },
  });
  return {
    async withdraw(): Promise<void> {
      // A view's id is free again only when its disposal has ended.
      await view.dispose();
      for (const standIn of standIns) standIn.dispose();
    },
  };
}

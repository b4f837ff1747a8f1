// The quick pick for an environment. It also takes a name that it does not list, since a template
// can accept names that are written nowhere.
import { QuickPickItemKind, window, type QuickPickItem } from 'vscode';
import type { EntrySummary } from '../../../../common/src/protocol';
import type { Session } from '../../session/session';
import { plainLabel } from '../../ui/plain-text';
import { itemsOf, preselected, sharedItems, type EnvironmentPick } from './environment-items';

interface Item extends QuickPickItem {
  pick?: EnvironmentPick;
}

export function pickEnvironment(
  session: Session,
  summaries: readonly EntrySummary[],
  title: string,
): Promise<EnvironmentPick | undefined> {
  const groups = summaries.map((summary) => {
    const name = summaries.length > 1 ? plainLabel(session.nameOf(summary.file)) : '';
    return { summary, name, items: itemsOf(summary, name) };
  });
  const shared = sharedItems(summaries);
  const listed: Item[] = [
    ...shared,
    ...groups.flatMap(({ name, items }) =>
      name ? [{ label: name, kind: QuickPickItemKind.Separator }, ...items] : items,
    ),
  ];
  const typedItems = (environment: string): Item[] =>
    groups
      .filter(({ items }) => items.every(({ pick }) => pick.environment !== environment))
      .map(({ summary, name }) => ({
        // Without a match in its label, the editor keeps it below the listed names that match.
        label: '$(edit) Use the name as typed',
        description: name,
        alwaysShow: true,
        pick: { environment, files: [summary.file] },
      }));

  const picker = window.createQuickPick<Item>();
  picker.title = title;
  picker.placeholder = 'Choose or type an environment. The tree, the hints and runs follow it';
  picker.matchOnDescription = true;
  picker.items = listed;
  const active = preselected([...shared, ...groups.flatMap(({ items }) => items)], summaries);
  picker.activeItems = active ? [active] : [];
  picker.onDidChangeValue((text) => {
    picker.items = text.trim() ? [...listed, ...typedItems(text.trim())] : listed;
  });
  return new Promise((resolve) => {
    picker.onDidAccept(() => {
      const pick = picker.selectedItems[0]?.pick;
      if (!pick) return;
      resolve(pick);
      picker.hide();
    });
    picker.onDidHide(() => {
      resolve(undefined);
      picker.dispose();
    });
    picker.show();
  });
}

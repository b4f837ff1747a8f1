// Questions to the user: modal confirmations, typing a protected name, and picking one item.
import { CancellationError, window, type QuickPickItem, type QuickPickOptions } from 'vscode';
import { plainMessage } from './plain-text';

/** The questions that stand between a command and a cluster. */
export interface Prompts {
  /** Shows a modal dialog, and gives the title of the chosen button. The first is the default. */
  ask(question: string, detail: string, buttons: string[]): Promise<string | undefined>;
  /** True once the user has typed exactly `name`. */
  typeName(title: string, name: string): Promise<boolean>;
}

/** Tests inside the extension host, where a modal cannot be shown, replace these functions. */
export const prompts: Prompts = {
  async ask(question, detail, buttons) {
    const options = { modal: true, detail: plainMessage(detail) };
    return window.showWarningMessage(plainMessage(question), options, ...buttons);
  },

  async typeName(title, name) {
    const request = plainMessage(`${name} is protected. Type its name to go ahead.`);
    const typed = await window.showInputBox({
      title,
      prompt: request,
      ignoreFocusOut: true,
      validateInput: (text) => (text === name ? undefined : request),
    });
    return typed === name;
  },
};

/** Takes a lone item without asking. Throws a `CancellationError` if the user backs out. */
export async function pickOne<Item extends QuickPickItem>(
  items: Item[],
  options: QuickPickOptions,
): Promise<Item> {
  const picked = items.length === 1 ? items[0] : await window.showQuickPick(items, options);
  if (!picked) throw new CancellationError();
  return picked;
}

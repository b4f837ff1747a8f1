// Questions to the user: modal confirmations, typing a protected name, and picking one item.
import { CancellationError, window, type QuickPickItem, type QuickPickOptions } from 'vscode';
import { plainMessage } from './plain-text';

export type Prompts = typeof prompts;

/**
 * The questions that stand between a command and a cluster. Tests inside the extension host, where
 * a modal cannot be shown, replace these functions.
 */
export const prompts = {
  /** Shows a modal dialog, and gives the title of the chosen button. The first is the default. */
  async ask(question: string, detail: string, buttons: string[]): Promise<string | undefined> {
    const options = { modal: true, detail: plainMessage(detail) };
    return window.showWarningMessage(plainMessage(question), options, ...buttons);
  },

  /** True once the user has typed exactly `name`. */
  async typeName(title: string, name: string): Promise<boolean> {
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

/** Throws a `CancellationError` if the user backs out, or ticks nothing. */
export async function pickSeveral<Item extends QuickPickItem>(
  items: Item[],
  options: QuickPickOptions,
): Promise<Item[]> {
  const picked = await window.showQuickPick(items, { ...options, canPickMany: true });
  if (!picked?.length) throw new CancellationError();
  return picked;
}

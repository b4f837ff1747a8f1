import { CancellationError, window } from 'vscode';
import { messageOf } from '../util/untyped';
import { plainMessage } from './text';

/** Buttons by title. The chosen one's action has run when the notification's promise settles. */
export type Buttons = Record<string, () => unknown>;

export const inform = (message: string, buttons?: Buttons) =>
  notify(window.showInformationMessage, message, buttons);
export const warn = (message: string, buttons?: Buttons) =>
  notify(window.showWarningMessage, message, buttons);
export const complain = (message: string, buttons?: Buttons) =>
  notify(window.showErrorMessage, message, buttons);

/** A `Refusal` is shown with its own buttons, and a cancellation not at all. */
export function showFailure(error: unknown, buttons?: Buttons): void {
  if (error instanceof Refusal) void warn(error.message, error.buttons);
  else if (!(error instanceof CancellationError)) void complain(messageOf(error), buttons);
}

/** Settles only when the user answers or dismisses it, so a command should not await it. */
async function notify(
  show: (message: string, ...titles: string[]) => Thenable<string | undefined>,
  message: string,
  buttons: Buttons = {},
): Promise<void> {
  const chosen = await show(plainMessage(message), ...Object.keys(buttons));
  try {
    if (chosen !== undefined) await buttons[chosen]?.();
  } catch (error) {
    // The command that showed the button has long returned, so nobody else would hear of this.
    showFailure(error);
  }
}

/** Thrown by a command that cannot go on. It is shown as a message, with its next steps. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly buttons: Buttons = {},
  ) {
    super(message);
  }
}

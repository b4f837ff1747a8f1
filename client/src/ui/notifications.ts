// Notifications: messages with buttons, failures, and progress that can be cancelled.
import { CancellationError, commands, ProgressLocation, window } from 'vscode';
import { messageOf } from '../util/untyped';
import { plainMessage } from './plain-text';

/** Buttons by title. The chosen one's action has run when the notification's promise settles. */
export type Buttons = Record<string, () => unknown>;

/** The action of a button that runs `helmfileWorkspace.<name>`. */
export function commandButton(name: string, ...args: unknown[]): () => Thenable<unknown> {
  return () => commands.executeCommand(`helmfileWorkspace.${name}`, ...args);
}

export const showInfo = (message: string, buttons?: Buttons) =>
  notify(window.showInformationMessage, message, buttons);
export const showWarning = (message: string, buttons?: Buttons) =>
  notify(window.showWarningMessage, message, buttons);
export const showError = (message: string, buttons?: Buttons) =>
  notify(window.showErrorMessage, message, buttons);

/** A `Refusal` is shown with its own buttons, and a cancellation not at all. */
export function showFailure(error: unknown, buttons?: Buttons): void {
  if (error instanceof Refusal) void showWarning(error.message, error.buttons);
  else if (!(error instanceof CancellationError)) void showError(messageOf(error), buttons);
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

/** Runs `work` under a notification whose Cancel button aborts it with a `CancellationError`. */
export async function withProgress<T>(
  title: string,
  work: (signal: AbortSignal, report: (done: number, total: number) => void) => Promise<T>,
): Promise<T> {
  const abort = new AbortController();
  const cancelled = new Promise<never>((_resolve, reject) =>
    abort.signal.addEventListener('abort', () => reject(new CancellationError())),
  );
  return window.withProgress(
    { location: ProgressLocation.Notification, title: plainMessage(title), cancellable: true },
    (progress, token) => {
      token.onCancellationRequested(() => abort.abort());
      let shown = 0;
      const report = (done: number, total: number) => {
        if (total < 2 || done <= shown) return;
        progress.report({
          message: `${done} of ${total}`,
          increment: ((done - shown) * 100) / total,
        });
        shown = done;
      };
      return Promise.race([cancelled, work(abort.signal, report)]);
    },
  );
}

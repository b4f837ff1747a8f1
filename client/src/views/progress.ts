import { CancellationError, ProgressLocation, window } from 'vscode';
import { plainMessage } from './text';

/** Runs under a notification that can cancel it. */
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
      const report = (done: number, total: number) =>
        total > 1 && progress.report({ message: `${done} of ${total}`, increment: 100 / total });
      return Promise.race([cancelled, work(abort.signal, report)]);
    },
  );
}

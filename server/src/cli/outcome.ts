/** `list` also gives helmfile's own 3, for no matching release. */
export const exitCodes = { success: 0, failure: 1, usage: 2, internal: 70 } as const;

/** The command line asks for something that cannot be done. */
export class UsageError extends Error {}

export function print(text: string): void {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader such as `head` may stop early, which is no fault.
    if (error.code !== 'EPIPE') throw error;
  });
  process.stdout.write(text);
}

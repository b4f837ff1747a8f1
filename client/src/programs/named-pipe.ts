// Reads what our shell scripts report through a named pipe, which puts nothing on the disk.
import { closeSync, constants, openSync, readSync } from 'node:fs';

const buffer = Buffer.alloc(64 * 1024);

/** Its owner calls `drain` at intervals, since macOS sends no event when a pipe's last writer has gone. */
export class NamedPipe {
  private readonly descriptor: number;
  private readonly chunks: Buffer[] = [];
  private size = 0;

  /** What is written after `mostBytes` is read and dropped. */
  constructor(
    path: string,
    private readonly mostBytes = Infinity,
  ) {
    this.descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  }

  /** Makes room for the writers. Gives whether any process still has the pipe open for writing. */
  drain(): boolean {
    try {
      for (let count; (count = readSync(this.descriptor, buffer)) > 0;) {
        const kept = Math.min(count, this.mostBytes - this.size);
        if (kept > 0) this.chunks.push(Buffer.from(buffer.subarray(0, kept)));
        this.size += kept;
      }
      return false;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
      return true;
    }
  }

  /** All that has been written since the last time. */
  take(): Buffer {
    this.drain();
    return Buffer.concat(this.chunks.splice(0));
  }

  close(): void {
    closeSync(this.descriptor);
  }
}

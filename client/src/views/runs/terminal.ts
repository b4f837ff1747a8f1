// A terminal that only shows lines, for the output of runs.
import { EventEmitter, type Pseudoterminal } from 'vscode';
import { withoutControls } from '../../run/output/lines';
import { Batch } from '../../util/batch';

/** How many characters are sent at each flush. Of a flood of output, only the newest lines are. */
const batchSize = 64 * 1024;
const flushEvery = 50;

/** A terminal is used because the editor would write an output channel's lines to a log file. */
export class OutputTerminal implements Pseudoterminal {
  private readonly written = new EventEmitter<string>();
  private readonly closed = new EventEmitter<number>();
  readonly onDidWrite = this.written.event;
  readonly onDidClose = this.closed.event;

  private pending: string[] = [];
  private pendingSize = 0;
  private skipped = 0;
  private readonly batch = new Batch(flushEvery, () => this.flush());
  private isOpen = false;
  private exitCode: number | undefined;

  /** `close` is called when the user closes the terminal. */
  constructor(readonly close: () => void) {}

  open(): void {
    this.isOpen = true;
    this.flush();
  }

  write(line: string, style: 'plain' | 'bold' = 'plain'): void {
    if (this.pendingSize > batchSize) {
      const dropped = this.pending.splice(0, Math.ceil(this.pending.length / 2));
      this.skipped += dropped.length;
      this.pendingSize -= dropped.reduce((sum, text) => sum + text.length, 0);
    }
    const text = withoutControls(line);
    const styled = `${style === 'bold' ? `\x1b[1m${text}\x1b[0m` : text}\r\n`;
    this.pending.push(styled);
    this.pendingSize += styled.length;
    this.batch.request();
  }

  /** Ends a task. */
  finish(exitCode: number): void {
    this.exitCode = exitCode;
    this.flush();
  }

  private flush(): void {
    this.batch.dispose();
    if (!this.isOpen) return;
    const gap = this.skipped > 0 ? `… ${this.skipped} lines skipped …\r\n` : '';
    if (this.pending.length > 0) this.written.fire(gap + this.pending.join(''));
    this.pending = [];
    this.pendingSize = this.skipped = 0;
    if (this.exitCode !== undefined) this.closed.fire(this.exitCode);
  }
}

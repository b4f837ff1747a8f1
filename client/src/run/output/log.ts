// Keeps a run's output, within a bound on memory.
import { Emitter } from '../../util/events';

export interface LogLine {
  /** The ids of the releases that it concerns. There are none for a line about the run as a whole. */
  about?: string[];
  text: string;
}

/** In characters. Each line also counts for its bookkeeping, so that empty ones are bounded too. */
const headSize = 128 * 1024;
const tailSize = 2 * 1024 * 1024;
const sizeOf = ({ text }: LogLine) => text.length + 64;

/** A run's masked output, in memory only. Of a long one, the start and the end are kept. */
export class RunLog {
  private readonly head: LogLine[] = [];
  private older: LogLine[] = [];
  private newer: LogLine[] = [];
  private headUsed = 0;
  private newerUsed = 0;
  private dropped = 0;
  private readonly added = new Emitter<LogLine>();
  readonly onDidAdd = this.added.subscribe;

  add(line: LogLine): void {
    if (this.headUsed < headSize) {
      this.head.push(line);
      this.headUsed += sizeOf(line);
    } else {
      if (this.newerUsed > tailSize / 2) this.rotate();
      this.newer.push(line);
      this.newerUsed += sizeOf(line);
    }
    this.added.fire(line);
  }

  /** With `id`, only the lines that concern that release. */
  lines(id?: string): LogLine[] {
    const wanted = ({ about }: LogLine) => id === undefined || about?.includes(id);
    const gap = this.dropped > 0 ? [{ text: `… ${this.dropped} lines were not kept …` }] : [];
    return [...this.head.filter(wanted), ...gap, ...[...this.older, ...this.newer].filter(wanted)];
  }

  private rotate(): void {
    this.dropped += this.older.length;
    this.older = this.newer;
    this.newer = [];
    this.newerUsed = 0;
  }
}

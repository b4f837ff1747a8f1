// Turns a process's raw output into lines that are safe to show.
import type { Mask } from '../../programs/mask';

/** What is kept of one line. */
const longestLine = 16 * 1024;

/** An overlong line is masked with this much beyond the cut, so that no secret is cut in two. */
const margin = 16 * 1024;

/** Makes whole lines of a stream's chunks, so that a secret is never split between two. */
export class LineSplitter {
  private pending = '';

  constructor(private readonly emit: (line: string) => void) {}

  push(chunk: string): void {
    const [first = '', ...rest] = chunk.split('\n');
    this.append(first);
    for (const piece of rest) {
      this.emit(this.pending);
      this.pending = '';
      this.append(piece);
    }
  }

  end(): void {
    if (this.pending) this.emit(this.pending);
    this.pending = '';
  }

  private append(piece: string): void {
    this.pending += piece.slice(0, longestLine + margin - this.pending.length);
  }
}

/** A line as it may be shown: masked, of bounded length, and with nothing that a terminal obeys. */
export function presentable(line: string, mask: Mask): string {
  const masked = mask(withoutControls(line));
  if (line.length < longestLine + margin) return masked;
  return `${masked.slice(0, -margin)} … (line cut short)`;
}

export function withoutControls(line: string): string {
  return line.replace(/(?!\t)\p{Cc}(\[[\d;?]*[A-Za-z])?/gu, '');
}

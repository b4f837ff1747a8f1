import { stripVTControlCharacters } from 'node:util';
import { maskText } from './masking';

const mostCharacters = 1_000_000;
const longestLine = 20_000;

/** The end of a container's log, masked. A line shows once it is whole, so no secret is split. */
export class LogText {
  text = '';
  private partial = '';

  append(piece: string): void {
    const lines = (this.partial + piece).split('\n').map((line) => line.slice(0, longestLine));
    this.partial = lines.pop() ?? '';
    this.text += lines.map((line) => `${maskText(stripVTControlCharacters(line))}\n`).join('');
    // Cut in large steps, since each cut moves what the user is reading.
    if (this.text.length > mostCharacters) {
      this.text = this.text.slice(
        this.text.indexOf('\n', this.text.length - mostCharacters / 2) + 1,
      );
    }
  }

  end(remark: string): void {
    this.append(`${this.partial ? '\n' : ''}--- ${remark}\n`);
  }
}

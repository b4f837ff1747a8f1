// The report of `check` for people, which shows the source line of each problem.
import { createColors } from 'picocolors';
import { counted } from '../../../../common/src/wording';
import type { Location, Problem } from './problem';

export type Colors = ReturnType<typeof createColors>;

const tints = { error: 'red', warning: 'yellow', information: 'blue', hint: 'gray' } as const;
/** How many characters of a long line are shown on each side of the place. */
const reach = 100;

export function humanReport(problems: readonly Problem[], entries: number, colors: Colors): string {
  const count = (severity: string) => problems.filter((each) => each.severity === severity).length;
  const [errors, warnings] = [count('error'), count('warning')];
  const notes = problems.length - errors - warnings;
  const totals = Object.entries({ error: errors, warning: warnings, note: notes })
    .filter(([, total]) => total > 0)
    .map(([noun, total]) => counted(total, noun));
  const summary = `${totals.join(', ') || 'No problems'} in ${counted(entries, 'entry file')}.`;
  return [...problems.map((problem) => excerpt(problem, colors)), `${summary}\n`].join('\n');
}

/** Prints one problem: its place, its message, the source line and carets under it. */
export function excerpt(problem: Problem, colors: Colors): string {
  const { line, column, endLine, endColumn, severity, code, message, related } = problem;
  const tint = colors[tints[severity]];
  const source = printable(problem.sourceLine());
  const from = Math.max(0, column - 1 - reach);
  const to = column - 1 + reach;
  const marked = source.slice(column - 1, endLine === line ? Math.min(endColumn - 1, to) : to);
  const shown = (from > 0 ? '…' : '') + source.slice(from, to) + (source.length > to ? '…' : '');
  const indent = widthOf(source.slice(from, column - 1)) + (from > 0 ? 1 : 0);
  const carets = ' '.repeat(indent) + tint('^'.repeat(Math.max(1, widthOf(marked))));
  const margin = ' '.repeat(String(line).length);
  return [
    `${colors.bold(placeOf(problem))}: ${tint(severity)}: ${printable(message)} ${colors.dim(`[${code}]`)}`,
    `  ${colors.dim(`${line} |`)} ${shown}`.trimEnd(),
    `  ${colors.dim(`${margin} |`)} ${carets}`,
    ...related.map((other) => `  ${margin} ${placeOf(other)}: ${printable(other.message)}`),
    '',
  ].join('\n');
}

/**
 * The colours for a stream. A flag decides, else `NO_COLOR` and `FORCE_COLOR`, else whether the
 * stream is a terminal.
 */
export function colorsFor(stream: NodeJS.WriteStream, { color }: { color?: boolean }): Colors {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const isWanted = FORCE_COLOR ? FORCE_COLOR !== '0' : stream.isTTY === true && TERM !== 'dumb';
  return createColors(color ?? (!NO_COLOR && isWanted));
}

export function placeOf({ file, line, column }: Location): string {
  return `${printable(file)}:${line}:${column}`;
}

/**
 * Replaces control characters, so that a file cannot send commands to the terminal. Lengths stay as
 * they are.
 */
export function printable(text: string): string {
  return text.replace(/[\t\n]/g, ' ').replace(/\p{Cc}/gu, '\uFFFD');
}

/** The width of a text in a terminal's cells. */
function widthOf(text: string): number {
  const wide = /[\p{Emoji_Presentation}\p{sc=Han}\p{sc=Hangul}\u3000-\u30FF\uFF01-\uFF60]/gu;
  return [...text.replace(/[\p{M}\p{Cf}]/gu, '')].length + (text.match(wide)?.length ?? 0);
}

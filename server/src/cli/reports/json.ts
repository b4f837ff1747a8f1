import type { Problem } from './problem';

const fields = ['file', 'line', 'column', 'endLine', 'endColumn', 'severity', 'code', 'message'];

export function jsonReport(problems: readonly Problem[]): string {
  return `${JSON.stringify(problems, fields, 2)}\n`;
}

import { isInside, normalizePath, relativePath } from '../../text/paths';
import type { Problem } from './problem';

const commands = { error: 'error', warning: 'warning', information: 'notice', hint: 'notice' };

/** Workflow commands. GitHub takes their paths from `checkout`, whatever the step's folder is. */
export function githubReport(problems: readonly Problem[], checkout: string | undefined): string {
  return problems.map((problem) => `${annotation(problem, checkout)}\n`).join('');
}

function annotation(problem: Problem, checkout: string | undefined): string {
  const { line, endLine, column, endColumn, code, severity, message } = problem;
  const absolute = normalizePath(problem.file);
  const isInCheckout = checkout && isInside(absolute, normalizePath(checkout));
  const file = isInCheckout ? relativePath(checkout, absolute) : problem.file;
  // GitHub refuses columns on an annotation of several lines.
  const columns = line === endLine ? { col: column, endColumn } : {};
  const properties = Object.entries({ file, line, endLine, ...columns, title: code }).map(
    ([name, value]) => `${name}=${String(value).replace(/[%\r\n:,]/g, encodeURIComponent)}`,
  );
  const text = message.replace(/[%\r\n]/g, (character) => encodeURIComponent(character));
  return `::${commands[severity]} ${properties.join(',')}::${text}`;
}

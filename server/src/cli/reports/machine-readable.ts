// The reports of `check` for programs: JSON, GitHub's annotations and SARIF.
import { version } from '../../../../package.json';
import { rules } from '../../rules';
import { isInside, normalizePath, relativePath } from '../../text/paths';
import type { Location, Problem } from './problem';

const fields = ['file', 'line', 'column', 'endLine', 'endColumn', 'severity', 'code', 'message'];

export function jsonReport(problems: readonly Problem[]): string {
  return `${JSON.stringify(problems, fields, 2)}\n`;
}

const commands = { error: 'error', warning: 'warning', information: 'notice', hint: 'notice' };

/**
 * Prints the problems as GitHub's workflow commands. GitHub takes their paths from `checkout`,
 * whatever the step's folder is.
 */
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

const levels = { error: 'error', warning: 'warning', information: 'note', hint: 'note' };

/** A SARIF 2.1.0 log with one run. */
export function sarifReport(problems: readonly Problem[]): string {
  const driver = {
    name: 'helmfile-ls',
    version,
    rules: rules.map(({ code, severity, summary, explanation }) => ({
      id: code,
      shortDescription: { text: withLiteralBraces(summary) },
      help: { text: withLiteralBraces(explanation), markdown: withLiteralBraces(explanation) },
      defaultConfiguration: { level: levels[severity] },
    })),
  };
  const results = problems.map((problem) => ({
    ruleId: problem.code,
    level: levels[problem.severity],
    message: messageOf(problem),
    locations: [locationOf(problem)],
    relatedLocations: problem.related.map((other, id) => ({
      id,
      ...locationOf(other),
      message: messageOf(other),
    })),
  }));
  const log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver }, columnKind: 'utf16CodeUnits', results }],
  };
  return `${JSON.stringify(log, undefined, 2)}\n`;
}

/** In SARIF, `[text](target)` is a link, which the user's own text must not become. */
function messageOf({ message }: { message: string }) {
  return { text: withLiteralBraces(message).replace(/\[([^[\]]*)\](?=\()/g, '\\[$1\\]') };
}

/** In each of SARIF's message strings, `{0}` is a placeholder, and a brace itself is written twice. */
function withLiteralBraces(text: string): string {
  return text.replace(/[{}]/g, '$&$&');
}

function locationOf({ file, line, column, endLine, endColumn }: Location) {
  return {
    physicalLocation: {
      artifactLocation: { uri: file.split('/').map(encodeURIComponent).join('/') },
      region: { startLine: line, startColumn: column, endLine, endColumn },
    },
  };
}

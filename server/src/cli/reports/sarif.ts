import { version } from '../../../../package.json';
import { rules } from '../../rules';
import type { Location, Problem } from './problem';

const levels = { error: 'error', warning: 'warning', information: 'note', hint: 'note' };

/** A SARIF 2.1.0 log with one run. */
export function sarifReport(problems: readonly Problem[]): string {
  const driver = {
    name: 'helmfile-ls',
    version,
    rules: rules.map(({ code, severity, summary, explanation }) => ({
      id: code,
      shortDescription: { text: summary },
      help: { text: explanation, markdown: explanation },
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
  return { text: message.replace(/\[([^[\]]*)\](?=\()/g, '\\[$1\\]') };
}

function locationOf({ file, line, column, endLine, endColumn }: Location) {
  return {
    physicalLocation: {
      artifactLocation: { uri: file.split('/').map(encodeURIComponent).join('/') },
      region: { startLine: line, startColumn: column, endLine, endColumn },
    },
  };
}

// The rule `lock-mismatch`, with its explanation, its example and its check.
import { nativePath } from '../../text/paths';
import { atFault, type Rule } from '../core/rule';
import { quote } from '../core/wording';

export const lockMismatch: Rule = {
  code: 'lock-mismatch',
  severity: 'error',
  summary: 'The lock file has no version for a chart.',
  explanation: `Once a state file has a lock file, every chart from a declared repository must be in
it, at a version that fits the release's. \`helmfile deps\` brings it up to date.`,
  example: {
    'helmfile.yaml': `repositories:
  - name: acme
    url: https://charts.example.com
releases:
  - name: web
    chart: acme/web
`,
    'helmfile.lock': `version: 1.0.0
dependencies: []
`,
  },
  *check(context) {
    const { environment, options } = context.load;
    const argument = {
      kind: 'choice',
      entry: nativePath(options.file ?? options.cwd),
      environment,
    };
    for (const { fault } of context.faultsOf('not-locked')) {
      const version = fault.version ? ` that fits ${quote(fault.version)}` : '';
      yield {
        ...atFault(fault),
        subject: fault.chart,
        message: `${quote(context.nameOf(fault.lockFile))} has no version of ${quote(fault.chart)}${version}. Run \`helmfile deps\`.`,
        fixes: () => [
          {
            title: `Update the lock file for ${quote(environment)}…`,
            edits: [],
            command: { name: 'updateLockFile', argument },
          },
        ],
      };
    }
  },
};

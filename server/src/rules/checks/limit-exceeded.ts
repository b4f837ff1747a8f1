// The rule `limit-exceeded`, with its explanation, its example and its check.
import type { FileProblem } from '../../state';
import type { Rule } from '../core/rule';
import { quote } from '../core/wording';

export const limitExceeded: Rule = {
  code: 'limit-exceeded',
  severity: 'error',
  keepsSeverityInOrphans: true,
  summary: 'A file is too large, too deep or too costly to check.',
  explanation: `The limits are far above what real workspaces need, so passing one nearly always
means a runaway loop, recursion or alias. What lies beyond is not checked, and other files are
unaffected. [Performance](performance.md) lists the limits.`,
  example: {
    'helmfile.yaml.gotmpl': `{{ define "again" }}{{ template "again" }}{{ end }}
releases:
  - name: web{{ template "again" }}
    chart: ./chart
`,
  },
  *check(context) {
    for (const { fault } of [...context.faultsOf('template'), ...context.faultsOf('yaml')]) {
      if (fault.fault.kind !== 'limit') continue;
      yield { span: fault.origin, message: `${fault.fault.message} The rest is not checked.` };
    }
    for (const { fault } of context.faultsOf('limit')) {
      const message = `This goes past the limit of ${fault.limit.toLocaleString('en-US')} ${fault.what}. The rest is not checked.`;
      yield { span: fault.origin, message };
    }
    for (const { fault } of context.faultsOf('unreadable-file')) {
      const problem = problems[fault.problem];
      if (problem)
        yield { span: fault.origin, message: `${quote(context.nameOf(fault.file))} ${problem}` };
    }
  },
};

const problems: Partial<Record<FileProblem['problem'], string>> = {
  'too-large': "is past the limit on a file's size, so it is not checked.",
  special: 'is a device or a pipe, which may never end, so it is not read.',
  'link-loop': 'is behind a loop of symbolic links, so it cannot be read.',
};

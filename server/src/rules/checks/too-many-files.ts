// The rule `too-many-files`, with its explanation, its example and its check.
import { helmfileHas } from '../../../../common/src/capabilities';
import type { Rule } from '../core/rule';

const mostFiles = 100;

export const tooManyFiles: Rule = {
  code: 'too-many-files',
  severity: 'warning',
  summary: `More than ${mostFiles} state files have releases, so \`helmfile list\` never ends.`,
  explanation: `Since 1.2, \`helmfile list\` hangs once more than ${mostFiles} state files contribute
releases. Other commands work. Give \`list\` a selector, or join some of the files.`,
  example: {
    'helmfile.yaml.gotmpl': `helmfiles:
{{- range until 101 }}
  - path: tenant.yaml.gotmpl
    values:
      - number: {{ . }}
{{- end }}
`,
    'tenant.yaml.gotmpl': `releases:
  - name: tenant-{{ .Values.number }}
    chart: ./chart
`,
  },
  *check(context) {
    if (!helmfileHas(context.load.options.helmfileVersion, 'listGathersRows')) return;
    const contributing = [...new Set(context.selected.map(({ visit }) => visit))];
    const excess = contributing[mostFiles];
    const span = excess?.include?.reference.path.origin ?? excess?.state.releases[0]?.declaration;
    if (!span) return;
    yield {
      span,
      message: `${contributing.length} state files have releases, and \`helmfile list\` hangs beyond ${mostFiles}. Give it a selector, or join some of the files.`,
    };
  },
};

// The rule `yaml-syntax`, with its explanation, its example and its check.
import { spillNote } from '../analysis/templates';
import { atFault, type Rule } from '../core/rule';

export const yamlSyntax: Rule = {
  code: 'yaml-syntax',
  severity: 'error',
  summary: 'A state file or a values file is not valid YAML.',
  explanation: `A template is parsed after it is rendered, and the fault is shown at the text that
produced it. Anchors reach no further than their part: an alias after \`---\` cannot use an anchor
before it. In a values file, a line that is indented less than the first is a warning: the rest of
the file is silently dropped. Where another extension checks plain YAML files, their syntax errors are left to it.`,
  example: {
    'helmfile.yaml': `releases:
  - name: web
    chart: ./chart
    namespace: shop: front
`,
  },
  *check(context) {
    for (const { fault } of context.faultsOf('yaml')) {
      const { kind, message } = fault.fault;
      if (kind === 'duplicate-key' || kind === 'limit') continue;
      if (kind !== 'template-as-key' && context.options.otherYamlChecker && !fault.rendered)
        continue;
      const explained =
        kind === 'template-as-key' && fault.rendered
          ? 'After rendering, this value starts with `{{`, which YAML reads as a map. Put it in quotes.'
          : (fault.rendered ? 'After rendering: ' : '') + message;
      const note = fault.rendered ? spillNote(context, fault.origin) : '';
      yield { ...atFault(fault), message: explained + note };
    }
  },
};

// The rule `selector-syntax`, with its explanation, its example and its check.
import { atFault, severityOf, type Rule } from '../core/rule';
import { sliceSpan } from '../fixes/edits';

export const selectorSyntax: Rule = {
  code: 'selector-syntax',
  severity: 'error',
  summary: 'A selector under `helmfiles` is malformed.',
  explanation: `A selector is \`key=value\` or \`key!=value\` terms joined by commas, all of which must
hold. Keys and values take letters, digits and \`_ . / + -\`: no spaces, wildcards or empty values.
\`selectors\` needs a \`path\`, and cannot go with \`selectorsInherited: true\`.`,
  example: {
    'helmfile.yaml': `helmfiles:
  - path: apps.yaml
    selectors: [name==web]
`,
    'apps.yaml': `releases:
  - name: web
    chart: ./chart
`,
  },
  *check(context) {
    for (const { fault } of context.faultsOf('selector-syntax')) {
      const { origin, selector, error } = fault;
      const span = sliceSpan(context, { origin, value: selector }, error.start, error.end);
      yield { span, severity: severityOf(fault), message: error.message };
    }
    for (const { fault } of context.faultsOf('selectors-without-path')) {
      const message = 'This item has `selectors` but no `path`. Add one, or check the indentation.';
      yield { ...atFault(fault), message };
    }
    for (const { fault } of context.faultsOf('selectors-with-inherited')) {
      const message = '`selectors` and `selectorsInherited: true` exclude each other. Keep one.';
      yield { ...atFault(fault), message };
    }
  },
};

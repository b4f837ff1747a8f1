// The rule `unknown-template`, with its explanation, its example and its check.
import { atFault, type Rule } from '../core/rule';
import { didYouMean, nearest, quote } from '../core/wording';
import { correction } from '../fixes/edits';

export const unknownTemplate: Rule = {
  code: 'unknown-template',
  severity: 'error',
  summary: '`inherit` or `defaultInherit` names a template that does not exist.',
  explanation: `The name must be a key of \`templates\` in the same state file or one of its bases. A
sub-helmfile does not get the templates of the file that includes it.`,
  example: {
    'helmfile.yaml': `templates:
  service:
    chart: ./chart
releases:
  - name: web
    inherit:
      - template: servce
`,
  },
  *check(context) {
    for (const { fault, visit } of context.faultsOf('unknown-template')) {
      const { origin, name } = fault;
      const suggestion = nearest(name, fault.known);
      const above = visit?.parent?.state.templates.get(name);
      const advice = above
        ? " A sub-helmfile does not get its includer's templates: share them through `bases`."
        : didYouMean(suggestion) || ' Declare it under `templates`.';
      yield {
        ...atFault(fault),
        subject: name,
        message: `There is no template ${quote(name)}.${advice}`,
        related: above && [
          { span: above.name.origin, message: "The includer's template is here." },
        ],
        fixes: () => [correction(context, origin, name, suggestion)],
      };
    }
  },
};

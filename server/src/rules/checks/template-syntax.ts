// The rule `template-syntax`, with its explanation, its example and its check.
import { templateFunctions } from '../../template';
import { commentNote, partNote } from '../analysis/templates';
import type { RuleContext } from '../core/context';
import { atFault, type Rule } from '../core/rule';
import { didYouMean, nearest, quote } from '../core/wording';
import { correction } from '../fixes/edits';

/** Only this many faults get the note about parts, because it costs a parse of the whole file. */
const mostReparses = 4;

export const templateSyntax: Rule = {
  code: 'template-syntax',
  severity: 'error',
  keepsSeverityInOrphans: true,
  summary: 'A template cannot be parsed, or calls a function that helmfile lacks.',
  explanation: `helmfile parses a whole template before it runs it, so a fault counts in a branch
that is not taken, and in a YAML comment. A block cannot span a \`---\` line. Helm's own functions,
such as \`lookup\` and \`toToml\`, exist only in charts.`,
  example: {
    'helmfile.yaml.gotmpl': `releases:
  - name: {{ "Web" | lowr }}
    chart: ./chart
`,
  },
  *check(context: RuleContext) {
    for (const [index, { fault }] of context.faultsOf('template').entries()) {
      const { origin, fault: detail } = fault;
      const place = atFault(fault);
      if (detail.kind === 'syntax') {
        const note = index < mostReparses ? partNote(context, fault) : '';
        yield { ...place, message: detail.message + note + commentNote(context, fault) };
      } else if (detail.kind === 'unknown-function' && detail.helmOnly) {
        const message = `${quote(detail.name)} is a function of Helm, and exists only in a chart's templates. helmfile does not have it.`;
        yield { ...place, message: message + commentNote(context, fault) };
      } else if (detail.kind === 'unknown-function') {
        const known = [...templateFunctions().values()].filter(({ source }) => source !== 'Helm');
        const suggestion = nearest(
          detail.name,
          known.map(({ name }) => name),
        );
        yield {
          ...place,
          message: `helmfile has no function ${quote(detail.name)}.${didYouMean(suggestion)}${commentNote(context, fault)}`,
          fixes: () => [correction(context, origin, detail.name, suggestion)],
        };
      }
    }
  },
};

// The rule `invalid-name`, with its explanation, its example and its check.
import { isValidReleaseName, type LoadedRelease } from '../../state';
import { hasAction } from '../../syntax';
import type { RuleContext } from '../core/context';
import type { RuleFinding, Rule } from '../core/rule';
import { didYouMean, quote } from '../core/wording';
import { literalSpan } from '../fixes/edits';

export const invalidName: Rule = {
  code: 'invalid-name',
  severity: 'error',
  summary: "Helm would refuse a release's name, or Kubernetes its namespace.",
  explanation: `A release's name has at most 53 lower-case letters, digits, \`-\` and \`.\`, and starts
and ends with a letter or digit. A namespace has at most 63, and no dots. helmfile loads any name,
and the sync then fails. A name that repeats the chart's address is a warning: such files
serve to fetch charts, which works.`,
  example: {
    'helmfile.yaml': `releases:
  - name: Web_Shop
    chart: ./chart
`,
  },
  *check(context) {
    for (const { release, visit } of context.deployed) {
      const { name, namespace } = release;
      // An action that is left in a name has failed to render, and another rule reports that.
      if (hasAction(name.value) || hasAction(namespace.value)) continue;
      if (!name.unknown && !isValidReleaseName(name.value)) {
        // A fault elsewhere may have cost the release its name.
        if (name.value || !visit.state.incomplete) yield describeName(context, release);
      }
      if (
        namespace.origin &&
        namespace.value &&
        !namespace.unknown &&
        !namespacePattern.test(namespace.value)
      ) {
        yield {
          span: namespace.origin,
          message: `Kubernetes refuses the namespace ${quote(namespace.value)}. Use at most 63 lower-case letters, digits and \`-\`, with a letter or digit at each end.`,
          subject: namespace.value,
        };
      }
    }
  },
};

const namespacePattern = /^[a-z\d]([-a-z\d]{0,61}[a-z\d])?$/;

function describeName(
  context: RuleContext,
  { name: { value, origin }, chart, declaration }: LoadedRelease,
): RuleFinding {
  const span = origin ?? declaration;
  if (value === '')
    return { span, message: 'This release has no name, which Helm needs. Add `name`.' };
  if (value === chart.value) {
    const message = `A release that is named after its chart's address serves \`helmfile fetch\`, but Helm refuses to install ${quote(value)}. To sync it, give it a plain name.`;
    return { span, severity: 'warning', message, subject: value };
  }
  const tidied = value
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '-')
    .replace(/^-|-$/g, '');
  // A computed name may be a secret, which would show through its tidied form.
  const suggestion = tidied && literalSpan(context, span, value) ? tidied : undefined;
  const advice =
    value.length > 53
      ? `It has ${value.length} characters, and the most is 53.`
      : `Use lower-case letters, digits, \`-\` and \`.\`, with a letter or digit at each end.${didYouMean(suggestion)}`;
  return {
    span,
    message: `Helm refuses the release name ${quote(value)}. ${advice}`,
    subject: value,
  };
}

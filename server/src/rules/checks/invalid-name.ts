import type { Release } from '../../state/model';
import type { Finding, Rule } from '../rule';
import { didYouMean, quote } from '../wording';

export const invalidName: Rule = {
  code: 'invalid-name',
  severity: 'error',
  summary: "Helm would refuse a release's name, or Kubernetes its namespace.",
  explanation: `A release's name has at most 53 lower-case letters, digits, \`-\` and \`.\`, and starts
and ends with a letter or digit. A namespace has at most 63, and no dots. helmfile loads any name,
and the sync then fails.`,
  example: {
    'helmfile.yaml': `releases:
  - name: Web_Shop
    chart: ./chart
`,
  },
  *check(context) {
    for (const { release, visit } of context.deployed) {
      const { name, namespace } = release;
      if (!name.unknown && (name.value.length > 53 || !RELEASE_NAME.test(name.value))) {
        // A fault elsewhere may have cost the release its name.
        if (name.value || !visit.state.incomplete) yield describeName(release);
      }
      if (
        namespace.origin &&
        namespace.value &&
        !namespace.unknown &&
        !NAMESPACE.test(namespace.value)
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

const RELEASE_NAME = /^[a-z\d]([-a-z\d]*[a-z\d])?(\.[a-z\d]([-a-z\d]*[a-z\d])?)*$/;
const NAMESPACE = /^[a-z\d]([-a-z\d]{0,61}[a-z\d])?$/;

function describeName({ name: { value, origin }, declaration }: Release): Finding {
  const span = origin ?? declaration;
  if (value === '')
    return { span, message: 'This release has no name, which Helm needs. Add `name`.' };
  const tidied = value
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '-')
    .replace(/^-|-$/g, '');
  const advice =
    value.length > 53
      ? `It has ${value.length} characters, and the most is 53.`
      : `Use lower-case letters, digits, \`-\` and \`.\`, with a letter or digit at each end.${didYouMean(tidied || undefined)}`;
  return {
    span,
    message: `Helm refuses the release name ${quote(value)}. ${advice}`,
    subject: value,
  };
}

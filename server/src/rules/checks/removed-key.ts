// The rule `removed-key`, with its explanation, its example and its check.
import { atFault, type Rule } from '../core/rule';
import { quote } from '../core/wording';
import { migrateKey } from '../fixes/migrate-key';

export const removedKey: Rule = {
  code: 'removed-key',
  severity: 'error',
  summary: 'The key belongs to Helm 2 or to helmfile 0.x.',
  explanation: `\`charts\` is now \`releases\`, and \`context\` is \`helmDefaults.kubeContext\`. The
\`tiller*\` and \`tls*\` keys went with Helm 2, and can be deleted. While your helmfile still takes
the key, this is a warning.`,
  example: {
    'helmfile.yaml': `helmDefaults:
  tillerless: true
  wait: true
releases:
  - name: web
    chart: ./chart
`,
  },
  *check(context) {
    for (const { fault } of context.faultsOf('schema')) {
      const detail = fault.fault;
      if (detail.kind !== 'removed-key') continue;
      const key = quote(detail.entry.key.text);
      const verdict = detail.fatal
        ? `helmfile no longer takes ${key}.`
        : `helmfile 1 will refuse ${key}.`;
      yield {
        ...atFault(fault),
        message: `${verdict} ${detail.removed.advice}`,
        fixes: () => [migrateKey(context, detail)],
      };
    }
  },
};

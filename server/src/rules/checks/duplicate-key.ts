// The rule `duplicate-key`, with its explanation, its example and its check.
import { atFault, type Rule } from '../core/rule';
import { quote } from '../core/wording';

export const duplicateKey: Rule = {
  code: 'duplicate-key',
  severity: 'error',
  summary: 'A map has the same key twice.',
  explanation: `helmfile refuses a repeated key anywhere in a state file, also inside inline values.
To merge several anchors, write one \`<<: [*a, *b]\` rather than two \`<<\` keys.`,
  example: {
    'helmfile.yaml': `releases:
  - name: web
    chart: ./chart
    name: api
`,
  },
  *check(context) {
    for (const { fault } of context.faultsOf('yaml')) {
      if (fault.fault.kind !== 'duplicate-key') continue;
      if (context.options.otherYamlChecker && !fault.rendered && !fault.fault.throughMerge)
        continue;
      const { key, first } = fault.fault;
      const isLoop = first.file === fault.origin.file && first.start === fault.origin.start;
      let advice = 'Keep one of the two, or merge them.';
      if (key === '<<') advice = 'Merge several anchors with one `<<: [*a, *b]`.';
      else if (fault.fault.throughMerge)
        advice =
          'With the YAML library of helmfile 0.x, a key cannot override one that `<<` brings. Remove one of the two, or use `inherit`.';
      else if (fault.use === 'release-values' && fault.stops === 'nothing')
        advice = 'The later one replaces the earlier.';
      else if (isLoop) advice = 'A loop or a template writes it more than once.';
      else if (key === 'name' && fault.use === 'state')
        advice = 'If another item starts here, put `- ` before it.';
      yield {
        ...atFault(fault),
        message: `The key ${quote(key)} is already in this map. ${advice}`,
        related: isLoop ? [] : [{ span: first, message: 'It is first set here.' }],
      };
    }
  },
};

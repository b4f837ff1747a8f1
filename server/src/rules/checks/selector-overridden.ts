// The rule `selector-overridden`, with its explanation, its example and its check.
import { entryOf } from '../../yaml';
import type { Rule } from '../core/rule';

export const selectorOverridden: Rule = {
  code: 'selector-overridden',
  severity: 'information',
  summary: '`-l` cannot narrow this sub-helmfile.',
  explanation: `The \`selectors\` of a \`helmfiles\` item replace \`-l\` rather than add to it, and an
empty list selects everything. \`helmfile -l name=a destroy\` then also destroys what they select.
This may be meant; if not, remove \`selectors\`.`,
  example: {
    'helmfile.yaml': `helmfiles:
  - path: apps.yaml
    selectors: []
`,
    'apps.yaml': `releases:
  - name: web
    chart: ./chart
`,
  },
  *check(context) {
    for (const { state } of context.visits) {
      for (const { node, selectors, selectorsInherited } of state.includes) {
        const key = entryOf(node, 'selectors')?.key;
        if (!key || !selectors || selectorsInherited) continue;
        const reach =
          selectors.length > 0 ? 'every release that they match' : 'all of its releases';
        yield {
          span: key.origin,
          message: `These selectors replace \`-l\` for this sub-helmfile, so a sync or a destroy that names another release can still reach ${reach}.`,
        };
      }
    }
  },
};

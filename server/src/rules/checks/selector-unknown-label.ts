// The rule `selector-unknown-label`, with its explanation, its example and its check.
import { selectorScopes } from '../analysis/selector-scopes';
import type { Rule } from '../core/rule';
import { didYouMean, nearest, quote, quoteAll } from '../core/wording';
import { correction, sliceSpan } from '../fixes/edits';

export const selectorUnknownLabel: Rule = {
  code: 'selector-unknown-label',
  severity: 'warning',
  summary: 'A selector uses a label that none of its releases has.',
  explanation: `\`key!=value\` also matches a release without that label, so with a misspelt key it
selects everything, in a destroy too. A sub-helmfile's releases do not get the \`commonLabels\` of
the file that includes it.`,
  example: {
    'helmfile.yaml': `helmfiles:
  - path: apps.yaml
    selectors: [teir!=data]
`,
    'apps.yaml': `releases:
  - name: web
    chart: ./chart
    labels:
      tier: front
`,
  },
  *check(context) {
    for (const { written, terms, labelKeys } of selectorScopes(context)) {
      for (const { key, negated, start } of terms) {
        if (labelKeys.has(key)) continue;
        const span = sliceSpan(context, written, start, start + key.length);
        const suggestion = nearest(key, labelKeys);
        const effect = negated ? 'so this term selects all of them' : 'so this term selects none';
        const advice = didYouMean(suggestion) || ` Their labels are ${quoteAll(labelKeys)}.`;
        yield {
          span,
          subject: key,
          message: `No included release has the label ${quote(key)}, ${effect}.${advice}`,
          fixes: () => [correction(context, span, key, suggestion)],
        };
      }
    }
  },
};

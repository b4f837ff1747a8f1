// The rule `selector-no-match`, with its explanation, its example and its check.
import { matchSelector, matchTerm } from '../../../../common/src/selectors';
import { selectorScopes, type SelectorScope } from '../analysis/selector-scopes';
import type { RuleContext } from '../core/context';
import type { RuleFinding, Rule } from '../core/rule';
import { didYouMean, nearest, quote, quoteAll } from '../core/wording';
import { correction, sliceSpan } from '../fixes/edits';

export const selectorNoMatch: Rule = {
  code: 'selector-no-match',
  severity: 'warning',
  summary: 'A selector under `helmfiles` matches no release.',
  explanation: `helmfile passes over the included releases without a word. Terms joined by commas must
all hold, so \`name=a,name=b\` matches nothing: list alternatives as separate items. The built-in
label \`chart\` holds only what follows the chart's last \`/\`.`,
  example: {
    'helmfile.yaml': `helmfiles:
  - path: apps.yaml
    selectors: [name=wbe]
`,
    'apps.yaml': `releases:
  - name: web
    chart: ./chart
`,
  },
  *check(context) {
    for (const scope of selectorScopes(context)) {
      const { terms, releases } = scope;
      if (releases.every(({ labels }) => matchSelector(terms, labels) === false)) {
        yield describe(context, scope);
      }
    }
  },
};

function describe(
  context: RuleContext,
  { written, terms, releases, labelKeys }: SelectorScope,
): RuleFinding {
  const problem = `The selector ${quote(written.value)} matches no release.`;
  const finding = (advice: string) => ({
    span: written.origin,
    subject: written.value,
    message: problem + advice,
  });
  const culprit = terms.find((term) =>
    releases.every(({ labels }) => matchTerm(term, labels) === false),
  );
  if (!culprit) return finding(' All of its terms must hold: list alternatives as separate items.');
  if (culprit.negated || !labelKeys.has(culprit.key)) return finding('');

  const { key, value, end } = culprit;
  const values = new Set(releases.flatMap(({ labels }) => labels.get(key)?.value || []));
  const lastSegment = value.slice(value.lastIndexOf('/') + 1);
  const suggestion = values.has(lastSegment) ? lastSegment : nearest(value, values);
  const known =
    values.size > 0 ? ` The label ${quote(key)} is ${quoteAll(values, 'or', 5)} there.` : '';
  const span = sliceSpan(context, written, end - value.length, end);
  return {
    ...finding(didYouMean(suggestion && `${key}=${suggestion}`) || known),
    fixes: () => [correction(context, span, value, suggestion)],
  };
}

// The rule `invalid-reference`, with its explanation, its example and its check.
import { isNewerThanKnown } from '../../../../common/src/capabilities';
import { cached } from '../../../../common/src/collections';
import type { LoadedRelease, Source, Visit } from '../../state';
import type { Span } from '../../text/spans';
import type { YamlScalar } from '../../yaml';
import { visitsAbove } from '../analysis/family';
import { faultyReferenceIn, referenceSchemes } from '../analysis/schemes';
import { scalarsIn } from '../analysis/scalars';
import { stateScalars } from '../analysis/state-values';
import { sourceOf, type RuleContext } from '../core/context';
import type { Rule, RuleFinding } from '../core/rule';
import { didYouMean, nearest, quote, quoteAll } from '../core/wording';
import { correction } from '../fixes/edits';

export const invalidReference: Rule = {
  code: 'invalid-reference',
  severity: 'error',
  summary: 'helmfile cannot resolve a `ref+` reference.',
  explanation: `helmfile fails on a scheme that it does not know, in a release's values and in
\`fetchSecretValue\`. It knows ${quoteAll(referenceSchemes, 'and', Infinity)}. In a state value that gets to
neither, it is a warning. So is a reference without \`://\`, which the chart gets as it is written.`,
  example: {
    'helmfile.yaml': `releases:
  - name: web
    chart: ./chart
    values:
      - password: ref+valt://shop/web#/password
`,
  },
  *check(context) {
    const suspects = new Set(context.visits.filter(({ state }) => state.parts.some(hasFault)));
    for (const visit of context.visits) {
      for (const { text, origin } of faultyStateValues(visit.state)) {
        suspects.add(visit);
        yield* describe(context, text, origin, false);
      }
    }
    for (const { release, visit } of context.deployed) {
      const files = context.valuesFilesOf(release).filter(hasFault);
      const nodes = files.flatMap(({ documents }) => scalarsIn(documents[0], isFaulty));
      if (suspects.has(visit)) nodes.push(...faultyInline(release));
      for (const node of nodes) yield* describe(context, node.text, originOf(node, visit), true);
    }
    for (const { rendering } of context.renderings()) {
      for (const { text, span, certain } of rendering.references)
        yield* describe(context, text, span, certain);
    }
  },
};

const isFaulty = (text: string) => faultyReferenceIn(text) !== undefined;
const faultyStateValues = stateScalars(isFaulty);
const faultySources = new WeakMap<Source, boolean>();

function hasFault(source: Source): boolean {
  return cached(faultySources, source, () => isFaulty(source.text));
}

function faultyInline({ values, set }: LoadedRelease): YamlScalar[] {
  const nodes = [
    ...values.map((entry) => (entry.kind === 'inline' ? entry.node : entry.path.node)),
    ...set.map(({ node }) => node),
  ];
  return nodes.flatMap((node) => scalarsIn(node, isFaulty));
}

/** A reference that a template has printed is reported where it is written. */
function originOf(node: YamlScalar, visit: Visit): Span {
  const visits = [visit, ...visitsAbove(visit)];
  const written = visits.flatMap(({ state }) => faultyStateValues(state));
  return (written.find(({ text }) => text === node.text) ?? node).origin;
}

function* describe(
  context: RuleContext,
  text: string,
  origin: Span,
  isResolved: boolean,
): Iterable<RuleFinding> {
  const reference = faultyReferenceIn(text);
  if (!reference) return;
  const { head, scheme, isMalformed } = reference;
  const at = sourceOf(context, origin).indexOf(head);
  const start = origin.start + at;
  const span = at < 0 ? origin : { file: origin.file, start, end: start + head.length };
  if (isMalformed) {
    const message = `helmfile takes this for plain text, and does not resolve it. A reference starts with ${quote(`${head}://`)}.`;
    yield { span, severity: 'warning', message };
    return;
  }
  const meant =
    nearest(scheme, referenceSchemes) ??
    referenceSchemes.find((known) => scheme.length > 2 && known.endsWith(scheme));
  const fails = isResolved && !isNewerThanKnown(context.load.options.helmfileVersion);
  yield {
    span,
    severity: fails ? 'error' : 'warning',
    message: `helmfile has no provider called ${quote(scheme)}, and fails where it resolves this reference.${didYouMean(meant) || " The rule's explanation lists them."}`,
    fixes: () => [correction(context, span, head, meant && `ref+${meant}`)],
  };
}

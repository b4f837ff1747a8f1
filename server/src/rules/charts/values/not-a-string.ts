// The rule `not-a-string`, with its explanation, its example and its check.
import { entriesOf } from '../../../charts';
import { isContainer, isSecretEntry, placeOf, type Place } from '../../../state';
import { formatValue, type Value } from '../../../template';
import { sourceOf, type RuleContext } from '../../core/context';
import type { Fix } from '../../core/diagnostic';
import type { ValueRule, RuleFinding } from '../../core/rule';
import { quote } from '../../core/wording';
import { exampleChart } from './example';
import { nearestWritten, valueSpan } from './places';

export const notAString: ValueRule = {
  code: 'not-a-string',
  severity: 'warning',
  summary: 'A number or a boolean stands where a string is needed.',
  explanation: `Kubernetes takes only strings in labels, annotations, \`env\`, \`args\`, \`stringData\` and the
data of a ConfigMap. Helm passes a number on all the same, and the sync then fails at the cluster. A version
or a tag that looks like a number loses its spelling: \`6.10\` becomes \`6.1\`, and a chart may print
\`20240101\` as \`2.0240101e+07\`. Put quotes around the value.`,
  example: {
    'helmfile.yaml': `releases:
  - name: web
    chart: ./web
    values:
      - settings: {PORT: 8080}
`,
    ...exampleChart('{{- toYaml .Values.settings | nindent 2 }}'),
  },
  *check({ values: { given, verdict, unused }, visit }, context) {
    for (const { path, kind, field, type, isCuredByQuotes } of verdict?.misprints ?? []) {
      const written = nearestWritten(given, path);
      if (!written) continue;
      const remedy = isCuredByQuotes
        ? 'Put quotes around it.'
        : 'The chart adds no quotes, so the text needs its own, as in `\'"1"\'`.';
      yield {
        span: valueSpan(context, written),
        message: `The chart puts this as a ${type} in ${quote(field)} of its ${quote(kind)}, where Kubernetes needs a string. ${remedy}`,
        fixes: () => [isCuredByQuotes ? quoting(context, written.place) : undefined],
      };
    }
    const ignored = new Set(unused.map(({ place }) => place.node));
    yield* misreadNumbers(context, given, verdict?.exponents ?? [], ignored);
    if (context.isFirst(visit.state.values))
      yield* misreadNumbers(context, visit.state.values, [], ignored);
  },
};

const versionKey =
  /(^|[-_.])(tag|version)s?$|[a-z\d](Tag|Version)s?$|^(TAG|VERSION)$|_(TAG|VERSION)$/;

function* misreadNumbers(
  context: RuleContext,
  container: Value,
  exponents: readonly string[],
  ignored: ReadonlySet<unknown>,
  holdsVersions = false,
): Iterable<RuleFinding> {
  if (!isContainer(container)) return;
  for (const [step, value] of entriesOf(container)) {
    const isVersion = holdsVersions || versionKey.test(String(step));
    if (!isVersion && !isContainer(value)) continue;
    const place = placeOf(container, step);
    if (!place || ignored.has(place.node)) continue;
    yield* misreadNumbers(
      context,
      value,
      exponents,
      ignored,
      isVersion && String(step).endsWith('s'),
    );
    const { node } = place;
    if (node.kind !== 'scalar' || (typeof value !== 'number' && typeof value !== 'bigint'))
      continue;
    const printed = formatValue(value);
    const read = exponents.includes(printed) ? printed : String(value);
    if (read === node.text || isSecretEntry(container, step)) continue;
    yield {
      span: place.origin,
      message: `${quote(node.text)} is read as a number, and becomes ${quote(read)}. Put quotes around it.`,
      fixes: () => [quoting(context, place)],
    };
  }
}

/** Quotes go around a scalar that is written out, or around the one action that prints it. */
function quoting(context: RuleContext, { node, origin }: Place): Fix | undefined {
  const source = sourceOf(context, origin);
  if (node.kind !== 'scalar' || node.style !== 'plain') return undefined;
  const isAction =
    /^\{\{[^-][^{}]*[^-]\}\}$/.test(source) &&
    /[:-] $/.test(context.textOf(origin.file).slice(origin.start - 2, origin.start));
  if (source !== node.text && !isAction) return undefined;
  return { title: 'Put quotes around it', edits: [{ span: origin, text: `"${source}"` }] };
}

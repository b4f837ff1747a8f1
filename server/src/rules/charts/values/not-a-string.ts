// The rule `not-a-string`, with its explanation, its example and its check.
import { anyEntry, entriesOf, type KeyCursor } from '../../../charts';
import { isContainer, isSecretEntry, placeOf, type Container, type Place } from '../../../state';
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
\`20240101\` as \`2.0240101e+07\`. So does an id such as \`012345\` under any key, a date in inline
values, and a key such as \`on\` in a values file. Put quotes around the value.`,
  example: {
    'helmfile.yaml': `releases:
  - name: web
    chart: ./web
    values:
      - settings: {PORT: 8080}
`,
    ...exampleChart('{{- toYaml .Values.settings | nindent 2 }}'),
  },
  *check({ values: { given, verdict, unused, keys }, visit }, context) {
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
    yield* misreadWords(context, given, () => keys);
    yield* misreadNumbers(context, given, verdict?.exponents ?? [], ignored);
    if (context.isFirst(visit.state.values))
      yield* misreadNumbers(context, visit.state.values, [], ignored);
  },
};

/** In a file, Helm takes `no`, `on` and `y` for booleans. As a key or a country, none is meant so. */
function* misreadWords(
  context: RuleContext,
  container: Value,
  cursor: () => KeyCursor | undefined,
): Iterable<RuleFinding> {
  if (!isContainer(container) || !holdsWordsForBooleans(container)) return;
  for (const [step, value] of entriesOf(container)) {
    if (isContainer(value)) yield* misreadWords(context, value, () => cursor()?.step(step));
    const isKey = (step === 'true' || step === 'false') && !cursor()?.namesRead().includes(step);
    if (!isKey && !(value === false && /country|lang|locale/i.test(String(step)))) continue;
    const node = placeOf(container, step)?.[isKey ? 'keyNode' : 'node'];
    if (node?.kind !== 'scalar' || node.type !== 'str' || node.style !== 'plain') continue;
    yield {
      span: node.origin,
      message: `Helm reads ${quote(node.text)} as a boolean, so it becomes ${quote(String(isKey && step))}. Put quotes around it.`,
      fixes: () => [quoting(context, { node, origin: node.origin })],
    };
  }
}

const holdsWordsForBooleans = anyEntry(
  (value, step, container) =>
    step === 'true' || step === 'false' || (value === false && isRespelt(value, step, container)),
);

const holdsRespeltNumbers = anyEntry(
  (value, step, container) =>
    isMidnight(value) ||
    ((typeof value === 'number' || typeof value === 'bigint') && isRespelt(value, step, container)),
);

/** Whether a chart may print a value otherwise than it is written. */
function isRespelt(
  value: number | bigint | boolean,
  step: string | number,
  container: Container,
): boolean {
  const node = placeOf(container, step)?.node;
  return (
    node?.kind === 'scalar' && (node.text !== String(value) || node.text !== formatValue(value))
  );
}

const versionKey =
  /(^|[-_.])(tag|version)s?$|[a-z\d](Tag|Version)s?$|^(TAG|VERSION)$|_(TAG|VERSION)$/;

function* misreadNumbers(
  context: RuleContext,
  container: Value,
  exponents: readonly string[],
  ignored: ReadonlySet<unknown>,
  holdsVersions = false,
): Iterable<RuleFinding> {
  if (!isContainer(container) || !holdsRespeltNumbers(container)) return;
  for (const [step, value] of entriesOf(container)) {
    const isVersion = holdsVersions || versionKey.test(String(step));
    const isNumber = typeof value === 'number' || typeof value === 'bigint';
    if (!isVersion && !isNumber && !isContainer(value) && !isMidnight(value)) continue;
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
    if (node.kind !== 'scalar') continue;
    const isMisread = isNumber
      ? isVersion || (isIdentifier(node.text) && !modeKey.test(String(step)))
      : node.type === 'timestamp' && isMidnight(value);
    if (!isMisread) continue;
    const printed = formatValue(value);
    const read = isNumber && !exponents.includes(printed) ? String(value) : printed;
    if (read === node.text) continue;
    const kind = isNumber ? 'number' : 'time';
    const change = isSecretEntry(container, step)
      ? `This is read as a ${kind}, and loses its spelling.`
      : `${quote(node.text)} is read as a ${kind}, and becomes ${quote(read)}.`;
    yield {
      span: place.origin,
      message: `${change} Put quotes around it.`,
      fixes: () => [quoting(context, place)],
    };
  }
}

/** The permissions of a file are octal on purpose. */
const modeKey = /mode|mask|perm|chmod/i;

/** No one writes an amount so: with a zero in front, like a commit's hash, or beyond a float's digits. */
function isIdentifier(text: string): boolean {
  return /^(0\d{3,}|\d{3,}e\d+|\d+e\d{3,}|\d{17,})$/.test(text);
}

/** What helmfile makes of a date in inline values, which it writes anew for Helm. */
function isMidnight(value: Value): boolean {
  return typeof value === 'string' && value.endsWith('T00:00:00Z');
}

/** Quotes go around a scalar that is written out, or around the one action that prints it. */
function quoting(
  context: RuleContext,
  { node, origin }: Pick<Place, 'node' | 'origin'>,
): Fix | undefined {
  const source = sourceOf(context, origin);
  if (node.kind !== 'scalar' || node.style !== 'plain') return undefined;
  const isAction =
    /^\{\{[^-][^{}]*[^-]\}\}$/.test(source) &&
    /[:-] $/.test(context.textOf(origin.file).slice(origin.start - 2, origin.start));
  if (source !== node.text && !isAction) return undefined;
  return { title: 'Put quotes around it', edits: [{ span: origin, text: `"${source}"` }] };
}

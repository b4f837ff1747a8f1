// The rule `unused-value`, with its explanation, its example and its check.
import { cached } from '../../../../../common/src/collections';
import type { UnusedKey } from '../../../charts';
import type { State } from '../../../state';
import type { YamlNode } from '../../../yaml';
import type { RuleContext } from '../../core/context';
import type { ValueRule } from '../../core/rule';
import { quote } from '../../core/wording';
import { exampleChart } from './example';
import { dotted, keySpan } from './places';
import { adviceFor } from './suggestions';

/** Only this many keys of a release get a suggestion. With more, it has the values of another chart. */
const mostSearches = 40;

export const unusedValue: ValueRule = {
  code: 'unused-value',
  severity: 'warning',
  summary: 'The chart can never read this key.',
  explanation: `Helm ignores such a key without a word. It may be misspelt or wrongly indented, or an
upgrade of the chart may have dropped it. Nothing is said of a key that the chart declares, that it
reads under some other setting, or whose parent it passes on whole. Nor is it of a key that holds an
anchor, or of a state value that a helmfile template names. Where several releases share a file, a key
is reported only if none of their charts reads it.`,
  example: {
    'helmfile.yaml': `releases:
  - name: web
    chart: ./web
    values:
      - replicas: 2
`,
    ...exampleChart('replicas: {{ quote .Values.replicaCount }}'),
  },
  *check({ values: { unused, keys, verdict }, chart, visit }, context) {
    if (!keys || chart instanceof Error) return;
    const refused = new Set(verdict?.refusals.map(({ path }) => path.join('\n')));
    const reported = unused.filter(
      (key) =>
        !refused.has(key.path.join('\n')) &&
        !holdsAnchor(context, key) &&
        !isReadByHelmfile(context, visit.state, key),
    );
    for (const [index, key] of reported.entries()) {
      const { advice = '', fixes } = index < mostSearches ? adviceFor(context, keys, key) : {};
      const { name, version } = chart.metadata;
      yield {
        span: keySpan(context, key.path, key.place),
        message: `The chart ${quote(name)} ${version} never reads ${quote(dotted(key.path))}, so it has no effect.${advice}`,
        fixes,
      };
    }
  },
};

function holdsAnchor(context: RuleContext, { place }: UnusedKey): boolean {
  const isAnchored = (node: YamlNode): boolean => {
    const { file, start, via } = node.origin;
    // An alias has the place of its anchor, which is not in this key.
    if (via?.[0]?.kind === 'alias' && !place.keyOrigin?.via?.some(({ kind }) => kind === 'alias'))
      return false;
    const before = context.textOf(file).slice(Math.max(0, start - 300), start);
    if (/(^|[\s[{,])&[^\s,]+(\s+(![^\s,]*|#.*))*\s*$/.test(before)) return true;
    if (node.kind === 'scalar') return false;
    return (node.kind === 'list' ? node.items : node.entries.map(({ value }) => value)).some(
      isAnchored,
    );
  };
  return isAnchored(place.node);
}

const wordsByState = new WeakMap<State, ReadonlySet<string>>();

/**
 * State values reach a chart through `toYaml`, or as a file that serves both ends. Then a key such as
 * `enabled` may be there for helmfile's own templates.
 */
function isReadByHelmfile(context: RuleContext, state: State, { path, place }: UnusedKey): boolean {
  const origin = place.keyOrigin;
  const isStateValue =
    origin?.via?.some(({ kind }) => kind === 'include') ||
    context.load.visits.some((visit) =>
      visit.state.valuesFiles.some(({ span }) => span.file === origin?.file),
    );
  if (!isStateValue) return false;
  const words = cached(wordsByState, state, () => {
    const files = new Set([
      ...context.load.files,
      ...context.references().flatMap((reference) => reference.files),
    ]);
    const uses = [...files].flatMap(
      (file) => context.textOf(file).match(/\{\{[^]*?\}\}|condition:.*/g) ?? [],
    );
    return new Set(uses.flatMap((text) => text.match(/[\w-]+/g) ?? []));
  });
  return words.has(String(path.at(-1)));
}

// The rule `values-schema`, with its explanation, its example and its check.
import { cached } from '../../../../../common/src/collections';
import { listed } from '../../../../../common/src/wording';
import { placeKey } from '../../../text/spans';
import type { ValueRule, RuleFinding } from '../../core/rule';
import { quote } from '../../core/wording';
import { exampleChart } from './example';
import { dotted, keySpan, nearestWritten, valueSpan } from './places';
import { adviceFor } from './suggestions';

/** Only this many keys of a release get a suggestion. */
const mostSearches = 40;

export const valuesSchema: ValueRule = {
  code: 'values-schema',
  severity: 'error',
  summary: "The chart's `values.schema.json` refuses a value.",
  explanation: `Helm checks the values of a chart, and of each subchart that is switched on, against its
schema. A value that is missing is reported at the map that lacks it, or else at the release. Nothing is
said of an unknown value, of a \`format\`, or of what a remote \`$ref\` asks for.
\`skipSchemaValidation: true\` turns the check off, as it does in Helm.`,
  example: {
    'helmfile.yaml': `releases:
  - name: web
    chart: ./web
    values:
      - port: http
`,
    ...exampleChart('port: {{ quote .Values.port }}'),
    'web/values.schema.json': '{"properties": {"port": {"type": "integer"}}}\n',
  },
  *check({ release, values: { given, keys, verdict } }, context) {
    const places = new Map<string, { finding: RuleFinding; problems: string[] }>();
    for (const [index, { path, problem, isExtra, schema }] of verdict?.refusals.entries() ?? []) {
      const written = nearestWritten(given, path);
      const isAtKey = isExtra && written?.path.length === path.length;
      const help =
        isAtKey && keys && index < mostSearches
          ? adviceFor(context, keys, { ...written, layer: given })
          : undefined;
      const span = written
        ? isAtKey
          ? keySpan(context, written.path, written.place)
          : valueSpan(context, written)
        : release.declaration;
      const related = [{ span: { file: schema, start: 0, end: 0 }, message: 'The schema' }];
      const { problems } = cached(places, placeKey(span), () => ({
        finding: { span, related, fixes: help?.fixes, message: help?.advice ?? '' },
        problems: [],
      }));
      problems.push(
        `${path.length > 0 ? quote(dotted(written?.path.length === path.length ? written.path : path)) : 'the top level'} ${problem}`,
      );
    }
    for (const { finding, problems } of places.values())
      yield {
        ...finding,
        message: `The chart's schema refuses this: ${listed([...new Set(problems)], 5)}.${finding.message}`,
      };
  },
};

// The rule `chart-error`, with its explanation, its example and its check.
import { onOneLine, shortened } from '../../../../../common/src/wording';
import { ChartError, UnbuiltDependency } from '../../../charts';
import { allowForHooks } from '../../analysis/hooks';
import type { ValueRule } from '../../core/rule';
import { quote } from '../../core/wording';
import { maskSecretValues } from '../../redaction';
import { exampleChart } from './example';
import { nearestWritten, valueSpan } from './places';

const longestMessage = 1000;

export const chartError: ValueRule = {
  code: 'chart-error',
  severity: 'error',
  summary: 'The chart would fail with these values.',
  explanation: `The chart calls \`required\` or \`fail\`, gets a value of the wrong type, or prints
something that is not YAML. The message is the chart's own, and links to its line. It stands at the value
that is at fault, or at the release where none of your values is. As in Helm, only the first failure
shows. Nothing is said that depends on \`lookup\`, or on the cluster's version and APIs unless the release
or a connected cluster gives them. A missing \`file://\` dependency is a warning, since a run may skip
the build of dependencies.`,
  example: {
    'helmfile.yaml': `releases:
  - name: web
    chart: ./web
    values:
      - host: ""
`,
    ...exampleChart('host: {{ required "Set host to your domain." .Values.host }}'),
  },
  *check(subject, context) {
    const { release, chart, values } = subject;
    const local = context.localChartOf(subject);
    // `missing-file` speaks of a chart that is not there.
    if (chart instanceof ChartError && local?.exists !== false) {
      const span = release.chart.origin ?? release.declaration;
      const severity = chart instanceof UnbuiltDependency ? 'warning' : 'error';
      const finding = {
        span,
        severity,
        message: `Helm cannot load the chart. ${chart.message}`,
      } as const;
      yield local ? allowForHooks(finding, local.folder, subject.visit, release) : finding;
    }
    const { message, source, path = [], span } = values.verdict?.failure ?? {};
    if (message === undefined) return;
    const written = nearestWritten(values.given, path);
    // The engine's advice is for whoever wrote the template.
    const own = message.replace(/ Convert it with `\w+`\.$/, '');
    const reason = shortened(onOneLine(maskSecretValues(own, values.given)), longestMessage);
    yield {
      span: written ? valueSpan(context, written) : (span ?? release.declaration),
      message: `The chart of ${quote(release.name.value)} would fail: ${reason}`,
      related: source && [{ span: source.span, message: source.where }],
    };
  },
};

// The rule `invalid-dependency`, with its explanation, its example and its check.
import { satisfiesConstraint } from '../../../../common/src/version-ranges';
import { fieldOf, resolveFrom, unknownConditionOnItem, type Written } from '../../state';
import { hasAction } from '../../syntax';
import { nameOf } from '../../text/paths';
import { locateIn, parseYaml, type YamlMap } from '../../yaml';
import { allowForHooks } from '../analysis/hooks';
import { certainlyLacks } from '../analysis/missing-values';
import { severityOfRefusal } from '../analysis/scalars';
import { isMalformedVersion } from '../analysis/versions';
import type { ReleaseInState, RuleContext } from '../core/context';
import type { Rule, RuleFinding } from '../core/rule';
import { didYouMean, nearest, quote } from '../core/wording';
import { correction } from '../fixes/edits';

export const invalidDependency: Rule = {
  code: 'invalid-dependency',
  severity: 'error',
  summary: "Helm cannot add an item of a release's `dependencies` to the chart.",
  explanation: `Each item needs a \`chart\` and a \`version\`, even a local one, and a name or \`alias\` of its
own. The chart is \`repository/chart\`, an \`oci://\` address or a folder. A folder must have the name of its
chart, and a version that fits. A repository that is not declared is a warning, since Helm may know it.`,
  example: {
    'helmfile.yaml': `releases:
  - name: web
    chart: ./chart
    dependencies:
      - chart: ./cache
`,
    'cache/Chart.yaml': 'apiVersion: v2\nname: cache\nversion: 1.0.0\n',
  },
  *check(context) {
    for (const inState of context.deployed) {
      const names = new Set<string>();
      for (const item of inState.release.lists.get('dependencies') ?? []) {
        if (item.kind !== 'map' || unknownConditionOnItem(item)) continue;
        // `unknown-key` reports a key that may be a slip for the one that is missing.
        if (item.entries.some(({ key }) => !keys.includes(key.text))) continue;
        yield* checkItem(context, inState, item, names);
      }
    }
  },
};

const keys = ['chart', 'version', 'alias'];

function* checkItem(
  context: RuleContext,
  inState: ReleaseInState,
  item: YamlMap,
  names: Set<string>,
): Iterable<RuleFinding> {
  const [chart, version, alias] = keys.map((key) => {
    const written = fieldOf(item, key);
    // `template-in-plain-yaml` and `unrendered-template` report an action.
    return written?.value && !written.unknown && !hasAction(written.value) ? written : undefined;
  });
  const refusal = (written: Written<string>, message: string): RuleFinding => ({
    span: written.origin,
    severity: severityOfRefusal(context, written),
    message,
  });
  const start = (item.entries[0]?.key ?? item).origin;
  if (certainlyLacks(item, 'chart')) {
    yield { span: start, message: 'This dependency has no `chart`. Add one.' };
    return;
  }
  if (certainlyLacks(item, 'version')) {
    yield {
      span: start,
      severity: severityOfRefusal(context, item),
      message:
        'Helm needs a `version` for every dependency, even a local one. For any, write `"*"`.',
    };
  } else if (version && isMalformedVersion(version.value)) {
    yield refusal(
      version,
      `${quote(version.value)} is neither a version nor a range. For the newest, write \`"*"\`.`,
    );
  }
  if (alias && !/^[\w-]+$/.test(alias.value))
    yield refusal(alias, 'Helm takes only letters, digits, `-` and `_` in an alias.');
  if (!chart) return;

  const name = alias?.value ?? (certainlyLacks(item, 'alias') ? nameOf(chart.value) : undefined);
  if (name && names.size === names.add(name).size) {
    const message = `Another dependency is called ${quote(name)}. Give one of them an \`alias\` of its own.`;
    yield refusal(alias ?? chart, message);
  }
  const fault = faultOfChart(context, inState, chart, version);
  if (fault) yield { ...refusal(chart, fault.message), ...fault };
}

function faultOfChart(
  context: RuleContext,
  inState: ReleaseInState,
  chart: Written<string>,
  version: Written<string> | undefined,
): RuleFinding | undefined {
  const { visit, release } = inState;
  const { value, origin: span } = chart;
  if (value.startsWith('oci://')) return undefined;
  if (value.includes('://')) {
    const message =
      'helmfile takes no such address here. Declare it under `repositories`, and write `repository/chart`. For a folder, write its path.';
    return { span, message };
  }
  const { files } = context.load.options;
  const paths = [visit.state.folder, visit.state.cwd].map((from) =>
    resolveFrom(files, from, value),
  );
  const folder = paths.find((path) => files.stat(path) !== 'missing');
  if (folder) {
    const fault = files.stat(folder) === 'folder' && faultOfFolder(context, folder, chart, version);
    return fault ? allowForHooks(fault, folder, visit, release) : undefined;
  }
  if (/^[./]|^[^/]*$/.test(value)) {
    const message = `The local chart ${quote(value)} does not exist.`;
    return allowForHooks({ span, message }, value, visit, release);
  }
  const [prefix = ''] = value.split('/');
  const known = context.visits.flatMap(({ state }) =>
    state.repositories.map(({ name }) => (name?.unknown ? prefix : (name?.value ?? ''))),
  );
  if (known.includes(prefix) || visit.state.incomplete) return undefined;
  return {
    span,
    severity: 'warning',
    message: `${quote(value)} is no folder, and the repository ${quote(prefix)} is not declared, so this works only where Helm already knows it.${didYouMean(nearest(prefix, known))}`,
  };
}

function faultOfFolder(
  context: RuleContext,
  folder: string,
  { origin: span, value }: Written<string>,
  version: Written<string> | undefined,
): RuleFinding | undefined {
  const file = `${folder}/Chart.yaml`;
  if (context.load.options.files.stat(file) === 'missing')
    return { span, message: `${quote(value)} has no \`Chart.yaml\`, which a dependency needs.` };
  const [document] = parseYaml(context.textOf(file), locateIn(file)).documents;
  const [name, actual] = ['name', 'version'].map(
    (key) => document && fieldOf(document, key)?.value,
  );
  if (name && name !== nameOf(folder)) {
    const message = `helmfile names a dependency after its folder, but this chart is called ${quote(name)}, so Helm does not find it. Give both one name.`;
    return { span, message };
  }
  if (!version || !actual || satisfiesConstraint(version.value, actual) !== false) return undefined;
  return {
    span: version.origin,
    message: `The chart in ${quote(value)} has the version ${quote(actual)}, which does not fit ${quote(version.value)}.`,
    fixes: () => [correction(context, version.origin, version.value, actual)],
  };
}

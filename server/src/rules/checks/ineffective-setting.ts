// The rule `ineffective-setting`, with its explanation, its example and its check.
import type { Fields } from '../../state';
import { readString } from '../../state/schema';
import { entryOf, type YamlNode } from '../../yaml';
import type { RuleFinding, Rule } from '../core/rule';

export const ineffectiveSetting: Rule = {
  code: 'ineffective-setting',
  severity: 'warning',
  summary: 'helmfile accepts a setting, and ignores it.',
  explanation: `\`deleteTimeout\` counts only with \`deleteWait: true\`. An item of \`set\` with
\`value: ""\` sets nothing, so the chart's default stays: put the empty string under \`values\`.
\`setString\` ignores \`file\`.`,
  example: {
    'helmfile.yaml': `releases:
  - name: web
    chart: ./chart
    deleteTimeout: 60
`,
  },
  *check(context) {
    for (const { state } of context.visits) {
      const defaults = state.helmDefaults;
      const holders = state.releases.map(({ fields }) => fields);
      // Whoever writes `deleteWait: false` beside a timeout knows of the pair.
      const decides = (fields: Fields) => fields.has('deleteWait') || defaults.has('deleteWait');
      const idle = holders.filter((fields) => fields.has('deleteTimeout') && !decides(fields));
      if (holders.length > 0 && !holders.some(decides)) idle.push(defaults);
      for (const { key } of state.incomplete
        ? []
        : idle.flatMap((fields) => fields.get('deleteTimeout') ?? [])) {
        yield {
          span: key.origin,
          message: '`deleteTimeout` does nothing without `deleteWait: true`.',
        };
      }
    }
    for (const { release } of context.deployed) {
      for (const item of release.lists.get('set') ?? []) yield* emptyValue(item);
      for (const item of release.lists.get('setString') ?? []) {
        yield* emptyValue(item);
        const file = entryOf(item, 'file');
        if (file)
          yield {
            span: file.key.origin,
            message: '`setString` ignores `file`. Move the item to `set`.',
          };
      }
    }
  },
};

function* emptyValue(item: YamlNode): Iterable<RuleFinding> {
  const node = entryOf(item, 'value')?.value;
  if (!node || readString(node) !== '' || entryOf(item, 'file') || entryOf(item, 'values')) return;
  const { origin } = node;
  // An action that happens to give nothing is a common way to leave a value unset.
  if (origin.end - origin.start !== '""'.length) return;
  yield {
    span: origin,
    message:
      "An empty `value` sets nothing, so the chart's default stays. Put the empty string under `values`.",
  };
}

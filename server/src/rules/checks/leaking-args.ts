// The rule `leaking-args`, with its explanation, its example and its check.
import { readString } from '../../state/schema';
import { entryOf } from '../../yaml';
import type { Rule } from '../core/rule';
import { quote } from '../core/wording';

export const leakingArgs: Rule = {
  code: 'leaking-args',
  severity: 'warning',
  summary: '`helmDefaults.args` holds a flag that breaks the destroy of another state file.',
  explanation: `Once helmfile has used these arguments, it adds them to every later Helm call. In a
destroy, the next state file starts with \`helm list\`, which refuses flags such as \`--wait\`, so the
destroy stops half-way. Use the key of the same meaning, or \`helmDefaults.syncArgs\`.`,
  example: {
    'helmfile.yaml': `helmDefaults:
  args: [--wait]
helmfiles:
  - data.yaml
releases:
  - name: web
    chart: ./chart
`,
    'data.yaml': `releases:
  - name: db
    chart: ./chart
`,
  },
  *check(context) {
    // A destroy goes through the files backwards, so nothing comes after the first.
    const [, ...followed] = new Set(context.selected.map(({ visit }) => visit));
    for (const { state } of followed) {
      for (const document of state.parts.flatMap(({ documents }) => documents)) {
        const args = entryOf(entryOf(document, 'helmDefaults')?.value, 'args')?.value;
        for (const item of args?.kind === 'list' ? args.items : []) {
          const flag = upgradeFlag.exec(readString(item) ?? '')?.[1];
          if (!flag) continue;
          yield {
            span: item.origin,
            message: `${quote(flag)} also reaches the \`helm list\` of the next state file, which refuses it, so a destroy stops half-way. Move it to \`syncArgs\`.`,
          };
        }
      }
    }
  },
};

const upgradeFlag =
  /(?:^|\s)(--(?:wait|wait-for-jobs|timeout|atomic|force|force-replace|force-conflicts|install|cleanup-on-fail|create-namespace|history-max|recreate-pods|reset-values|reuse-values|rollback-on-failure|server-side|take-ownership|set|set-string|values|post-renderer))(?=[=\s]|$)/;

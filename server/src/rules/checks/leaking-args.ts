import { readString } from '../../state/schema';
import { entryOf } from '../../state/yaml';
import type { Rule } from '../rule';
import { quote } from '../wording';

export const leakingArgs: Rule = {
  code: 'leaking-args',
  severity: 'warning',
  summary: '`helmDefaults.args` holds a flag that only an upgrade takes.',
  explanation: `helmfile adds these arguments to every Helm call. A destroy starts with \`helm list\`,
which refuses flags such as \`--wait\`, so nothing can be destroyed. Use the key of the same meaning,
or \`helmDefaults.syncArgs\`.`,
  example: {
    'helmfile.yaml': `helmDefaults:
  args: [--wait]
releases:
  - name: web
    chart: ./chart
`,
  },
  *check(context) {
    for (const { state } of context.visits) {
      for (const document of state.parts.flatMap(({ documents }) => documents)) {
        const args = entryOf(entryOf(document, 'helmDefaults')?.value, 'args')?.value;
        for (const item of args?.kind === 'list' ? args.items : []) {
          const flag = UPGRADE_FLAG.exec(readString(item) ?? '')?.[1];
          if (!flag) continue;
          yield {
            span: item.origin,
            message: `${quote(flag)} goes to every Helm call, and \`helm list\` refuses it, so a destroy fails. Move it to \`syncArgs\`.`,
          };
        }
      }
    }
  },
};

const UPGRADE_FLAG =
  /(?:^|\s)(--(?:wait|wait-for-jobs|timeout|atomic|force|force-replace|force-conflicts|install|cleanup-on-fail|create-namespace|history-max|no-hooks|dry-run|recreate-pods|reset-values|reuse-values|rollback-on-failure|server-side|skip-crds|take-ownership|set|set-string|values|post-renderer))(?=[=\s]|$)/;

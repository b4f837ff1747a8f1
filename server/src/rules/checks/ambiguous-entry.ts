// The rule `ambiguous-entry`, with its explanation, its example and its check.
import { defaultNames } from '../../state';
import { lineEnd } from '../../text/lines';
import { nameOf, resolvePath } from '../../text/paths';
import type { Rule } from '../core/rule';
import { quoteAll } from '../core/wording';

export const ambiguousEntry: Rule = {
  code: 'ambiguous-entry',
  severity: 'warning',
  summary: "A folder holds more than one of helmfile's default names.",
  explanation: `Without \`-f\`, helmfile refuses a folder that holds two of ${quoteAll(defaultNames)}.
Delete or rename one, or always pass \`-f\`.`,
  example: {
    'helmfile.yaml': `releases:
  - name: web
    chart: ./chart
`,
    'helmfile.yaml.gotmpl': `releases: []
`,
  },
  *check(context) {
    for (const { state } of context.load.roots) {
      const { file, folder } = state;
      if (!defaultNames.includes(nameOf(file))) continue;
      const present = defaultNames.filter((name) =>
        ['file', 'folder'].includes(context.load.options.files.stat(resolvePath(folder, name))),
      );
      if (present.length < 2) continue;
      yield {
        span: { file, start: 0, end: lineEnd(context.textOf(file), 0) },
        message: `This folder has ${quoteAll(present)}, so helmfile runs here only with \`-f\`. Delete or rename one.`,
      };
    }
  },
};

// The rule `unrendered-template`, with its explanation, its example and its check of state files.
// `charts/values/unrendered-value.ts` checks the values of releases.
import { cached } from '../../../../common/src/collections';
import { hasAction } from '../../syntax';
import { folderOf, isPartialName, isTemplateName, resolvePath } from '../../text/paths';
import type { Span } from '../../text/spans';
import { visitsBelow } from '../analysis/family';
import { stateScalars } from '../analysis/state-values';
import { audienceOf, isRenderedLater, unrenderedIn } from '../analysis/unrendered';
import { sourceOf, type RuleContext } from '../core/context';
import type { Rule, RuleFinding } from '../core/rule';
import { renameToTemplate } from '../fixes/rename-to-template';

export const unrenderedTemplate: Rule = {
  code: 'unrendered-template',
  severity: 'warning',
  summary: 'Nothing renders this `{{ }}`, so it is used as it is written.',
  explanation: `helmfile renders a file whose name ends in \`.gotmpl\`, and then once more a release's \`name\`,
\`namespace\`, \`chart\`, \`version\`, \`labels\`, \`needs\`, values paths, \`*Template\` keys and hooks. It never
renders a plain values file, and there is no second pass for inline \`values\`, \`set\`, patches or any other key.

A chart can render a value with \`tpl\`, and then has its own \`.Values\` and no \`.Environment\`. Where the chart
is at hand, we know whether it does. Without it, only what no chart can render is reported. The actions of
other programs, such as \`{{ $labels.instance }}\`, are left alone.`,
  example: {
    'helmfile.yaml.gotmpl': `releases:
  - name: web
    chart: ./chart
    kubeContext: '{{\`{{ .Release.Namespace }}\`}}'
`,
  },
  *check(context) {
    for (const visit of context.visits) {
      for (const { span, severity, isEscaped } of unrenderedIn(context, visit)) {
        if (!isEscaped) continue;
        const message =
          'helmfile makes no second pass over this key, so `{{ }}` stays as it is. Compute the value without an escape.';
        yield { span, severity, message };
      }
      for (const { text, origin } of withActions(visit.state)) {
        if (audienceOf(text) !== 'helmfile' || callsTpl(context)) continue;
        if ([visit, ...visitsBelow(visit)].some((one) => isRenderedLater(one, text))) continue;
        yield unrenderedStateValue(context, origin);
      }
    }
  },
};

/** The state values that hold an action. */
export const withActions = stateScalars(hasAction);

export function unrenderedStateValue(context: RuleContext, span: Span): RuleFinding {
  const isPlain = !isTemplateName(span.file);
  const isState = context.visits.some(({ state }) =>
    state.parts.some((part) => part.span.file === span.file),
  );
  // A file of state values sees neither its own values nor any release.
  const isLate = /(Values|Release)\b/.test(sourceOf(context, span));
  const other = isPlain ? 'add `.gotmpl` to the name of the file' : 'remove the escape';
  return {
    span,
    message: `Nothing renders this state value, so \`{{ }}\` stays as it is written. Call \`tpl\` where it is read${isLate ? '' : `, or ${other}`}.`,
    fixes: () => [isPlain && !isLate ? renameToTemplate(context, span.file, isState) : undefined],
  };
}

const tplUsers = new WeakMap<RuleContext, boolean>();

/** Whether any of helmfile's own templates calls `tpl`, and so may render any state value. */
function callsTpl(context: RuleContext): boolean {
  return cached(tplUsers, context, () => {
    const named = context.references().flatMap(({ files }) => files);
    const folders = new Set(named.map(folderOf));
    const partials = [...folders].flatMap((folder) =>
      (context.load.options.files.list(folder) ?? [])
        .filter(isPartialName)
        .map((name) => resolvePath(folder, name)),
    );
    return [...new Set([...context.load.files, ...named, ...partials])].some((file) =>
      /[\s({|]tpl\s/.test(context.textOf(file)),
    );
  });
}

// The rule `template-in-plain-yaml`, with its explanation, its example and its check.
import { settingsOf } from '../../state';
import type { Span } from '../../text/spans';
import { isUnrenderedPath } from '../analysis/templates';
import { unrenderedIn } from '../analysis/unrendered';
import { sourceOf, type RuleContext } from '../core/context';
import type { Severity } from '../core/diagnostic';
import { atFault, severityOf, type Rule, type RuleFinding } from '../core/rule';
import { renameToTemplate } from '../fixes/rename-to-template';

export const templateInPlainYaml: Rule = {
  code: 'template-in-plain-yaml',
  severity: 'error',
  keepsSeverityInOrphans: true,
  summary: 'A file holds templates, but its name does not end in `.gotmpl`.',
  explanation: `helmfile 1 renders a file only if its name ends in \`.gotmpl\`, or with
\`HELMFILE_RENDER_YAML=true\`. In a plain file, an unquoted \`{{ }}\` is a YAML error. A quoted one is
rendered in hooks and in a release's \`name\`, \`namespace\`, \`chart\`, \`version\`, \`labels\`,
\`needs\`, values paths and \`*Template\` keys. Anywhere else it stays as it is written, which gets a
warning, or an error if a path, an address or a dependency then leads nowhere. It is a warning too to have a template in a plain state file under helmfile 0.x, which still renders it.`,
  example: {
    'helmfile.yaml': `releases:
  - name: web
    chart: ./chart
    namespace: {{ .Environment.Name }}
`,
  },
  *check(context) {
    for (const { fault } of context.faultsOf('template-in-plain-yaml')) {
      const isState = fault.use === 'state';
      yield {
        ...atFault(fault),
        message:
          isState && settingsOf(context.load.options).isVersion0
            ? 'Your helmfile 0.x renders this file, and helmfile 1 will not. Add `.gotmpl` to its name.'
            : 'This is a template, but helmfile renders a file only if its name ends in `.gotmpl`. Rename the file.',
        fixes: () => [renameToTemplate(context, fault.origin.file, isState)],
      };
    }
    const refused = new Set(
      context.faultsOf('template-in-plain-yaml').map(({ fault }) => fault.origin.file),
    );
    for (const { fault } of context.faultsOf('missing-file').filter(isUnrenderedPath)) {
      if (!refused.has(fault.origin.file)) yield literal(context, fault.origin, severityOf(fault));
    }
    for (const visit of context.visits) {
      for (const { span, severity, isEscaped } of unrenderedIn(context, visit))
        if (!isEscaped && !refused.has(span.file)) yield literal(context, span, severity);
    }
  },
};

function literal(context: RuleContext, span: Span, severity: Severity): RuleFinding {
  const readsRelease = sourceOf(context, span).includes('.Release.');
  const advice = readsRelease
    ? 'Only its second pass has `.Release`, and that leaves this key out, so write the value itself.'
    : 'Add `.gotmpl` to the name of the file.';
  return {
    span,
    severity,
    message: `helmfile does not render this key in a plain YAML file, so \`{{ }}\` stays as it is written. ${advice}`,
    fixes: () => [readsRelease ? undefined : renameToTemplate(context, span.file, true)],
  };
}

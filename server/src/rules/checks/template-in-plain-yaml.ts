// The rule `template-in-plain-yaml`, with its explanation, its example and its check.
import { settingsOf, type State } from '../../state';
import { actionsIn, hasAction, hasClosedAction } from '../../syntax';
import type { Span } from '../../text/spans';
import { entryOf, type YamlNode, type YamlScalar } from '../../yaml';
import { isUnrenderedPath } from '../analysis/templates';
import type { RuleContext } from '../core/context';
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
warning, or an error if a path then leads nowhere. It is a warning too to have a template in a plain state file under helmfile 0.x, which still renders it.`,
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
    for (const { state } of context.visits) yield* leftLiteral(context, state, refused);
  },
};

/**
 * Matches what only helmfile's templates have. A chart may render `{{ }}` in its values itself, so
 * other actions there are left alone.
 */
const helmfileOnly =
  /(?<![\w.$)"])(\.Environment\.(Name|Values)|\.StateValues\b|(requiredEnv|env|exec|readFile|fetchSecretValue) ["'`])/;

function* leftLiteral(
  context: RuleContext,
  state: State,
  refused: ReadonlySet<string>,
): Iterable<RuleFinding> {
  for (const { span, rendered, text, documents } of state.parts) {
    if (rendered || refused.has(span.file) || !hasAction(text)) continue;
    for (const node of documents.flatMap(unrenderedScalars))
      yield literal(context, node.origin, 'warning');
  }
}

function literal(context: RuleContext, span: Span, severity: Severity): RuleFinding {
  return {
    span,
    severity,
    message:
      'helmfile does not render this key in a plain YAML file, so `{{ }}` stays as it is written. Add `.gotmpl` to the name of the file.',
    fixes: () => [renameToTemplate(context, span.file, true)],
  };
}

function unrenderedScalars(document: YamlNode): YamlScalar[] {
  const releases = ['releases', 'templates'].flatMap((key) => childrenOf(child(document, key)));
  const environments = childrenOf(child(document, 'environments'));
  const helmfiles = childrenOf(child(document, 'helmfiles'));
  const valuesItems = [document, ...environments, ...helmfiles].flatMap((holder) =>
    childrenOf(child(holder, 'values')),
  );
  const settings = [
    ...['namespace', 'kubeContext', 'bases', 'repositories'].map((key) => child(document, key)),
    ...[child(document, 'helmDefaults'), ...environments, ...releases].map((node) =>
      child(node, 'kubeContext'),
    ),
    ...environments.map((environment) => child(environment, 'secrets')),
    ...helmfiles.map((item) => child(item, 'path') ?? asScalar(item)),
    ...valuesItems.map(asScalar),
  ];
  const chartValues = releases.flatMap((release) => [
    ...childrenOf(child(release, 'values')).filter((item) => item.kind === 'map'),
    child(release, 'set'),
    child(release, 'setString'),
  ]);
  return [
    ...settings.flatMap(scalarsIn).filter(({ text }) => hasClosedAction(text)),
    ...chartValues
      .flatMap(scalarsIn)
      .filter(({ text }) => actionsIn(text).some((action) => helmfileOnly.test(action.text))),
  ];
}

function child(node: YamlNode | undefined, key: string): YamlNode | undefined {
  return entryOf(node, key)?.value;
}

function childrenOf(node: YamlNode | undefined): readonly YamlNode[] {
  if (node?.kind === 'map') return node.entries.map(({ value }) => value);
  return node?.kind === 'list' ? node.items : [];
}

function asScalar(node: YamlNode): YamlScalar | undefined {
  return node.kind === 'scalar' ? node : undefined;
}

function scalarsIn(node: YamlNode | undefined): YamlScalar[] {
  return node?.kind === 'scalar' ? [node] : childrenOf(node).flatMap(scalarsIn);
}

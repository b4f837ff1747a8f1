// The rule `template-syntax`, with its explanation, its example and its check.
import { templateFunctions } from '../../template';
import {
  actionAround,
  commentNote,
  escapeExample,
  foreignNote,
  mayBeForeign,
  partNote,
} from '../analysis/templates';
import { sourceOf, type FaultOf, type RuleContext } from '../core/context';
import { atFault, type Rule, type RuleFinding } from '../core/rule';
import { didYouMean, nearest, quote } from '../core/wording';
import { correction } from '../fixes/edits';
import { escapeForeign } from '../fixes/foreign';

/** Only this many faults get the note about parts, because it costs a parse of the whole file. */
const mostReparses = 4;

export const templateSyntax: Rule = {
  code: 'template-syntax',
  severity: 'error',
  keepsSeverityInOrphans: true,
  summary: 'A template cannot be parsed, or calls a function that helmfile lacks.',
  explanation: `helmfile parses a whole template before it runs it, so a fault counts in a branch
that is not taken, and in a YAML comment. A block cannot span a \`---\` line. Helm's own functions,
such as \`lookup\` and \`toToml\`, exist only in charts. Escape an action that is meant
for Prometheus, Grafana or the chart, as \`\` {{\`{{ $labels.instance }}\`}} \`\`.`,
  example: {
    'helmfile.yaml.gotmpl': `releases:
  - name: {{ "Web" | lowr }}
    chart: ./chart
`,
  },
  *check(context: RuleContext) {
    for (const [index, { fault }] of context.faultsOf('template').entries()) {
      const detail = fault.fault;
      if (detail.kind !== 'syntax' && detail.kind !== 'unknown-function') continue;
      const { message, fixes } =
        detail.kind === 'syntax'
          ? badSyntax(context, fault, index < mostReparses ? partNote(context, fault) : '')
          : unknownFunction(context, fault, detail);
      yield { ...atFault(fault), message: message + commentNote(context, fault), fixes };
    }
  },
};

type Advice = Pick<RuleFinding, 'message' | 'fixes'>;

/** What Prometheus declares before it renders the labels and annotations of an alert. */
const alertVariables = /\$(labels|value|externalLabels|externalURL)\b/;

function badSyntax(context: RuleContext, fault: FaultOf<'template'>, partsNote: string): Advice {
  const { origin } = fault;
  const message = fault.fault.message + partsNote;
  const name = sourceOf(context, origin);
  if (partsNote || !/^\$\w+$/.test(name) || commentNote(context, fault)) return { message };
  const escape = () => [escapeForeign(context, origin)];
  const declarations = context.textOf(origin.file).matchAll(/(\$\w+)(?:\s*,\s*(\$\w+))?\s*:=/g);
  const declared = [...declarations].flatMap(([, first = '', second = first]) => [first, second]);
  if (alertVariables.test(name) && (name !== '$value' || !declared.includes(name))) {
    const advice = ` If it is Prometheus's, escape the action, as in ${escapeExample}, so that helmfile leaves it as it is.`;
    return { message: message + advice, fixes: escape };
  }
  if (declared.includes(name))
    return { message: `${message} A variable lasts from its \`:=\` to the \`end\` of that block.` };
  const suggestion = nearest(name, declared);
  if (!suggestion && mayBeForeign(context, origin))
    return { message: message + foreignNote, fixes: escape };
  return {
    message: message + didYouMean(suggestion),
    fixes: () => [correction(context, origin, name, suggestion)],
  };
}

function unknownFunction(
  context: RuleContext,
  fault: FaultOf<'template'>,
  { name, helmOnly }: { name: string; helmOnly: boolean },
): Advice {
  const { origin } = fault;
  const isCommented = commentNote(context, fault) !== '';
  if (helmOnly) {
    const advice = isCommented
      ? ''
      : ` If the chart is to render this, escape it, as in ${escapeExample}.`;
    return {
      message: `${quote(name)} is a function of Helm, and exists only in a chart's templates. helmfile does not have it.${advice}`,
      fixes: () => [escapeForeign(context, origin)],
    };
  }
  const action = actionAround(context, origin);
  // Grafana's `{{pod}}` is near to `mod`, which could not be called without arguments.
  const isBare = /^\{\{\s*\w+\s*\}\}$/.test(action);
  const known = [...templateFunctions().values()].filter(
    ({ source, parameters }) => source !== 'Helm' && (!isBare || parameters.length === 0),
  );
  const suggestion = nearest(
    name,
    known.map((each) => each.name),
  );
  const looksForeign = !suggestion || alertVariables.test(action);
  const mayEscape = looksForeign && !isCommented && mayBeForeign(context, origin);
  return {
    message: `helmfile has no function ${quote(name)}.${didYouMean(suggestion)}${mayEscape ? foreignNote : ''}`,
    fixes: () => [
      mayEscape ? escapeForeign(context, origin) : undefined,
      correction(context, origin, name, suggestion),
    ],
  };
}

// The rule `template-error`, with its explanation, its example and its check.
import { firstWordOf, syntaxOf } from '../../syntax';
import type { TemplateFault } from '../../template';
import { lineEnd, lineStart } from '../../text/lines';
import { chainAround, knownRemedy } from '../analysis/field-advice';
import { whyTooLate } from '../analysis/late-values';
import { mayHaveLostValues, valueAt, valuesKeys, type Elsewhere } from '../analysis/missing-values';
import { strayValuesAdvice } from '../analysis/stray-values';
import { commentNote, foreignNote, mayBeForeign } from '../analysis/templates';
import { findElsewhere } from '../analysis/unseen-values';
import type { RuleContext, FaultOf, FaultWithOwner } from '../core/context';
import { orphanNote, severityOf, type Rule, type RuleFinding } from '../core/rule';
import { didYouMean, nearest, quote, quoteAll } from '../core/wording';
import { correction } from '../fixes/edits';
import { escapeForeign } from '../fixes/foreign';
import { useGet } from '../fixes/use-get';

export const templateError: Rule = {
  code: 'template-error',
  severity: 'error',
  keepsSeverityInOrphans: true,
  summary: 'A template fails when it runs, most often on a missing key.',
  explanation: `A missing key is an error, and \`.Values.a | default 1\` fails before \`default\`
runs: write \`.Values | get "a" 1\`. A part sees only the values of earlier parts, and a
sub-helmfile only those that its entry hands it. \`.Release\` exists in a release's fields and values
files; in a \`.gotmpl\` state file, escape it as \`\` {{\`{{ .Release.Name }}\`}} \`\`, and use
\`valuesTemplate\` and \`setTemplate\` in place of inline \`values\` and \`set\`, which are not rendered again.
An action for Prometheus or the chart is escaped likewise. In a file that
nothing includes, a missing value is a warning, since its includer may be out of sight.`,
  example: {
    'helmfile.yaml.gotmpl': `releases:
  - name: web
    chart: ./chart
    namespace: {{ .Values.namespace | default "shop" }}
`,
  },
  *check(context) {
    for (const owned of context.faultsOf('template')) {
      const { fault } = owned;
      if (isMissingValue(fault.fault) && owned.visit && mayHaveLostValues(owned.visit.state))
        continue;
      if (followsFromPartOrder(owned)) continue;
      const finding = describe(context, owned);
      if (!finding) continue;
      const mayBeGiven =
        context.options.orphan && ['missing-key', 'refused'].includes(fault.fault.kind);
      yield {
        ...finding,
        severity: mayBeGiven ? 'warning' : severityOf(fault),
        message: finding.message + commentNote(context, fault) + (mayBeGiven ? orphanNote : ''),
      };
    }
    for (const { fault } of context.faultsOf('recursive-fields')) {
      const message =
        "The templates in this release's fields refer to each other and never settle. Give one of them a fixed value.";
      yield { span: fault.origin, message };
    }
  },
};

type Detail<Kind> = Extract<TemplateFault, { kind: Kind }>;

function isMissingValue(fault: TemplateFault): boolean {
  if (fault.kind === 'missing-key') return fault.path?.[0] !== 'Release';
  return fault.kind === 'missing-field' && fault.siblings.length === 0;
}

/**
 * Whether a missing key only follows from a `part-order` error. Parting `environments` from
 * `releases`, which has to be done anyway, brings the value into view.
 */
function followsFromPartOrder({ fault, visit }: FaultWithOwner<'template'>): boolean {
  if (!visit || fault.use !== 'state' || fault.fault.kind !== 'missing-key') return false;
  const keys = fault.fault.path && valuesKeys(fault.fault.path);
  if (!keys || !valueAt(visit.state.values, keys) || valueAt(fault.values, keys)) return false;
  return visit.state.faults.some(
    ({ kind, origin, stops }) =>
      (kind === 'environments-with-releases' || kind === 'key-after-releases') &&
      stops !== 'nothing' &&
      origin.file === fault.origin.file,
  );
}

function describe(
  context: RuleContext,
  owned: FaultWithOwner<'template'>,
): RuleFinding | undefined {
  const { origin: span, fault: detail } = owned.fault;
  const stray = owned.fault.use === 'state' && strayValuesAdvice(context, owned.visit);
  if (stray && (detail.kind === 'missing-key' || detail.kind === 'missing-field'))
    return { span, message: detail.message + stray };
  const rebound = reboundDot(context, owned.fault);
  if (rebound) return rebound;
  switch (detail.kind) {
    case 'missing-key':
      return missingKey(context, owned, detail);
    case 'missing-field':
      return missingField(context, owned.fault, detail);
    case 'unknown-template': {
      const suggestion = nearest(detail.name, detail.known);
      const advice =
        didYouMean(suggestion) ||
        ` Define it in a \`_*.tpl\` file in the same folder.${foreignNote}`;
      return {
        span,
        message: `No \`define\` is named ${quote(detail.name)}.${advice}`,
        fixes: () => [
          suggestion
            ? correction(context, span, detail.name, suggestion)
            : escapeForeign(context, span),
        ],
      };
    }
    case 'refused':
      return {
        span,
        message: `The template stops here: ${detail.message.replace(/(?<![.!?])$/, '.')}`,
      };
    case 'argument':
    case 'execution':
      return { span, message: detail.message };
    default:
      return undefined;
  }
}

const rootFields = ['Values', 'StateValues', 'Environment'];

/** Reports `.Values` inside a `range` or a `with`, where the dot has become something else. */
function reboundDot(
  context: RuleContext,
  { origin, fault }: FaultOf<'template'>,
): RuleFinding | undefined {
  const name =
    fault.kind === 'missing-key' ? fault.key : fault.kind === 'missing-field' && fault.name;
  if (!name || !rootFields.includes(name)) return undefined;
  const { text, actions } = syntaxOf(origin.file, context.textOf(origin.file));
  const earlier = actions.filter(({ start }) => start < origin.start).map(firstWordOf);
  // In a `define`, `$` is whatever the caller passed.
  const isInBlock =
    (earlier.includes('range') || earlier.includes('with')) && !earlier.includes('define');
  if (!isInBlock || !/[\s{(|]\.$/.test(text.slice(origin.start - 2, origin.start)))
    return undefined;
  const dot = { file: origin.file, start: origin.start - 1, end: origin.start - 1 };
  return {
    span: origin,
    message: `Inside \`range\` and \`with\` the dot is the current item, which has no ${quote(name)}. Write ${quote(`$.${name}`)}.`,
    fixes: () => [{ title: `Change to ${quote(`$.${name}`)}`, edits: [{ span: dot, text: '$' }] }],
  };
}

function missingKey(
  context: RuleContext,
  owned: FaultWithOwner<'template'>,
  detail: Detail<'missing-key'>,
): RuleFinding {
  const { origin: span, release } = owned.fault;
  const { key, path, siblings } = detail;
  const text = context.textOf(span.file);
  const holder = path ? quote(`.${path.slice(0, -1).join('.')}`) : 'The map';
  const whose = path?.[0] === 'Release' && release ? ` for the release ${quote(release)}` : '';
  const close = nearest(key, siblings);
  const elsewhere = path && whyUnseen(context, owned, path, close !== undefined);
  const suggestion = elsewhere ? undefined : close;
  const hasDefault = /\|\s*default\b|\bdefault\s/.test(
    text.slice(
      Math.max(detail.action.start, lineStart(text, span.start)),
      Math.min(detail.action.end, lineEnd(text, span.start)),
    ),
  );
  let advice = elsewhere ? ` ${elsewhere.reason}` : didYouMean(suggestion);
  if (hasDefault) advice += ' A missing key fails before `default` runs: use `get`.';
  else if (!advice && !commentNote(context, owned.fault))
    advice = ' Set it, or read it with `get` and a default.';
  return {
    span,
    message: `${holder} has no key ${quote(key)}${whose}.${advice}`,
    related: elsewhere?.span && [{ span: elsewhere.span, message: `${quote(key)} is set here.` }],
    fixes: () => [
      correction(context, span, key, suggestion),
      path?.[0] === 'Release' ? undefined : useGet(text, span),
    ],
  };
}

/** `path` starts at the template's data, as in `Values`, `a`, `b`. */
function whyUnseen(
  context: RuleContext,
  { fault, visit, release }: FaultWithOwner<'template'>,
  path: readonly string[],
  mayBeMisspelt: boolean,
): Elsewhere | undefined {
  const keys = valuesKeys(path);
  if (!visit || !keys) return undefined;
  const later = valueAt(visit.state.values, keys);
  if (!later) {
    const readAt = fault.origin;
    const allKeys = [...keys, ...chainAround(context, readAt).rest];
    return findElsewhere(context, { visit, release, keys, allKeys, readAt, mayBeMisspelt });
  }
  const { span } = later;
  if (!valueAt(fault.values, keys))
    return { reason: whyTooLate(context, visit.state, fault, span), span };
  const reason = '`.Environment.Values` leaves out the top-level `values`: read `.Values`.';
  return path[0] === 'Environment' ? { reason, span } : undefined;
}

function missingField(
  context: RuleContext,
  fault: FaultOf<'template'>,
  detail: Detail<'missing-field'>,
): RuleFinding {
  const { origin: span } = fault;
  const { name, siblings } = detail;
  const remedy = knownRemedy(context, fault, detail);
  if (remedy) return { span, ...remedy };
  if (siblings.length === 0) return { span, message: detail.message };
  const suggestion = nearest(name, siblings) ?? siblings.find((sibling) => sibling.endsWith(name));
  const isForeign = siblings.includes('Environment') && mayBeForeign(context, span);
  // Alertmanager's `.Value` is as near to `.Values` as a slip is, but no key follows it.
  const isSlip = suggestion !== undefined && chainAround(context, span).rest.length > 0;
  const mayEscape = isForeign && !isSlip && !commentNote(context, fault);
  const advice = didYouMean(suggestion) || ` There are ${quoteAll(siblings)}.`;
  return {
    span,
    message: `There is no field ${quote(name)} here.${advice}${mayEscape ? foreignNote : ''}`,
    fixes: () => [
      correction(context, span, name, suggestion),
      mayEscape ? escapeForeign(context, span) : undefined,
    ],
  };
}

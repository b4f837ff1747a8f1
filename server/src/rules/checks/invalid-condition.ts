// The rule `invalid-condition`, with its explanation, its example and its check.
import type { Visit, Written } from '../../state';
import { hasAction } from '../../syntax';
import type { ValueMap } from '../../template';
import { spanOf } from '../../text/spans';
import { mayHaveLostValues, valueAt } from '../analysis/missing-values';
import { findElsewhere } from '../analysis/unseen-values';
import { sourceOf, type RuleContext, type FaultOf } from '../core/context';
import { orphanNote, severityOf, type Rule, type RuleFinding } from '../core/rule';
import { didYouMean, nearest, quote } from '../core/wording';
import { correction } from '../fixes/edits';

export const invalidCondition: Rule = {
  code: 'invalid-condition',
  severity: 'error',
  summary: "A release's `condition` does not lead to an `enabled` value.",
  explanation: `A \`condition\` is a dotted path into the state values that ends in \`.enabled\`, with no \`.Values.\` before it. Every
key before that must exist and hold a map. From helmfile 1.7.0 it may also be \`true\` or \`false\`.
Where \`enabled\` is the string \`"true"\` rather than a
boolean, or is misspelt, helmfile silently ignores the release, which gets a warning.`,
  example: {
    'helmfile.yaml': `values:
  - web:
      enabled: true
releases:
  - name: web
    chart: ./chart
    condition: wbe.enabled
`,
  },
  *check(context) {
    for (const { fault, visit } of context.faultsOf('invalid-condition')) {
      if (fault.problem !== 'suffix' && visit && mayHaveLostValues(visit.state)) continue;
      yield withValuesPrefix(context, fault) ?? describe(context, fault, visit);
    }
    for (const { state } of context.visits) {
      for (const { condition, enabled } of state.releases) {
        if (enabled || !condition?.value.endsWith('enabled') || condition.unknown) continue;
        const keys = condition.value.split('.');
        const value = valueAt(state.values, keys)?.value;
        if (value === undefined) yield* misspeltSwitch(state.values, condition, keys.slice(0, -1));
        if (typeof value !== 'string' || !/^(true|yes|on)$/i.test(value)) continue;
        yield {
          span: condition.origin,
          severity: 'warning',
          message: `${quote(condition.value)} is a string, and only the boolean \`true\` enables a release, so helmfile ignores this one. Write \`true\` there, without quotes.`,
        };
      }
    }
  },
};

function* misspeltSwitch(
  values: ValueMap,
  condition: Written<string>,
  path: readonly string[],
): Iterable<RuleFinding> {
  const holder = valueAt(values, path)?.value;
  const key = holder instanceof Map ? nearest('enabled', holder.keys()) : undefined;
  const found = key === undefined ? undefined : valueAt(values, [...path, key]);
  if (key === undefined || found?.value !== true) return;
  yield {
    span: condition.origin,
    severity: 'warning',
    message: `${quote(path.join('.'))} has ${quote(key)} but no \`enabled\`, so helmfile ignores this release. Correct that key.`,
    related: found.span && [{ span: found.span, message: `${quote(key)} is set here.` }],
  };
}

/** A condition that is written as a template reads the value, be it with braces or without. */
function withValuesPrefix(
  context: RuleContext,
  fault: FaultOf<'invalid-condition'>,
): RuleFinding | undefined {
  const { origin: span } = fault;
  const [, prefix, path] =
    /^["']?(?:\{\{-?\s*)?(\$?\.?(?:Environment\.)?(?:State)?Values\.|\.)([\w.-]+?)\s*(?:-?\}\})?["']?$/.exec(
      sourceOf(context, span),
    ) ?? [];
  if (!prefix || !path || (fault.path.length > 1 && fault.problem !== 'suffix')) return undefined;
  const isSound = path.endsWith('.enabled');
  const advice = isSound
    ? `Write ${quote(path)}.`
    : 'It must end in `.enabled`, as `web.enabled` does.';
  const braces = hasAction(sourceOf(context, span)) ? ' and no braces' : '';
  return {
    span,
    severity: severityOf(fault),
    message: `A condition is a plain path into the state values, with no ${quote(prefix)} before it${braces}. ${advice}`,
    fixes: () =>
      isSound
        ? [{ title: `Change to ${quote(path)}`, edits: [{ span: spanOf(span), text: path }] }]
        : [],
  };
}

function describe(
  context: RuleContext,
  fault: FaultOf<'invalid-condition'>,
  visit: Visit | undefined,
): RuleFinding {
  const { origin: span, condition, path } = fault;
  const severity = severityOf(fault);
  if (fault.problem === 'suffix' || hasAction(condition)) {
    let advice = hasAction(condition) ? ' It is not rendered as a template.' : '';
    if (/^(true|false)$/i.test(condition))
      advice = ` Only a newer helmfile takes ${quote(condition)}.`;
    const message = `A condition is the path of a state value that ends in \`.enabled\`, such as \`web.enabled\`.${advice}`;
    return { span, severity, message };
  }
  const subject = path.join('.');
  if (fault.problem === 'not-a-map') {
    const message = `The state value ${quote(subject)} must be a map, for the condition to look inside it.`;
    return { span, severity, message, subject };
  }
  const key = nearest(path.at(-1) ?? '', fault.known);
  const suggestion =
    key &&
    condition
      .split('.')
      .with(path.length - 1, key)
      .join('.');
  const wanted = { keys: path, allKeys: condition.split('.'), readAt: span, mayBeMisspelt: !!key };
  const elsewhere = visit && findElsewhere(context, { ...wanted, visit });
  const advice = elsewhere
    ? ` ${elsewhere.reason}`
    : didYouMean(suggestion) || ' Set it under the top-level `values` or in the environment.';
  return {
    related: elsewhere?.span && [{ span: elsewhere.span, message: 'It is set here.' }],
    span,
    subject,
    severity: context.options.orphan ? 'warning' : severity,
    message: `The state values have no ${quote(subject)}.${advice}${context.options.orphan ? orphanNote : ''}`,
    fixes: () => [elsewhere ? undefined : correction(context, span, condition, suggestion)],
  };
}

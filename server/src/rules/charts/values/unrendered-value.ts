// The part of the rule `unrendered-template` that checks the values of a release against its chart.
import { entriesOf, holdsBraces, type KeyCursor } from '../../../charts';
import { isContainer, placeOf, type Place, type Visit } from '../../../state';
import type { KeyPath } from '../../../state/schema';
import { actionsIn, hasAction } from '../../../syntax';
import type { Value, ValueMap } from '../../../template';
import { isTemplateName } from '../../../text/paths';
import type { Span } from '../../../text/spans';
import { visitsAbove } from '../../analysis/family';
import { audienceOf, unrenderedIn } from '../../analysis/unrendered';
import {
  unrenderedStateValue,
  unrenderedTemplate,
  withActions,
} from '../../checks/unrendered-template';
import { valueAlong } from '../../core/calls';
import { sourceOf, type RuleContext } from '../../core/context';
import type { RuleFinding, ValueRule } from '../../core/rule';
import { quote } from '../../core/wording';
import { lateReadFixes } from '../../fixes/late-read';
import { renameToTemplate } from '../../fixes/rename-to-template';
import { valueSpan } from './places';

export const unrenderedValue: ValueRule = {
  ...unrenderedTemplate,
  *check({ values: { given, keys, unused }, release, visit }, context) {
    // A post-renderer may run any template, and we do not see the charts of `dependencies`.
    if (release.fields.has('postRenderer') || visit.state.helmDefaults.has('postRenderer')) return;
    const top = release.lists.has('dependencies') ? undefined : keys;
    for (const entry of textsIn(given, [])) {
      const { path } = entry;
      if (unused.some((key) => key.path.every((step, index) => step === path[index]))) continue;
      const cause = causeOf(entry, top, given, visit);
      if (cause) yield* describe(context, visit, entry, cause);
    }
  },
};

interface Text {
  readonly path: KeyPath;
  readonly text: string;
  readonly place: Place;
  readonly isKey: boolean;
}

function* textsIn(container: Value, above: KeyPath): Iterable<Text> {
  if (!isContainer(container) || !holdsBraces(container)) return;
  for (const [step, value] of entriesOf(container)) {
    if (isContainer(value)) yield* textsIn(value, [...above, step]);
    for (const text of [step, value]) {
      const place = typeof text === 'string' && hasAction(text) && placeOf(container, step);
      if (place) yield { path: [...above, step], text, place, isKey: text === step };
    }
  }
}

/** Why the chart does not render a text as it is meant. `top` is undefined for a chart that we cannot see. */
function causeOf(
  { text, path }: Text,
  top: KeyCursor | undefined,
  given: ValueMap,
  { state }: Visit,
): string | undefined {
  const audience = audienceOf(text);
  if (!audience) return undefined;
  const callsTpl = top && top.at(path).templateData.length > 0;
  if (callsTpl === false) return 'the chart does not call `tpl` on it';
  // A chart that tries fails, which `chart-error` reports.
  if (audience === 'helmfile') return callsTpl ? undefined : 'no chart can';
  const stateKey = stateValueReadBy(text, given, state.values);
  if (!stateKey || top?.at(stateKey).hasDefault) return undefined;
  return `a chart's \`tpl\` sees no state value such as ${quote(stateKey.join('.'))}`;
}

/** A path under `.Values` that the state has, and the release's values do not. */
function stateValueReadBy(text: string, given: ValueMap, values: ValueMap): string[] | undefined {
  return actionsIn(text)
    .flatMap((action) => [...action.text.matchAll(/\.Values\.([\w.]+)/g)])
    .map(([, path = '']) => path.split('.'))
    .find((path) => valueAlong(given, path) === undefined && isWritten(values, path));
}

function isWritten(values: ValueMap, path: readonly string[]): boolean {
  const holder = valueAlong(values, path.slice(0, -1));
  return holder instanceof Map && holder.has(path.at(-1) ?? '');
}

function* describe(
  context: RuleContext,
  visit: Visit,
  { path, text, place, isKey }: Text,
  cause: string,
): Iterable<RuleFinding> {
  const stateValue = [visit, ...visitsAbove(visit)]
    .flatMap(({ state }) => withActions(state))
    .find((node) => text.includes(node.text) && audienceOf(node.text));
  if (stateValue) {
    yield unrenderedStateValue(context, stateValue.origin);
    return;
  }
  const { file, start } = place.origin;
  // `template-in-plain-yaml` has said it.
  if (unrenderedIn(context, visit).some(({ span }) => span.file === file && span.start === start))
    return;

  const span: Span = (isKey && place.keyOrigin) || valueSpan(context, { path, place, value: text });
  const isInline = visit.state.parts.some((part) => part.span.file === file);
  const isPlain = !isTemplateName(file);
  let [where, advice] = ['an escaped action in a values file', 'Remove the escape.'];
  const written = sourceOf(context, place.origin);
  if (!isPlain && written.includes('readFile'))
    [where, advice] = ['what `readFile` gives', 'Pass it through `tpl`.'];
  else if (isInline)
    [where, advice] = [
      '`{{ }}` in inline `values` or `set`',
      'Use `valuesTemplate` or `setTemplate`.',
    ];
  else if (isPlain)
    [where, advice] = ['a plain values file', 'Add `.gotmpl` to the name of the file.'];
  yield {
    span,
    message: `helmfile does not render ${where}, and ${cause}. ${advice}`,
    fixes() {
      if (isInline) return lateReadFixes(context, place.origin);
      // helmfile's `.Values` are not the chart's.
      const readsChart =
        text.includes('.Values') && !stateValueReadBy(text, new Map(), visit.state.values);
      return isPlain && !readsChart ? [renameToTemplate(context, file, false)] : [];
    },
  };
}

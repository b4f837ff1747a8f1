// The rule `unseen-value`, with its explanation, its example and its check.
import { cached } from '../../../../common/src/collections';
import { placeOf, releaseFiles, type Rendered, type State, type Visit } from '../../state';
import { hasAction } from '../../syntax';
import { areEqual, unknownWithin, type Value, type ValueMap } from '../../template';
import { isTemplateName } from '../../text/paths';
import { placeKey, type Span } from '../../text/spans';
import { visitsAbove, visitsBelow } from '../analysis/family';
import { valueAt, valuesKeys } from '../analysis/missing-values';
import { entryAlong, layersOfEnvironment } from '../analysis/state-values';
import { callsIn, lookupOf, valueAlong, valuesAt } from '../core/calls';
import { sourceOf, type RuleContext } from '../core/context';
import type { Rule, RuleFinding } from '../core/rule';
import { quote } from '../core/wording';

export const unseenValue: Rule = {
  code: 'unseen-value',
  severity: 'warning',
  summary:
    'A state value is set where a template cannot see it, so a default is used without a word.',
  explanation: `\`get\`, \`getOrNil\`, \`dig\`, \`index\` and \`hasKey\` do not fail on a missing key. A template sees
only the state values of earlier parts: not those of its own part, nor of the other files in its \`values\` list,
unless the environment has \`mergeStrategy: fallback\`. \`.Environment.Values\` leaves out the top-level \`values\`.
A sub-helmfile sees only what its \`helmfiles\` item gives it, and otherwise keeps its own defaults.`,
  example: {
    'helmfile.yaml.gotmpl': `values:
  - replicas: 3
releases:
  - name: web
    chart: ./chart
    values:
      - replicas: {{ .Values | get "replicas" 1 }}
`,
  },
  *check(context) {
    for (const visit of context.visits) {
      const { state } = visit;
      if (state.incomplete) continue;
      // A base may be rendered again in a later part, and its last render is the one that counts.
      const sources = new Map(
        [...state.parts, ...state.valuesFiles].map(({ span, rendered }) => [
          placeKey(span),
          rendered,
        ]),
      );
      for (const rendered of sources.values())
        if (rendered) yield* missedBy(context, visit, rendered);
      for (const rendered of suspectTemplates(context, visit))
        yield* missedBy(context, visit, rendered);
      yield* keptDefaults(context, visit);
    }
  },
};

function* missedBy(context: RuleContext, visit: Visit, rendered: Rendered): Iterable<RuleFinding> {
  const { template, data } = rendered;
  for (const call of callsIn(template)) {
    const lookup = lookupOf(template, call);
    const keys = lookup && valuesKeys(lookup.path);
    if (!lookup || !keys?.length || valueAlong(data, lookup.path) !== undefined) continue;
    const setter = setterOf(context, visit, rendered, keys);
    if (!setter || valuesAt(context.load, rendered, call.command).length === 0) continue;
    yield {
      span: call.command,
      message: `This does not find ${quote(keys.join('.'))}, although it is set: ${setter.reason}`,
      related: [{ span: setter.span, message: 'It is set here.' }],
    };
  }
}

interface Setter {
  readonly span: Span;
  readonly reason: string;
}

function setterOf(
  context: RuleContext,
  visit: Visit,
  { template, data }: Rendered,
  keys: readonly string[],
): Setter | undefined {
  const { state } = visit;
  const final = valueAt(state.values, keys);
  const dotted = keys.length > 1 && valueAt(state.values, [keys.join('.')])?.span;
  if (!final && dotted)
    return { span: dotted, reason: 'a key with dots in a values file is one key. Nest it.' };
  if (!final) return setterElsewhere(context, visit, keys);
  if (final.span && valueAlong(data, ['Values', ...keys]) !== undefined) {
    const reason = '`.Environment.Values` leaves out the top-level `values`. Read `.Values`.';
    return { span: final.span, reason };
  }

  const file = state.valuesFiles.find(({ rendered }) => rendered?.template === template);
  if (!file) {
    // A part that computes the value from itself only makes room for the command line's.
    const isOwn = final.span?.file === template.file && isComputed(context, final.span);
    const reason = 'a part sees only the values of earlier parts. Put `---` between the two.';
    return final.span && !isOwn ? { span: final.span, reason } : undefined;
  }
  const layers = layersOfEnvironment(state);
  const [own] = file.documents;
  const isOwn = own && entryAlong(own, keys);
  // A file that gives a default for the key does no harm to those that come after it.
  const others = isOwn ? layers.slice(0, Math.max(layers.indexOf(own), 0)) : layers;
  const span =
    others.flatMap((layer) => entryAlong(layer, keys) ?? []).at(-1)?.key.origin ??
    (isOwn ? valueAt(state.scope.defaults, keys)?.span : final.span);
  if (!span || span.file === template.file) return undefined;
  const effect = isOwn ? ', so this file overwrites it with the default' : '';
  return {
    span,
    reason: `a values template sees only the values of earlier parts${effect}. Move one of the files to a part of its own.`,
  };
}

function isComputed(context: RuleContext, { file, start }: Span): boolean {
  return hasAction(sourceOf(context, { file, start, end: start + 200 }).split('\n')[0] ?? '');
}

function setterElsewhere(context: RuleContext, visit: Visit, keys: readonly string[]) {
  for (const { state } of visitsAbove(visit)) {
    const span = valueAt(state.values, keys)?.span;
    if (span) return { span, reason: notPassed(context, state) };
  }
  // A file without releases may look a value up only to hand on that of the command line.
  for (const { state } of visit.state.releases.length > 0 ? visitsBelow(visit) : []) {
    const [entry] = layersOfEnvironment(state).flatMap((layer) => entryAlong(layer, keys) ?? []);
    const reason = `the state values of ${quote(context.nameOf(state.file))} do not pass to the file that includes it. Set it here too.`;
    if (entry) return { span: entry.key.origin, reason };
  }
  return undefined;
}

function notPassed(context: RuleContext, { file }: State): string {
  return `a sub-helmfile gets no state values from ${quote(context.nameOf(file))} but the \`values\` of its \`helmfiles\` item. Add it there.`;
}

/** Each template costs an evaluation of a release's values. */
const mostTemplates = 20;

/** The values templates of a state's releases that name a key which they may not see. */
function* suspectTemplates(context: RuleContext, visit: Visit): Iterable<Rendered> {
  const { state } = visit;
  if (state.releases.length === 0) return;
  const names = [...visitsAbove(visit), ...visitsBelow(visit)]
    .flatMap((other) => [...other.state.values])
    .flatMap(([key, value]) => (areEqual(state.values.get(key), value) ? [] : key))
    .concat([...state.values.keys()].filter((key) => key.includes('.')));
  const defaults = [...state.scope.defaults.keys()];
  if (names.length === 0 && defaults.length === 0) return;
  const mentions = (text: string, keys: readonly string[]) =>
    keys.some((key) => text.includes(`"${key}`) || text.includes(`.${key}`));
  const isSuspect = (file: string, text = context.textOf(file)) =>
    /\b(get|getOrNil|dig|index|hasKey) /.test(text) &&
    (mentions(text, names) || (text.includes('.Environment.Values') && mentions(text, defaults)));

  const seen = new Set<string>();
  let count = 0;
  for (const release of state.releases) {
    for (const file of context.valuesPathsOf(release).flatMap(({ files }) => files)) {
      if (seen.size === seen.add(file).size || !isTemplateName(file) || !isSuspect(file)) continue;
      if (count++ >= mostTemplates) return;
      const files = releaseFiles(context.load, state, release);
      yield* files.flatMap(({ span, rendered }) => (span.file === file && rendered) || []);
    }
  }
}

/** Values of an includer that has no use for them, where the sub-helmfile has its own instead. */
function* keptDefaults(context: RuleContext, { state, parent }: Visit): Iterable<RuleFinding> {
  if (!parent || parent.state.releases.length > 0 || state.values.size === 0) return;
  const ownFiles = new Set([...state.parts, ...state.valuesFiles].map(({ span }) => span.file));
  for (const { path, value, span } of idleValuesOf(context, parent.state)) {
    const own = valueAt(state.values, path);
    if (own?.value === undefined || unknownWithin(own.value) || ownFiles.has(span.file)) continue;
    const isGiven = state.givenValues && valueAt(state.givenValues, path);
    if (isGiven || areEqual(own.value, value)) continue;
    yield {
      span,
      message: `${quote(context.nameOf(state.file))} keeps its own ${quote(path.join('.'))}: ${notPassed(context, parent.state)}`,
      related: own.span && [{ span: own.span, message: 'This value is used.' }],
    };
  }
}

interface IdleValue {
  readonly path: readonly string[];
  readonly value: Value;
  readonly span: Span;
}

const idleValues = new WeakMap<State, readonly IdleValue[]>();

/** The state values whose top-level key none of the file's own actions names. */
function idleValuesOf(context: RuleContext, state: State): readonly IdleValue[] {
  return cached(idleValues, state, () => {
    const actions = [...state.parts, ...state.valuesFiles].flatMap(
      ({ span }) => sourceOf(context, span).match(/\{\{[^]*?\}\}/g) ?? [],
    );
    const words = new Set(actions.join(' ').match(/[\w-]+/g));
    const below = (map: ValueMap, above: readonly string[]): IdleValue[] =>
      [...map].flatMap(([key, value]) => {
        if (above.length === 0 && words.has(key)) return [];
        if (value instanceof Map) return below(value, [...above, key]);
        const span = placeOf(map, key)?.keyOrigin;
        return span && !unknownWithin(value) ? { path: [...above, key], value, span } : [];
      });
    const isGiven = ({ path }: IdleValue) => state.givenValues && valueAt(state.givenValues, path);
    return below(state.values, []).filter((one) => !isGiven(one));
  });
}

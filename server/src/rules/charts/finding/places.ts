// Finds where the name or the version of a wanted chart is really written.
import type { WantedChart } from '../../../../../common/src/chart-protocol';
import { cached, distinctBy } from '../../../../../common/src/collections';
import { chartInForce, placeOf, traceOf, type Rendered } from '../../../state';
import { childOf, nodesAt, syntaxOf, touches } from '../../../syntax';
import type { Trace } from '../../../template';
import { placeKey, spanIn, type Span } from '../../../text/spans';
import { sourceOf, type RuleContext } from '../../core/context';
import type { ReleaseWithChart } from '../../core/rule';
import { literalSpan } from '../../fixes/edits';

export function chartSpanOf({ release, visit }: ReleaseWithChart): Span {
  return chartInForce(visit.state, release).origin ?? release.declaration;
}

/** It is the text itself where that can be found, and else the action that computes it. */
export function placeOfField(
  subject: ReleaseWithChart,
  context: RuleContext,
  wanted: WantedChart,
  field: 'name' | 'version',
): Span {
  const { release, visit } = subject;
  const folder = context.localChartOf(subject)?.folder;
  if (folder !== undefined)
    return inDependencies(context, folder, wanted, field) ?? chartSpanOf(subject);
  const { origin, value } = field === 'name' ? chartInForce(visit.state, release) : release.version;
  if (!origin) return chartSpanOf(subject);
  const whole = followed(subject, context, origin, value);
  const literal = literalSpan(context, whole, value);
  if (!literal) return field === 'name' ? followed(subject, context, origin, wanted.name) : origin;
  return field === 'name' ? { ...literal, start: literal.end - wanted.name.length } : literal;
}

const readsByRender = new WeakMap<Rendered, Trace['reads']>();

/** Follows an action to the state value that it prints. It stays at the action if that is in doubt. */
function followed(
  subject: ReleaseWithChart,
  context: RuleContext,
  origin: Span,
  text: string,
): Span {
  if (literalSpan(context, origin, text)) return origin;
  const { release, visit } = subject;
  const reads = [
    ...visit.state.parts.flatMap(({ rendered }) => rendered ?? []),
    ...release.renderedFields,
  ]
    .filter(({ template }) => template.file === origin.file)
    .flatMap((one) => cached(readsByRender, one, () => traceOf(context.load, one).reads))
    .flatMap(({ span, map, key }) => {
      const place = placeOf(map, key)?.origin;
      return place && literalSpan(context, place, text) ? { span, map, place } : [];
    });
  const inAction = reads.filter(
    ({ span }) => span.file === origin.file && touches(origin, span.start),
  );
  // A variable was given its value by an earlier action.
  const candidates =
    inAction.length === 0 && sourceOf(context, origin).includes('$') ? reads : inAction;
  // In a loop, several releases may have the same text, each in a map with its name.
  const named = candidates.filter(({ map }) => [...map.values()].includes(release.name.value));
  const [first, second] = distinctBy(named.length > 0 ? named : candidates, ({ place }) =>
    placeKey(place),
  );
  return first && !second ? first.place : origin;
}

function inDependencies(
  context: RuleContext,
  folder: string,
  wanted: WantedChart,
  field: string,
): Span | undefined {
  const items = ['Chart.yaml', 'requirements.yaml'].flatMap((name) => {
    const file = `${folder}/${name}`;
    return nodesAt(syntaxOf(file, context.textOf(file)).parts, 'dependencies.*')
      .filter((item) => childOf(item, 'name')?.value?.text === wanted.name)
      .map((item) => ({ file, item }));
  });
  const found =
    items.find(({ item }) => childOf(item, 'version')?.value?.text === wanted.version) ?? items[0];
  const value = childOf(found?.item, field)?.value;
  return found && value && spanIn(found, value);
}

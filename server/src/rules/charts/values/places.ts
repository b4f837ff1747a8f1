// Tells where a finding about one of a release's values stands.
import { entryAt, partsOfName } from '../../../charts';
import { isContainer, placeOf, type Place } from '../../../state';
import type { KeyPath } from '../../../state/schema';
import type { Value, ValueMap } from '../../../template';
import { lineEnd } from '../../../text/lines';
import type { Span } from '../../../text/spans';
import type { RuleContext } from '../../core/context';
import { sliceSpan } from '../../fixes/edits';

export interface WrittenEntry {
  readonly path: KeyPath;
  readonly place: Place;
  readonly value: Value;
}

/** The entry at a path, or else the nearest one above it that the user wrote. */
export function nearestWritten(given: ValueMap, path: KeyPath): WrittenEntry | undefined {
  let found: WrittenEntry | undefined;
  let container: Value | undefined = given;
  for (const [index, step] of path.entries()) {
    if (!isContainer(container)) break;
    const key = Array.isArray(container) ? Number(step) : String(step);
    const place = placeOf(container, key);
    container = entryAt(container, [key]);
    if (place && container !== undefined)
      found = { path: [...(found?.path.slice(0, index) ?? []), key], place, value: container };
  }
  return found;
}

/** A scalar on one line is marked itself. Anything larger is marked by its key. */
export function valueSpan(context: RuleContext, { path, place, value }: WrittenEntry): Span {
  const { node, origin } = place;
  const isShort = node.kind === 'scalar' && !isContainer(value) && origin.end > origin.start;
  if (isShort && !context.textOf(origin.file).slice(origin.start, origin.end).includes('\n'))
    return origin;
  return keySpan(context, path, place);
}

/** Of a name in `set`, such as `a.b.c`, it is the part that ends the path. */
export function keySpan(context: RuleContext, path: KeyPath, { keyNode, origin }: Place): Span {
  if (keyNode?.kind !== 'scalar') {
    const end = lineEnd(context.textOf(origin.file), origin.start);
    return { file: origin.file, start: origin.start, end: Math.min(origin.end, end) };
  }
  const { text } = keyNode;
  const part = text === path.at(-1) ? undefined : partsOfName(text)[path.length - 1];
  if (!part) return keyNode.origin;
  return sliceSpan(
    context,
    { origin: keyNode.origin, value: text },
    part.index,
    part.index + part[0].length,
  );
}

/** Such as `ingress.hosts[0].host`. */
export function dotted(path: KeyPath): string {
  return path
    .map((step, index) => (typeof step === 'number' ? `[${step}]` : index > 0 ? `.${step}` : step))
    .join('');
}

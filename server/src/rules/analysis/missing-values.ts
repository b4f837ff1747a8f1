// Decides whether a value is really missing, and follows keys into the state values.
import { unknownContentOf, placeOf, type State } from '../../state';
import type { Value, ValueMap } from '../../template';
import type { Span } from '../../text/spans';
import { entryOf, type YamlNode } from '../../yaml';

/** Whether a map has no value for a key, and neither an unknown nor a typo may be hiding one. */
export function certainlyLacks(map: YamlNode, key: string): boolean {
  const value = entryOf(map, key)?.value;
  const isEmpty =
    !value || (value.kind === 'scalar' && (value.type === 'null' || value.text === ''));
  return isEmpty && !unknownContentOf(map, key);
}

/** Whether another error may have cost a state some of its values, so that a missing one proves nothing. */
export function mayHaveLostValues(state: State): boolean {
  return state.faults.some((fault) => {
    if (fault.stops === 'nothing') return false;
    if (fault.kind === 'yaml')
      return fault.use === 'state-values' || isAmongValues(state, fault.origin);
    if (fault.kind !== 'schema') return false;
    const detail = fault.fault;
    if (detail.kind !== 'wrong-type') return detail.record.name === 'environment';
    const { expected, owner } = detail;
    const isEnvironment = expected.kind === 'record' && expected.name === 'environment';
    const isSection = ['environments', 'bases', 'values'].includes(owner?.key.text ?? '');
    return isEnvironment || (isSection && isAmongValues(state, fault.origin));
  });
}

/** Whether a place is in a part that sets values for later parts, and declares no releases. */
function isAmongValues({ parts }: State, place: Span): boolean {
  const part = parts.find(({ span }) => contains(span, place));
  const text = part?.text ?? '';
  return /^(environments|bases|values):/m.test(text) && !/^releases:/m.test(text);
}

/** Whether a place starts within a span. */
export function contains(span: Span, { file, start }: Span): boolean {
  return span.file === file && span.start <= start && start <= span.end;
}

/** A place that sets a value which is missing where it is read. */
export interface Elsewhere {
  /** Why the template does not see it, and what to do. */
  readonly reason: string;
  readonly span: Span | undefined;
}

/** The keys that a path follows within the state values, if it leads into them. */
export function valuesKeys(path: readonly string[]): string[] | undefined {
  const start = path.findIndex((step) => step === 'Values' || step === 'StateValues');
  return start === 0 || start === 1 ? path.slice(start + 1) : undefined;
}

export function valueAt(values: ValueMap, keys: readonly string[]) {
  const last = keys.at(-1) ?? '';
  const holder = keys
    .slice(0, -1)
    .reduce<Value | undefined>(
      (map, key) => (map instanceof Map ? map.get(key) : undefined),
      values,
    );
  if (!(holder instanceof Map) || !holder.has(last)) return undefined;
  return { value: holder.get(last), span: placeOf(holder, last)?.keyOrigin };
}

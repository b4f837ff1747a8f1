import { hidingOf, type State } from '../state';
import type { Span } from '../text/spans';
import { entryOf, type YamlNode } from '../yaml';

/** Whether a map has no value for a key, and neither an unknown nor a typo may be hiding one. */
export function lacks(map: YamlNode, key: string): boolean {
  const value = entryOf(map, key)?.value;
  const isEmpty =
    !value || (value.kind === 'scalar' && (value.type === 'null' || value.text === ''));
  return isEmpty && !hidingOf(map, key);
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

/** Whether a place is in a part that sets values for later ones, and declares no releases. */
function isAmongValues({ parts }: State, { file, start }: Span): boolean {
  const part = parts.find(
    ({ span }) => span.file === file && span.start <= start && start <= span.end,
  );
  const text = part?.text ?? '';
  return /^(environments|bases|values):/m.test(text) && !/^releases:/m.test(text);
}

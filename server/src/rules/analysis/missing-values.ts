// Decides whether a value is really missing, and looks for it in the places where people wrongly
// expect it to count.
import { cached } from '../../../../common/src/collections';
import { unknownContentOf, load, placeOf, type Load, type State, type Visit } from '../../state';
import type { Value, ValueMap } from '../../template';
import type { Span } from '../../text/spans';
import { entryOf, type YamlNode } from '../../yaml';
import type { RuleContext, FaultWithOwner } from '../core/context';
import { quote } from '../core/wording';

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
function isAmongValues({ parts }: State, { file, start }: Span): boolean {
  const part = parts.find(
    ({ span }) => span.file === file && span.start <= start && start <= span.end,
  );
  const text = part?.text ?? '';
  return /^(environments|bases|values):/m.test(text) && !/^releases:/m.test(text);
}

interface Elsewhere {
  /** Why the template does not see it, and what to do. */
  readonly reason: string;
  readonly span: Span | undefined;
}

/**
 * At most this many other environments are searched. Each costs a load, though one that the next
 * check of that environment reuses.
 */
const mostEnvironments = 8;

const otherLoads = new WeakMap<RuleContext, Map<string, Load>>();

/**
 * Looks for a state value that a template missed. `path` starts at the template's data, as in
 * `Values`, `a`, `b`.
 */
export function findElsewhere(
  context: RuleContext,
  { fault, visit }: FaultWithOwner<'template'>,
  path: readonly string[],
): Elsewhere | undefined {
  const keys = valuesKeys(path);
  if (!visit || !keys) return undefined;

  const later = valueAt(visit.state.values, keys);
  if (later && valueAt(fault.values, keys)) {
    const reason = '`.Environment.Values` leaves out the top-level `values`: read `.Values`.';
    return path[0] === 'Environment' ? { reason, span: later.span } : undefined;
  }
  if (later) {
    const reason =
      fault.use === 'state'
        ? 'It is set too late: a part sees only the values of earlier parts, so put `---` between the two.'
        : 'It is set too late: a values template sees only the values of earlier parts.';
    return { reason, span: later.span };
  }
  for (let above = visit.parent; above; above = above.parent) {
    const found = valueAt(above.state.values, keys);
    if (!found) continue;
    const reason = `${quote(context.nameOf(above.state.file))} has it, but a sub-helmfile gets only the \`values\` of its \`helmfiles\` item.`;
    return { reason, span: found.span };
  }
  return inOtherEnvironment(context, visit, keys);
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

function inOtherEnvironment(context: RuleContext, visit: Visit, keys: readonly string[]) {
  const names = new Set<string>();
  for (let each: Visit | undefined = visit; each; each = each.parent) {
    for (const name of each.state.environments.keys()) names.add(name);
  }
  names.delete(context.load.environment);
  for (const name of [...names].slice(0, mostEnvironments)) {
    const twin = loadIn(context, name).visits.find(({ state }) => state.key === visit.state.key);
    const found = twin && valueAt(twin.state.values, keys);
    if (!found) continue;
    const reason = `The environment ${quote(name)} sets it. Set it for the others too, or under the top-level \`values\`.`;
    return { reason, span: found.span };
  }
  return undefined;
}

function loadIn(context: RuleContext, environment: string): Load {
  const loads = cached(otherLoads, context, () => new Map());
  return cached(loads, environment, () => load({ ...context.load.options, environment }));
}

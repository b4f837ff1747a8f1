// Looks for a state value that a template missed, in the places where people expect it to count.
import { load, placeOf, type Load, type Visit } from '../state';
import type { Value, ValueMap } from '../template';
import type { Span } from '../text/spans';
import type { Context, Sited } from './context';
import { quote } from './wording';

interface Elsewhere {
  /** Why the template does not see it, and what to do. */
  readonly reason: string;
  readonly span: Span | undefined;
}

/** Each costs a load, though one that the next check of that environment reuses. */
const mostEnvironments = 8;

const otherLoads = new WeakMap<Context, Map<string, Load>>();

/** `path` starts at the template's data: `Values`, `a`, `b`. */
export function findElsewhere(
  context: Context,
  { fault, visit }: Sited<'template'>,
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

function inOtherEnvironment(context: Context, visit: Visit, keys: readonly string[]) {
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

function loadIn(context: Context, environment: string): Load {
  const loads = otherLoads.get(context) ?? new Map<string, Load>();
  const loaded = loads.get(environment) ?? load({ ...context.load.options, environment });
  otherLoads.set(context, loads.set(environment, loaded));
  return loaded;
}

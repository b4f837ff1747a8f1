import { OpenMap, unknownOf, type Unknown, type Value, type ValueMap } from '../../template';
import type { Findings } from '../findings';
import type { Written } from '../model';

/** Whether a `condition` holds in the state values. One that is at fault counts as true. */
export function isEnabled(
  findings: Findings,
  condition: Written<string> | undefined,
  values: ValueMap,
): boolean | Unknown {
  if (!condition || condition.value === '') return true;
  if (condition.unknown) return condition.unknown;
  const keys = condition.value.split('.');
  const report = (
    problem: 'suffix' | 'missing-key' | 'not-a-map',
    depth: number,
    map?: ValueMap,
  ) => {
    const detail = { problem, path: keys.slice(0, depth + 1), known: [...(map?.keys() ?? [])] };
    findings.report(condition.origin, {
      kind: 'invalid-condition',
      condition: condition.value,
      ...detail,
    });
    return true;
  };
  if (keys.at(-1) !== 'enabled') return report('suffix', keys.length);

  let found: Value = values;
  for (const [depth, key] of keys.entries()) {
    if (!(found instanceof Map)) return unknownOf(found) ?? report('not-a-map', depth - 1);
    const next: Value | undefined = found.get(key);
    if (next === undefined) {
      if (found instanceof OpenMap) return found.unknown;
      return depth < keys.length - 1 && report('missing-key', depth, found);
    }
    found = next;
  }
  return unknownOf(found) ?? found === true;
}

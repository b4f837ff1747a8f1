// Evaluates a release's `condition` against the state values.
import { OpenMap, unknownOf, type Unknown, type Value, type ValueMap } from '../../template';
import type { ConditionProblem, Written } from '../model';
import type { LoadNotes } from '../sources/load-notes';

/**
 * Whether a `condition` holds. One that is reported as a fault counts as true, so that its release
 * is still checked.
 */
export function isEnabled(
  notes: LoadNotes,
  condition: Written<string> | undefined,
  values: ValueMap,
): boolean | Unknown {
  if (!condition || condition.value === '') return true;
  if (condition.unknown) return condition.unknown;
  if (notes.reader.settings.has.literalConditions && /^(true|false)$/i.test(condition.value)) {
    return condition.value.toLowerCase() === 'true';
  }
  const keys = condition.value.split('.');
  const report = (problem: ConditionProblem, depth: number, map?: ValueMap) => {
    const { origin, value } = condition;
    const detail = { problem, path: keys.slice(0, depth + 1), known: [...(map?.keys() ?? [])] };
    notes.report(origin, { kind: 'invalid-condition', condition: value, ...detail });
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

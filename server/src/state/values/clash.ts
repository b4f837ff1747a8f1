import { unknownOf, type ValueMap } from '../../template';
import type { Origin } from '../../text/spans';
import type { Scope } from '../model';
import { placeOf } from './places';
import { mergedValues } from './scope';

interface Clash {
  readonly key: string;
  readonly origin: Origin | undefined;
  readonly earlier: Origin | undefined;
}

/**
 * helmfile appends the lists in the state values of one base to those of the bases before it. It
 * has no use for the result, but fails where the earlier value is not a list.
 */
export function findClash(earlier: Scope, later: Scope): Clash | undefined {
  return (
    clashBetween(earlier.values, later.values, '') ??
    clashBetween(earlier.defaults, later.defaults, '') ??
    clashBetween(mergedValues(earlier), mergedValues(later), '')
  );
}

function clashBetween(earlier: ValueMap, later: ValueMap, prefix: string): Clash | undefined {
  if (earlier === later) return undefined;
  for (const [key, value] of later) {
    const other = earlier.get(key) ?? null;
    if (value instanceof Map && other instanceof Map) {
      const clash = clashBetween(other, value, `${prefix}${key}.`);
      if (clash) return clash;
    } else if (
      Array.isArray(value) &&
      other !== null &&
      !Array.isArray(other) &&
      !unknownOf(other)
    ) {
      const origin = placeOf(later, key)?.keyOrigin;
      return { key: prefix + key, origin, earlier: placeOf(earlier, key)?.keyOrigin };
    }
  }
  return undefined;
}

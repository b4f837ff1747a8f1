// Combines the layers of state values as the parts and bases of a state file are merged.
import { cached } from '../../../../common/src/collections';
import { Int64, unknownOf, type Value, type ValueMap } from '../../template';
import type { Origin } from '../../text/spans';
import type { EnvironmentScope, FaultDetail } from '../model';
import type { Settings } from '../model/options';
import {
  copyEntries,
  copyValues,
  layer,
  noValues,
  override,
  patch,
  patchWithoutNulls,
} from './merge';
import { placeOf } from './places';

export function emptyScope({ environment: name, has }: Settings): EnvironmentScope {
  return { name, has, kubeContext: '', defaults: noValues, values: noValues, overrides: noValues };
}

/** What `.Values` holds. */
export function mergedValues({ has, defaults, values, overrides }: EnvironmentScope): ValueMap {
  if (has.layeredValues) return patch(layer(defaults, values), overrides);
  if (!has.patchesEveryList) return override(defaults, values);
  return patchWithoutNulls(patchWithoutNulls(noValues, defaults), values);
}

/** Lays one scope over another, as a file's own values are laid over those that it was given. */
export function layerScopes(
  lower: EnvironmentScope,
  upper: EnvironmentScope | undefined,
): EnvironmentScope {
  if (!upper) return lower;
  if (!lower.has.layeredValues) {
    return { ...overrideScope(lower, upper), kubeContext: upper.kubeContext || lower.kubeContext };
  }
  return {
    ...lower,
    // Templates see the first context that is defined, though Helm is given the last.
    kubeContext: lower.kubeContext || upper.kubeContext,
    defaults: layer(lower.defaults, upper.defaults),
    values: layer(lower.values, upper.values),
    overrides: patch(lower.overrides, upper.overrides),
  };
}

const leaked = new WeakMap<ValueMap, ValueMap>();

/**
 * An older helmfile works out `.Values` in place, after each part. So a map of the top-level `values`
 * keeps what the environment has laid over it, even once the environment's own is replaced.
 */
export function afterMerging(scope: EnvironmentScope): EnvironmentScope {
  const { has, defaults, values } = scope;
  if (has.layeredValues || has.patchesEveryList || defaults === noValues) return scope;
  const merged = override(defaults, values);
  const keep = (value: Value, key: string) =>
    value instanceof Map && values.get(key) instanceof Map ? merged.get(key) : value;
  if (merged === defaults || merged === values) return scope;
  return { ...scope, defaults: cached(leaked, merged, () => copyEntries(defaults, keep)) };
}

/** Merges the scope of a part into that of the parts before it. */
export function overrideScope(lower: EnvironmentScope, upper: EnvironmentScope): EnvironmentScope {
  return {
    ...upper,
    defaults: override(lower.defaults, upper.defaults),
    values: override(lower.values, upper.values),
  };
}

/**
 * An older helmfile copies a scope by printing it as YAML and parsing that, before each part. So
 * `1.0` has become the integer 1 by the time that a template sees it.
 */
export function reparsed(scope: EnvironmentScope): EnvironmentScope {
  const { has, defaults, values, overrides } = scope;
  if (!has.reparsesValues) return scope;
  return {
    ...scope,
    defaults: reparseMap(defaults),
    values: reparseMap(values),
    overrides: reparseMap(overrides),
  };
}

const reparsedMaps = new WeakMap<ValueMap, ValueMap>();

/** What printing a map as YAML and parsing that makes of it. */
export function reparseMap(map: ValueMap): ValueMap {
  const result = reparsedMaps.get(map) ?? (changesType(map) ? copyValues(map, asInteger) : map);
  reparsedMaps.set(map, result);
  return result;
}

function changesType(value: Value): boolean {
  if (value instanceof Map)
    return reparsedMaps.get(value) !== value && [...value.values()].some(changesType);
  return Array.isArray(value) ? value.some(changesType) : !Object.is(asInteger(value), value);
}

/** From a million on, a float is printed with an exponent, and stays a float. */
function asInteger(value: Value): Value {
  if (value instanceof Int64) return value.value;
  return typeof value === 'number' && Number.isInteger(value) && Math.abs(value) < 1e6
    ? BigInt(value)
    : value;
}

interface Clash {
  readonly origin: Origin | undefined;
  readonly detail: FaultDetail;
}

/**
 * helmfile appends the lists in the state values of one base to those of the bases before it. It
 * has no use for the result, but fails where the earlier value is not a list.
 */
export function findClash(earlier: EnvironmentScope, later: EnvironmentScope): Clash | undefined {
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
      const detail = { key: prefix + key, earlier: placeOf(earlier, key)?.keyOrigin };
      return { origin: placeOf(later, key)?.keyOrigin, detail: { kind: 'bases-clash', ...detail } };
    }
  }
  return undefined;
}

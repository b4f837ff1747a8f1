import { Int64, type Value, type ValueMap } from '../../template';
import type { Scope } from '../model';
import { copyValues, layer, noValues, override, patch } from './merge';

export function emptyScope(name: string): Scope {
  return { name, kubeContext: '', defaults: noValues, values: noValues, overrides: noValues };
}

/** What `.Values` holds. */
export function mergedValues({ defaults, values, overrides }: Scope): ValueMap {
  return patch(layer(defaults, values), overrides);
}

/** Lays one scope over another, as the given values are laid over a file's own. */
export function layerScopes(lower: Scope, upper: Scope | undefined): Scope {
  if (!upper) return lower;
  return {
    name: lower.name,
    // Here the first stays, though Helm is given that of the last definition.
    kubeContext: lower.kubeContext || upper.kubeContext,
    defaults: layer(lower.defaults, upper.defaults),
    values: layer(lower.values, upper.values),
    overrides: patch(lower.overrides, upper.overrides),
  };
}

/** Merges the scope of a part into that of the parts before it. */
export function overrideScope(lower: Scope, upper: Scope): Scope {
  return {
    ...upper,
    defaults: override(lower.defaults, upper.defaults),
    values: override(lower.values, upper.values),
  };
}

/**
 * helmfile copies a scope by printing it as YAML and parsing that, before each part. So `1.0` has
 * become the integer 1 by the time that a template sees it.
 */
export function reparsed(scope: Scope): Scope {
  const { defaults, values, overrides } = scope;
  return {
    ...scope,
    defaults: reparseMap(defaults),
    values: reparseMap(values),
    overrides: reparseMap(overrides),
  };
}

const reparsedMaps = new WeakMap<ValueMap, ValueMap>();

function reparseMap(map: ValueMap): ValueMap {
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

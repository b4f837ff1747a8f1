import type { ValueMap } from '../../template';
import type { Scope } from '../model';
import { layer, noValues, override, patch } from './merge';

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
    kubeContext: upper.kubeContext || lower.kubeContext,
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

// Prints values for use outside a render, each within a budget of its own. A value past the limits
// gives a note instead.
import { withBudget } from '../budget';
import { LimitError, TemplateError } from '../faults';
import type { Value } from '../values';
import { formatValue as format } from './format';
import { encodeJson } from './json';
import { encodeYaml } from './yaml-encode';

/** As `%v` prints it. */
export const formatValue = (value: Value): string => bounded(() => format(value));
export const toYaml = (value: Value): string => bounded(() => encodeYaml(value));
/**
 * Encodes as JSON without Go's escapes for HTML. It gives undefined past the limits, and where JSON
 * fails, as on `.inf`.
 */
export function toJson(value: Value): string | undefined {
  try {
    return withBudget(() => encodeJson(value, { raw: true }));
  } catch (error) {
    if (error instanceof LimitError || error instanceof TemplateError) return undefined;
    throw error;
  }
}

function bounded(print: () => string): string {
  try {
    return withBudget(print);
  } catch (error) {
    if (error instanceof LimitError) return '"<too large to show>"';
    if (error instanceof TemplateError) return `"<${error.message}>"`;
    throw error;
  }
}

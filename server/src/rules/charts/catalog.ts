// The list of the rules that look into charts.
import type { RuleDescription, ValueRule } from '../core/rule';
import { findingRules } from './finding/catalog';
import { chartError } from './values/chart-error';
import { droppedValue } from './values/dropped-value';
import { notAString } from './values/not-a-string';
import { unrenderedValue } from './values/unrendered-value';
import { unusedValue } from './values/unused-value';
import { valuesSchema } from './values/values-schema';

const ownRules = [chartError, valuesSchema, unusedValue, notAString];

/** The last of these carry on with a rule of `checks/`, where it needs the chart or all values. */
export const valueRules: readonly ValueRule[] = [...ownRules, unrenderedValue, droppedValue];

export const chartRules: readonly RuleDescription[] = [...ownRules, ...findingRules];

/** Whether a rule has findings that only a render of the chart can bring. */
export function needsRendering(code: string): boolean {
  return [chartError, valuesSchema, notAString].some((rule) => rule.code === code);
}

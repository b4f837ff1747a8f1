// The list of the rules that look into charts.
import type { RuleDescription, ValueRule } from '../core/rule';
import { findingRules } from './finding/catalog';
import { chartError } from './values/chart-error';
import { notAString } from './values/not-a-string';
import { unusedValue } from './values/unused-value';
import { valuesSchema } from './values/values-schema';

export const valueRules: readonly ValueRule[] = [chartError, valuesSchema, unusedValue, notAString];

export const chartRules: readonly RuleDescription[] = [...valueRules, ...findingRules];

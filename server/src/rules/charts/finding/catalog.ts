// The list of the rules about having a chart, and about its versions.
import type { ChartRule } from '../../core/rule';

export const findingRules: readonly ChartRule[] = [];

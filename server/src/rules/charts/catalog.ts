// The list of the rules that look into charts.
import type { ChartRule } from '../core/rule';
import { findingRules } from './finding/catalog';

export const chartRules: readonly ChartRule[] = [...findingRules];

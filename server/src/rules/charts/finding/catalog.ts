// The list of the rules about having a chart, and about its versions.
import type { ChartRule } from '../../core/rule';
import { chartNotFetched } from './chart-not-fetched';
import { newerVersion } from './newer-version';
import { unknownChart } from './unknown-chart';
import { unknownVersion } from './unknown-version';

export const findingRules: readonly ChartRule[] = [
  unknownChart,
  unknownVersion,
  chartNotFetched,
  newerVersion,
];

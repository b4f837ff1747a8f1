import { expect, test } from 'vitest';
import { comparisonRound } from '../../fuzz/comparison';

test.each([1, 2])(
  'mutated templates, states and selectors agree with helmfile: seed %i',
  async (seed) => {
    expect(await comparisonRound(seed)).toEqual([]);
  },
);

import { describe, test } from 'vitest';
import { stringify } from 'yaml';
import { writeFiles } from '../../rig/files';
import { bothLists } from './compare';
import { Dice } from './generate';

const dice = new Dice(Number(process.env.HELMFILE_TEST_SEED ?? 1));
const choices: Record<string, string[]> = {
  tier: ['web', 'db', 'Web'],
  'a.b/c': ['1.10', 'x+y'],
  name: ['r0', 'r1', 'r2'],
  namespace: ['p', 'q'],
  chart: ['c', 'd'],
};
const malformed = ['tier=', 'tier', 'tier==web', 'tier = web', 'name=r*', ''];

function selector(): string {
  const term = () => {
    const key = dice.pick(...Object.keys(choices));
    return key + dice.pick('=', '=', '!=') + dice.pick(...choices[key]!);
  };
  return dice.many(1, 2, term).join();
}

/** Sub-helmfiles with every kind of entry, two levels deep. */
function state(files: Record<string, string>, depth: number): string {
  const name = depth === 0 ? 'helmfile.yaml' : `${Object.keys(files).length}.yaml`;
  files[name] = '';
  const entry = () => ({
    path: state(files, depth + 1),
    ...dice.pick<object>(
      {},
      {},
      { selectorsInherited: true },
      { selectors: dice.many(0, 2, selector) },
    ),
  });
  const label = (key: string) => () => dice.pick(...choices[key]!);
  const release = (index: number) => ({
    name: `r${index}`,
    chart: dice.pick('r/c', './d', 'oci://h/c'),
    version: name,
    labels: dice.some(2, { tier: label('tier'), 'a.b/c': label('a.b/c'), name: label('name') }),
    ...dice.some(2, { namespace: label('namespace') }),
    ...dice.some(5, { condition: () => 'enabled', installed: () => false }),
  });
  files[name] = stringify({
    commonLabels: dice.some(4, { tier: label('tier') }),
    helmfiles: depth < 2 ? dice.many(1, 3, entry) : [],
    releases: dice.many(1, 3, release),
  });
  return name;
}

describe.concurrent('random selectors pick what helmfile picks', () => {
  for (let index = 0; index < 24; index++) {
    const files = {};
    state(files, 0);
    const selectors = dice.many(index === 0 ? 0 : 1, 2, selector);
    if (index % 8 === 7) selectors.push(`${selector()},${dice.pick(...malformed)}`);
    const variables = index % 6 === 5 ? { HELMFILE_EXPERIMENTAL: 'true' } : undefined;

    test(`${index}: -l ${selectors.join(' -l ')}`, async ({ expect }) => {
      const { ours, theirs, hint } = await bothLists(writeFiles(files), { selectors, variables });
      expect(ours, hint).toEqual(theirs);
    });
  }
});

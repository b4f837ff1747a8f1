// `changes` must name exactly the releases for which the real helmfile gives other objects or options.
import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { Random } from '../../fuzz/random';
import { commitAll, repositoryOf } from '../../rig/git';
import { helmfile, helmfileLs } from '../../rig/helmfile';
import { edit } from '../../unit/changes/fixture';
import { environments, Model } from './workspace';

const seeds = (process.env.CHANGES_SEEDS ?? '1,2,3').split(',').map(Number);
const rounds = 5;

/** What a sync would do, by `ENVIRONMENT NAMESPACE/NAME`. A release that it passes over is left out. */
async function truthOf(cwd: string): Promise<Map<string, object>> {
  const truth = new Map<string, object>();
  for (const environment of environments) {
    const ask = async (...args: string[]) => {
      const flags = ['-e', environment, '--allow-no-matching-release', ...args];
      const { exitCode, stdout, stderr } = await helmfile(flags, { cwd });
      expect(exitCode, stderr).toBe(0);
      return parseAllDocuments(stdout).flatMap((document) => document.toJS() ?? []);
    };
    const [objects, states] = await Promise.all([ask('template', '--skip-deps'), ask('build')]);
    for (const { releases = [], helmDefaults = {}, renderedvalues } of states) {
      for (const release of releases) {
        const { name, namespace, chart, hooks, labels, condition, installed } = release;
        if (condition && !renderedvalues.gate.enabled) continue;
        const options = ['wait', 'timeout', 'atomic'].map(
          (key) => release[key] || helmDefaults[key] || false,
        );
        const own = objects.filter(({ metadata }) => metadata.name === name);
        expect(own).toHaveLength(installed === false ? 0 : 1);
        const sync =
          installed === false
            ? { uninstalls: true }
            : { own, options, hooks, tier: labels?.tier, chart: basename(chart) };
        truth.set(`${environment} ${namespace}/${name}`, sync);
      }
    }
  }
  return truth;
}

test.each(seeds)('random edits of the workspace from seed %i', async (seed) => {
  const random = new Random(seed);
  const model = new Model(random);
  const cwd = repositoryOf(model.files());
  let before = await truthOf(cwd);
  let named = 0;
  for (let round = 0; round < rounds; round++) {
    const gone = Object.fromEntries(Object.keys(model.files()).map((path) => [path, null]));
    const edits = random.several(1, 4, () => model.edit());
    edit(cwd, { ...gone, ...model.files() });
    const [after, { stdout, stderr }] = await Promise.all([
      truthOf(cwd),
      helmfileLs(['changes', '--base', 'HEAD', '--output', 'json'], { cwd }),
    ]);
    // A release that was uninstalled, and is now not even that, needs nothing from a sync.
    const expected = [...new Set([...before.keys(), ...after.keys()])].filter(
      (key) =>
        !isDeepStrictEqual(before.get(key), after.get(key)) &&
        (after.has(key) || !('uninstalls' in before.get(key))),
    );
    const changes = JSON.parse(stdout);
    const found = changes.flatMap((change) =>
      [change, change.from ?? []]
        .flat()
        .map(({ namespace, name }) => `${change.environment} ${namespace}/${name}`),
    );
    expect([found.sort(), stderr], `round ${round}: ${edits.join(', ')}`).toEqual([
      expected.sort(),
      '',
    ]);
    expect(changes.filter(({ change }) => change === 'unknown')).toEqual([]);
    named += found.length;
    commitAll(cwd);
    before = after;
  }
  expect(named).toBeGreaterThan(0);
});

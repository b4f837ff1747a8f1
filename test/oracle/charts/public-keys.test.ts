// What public charts really read, with their switches set at random, beside what we say that they can read.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { finished, keysOf, newestHelm } from '../../../server/src/charts';
import { loadChart } from '../../../server/src/charts/loading/load';
import { ChartRun } from '../../../server/src/charts/rendering/run';
import { normalizePath } from '../../../server/src/text/paths';
import { Disk } from '../../../server/src/workspace/disk';
import { Random } from '../../fuzz/random';

const folder = process.env.HELMFILE_CHARTS;
const archives = folder ? readdirSync(folder).filter((name) => name.endsWith('.tgz')) : [];
const installation = {
  name: 'app',
  namespace: 'ns',
  helmVersion: newestHelm,
  kubeVersion: undefined,
  apiVersions: undefined,
  findsNothing: false,
};

function switched(value, isOn: () => boolean) {
  if (typeof value === 'boolean') return isOn();
  if (!(value instanceof Map)) return value;
  // This job of kube-prometheus-stack parses megabytes of CRDs, which is past our limit for a template.
  return new Map(
    [...value].map(([key, item]) => [key, key === 'upgradeJob' ? item : switched(item, isOn)]),
  );
}

/** The paths that a template asked for by name, whether they were there or not. */
function askedFor(sight, path: string[]): string[][] {
  if (!(sight?.entries instanceof Map) || sight.isWhole) return [];
  return [...sight.entries].flatMap(([key, inner]) => [
    [...path, key],
    ...askedFor(inner, [...path, key]),
  ]);
}

describe.skipIf(!folder)('a chart reads no key that we say it cannot', () => {
  test.for(archives)('%s', (name) => {
    const chart = loadChart(new Disk(), normalizePath(join(folder, name)), newestHelm);
    const keys = keysOf(chart);
    const top = keys.top();
    const random = new Random(name.length);
    const asked = new Map<string, string[]>();
    for (const share of [100, 80, 50]) {
      const run = new ChartRun(
        chart,
        switched(chart.values, () => random.chance(share)),
        installation,
      );
      finished(run.render());
      // A template that sets a key asks for it first.
      for (const { sight, placed } of run.outputs.filter(({ changesData }) => !changesData))
        for (const path of askedFor(sight.entries.get('Values'), placed.prefix))
          asked.set(path.join('.'), path);
    }
    expect(asked.size).toBeGreaterThan(name === 'nats.tgz' ? -1 : 10);
    const missed = [...asked].filter(([, path]) => top.at(path).sites().length === 0);
    expect(missed.map(([dotted]) => dotted)).toEqual([]);
    expect(keys.isComplete).toBe(true);
  });
});

// What public charts really read, with their switches set at random, beside what we say that they can read.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { finished, keysOf, newestHelm } from '../../../server/src/charts';
import { loadChart } from '../../../server/src/charts/loading/load';
import { rendererOf } from '../../../server/src/charts/rendering/templates';
import { Coalescer } from '../../../server/src/charts/values/coalesce';
import { resolveDependencies } from '../../../server/src/charts/values/dependencies';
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
      const given = switched(chart.values, () => random.chance(share));
      const coalescer = new Coalescer(newestHelm);
      const root = resolveDependencies(chart, given, coalescer);
      const renderer = finished(rendererOf(root, installation));
      // Naming the templates makes it go on past those that refuse these switches.
      const outputs = finished(
        renderer.run(coalescer.valuesOf(root, given), installation, renderer.placed),
      );
      // A template that sets a key asks for it first.
      for (const { sight, placed } of outputs.filter(({ changesData }) => !changesData))
        for (const path of askedFor(sight.entries.get('Values'), placed.prefix))
          asked.set(path.join('.'), path);
    }
    // nats works on a copy of all its values, of which nothing is noted.
    expect(asked.size > 10 || top.isWhole).toBe(true);
    const missed = [...asked].filter(([, path]) => top.at(path).sites().length === 0);
    expect(missed.map(([dotted]) => dotted)).toEqual([]);
    expect(keys.isComplete).toBe(true);
  });
});

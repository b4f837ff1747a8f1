// Our own charts, beside what `helmfile template` makes of them under each Helm.
import fc from 'fast-check';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { tarOf } from '../../fuzz/archives';
import { writeFiles } from '../../rig/files';
import { helmfile, isolatedEnv } from '../../rig/helmfile';
import { helmVersions } from '../../rig/tools';
import { cases, type ChartCase } from './cases';
import { expectSame, ours } from './compare';

const words = [
  'yes',
  'null',
  '1',
  '1e3',
  '0x1f',
  '12:30',
  '2024-01-02',
  '-',
  '- a',
  'a:',
  '#',
  "'",
  '"',
  '\\',
  'é',
  '😀',
  '\t',
  '\n',
  ' ',
  '  ',
  '{',
  'word',
  'a-much-longer-word',
  'a2',
  'a10',
  'B_',
];
const text = fc
  .array(fc.constantFrom(...words, ' ', ' ', 'a-much-longer-word'), { maxLength: 40, size: 'max' })
  .map((parts) => parts.join(''));
const sentence = text.map((one) => one.replace(/[\n\t😀]/gu, ' '));
const short = fc.array(fc.constantFrom(...words), { maxLength: 2 }).map((parts) => parts.join(''));
const { tree } = fc.letrec((tie) => ({
  tree: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(
      text,
      sentence,
      short,
      fc.constantFrom(null, true, 0, -1.5, 1e6, 1e21, 1e-7, 123456789.5),
    ),
    fc.array(tie('tree'), { maxLength: 3 }),
    fc.dictionary(short, tie('tree'), { maxKeys: 3 }),
  ),
}));

/** Maps over a few keys, so that layers often meet. */
const layer = (depth: number) =>
  fc.dictionary(
    fc.constantFrom('a', 'b', 'c'),
    depth === 0
      ? fc.constantFrom(null, 1, 'x')
      : fc.oneof(fc.constantFrom(null, 2), layer(depth - 1), layer(depth - 1)),
  );

describe.each(helmVersions)('as under Helm %i', (version) => {
  async function compare({ files, release, fails }: ChartCase) {
    const state = stringify(
      { releases: [{ name: 'web', chart: './chart', ...release }] },
      { version: '1.1' },
    );
    const folder = writeFiles({ ...files, 'helmfile.yaml': state });
    const env = await isolatedEnv({ helm: version });
    // Ours comes first, since helmfile builds dependencies into the chart's folder.
    const own = ours(folder, version, env);
    expectSame(own, await helmfile(['template'], { cwd: folder, env }));
    expect(own).toMatchObject(
      fails ? { message: expect.stringMatching(fails) } : { kind: 'rendered' },
    );
  }

  test.each(Object.entries(cases))('%s', (_, one) => compare(one));

  test('an archive that has a file twice, or is cut off inside a header', async () => {
    const tar = tarOf([
      { path: 'app/Chart.yaml', text: 'apiVersion: v2\nname: app\nversion: 1.0.0\n' },
      { path: 'app/templates/a.yaml', text: 'kind: First\n' },
      { path: 'app/templates/a.yaml', text: 'kind: Second\n' },
    ]);
    const release = { chart: './chart.tgz' };
    await compare({ files: { 'chart.tgz': gzipSync(tar) }, release });
    const cut = gzipSync(tar.subarray(0, 4 * 512 + 100));
    await compare({ files: { 'chart.tgz': cut }, release, fails: /not a whole gzipped tar/ });
  });

  test('an apiVersion that Helm does not know', () =>
    compare({
      files: { 'chart/Chart.yaml': 'apiVersion: 2\nname: app\nversion: 1.0.0\n' },
      fails: version === 4 ? /apiVersion that Helm 4 does not know/ : undefined,
    }));

  test('toYaml, on seeded values', async () => {
    const all = fc.sample(tree, { seed: 14, numRuns: 400 });
    await compare({
      files: {
        'chart/Chart.yaml': 'apiVersion: v2\nname: app\nversion: 1.0.0\n',
        'chart/values.yaml': JSON.stringify({ all }, undefined, 1),
        'chart/templates/a.yaml':
          '{{ range .Values.all }}\n---\nyaml: {{ toYaml . | toJson }}\n{{ end }}',
      },
    });
  });

  test('the merging of values, on seeded layers', async () => {
    const rounds = fc.sample(
      fc.array(fc.record({ own: layer(2), global: layer(1) }), { minLength: 3, maxLength: 3 }),
      { seed: 14, numRuns: 60 },
    );
    // Each round is a chart with a subchart, below one chart that holds them all.
    const valuesOf = ({ own, global }, more = {}) => ({ ...own, global, ...more });
    const files = Object.fromEntries(
      rounds.flatMap(([upper, lower], index) =>
        [
          [`chart/charts/r${index}`, valuesOf(upper, { sub: lower.global })],
          [`chart/charts/r${index}/charts/sub`, valuesOf(lower)],
        ].flatMap(([path, values], depth) => [
          [
            `${path}/Chart.yaml`,
            `apiVersion: v2\nname: ${depth ? 'sub' : `r${index}`}\nversion: 1.0.0\n${depth || index % 2 ? '' : 'dependencies: [{name: sub, version: 1.0.0}]'}`,
          ],
          [`${path}/values.yaml`, stringify(values)],
          [`${path}/templates/a.yaml`, 'values: {{ toJson .Values }}'],
        ]),
      ),
    );
    const given = rounds.map(([, , user], index) => [
      `r${index}`,
      valuesOf(user, { sub: user.own }),
    ]);
    await compare({
      files: {
        ...files,
        'chart/Chart.yaml': 'apiVersion: v2\nname: app\nversion: 1.0.0\n',
        'v.yaml': stringify(Object.fromEntries(given)),
      },
      release: { values: ['v.yaml'] },
    });
  });
});

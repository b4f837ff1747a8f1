import { expect, test } from 'vitest';
import { parseManifest } from '../../../client/src/cluster/model/manifest';
import { PreviewCache } from '../../../client/src/preview/cache';
import { compareManifests, summarizeChanges } from '../../../client/src/preview/compare';
import type { Compared } from '../../../client/src/preview/preview';
import { objectSides } from '../../../client/src/preview/texts';
import type { Deployment } from '../../../common/src/protocol';

const object = (name: string, rest = '', metadata = '') =>
  `---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}, ${metadata}}\n${rest}\n`;
const outline = (before: string, after: string) =>
  compareManifests(before, after, 'team').map(
    ({ kind, ref }) => `${kind} ${ref.namespace}/${ref.name}`,
  );

test.each([
  [
    'key order, quoting and comments',
    object('a', 'data: {x: one, z: two}'),
    object('a', '# why\ndata:\n  z: "two"\n  x: one'),
  ],
  [
    'object order and empty documents',
    object('a') + object('b'),
    `${object('b')}---\n# Source: nothing\n${object('a')}`,
  ],
  ['hooks', object('a'), object('a') + object('test', '', 'annotations: {helm.sh/hook: test}')],
  ['null fields', object('a'), object('a', 'data:')],
  [
    'what Helm prints on pulling a chart',
    object('a'),
    `Pulled: example.com/a:1\nDigest: sha256:1\n${object('a')}`,
  ],
  [
    'a list around objects',
    object('a'),
    'kind: List\nitems: [{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}]',
  ],
  [
    'octal numbers and yes, as Kubernetes reads them',
    object('a', 'x: [420, true]'),
    object('a', 'x: [0644, yes]'),
  ],
  ['a repeated key, of which the last counts', object('a', 'x: 2'), object('a', 'x: 1\nx: 2')],
  [
    'blank lines after a last block',
    object('a', 'x: |+\n  text'),
    object('a', 'x: |+\n  text\n\n'),
  ],
])('%s make no difference', (_name, before, after) => {
  expect(outline(before, after)).toEqual([]);
});

test.each([
  [object('a', 'x: 1'), object('a', 'x: "1"'), ['changed team/a']],
  [object('a', 'x: [1, 2]'), object('a', 'x: [2, 1]'), ['changed team/a']],
  [object('a'), object('a', '', 'namespace: other'), ['added other/a', 'removed team/a']],
  [
    object('a').replace('v1', 'batch/v1beta1'),
    object('a').replace('v1', 'batch/v1'),
    ['changed team/a'],
  ],
  [object('a', 'x: 1') + object('a'), object('a', 'x: 2') + object('a'), ['changed team/a']],
  [object('a'), object('a', '__proto__: {x: 1}'), ['changed team/a']],
])('%s against %s', (before, after, expected) => {
  expect(outline(before, after)).toEqual(expected);
});

test('both sides are written alike, so that only the change differs', () => {
  const changes = compareManifests(
    object('a', 'data: {z: "yes", x: 1}') + object('b'),
    object('a', 'data: {x: 2, z: "yes"}'),
    'team',
  );
  const text = (x: number) =>
    `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  x: ${x}\n  z: "yes"\n`;
  expect(objectSides(changes[0], false)).toEqual({ before: text(1), after: text(2) });
  expect(objectSides(changes[1], false).after).toBeUndefined();
  expect(summarizeChanges(changes)).toBe('1 changed, 1 removed');
});

test('dates and times stay text, and a broken manifest is not quoted', () => {
  expect(parseManifest(object('a', 'x: [2024-01-02, 12:30]'))[0].x).toEqual([
    '2024-01-02',
    '12:30',
  ]);
  expect(() => parseManifest('kind: Secret\ndata: {a: "hunter2')).toThrow(
    /^Line 2 of the manifest is not valid YAML.$/,
  );
});

test('a verdict holds only for the files, the target and the record that it was made of', () => {
  const deployment = {
    entry: '/helmfile.yaml',
    environment: 'dev',
    fingerprint: 'one',
  } as Deployment;
  const target = { context: 'dev', server: 'https://dev.example', namespace: 'team', name: 'web' };
  const record = {
    revision: 1,
    status: 'deployed',
    modifiedAt: 0,
    uid: 'first',
    resourceVersion: '1',
  } as const;
  const preview = {
    release: { key: 'web' },
    target,
    record,
    action: 'none',
    changes: [],
    drift: [],
    crds: [],
  } as unknown as Compared;
  const verdicts = new PreviewCache();
  verdicts.remember(deployment, preview);
  const { release } = preview;
  expect(verdicts.of(deployment, release, target, record)?.action).toBe('none');
  expect(
    verdicts.of({ ...deployment, fingerprint: 'two' }, release, target, record),
  ).toBeUndefined();
  expect(
    verdicts.of({ ...deployment, environment: 'prod' }, release, target, record),
  ).toBeUndefined();
  expect(verdicts.of(deployment, release, { ...target, context: 'prod' }, record)).toBeUndefined();
  expect(verdicts.of(deployment, release, target, { ...record, uid: 'second' })).toBeUndefined();
  expect(verdicts.of(deployment, release, target, undefined)).toBeUndefined();
});

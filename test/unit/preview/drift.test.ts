import { expect, test } from 'vitest';
import { driftLines } from '../../../client/src/preview/drift-text';
import { differences, pathText } from '../../../client/src/preview/live/fields';
import { methodOf } from '../../../client/src/preview/live/method';
import { threeWayPatch } from '../../../client/src/preview/live/three-way';
import { SectionReader } from '../../../client/src/preview/sections';

const object = (rest: object, kind = 'Thing') => ({
  apiVersion: 'v1',
  kind,
  metadata: { name: 'a' },
  ...rest,
});

test.each<[string, object, object, string[]]>([
  [
    'quantities',
    { resources: { a: 0.5, b: '1024Mi', c: '1e3' } },
    { resources: { a: '500m', b: '1Gi', c: '1k' } },
    [],
  ],
  ['another quantity', { resources: { a: '1G' } }, { resources: { a: '1Gi' } }, ['resources.a']],
  ['a text that looks like a quantity', { data: { a: '1000m' } }, { data: { a: '1' } }, ['data.a']],
  ['blank fields', { a: false, b: {}, c: [], d: null, e: { f: '' } }, {}, []],
  ['a blank field that is set now', { a: false }, { a: true }, ['a']],
  ['an injected item', { c: [{ name: 'a' }] }, { c: [{ name: 'b' }, { name: 'a', x: 1 }] }, []],
  ['a removed item', { c: [{ name: 'a' }, { name: 'b' }] }, { c: [{ name: 'b' }] }, ['c[a]']],
  ['an added argument', { args: ['a'] }, { args: ['a', 'b'] }, ['args']],
  [
    'an added subject',
    { subjects: [{ name: 'a' }] },
    { subjects: [{ name: 'a' }, { name: 'b' }] },
    ['subjects'],
  ],
  [
    'a variable set twice',
    {
      env: [
        { name: 'A', value: '1' },
        { name: 'A', value: '2' },
      ],
    },
    { env: [{ name: 'A', value: '2' }] },
    [],
  ],
  [
    'a key that every object inherits',
    { data: { constructor: 'a' } },
    { data: {} },
    ['data.constructor'],
  ],
])('differences in %s', (_, declared, live, paths) => {
  expect(differences(object(declared), object(live)).map(({ path }) => pathText(path))).toEqual(
    paths,
  );
});

test('a value that took the place of a secret is hidden too', () => {
  const [declared, live] = ['old-secret', 'new-secret'].map((word) =>
    object({ data: { a: `user ${word}` } }),
  );
  const drifted = {
    ref: { ...declared, name: 'a' },
    declared,
    live,
    fields: differences(declared, live),
  };
  expect(driftLines(drifted, { mask: (text) => text.replace('old-secret', '***') })).toEqual([
    expect.stringContaining('data.a is "<hidden>", not "user ***"'),
  ]);
});

test('a three-way patch removes what the chart dropped, and keeps what others added', () => {
  const old = { gone: 1, env: [{ name: 'a', value: '1' }, { name: 'b' }] };
  const live = { ...old, env: [{ name: 'a', value: '1', added: 1 }, { name: 'b' }, { name: 'c' }] };
  expect(threeWayPatch(old, { env: [{ name: 'a', from: 'x' }] }, live)).toEqual({
    gone: null,
    env: [{ name: 'a', added: 1, from: 'x' }, { name: 'c' }],
  });
});

test.each<[number, { serverSide: boolean } | undefined, object, string[], object]>([
  [3, undefined, {}, [], { serverSide: false }],
  [4, undefined, {}, [], { serverSide: true, forceConflicts: false }],
  [4, { serverSide: false }, {}, [], { serverSide: false }],
  [4, { serverSide: false }, { serverSide: 'true' }, [], { serverSide: true, migrates: true }],
  [4, { serverSide: true }, {}, ['--server-side', 'false'], { serverSide: false }],
  [4, { serverSide: true }, {}, ['--force-conflicts'], { forceConflicts: true, replaces: false }],
])('Helm %i after %o with %o and %o', (helm, newest, writeOptions, syncArgs, expected) => {
  expect(methodOf({ writeOptions } as never, { syncArgs } as never, helm, newest)).toMatchObject(
    expected,
  );
});

test('only a folder named crds at the top of a chart holds what Helm does not upgrade', async () => {
  const sources = [
    'a/crds/x',
    'a/charts/crds/crds/x',
    'a/charts/crds/templates/x',
    'crds/templates/x',
    'a/templates/crds/x',
  ];
  const text = sources.map(
    (source) => `---\n# Source: ${source}\nkind: Thing\nmetadata: {name: ${source}}\n`,
  );
  const { crds } = await new SectionReader().read(text.join(''));
  expect(crds.map(({ metadata }) => metadata.name)).toEqual(sources.slice(0, 2));
});

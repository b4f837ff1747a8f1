// The table of Compare Environments, and the sides of its comparisons.
import { expect, test } from 'vitest';
import { matchReleases } from '../../../client/src/views/environments/matching';
import { comparedManifests, comparedValues } from '../../../client/src/views/environments/sides';
import { tableRows } from '../../../client/src/views/environments/table';
import { deployment, recorded, release, resolve } from './model';

/** Releases as `namespace/name`, by environment. All come from one declaration, as in a loop. */
function environments(ids: Record<string, string[]>) {
  return Object.entries(ids).map(([environment, own]) => {
    const releases = own.map((id) => {
      const [namespace, name] = id.split('/');
      return release(name, { id, key: id, namespace });
    });
    return deployment(releases, { environment });
  });
}

test.each([
  ['another namespace', { dev: ['a/web'], prod: ['b/web'] }, ['a/web b/web']],
  [
    'a name with the environment',
    { dev: ['a/web-dev'], prod: ['a/web-prod'], qa: ['a/web'] },
    ['a/web-dev a/web-prod a/web'],
  ],
  [
    'namesakes, by their namespaces',
    { dev: ['x-dev/db', 'y-dev/db'], prod: ['y-prod/db', 'x-prod/db'] },
    ['x-dev/db x-prod/db', 'y-dev/db y-prod/db'],
  ],
  [
    'namesakes that nothing tells apart',
    { dev: ['a/db', 'b/db'], prod: ['c/db'] },
    ['a/db', 'b/db', 'c/db'],
  ],
  ['other items of a loop', { dev: ['a/one'], prod: ['a/two'] }, ['a/one', 'a/two']],
  [
    'a word that only starts like the environment',
    { dev: ['a/devices'], prod: ['a/ices'] },
    ['a/devices', 'a/ices'],
  ],
])('rows for %s', (_, ids, expected) => {
  const rows = matchReleases(environments(ids));
  expect(rows.map((row) => row.map(({ release }) => release.id).join(' '))).toEqual(expected);
});

const rowsOf = (all, live?) => tableRows(all, matchReleases(all), live);

test('a row differs by version, chart or presence, and a broken environment is not taken for an empty one', () => {
  const dev = deployment([
    release('same'),
    release('newer'),
    release('off'),
    release('extra'),
    release('moved'),
  ]);
  const others = [
    release('same'),
    release('newer', { version: '' }),
    release('off', { enabled: false }),
    release('moved', { chart: 'oci://host/app:2.0.0', version: '' }),
  ];
  const rows = rowsOf([dev, deployment(others, { environment: 'prod' })]);
  expect(rows.map(({ differs, cells }) => [differs, cells[1].declared, cells[1].live])).toEqual([
    [false, '1.0.0', undefined],
    [true, 'newest', undefined],
    [true, '1.0.0 · disabled', undefined],
    [true, 'not declared', undefined],
    [true, 'oci://host/app 2.0.0', undefined],
  ]);
  const broken = deployment([], { environment: 'qa', failures: [{ message: 'No such file.' }] });
  expect(rowsOf([dev, broken])[0].cells[1]).toEqual({
    declared: 'not known',
    tooltip: 'No such file.',
  });
});

test('the installed version is held against the declared one, and a shared target is told', () => {
  const live = {
    rowOf: (_, one) => ({ ...resolve(one), status: recorded('deployed') }),
    chartOf: () => ({ version: '1.0.3' }),
  };
  const all = [
    deployment([release('web', { version: '~1.0.0' })]),
    deployment([release('web', { version: '1.0.3' })], { environment: 'qa' }),
    deployment([release('web', { kubeContext: 'other' })], { environment: 'prod' }),
  ];
  expect(rowsOf(all, live)[0].cells.map(({ live, tone }) => [live, tone])).toEqual([
    ['deployed 1.0.3 · same target as qa', 'good'],
    ['deployed 1.0.3 · same target as dev', 'good'],
    ['deployed 1.0.3 · not as declared', 'warning'],
  ]);
});

const side = (environment, more, secrets: string[] = []) => ({
  deployment: deployment([], { environment, secrets }),
  release: release(`web-${environment}`, { namespace: environment }),
  ...more,
});

test('what is secret in either environment is hidden on both sides of the values', () => {
  const values = (password, isPartial) => ({
    values: { json: JSON.stringify({ password, note: 'uses Tr0ub4dor-3' }), isPartial },
  });
  const { sides } = comparedValues([
    side('dev', values('one', false)),
    side('prod', values('two', true), ['Tr0ub4dor-3']),
  ]);
  expect(sides(false).before).toBe('# dev\nnote: uses ***\npassword: <hidden>\n');
  expect(sides(false).after).toMatch(/^# prod\n# Some values are unknown[^]*<hidden, changed>/);
  expect(sides(true).after).toContain('password: two');
});

test('objects are paired across names and namespaces, and equal ones are left out', () => {
  const manifests = (environment) => ({
    manifests: [
      'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: fixed}',
      `apiVersion: v1\nkind: Secret\nmetadata: {name: web-${environment}-db, namespace: ${environment}}\nstringData: {url: login-of-${environment}}`,
      'a: [',
    ],
  });
  const { files, unread } = comparedManifests([
    side('dev', manifests('dev')),
    side('prod', manifests('prod')),
  ]);
  expect([files.map(({ path }) => path), unread]).toEqual([[['Secret web-dev-db.yaml']], 1]);
  expect(files[0].sides(false).after).toMatch(/name: web-prod-db[^]*url: <hidden, changed>/);
  expect(JSON.stringify(files[0].sides(true))).not.toContain('login-of');
});

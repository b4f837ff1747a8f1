import { expect, test } from 'vitest';
import { writeFiles } from '../../rig/files';
import { release, serve, state } from './harness';

const stack = {
  'helmfile.yaml': `environments:
  default: {kubeContext: kind}
---
repositories:
  - {name: r, url: "https://example.com", password: hunter22}
helmDefaults: {timeout: 30, args: [--debug]}
helmfiles:
  - path: sub.yaml
    selectors: [name=x]
    values: [{a: 1}]
releases:
  - name: db
    namespace: data
    chart: ./chart
    values: [db.yaml]
    secrets: [secret.yaml]
  - name: web
    chart: r/web
    needs: [data/db]
    timeout: 5
    hooks: [{events: [presync], command: migrate}]
`,
  'sub.yaml': `releases:\n${release('x')}${release('y')}`,
  'chart/Chart.yaml': 'apiVersion: v2\nname: db\nversion: 1.2.3\n',
  'chart/templates/a.yaml': '',
  'db.yaml': 'a: 1\n',
  'secret.yaml': 'a: ENC\n',
};

test('describes what helmfile would deploy', () => {
  const { deployment, path } = serve(stack);
  const { releases, states, inputs, ...rest } = deployment();
  const [x, , db, web] = releases;
  expect(states).toMatchObject([
    {
      file: path('sub.yaml'),
      parent: states[1].key,
      selectors: ['name=x'],
      setsSelectors: true,
      inheritsSections: false,
      givenValues: { json: '{"a":1}' },
    },
    { file: path('helmfile.yaml'), helmArgs: ['--debug'] },
  ]);
  expect(x).toMatchObject({ id: 'x', kubeContext: '', state: states[0].key });
  expect(db).toMatchObject({
    ...{ id: 'data/db', kubeContext: 'kind', timeout: 30 },
    localChart: { folder: path('chart'), version: '1.2.3' },
    declaration: { file: path('helmfile.yaml'), range: { start: { line: 11, character: 10 } } },
  });
  expect(web).toMatchObject({
    needs: [db.key],
    timeout: 5,
    hooks: [{ events: ['presync'], name: 'migrate' }],
  });
  expect(inputs).toEqual(
    ['chart', 'db.yaml', 'helmfile.yaml', 'secret.yaml', 'sub.yaml'].map(path),
  );
  expect(rest).toMatchObject({
    failures: [],
    secrets: ['hunter22'],
    requires: [
      { kind: 'program', name: 'migrate' },
      { kind: 'plugin', name: 'secrets' },
    ],
  });
});

test.each([
  ['db.yaml', true],
  ['secret.yaml', true],
  ['chart/templates/a.yaml', true],
  ['chart/templates/new.yaml', true],
  ['chart/Chart.lock', false],
  ['chart/charts/dependency.tgz', false],
  ['README.md', false],
])('with no watcher, writing %s changes the fingerprint: %s', (name, changes) => {
  const { deployment, folder } = serve(stack);
  const before = deployment().fingerprint;
  writeFiles({ [name]: 'b: 22\n' }, folder);
  expect(deployment().fingerprint !== before).toBe(changes);
});

test('saving unsaved text keeps the fingerprint', () => {
  const { deployment, type, save } = serve(stack);
  type('db.yaml', 'a: 2\n');
  const before = deployment().fingerprint;
  save('db.yaml', 'a: 2\n');
  expect(deployment().fingerprint).toBe(before);
});

test('a selection tells what matches from what helmfile would reach', () => {
  const { service, path, deployment } = serve(stack);
  const select = (...selectors) => service.select({ entry: path('helmfile.yaml'), selectors });
  const [x, , db] = deployment().releases;
  expect(select('namespace=data')).toEqual({
    matched: [db.key],
    reached: [x.key, db.key],
    undecided: [],
  });
  expect(select('a==b')).toMatchObject({ error: expect.stringContaining('=='), reached: [] });
});

test('a failure has the words and the place of its diagnostic', () => {
  const { deployment } = serve({ 'helmfile.yaml': state('a', '    needs: [b]\n') });
  expect(deployment().failures).toMatchObject([
    { message: expect.stringContaining('`b`'), place: { range: { start: { line: 3 } } } },
  ]);
});

test('inherited variables retarget nothing, and settings do', () => {
  const variables = { HELMFILE_NAMESPACE: 'x', HELMFILE_KUBE_CONTEXT: 'y' };
  const files = { 'helmfile.yaml.gotmpl': state('{{ .Values.name }}'), 'v.yaml': 'name: a\n' };
  const options = { namespace: 'n', stateValuesFiles: ['v.yaml'] };
  const client = { settings: { entries: { 'helmfile.yaml.gotmpl': options } } };
  const { deployment, path } = serve(files, { variables, client });
  expect(deployment('helmfile.yaml.gotmpl')).toMatchObject({
    options: { namespace: 'n', stateValuesFiles: [path('v.yaml')] },
    releases: [{ id: 'n/a', kubeContext: '' }],
  });
});

test('a file that is not there is refused by name', () => {
  expect(() => serve({}).deployment()).toThrow(/helmfile\.yaml does not exist/);
});

test('given values that JSON cannot spell count as unknown', () => {
  const { deployment } = serve({
    'helmfile.yaml': 'helmfiles: [{path: sub.yaml, values: [{a: .inf}]}]\n',
    'sub.yaml': state('x'),
  });
  expect(deployment().states[0].givenValues).toEqual({ json: '{}', hasUnknown: true });
});

test('a release below a sub-helmfile that an unknown condition includes only may be present', () => {
  const { deployment } = serve({
    'helmfile.yaml.gotmpl': `helmfiles:\n{{ if exec "decide" (list) }}\n  - child.yaml\n{{ end }}\n`,
    'child.yaml': 'helmfiles: [grandchild.yaml]\n',
    'grandchild.yaml': `releases:\n${release('deep')}`,
  });
  const [deep] = deployment('helmfile.yaml.gotmpl').releases;
  expect(deep.unknown).toMatchObject([{ field: 'presence' }]);
});

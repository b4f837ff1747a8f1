import { expect, test } from 'vitest';
import { helmfile } from '../../rig/helmfile';
import { serve } from '../../unit/service/harness';

const echo = (text) => `{{ exec "echo" (list "${text}") | trim }}`;
const templated = `environments:
  default:
    kubeContext: kind
    values: [{off: {enabled: ${echo('false')}}}]
---
releases:
  - name: web-${echo('eu')}
    namespace: ${echo('front')}
    chart: r/web
    needs: [data/db]
  - {name: db, namespace: data, chart: r/db, version: ${echo('1.10')}}
  - {name: idle, chart: r/idle, condition: off.enabled}
{{ if eq (exec "echo" (list "-n" "a")) "b" }}
  - {name: never, chart: r/never}
{{ end }}
`;

async function resolve({ service, folder, path, deployment }, name) {
  const run = async (...args) =>
    (await helmfile(['-f', path(name), ...args], { cwd: folder })).stdout;
  const [build, list] = await Promise.all([
    run('build'),
    run('list', '--skip-charts', '--output', 'json'),
  ]);
  return service.resolve({
    entry: path(name),
    fingerprint: deployment(name).fingerprint,
    build,
    list,
  });
}

test.each([
  ['helmfile.yaml.gotmpl', { 'helmfile.yaml.gotmpl': templated }],
  ['helmfile.d', { 'helmfile.d/a.yaml.gotmpl': templated, 'helmfile.d/b.yaml': 'releases: []\n' }],
])("helmfile's answer fills the unknowns of %s until a file changes", async (name, files) => {
  const served = serve(files);
  const before = served.deployment(name);
  expect(before.releases.map(({ unknown }) => unknown.length > 0)).toEqual([
    true,
    true,
    true,
    true,
  ]);

  const { releases, fingerprint } = await resolve(served, name);
  const [web, db] = before.releases;
  expect(releases).toMatchObject([
    {
      key: web.key,
      id: 'front/web-eu',
      kubeContext: 'kind',
      needs: [db.key],
      declaration: web.declaration,
    },
    { key: db.key, version: '1.10', enabled: true, unknown: [] },
    { name: 'idle', enabled: false },
  ]);
  expect(served.deployment(name).releases).toEqual(releases);
  const selection = served.service.select({
    entry: served.path(name),
    selectors: ['namespace=front'],
  });
  expect(selection).toEqual({ matched: [web.key], reached: [web.key], undecided: [] });

  served.type(Object.keys(files)[0], `${templated}# edited\n`);
  expect(served.deployment(name).releases[0].name).toBe('<unknown>');
  const late = { entry: served.path(name), fingerprint, build: '', list: '' };
  expect(() => served.service.resolve(late)).toThrow(/files changed/);
});

test('a sub-helmfile that an unknown hid appears, and filtered releases stay', async () => {
  const served = serve({
    'helmfile.yaml.gotmpl': `helmfiles:\n  - ${echo('hidden.yaml')}\n  - {path: some.yaml, selectors: [name=b]}\n`,
    'hidden.yaml': 'releases: [{name: a, chart: r/a}]\n',
    'some.yaml': 'releases: [{name: b, chart: r/b}, {name: c, chart: r/c}]\n',
  });
  expect(served.deployment('helmfile.yaml.gotmpl').gaps).toHaveLength(1);
  const { releases, gaps } = await resolve(served, 'helmfile.yaml.gotmpl');
  expect([releases.map(({ name }) => name), gaps]).toEqual([['a', 'b', 'c'], []]);
  expect(releases[0].declaration.file).toBe(served.path('hidden.yaml'));
});

test('arguments for Helm that an unknown hid are filled in, for the guards to see', async () => {
  const defaults = `helmDefaults: {args: [${echo('a')}], syncArgs: [--wait, ${echo('b')}]}`;
  const served = serve({
    'helmfile.yaml.gotmpl': `${defaults}\nreleases: [{name: a, chart: r/a}]\n`,
  });
  expect(served.deployment('helmfile.yaml.gotmpl').states[0].syncArgs).toContain('--wait');
  const { states } = await resolve(served, 'helmfile.yaml.gotmpl');
  expect(states).toMatchObject([{ helmArgs: ['a'], syncArgs: ['--wait', 'b'] }]);
});

test('a selector that rules out a sub-helmfile rules out those below it, resolved or not', async () => {
  const served = serve({
    'helmfile.yaml': `helmfiles: [{path: child.yaml, selectors: [tier=data]}]
releases: [{name: web, chart: r/web, labels: {tier: web}}]\n`,
    'child.yaml': 'helmfiles: [{path: grandchild.yaml, selectors: [name=g]}]\n',
    'grandchild.yaml': 'releases: [{name: g, chart: r/g}]\n',
  });
  const reached = () => {
    const params = { entry: served.path('helmfile.yaml'), selectors: ['tier=web'] };
    const keys = served.service.select(params).reached;
    return served
      .deployment()
      .releases.flatMap(({ key, name }) => (keys.includes(key) ? name : []));
  };
  const list = ['-l', 'tier=web', 'list', '--skip-charts', '--output', 'json'];
  const real = JSON.parse((await helmfile(list, { cwd: served.folder })).stdout);
  expect(real.map(({ name }) => name)).toEqual(['web']);
  expect(reached()).toEqual(['web']);
  await resolve(served, 'helmfile.yaml');
  expect(reached()).toEqual(['web']);
});

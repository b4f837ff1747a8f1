import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runBuild } from '../../../client/src/programs/build';
import { EntryLoader } from '../../../server/src/workspace/entry-loader';
import { tempFolder, writeFiles } from '../../rig/files';
import { helmfile, isolatedEnv } from '../../rig/helmfile';
import { helmfileVersion } from '../../rig/tools';
import { serve as serveWith } from '../../unit/service/harness';

const serve = (files, settings = {}) => serveWith(files, { client: { helmfileVersion, settings } });
const echo = (text) => `{{ exec "echo" (list "${text}") | trim }}`;
const templated = `environments:
  default:
    kubeContext: kind
    values: [{spare: {enabled: ${echo('false')}}}]
---
releases:
  - name: web-${echo('eu')}
    namespace: ${echo('front')}
    chart: r/web
    needs: [data/db]
  - {name: db, namespace: data, chart: r/db, version: ${echo('1.10')}}
  - {name: idle, chart: r/idle, condition: spare.enabled}
{{ if eq (exec "echo" (list "-n" "a")) "b" }}
  - {name: never, chart: r/never}
{{ end }}
`;

async function resolve({ service, deployment }, name, environment = undefined) {
  const own = deployment(name, environment);
  const programs = { helmfile: 'helmfile', env: await isolatedEnv() };
  const { exitCode, stdout, stderr } = await runBuild(programs, own, new AbortController().signal);
  expect(exitCode, stderr).toBe(0);
  return service.resolve({ ...own, build: stdout });
}

/** No known input crashes the loader, so the crash is put there. */
function crashLoader() {
  const crash = () => {
    throw new RangeError('Maximum call stack size exceeded');
  };
  const spies = (['load', 'choices', 'environments'] as const).map((method) =>
    vi.spyOn(EntryLoader.prototype, method).mockImplementation(crash),
  );
  onTestFinished(() => spies.forEach((spy) => spy.mockRestore()));
}

function linkTo(folder) {
  const link = join(tempFolder(), 'link');
  symlinkSync(folder, link);
  return link;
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
  const late = { entry: served.path(name), fingerprint, build: '' };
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

test("a selector that contradicts a sub-helmfile's reaches what it does in helmfile, resolved or not", async () => {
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
  const names = real.map(({ name }) => name);
  expect(reached()).toEqual(names);
  await resolve(served, 'helmfile.yaml');
  expect(reached()).toEqual(names);
});

const nested = {
  'helmfile.yaml': `environments:
  default: {}
  prod: {kubeContext: live, values: [{web: {enabled: true}, idle: {enabled: 'true'}}]}
---
helmDefaults: {timeout: 90, args: [--debug]}
commonLabels: {team: shop}
repositories: [{name: r, url: 'https://example.com', username: me, password: hunter2-hunter2}]
hooks: [{name: hello, events: [presync], command: 'true'}]
helmfiles:
  - {path: apps/data.yaml, selectors: [tier=data], values: [{size: 1}]}
  - parts
  - {path: apps/shared.yaml, selectorsInherited: true}
releases:
  - {name: web, namespace: front, chart: ./chart, condition: web.enabled, needs: [back/api], values: [web.yaml]}
  - {name: api, namespace: back, chart: r/api, version: '1.10', labels: {tier: api}, installed: false}
  - {name: idle, chart: r/idle, kubeContext: other, condition: idle.enabled}
`,
  'apps/data.yaml': `environments: {prod: {}}
---
kubeContext: forced
namespace: data
helmfiles: [shared.yaml]
releases:
  - {name: db, namespace: lost, chart: r/db, labels: {tier: data}, secrets: [db.yaml]}
  - {name: cache, chart: r/cache, labels: {tier: data}, needs: [db]}
`,
  'apps/db.yaml': 'password: x\n',
  'apps/shared.yaml': `environments: {prod: {}}
---
helmDefaults: {kubeContext: shared}
releases: [{name: shared, chart: r/shared, labels: {tier: data}}]
`,
  'parts/1.yaml': 'environments: {prod: {}}\n---\nreleases: [{name: one, chart: r/one}]\n',
  'parts/2.yaml': 'environments: {prod: {}}\n---\nreleases: [{name: two, chart: r/two}]\n',
  'web.yaml': 'replicas: 1\n',
  'chart/Chart.yaml': 'apiVersion: v2\nname: web\nversion: 2.0.0\n',
};

/** What a plan is made from. */
function essence({ states, releases }) {
  const without = (item, ...keys) =>
    Object.fromEntries(Object.entries(item).filter(([key]) => !keys.includes(key)));
  return {
    states: states.map((state) => without(state, 'givenValues', 'inputs')),
    releases: releases.map((release) => ({
      ...without(release, 'declaration', 'secretPlaces', 'inputs'),
      labels: Object.fromEntries(release.labels),
      file: release.declaration.file,
    })),
  };
}

test('under a symbolic link, the answer keeps every key, declaration and label', async () => {
  const served = serve(linkTo(writeFiles(nested)));
  const before = served.deployment('helmfile.yaml', 'prod');
  expect([before.failures, before.releases.length]).toEqual([[], 9]);
  const after = await resolve(served, 'helmfile.yaml', 'prod');
  expect(essence(after)).toEqual(essence(before));
  const places = ({ releases }) => releases.map(({ declaration }) => declaration);
  expect(places(after)).toEqual(places(before));
  expect([after.inputs, after.fingerprint]).toEqual([before.inputs, before.fingerprint]);
});

test.each([
  ['a folder', (folder) => folder],
  ['a link', linkTo],
])('after a crash in %s, the answer alone gives all that a load gives', async (_, open) => {
  const folder = open(writeFiles(nested));
  const settings = { entries: { 'helmfile.yaml': { stateValuesSet: ['unused=1'] } } };
  const healthy = serve(folder, settings);
  const expected = healthy.deployment('helmfile.yaml', 'prod');
  healthy.service.dispose();

  crashLoader();
  const served = serve(folder, settings);
  expect(await served.entries()).toContain('helmfile.yaml');
  const own = served.deployment('helmfile.yaml', 'prod');
  expect(own.failures[0].message).toMatch(/fault of its own: Maximum call stack/);
  expect(own.options).toEqual(expected.options);

  const answer = await resolve(served, 'helmfile.yaml', 'prod');
  expect(essence(answer)).toEqual(essence(expected));
  expect([...answer.inputs].sort()).toEqual(expected.inputs);
  expect(answer).toMatchObject({ failures: [], resolved: { overruled: own.failures } });
  expect(answer.secrets).toEqual(['hunter2-hunter2']);
  const masked = answer.releases.filter(({ secretPlaces }) => secretPlaces);
  expect(masked.map(({ name }) => name)).toEqual(['db']);
  const cannotRunAlone = answer.states.filter(({ givenValues }) => givenValues?.hasUnknown);
  expect(cannotRunAlone.map(({ file }) => file)).toEqual([served.path('apps/data.yaml')]);
  const params = { entry: own.entry, environment: 'prod', selectors: ['name=web'] };
  expect(served.service.select(params).matched).toEqual([`${own.entry}:front/web`]);

  // Only helmfile has told us of this file.
  served.changes.length = 0;
  served.save('web.yaml', 'replicas: 2\n');
  await served.service.settled();
  expect(served.changes).toContain('helmfile.yaml');
  expect(served.deployment('helmfile.yaml', 'prod').failures).toEqual(own.failures);
  const again = await resolve(served, 'helmfile.yaml', 'prod');
  expect(again.fingerprint).not.toBe(answer.fingerprint);
});

test('the labels of the answer select what they select in helmfile', async () => {
  const served = serve({
    'helmfile.yaml': `commonLabels: {chart: common}
releases: [{name: a, chart: r/x, labels: {name: own}}, {name: b, namespace: n, chart: r/y}]\n`,
  });
  const { entry, releases } = await resolve(served, 'helmfile.yaml');
  for (const selector of ['name=a', 'name=own', 'namespace=n', 'chart=x', 'chart=common']) {
    const list = ['-l', selector, 'list', '--skip-charts', '--output', 'json'];
    const real = JSON.parse((await helmfile(list, { cwd: served.folder })).stdout || '[]') ?? [];
    const { reached } = served.service.select({ entry, selectors: [selector] });
    const ours = releases.filter(({ key }) => reached.includes(key));
    expect(
      ours.map(({ name }) => name),
      selector,
    ).toEqual(real.map(({ name }) => name));
  }
});

test('a remote sub-helmfile keeps its place and the selectors of its entry', async () => {
  const remote = 'releases: [{name: a, chart: r/a}, {name: b, chart: r/b}]\n';
  const server = createServer((_, response) => response.end(remote)).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/remote.yaml`;
  const served = serve({
    'helmfile.yaml': `helmfiles: [first.yaml, {path: '${url}', selectors: [name=b]}, last.yaml]\n`,
    'first.yaml': 'releases: [{name: first, chart: r/a}]\n',
    'last.yaml': 'releases: [{name: last, chart: r/a}]\n',
  });
  const { states, releases } = await resolve(served, 'helmfile.yaml');
  expect(releases.map(({ name }) => name)).toEqual(['first', 'b', 'last']);
  expect(states[1]).toMatchObject({ parent: states[3].key, selectors: ['name=b'] });
});

test('a false lock-mismatch on an entry that loads gives way to the answer', async () => {
  const locked = `version: 0.0.0
dependencies: [{name: web, repository: 'https://example.com', version: 1.2.3}]\n`;
  const served = serve({
    'helmfile.yaml': `repositories: [{name: r, url: 'https://example.com'}]
releases: [{name: web, chart: r/web}]\n`,
    'helmfile.lock': locked,
  });
  // Only the server sees unsaved text, so its error is false for helmfile.
  served.type('helmfile.lock', locked.replace('web', 'other'));
  const before = served.deployment();
  expect(before.failures[0].message).toContain('helmfile deps');
  await resolve(served, 'helmfile.yaml');
  const [{ key, declaration }] = before.releases;
  expect(served.deployment()).toMatchObject({
    failures: [],
    releases: [{ key, declaration, version: '1.2.3' }],
  });
});

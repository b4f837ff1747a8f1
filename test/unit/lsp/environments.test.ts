// What the server says of two environments, and the fix for a stale lock file.
import { basename } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { writeFiles } from '../../rig/files';
import { startClient } from './client';

const FILE = 'helmfile.yaml.gotmpl';
const files = {
  [FILE]: `environments:
  dev: {values: [base.yaml, dev.yaml]}
  qa: {values: [base.yaml]}
  prod: {values: [base.yaml, prod.yaml]}
---
repositories: [{name: acme, url: "https://charts.invalid"}]
releases:
  - {name: own, chart: oci://host/own, version: "{{ .Values.own }}"}
  - {name: shared, chart: oci://host/shared, version: "{{ .Values.shared }}"}
  - {name: tagged, chart: "oci://host/tagged:{{ .Values.tag }}"}
  - {name: fixed, chart: oci://host/fixed, version: 5.0.0}
  - {name: outside, chart: oci://host/outside, version: "{{ .Values | get "outside" (env "V") }}"}
  - {name: other, chart: "oci://host/{{ .Environment.Name }}", version: 5.0.0}
  - {name: open, chart: oci://host/open}
  - {name: local, chart: ./chart}
  - name: locked
    chart: acme/locked
    version: "{{ .Values.locked }}"
    values: [{size: {{ .Environment.Name }}, host: {{ exec "hostname" list }} }]
    set: [{name: replicas, value: 2}]
`,
  'base.yaml': 'own: 1.0.0\nshared: 1.0.0\ntag: 1.0.0\nlocked: 1.0.0\n',
  'dev.yaml': 'own: 2.0.0\nshared: 2.0.0\ntag: 2.0.0\nlocked: 2.0.0\noutside: 2.0.0\n',
  'prod.yaml': 'own: 1.0.0\ntag: 1.0.0\nlocked: 1.0.0\n',
  'helmfile.lock': 'dependencies:\n- name: locked\n  version: 1.0.0\n',
  'chart/Chart.yaml': 'apiVersion: v2\nname: chart\nversion: 1.0.0\n',
};

let client: Awaited<ReturnType<typeof startClient>>;
let entry: string;
beforeAll(async () => {
  const initialize = { initializationOptions: { settings: {} } };
  client = await startClient(writeFiles(files), { env: { V: '1.5.0' }, initialize });
  await client.open(FILE);
  [{ file: entry }] = await client.request('helmfile/entries');
});
afterAll(() => client.stop());

async function targetOf(name: string, environment: string) {
  const { releases } = await client.request('helmfile/deployment', { entry, environment });
  return { entry, environment, release: releases.find((one) => one.name === name).key };
}

test.each([
  ['own', 'prod.yaml:1 2.0.0'],
  ['tagged', 'prod.yaml:2 2.0.0'],
  ['shared', 'base.yaml:2 2.0.0, shared in qa'],
  ['locked', 'prod.yaml:3 2.0.0, lock'],
  ['fixed', 'same'],
  ['outside', 'No text of the workspace sets the version of outside in prod alone.'],
  ['other', 'other in prod has another chart than in dev.'],
  ['open', 'open in dev declares no version.'],
  ['local', 'local in dev has a local chart, whose version is that of its Chart.yaml.'],
])('the version of %s, from dev to prod: %s', async (name, expected) => {
  const [from, to] = [await targetOf(name, 'dev'), await targetOf(name, 'prod')];
  const { kind, reason, edit, others, outdatesLock } = await client.request(
    'helmfile/versionTransfer',
    { from, to },
  );
  const place = edit && `${basename(edit.file)}:${edit.range.start.line + 1} ${edit.text}`;
  const said = edit
    ? [place, ...others, ...(outdatesLock ? ['lock'] : [])].join(', ')
    : (reason?.split(/(?<=\.) /)[0] ?? kind);
  expect(said).toBe(expected);
});

test('values come merged with `set`, and say where some are unknown', async () => {
  const { json, isPartial } = await client.request(
    'helmfile/givenValues',
    await targetOf('locked', 'qa'),
  );
  expect([JSON.parse(json), isPartial]).toEqual([
    { size: 'qa', host: '<unknown>', replicas: 2 },
    true,
  ]);
  expect(await client.request('helmfile/givenValues', await targetOf('own', 'qa'))).toEqual({
    json: '{}',
    isPartial: false,
  });
});

test('the fix for a stale lock file names the environment in which it is stale', async () => {
  await client.diagnostics(FILE, (all) => all.some(({ code }) => code === 'lock-mismatch'));
  const range = { start: { line: 0, character: 0 }, end: { line: 30, character: 0 } };
  const actions = await client.at('codeAction', FILE, 0, { range, context: { diagnostics: [] } });
  const fixes = actions.filter(({ command }) => command?.command.endsWith('.updateLockFile'));
  expect(fixes.map(({ command }) => command.arguments)).toEqual([
    [{ kind: 'choice', entry, environment: 'dev' }],
  ]);
});

// The rules about having a chart and about its versions, against an index that Helm has left.
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { applyFix, check, labelsOf, parseFixture } from './fixture';

const url = 'https://charts.example.com';
const head = `repositories: [{name: acme, url: "${url}"}]\n`;
const versions = ['3.0.0-rc.1', '2.1.0', '2.0.0', '1.10.0', '1.2.5', '1.2.0'];
const helm = {
  '.helm/repositories.yaml': head,
  '.helm/repository/acme-index.yaml': stringify({
    entries: { store: versions.map((version) => ({ version })), other: [{ version: '1.2.1' }] },
  }),
};
const release = (fields: string) => `${head}releases: [{name: web, ${fields}}]\n`;
const template = (values: string, releases: string) =>
  `=== helmfile.yaml.gotmpl\nvalues: [values.yaml]\n---\n${head}releases:\n${releases}\n=== values.yaml\n${values}\n`;
const parent = (dependency: string) =>
  `${release('chart: ./parent')}=== parent/Chart.yaml\napiVersion: v2\nname: parent\nversion: 1.0.0\ndependencies:\n  - {repository: "${url}/", ${dependency}}\n`;
const wrong = (version: string) => `‹warning unknown-version|${version}›`;

function diagnose(fixture: string, settings = {}) {
  const { texts, expected } = parseFixture(fixture);
  const all = { ...texts, ...helm };
  const diagnostics = check(all, settings);
  expect(labelsOf(diagnostics, all)).toEqual(expected);
  return { diagnostics, texts: all };
}

test.each([
  ['a name', release('chart: acme/‹warning unknown-chart|stroe›'), 'acme/store}'],
  ['a patch number', release(`chart: acme/store, version: "${wrong('1.2.4')}"`), '"1.2.5"'],
  ['a minor number', release(`chart: acme/store, version: ${wrong('1.3.0')}`), ': 1.2.5'],
  ['a range', release(`chart: acme/store, version: ${wrong('^0.9')}`), ': 1.2.0'],
  [
    'a version among state values',
    template(
      `v: ${wrong('2.0.1')}`,
      '- {name: web, chart: acme/store, version: "{{ .Values.v }}"}',
    ),
    'v: 2.0.0',
  ],
  [
    'a version that comes through a variable',
    template(
      `v: ${wrong('2.0.1')}`,
      '{{- $v := .Values.v }}\n- {name: web, chart: acme/store, version: {{ $v | quote }} }',
    ),
    'v: 2.0.0',
  ],
  [
    'a name among state values',
    template('c: ‹warning unknown-chart|stor›', '- name: web\n  chart: acme/{{ .Values.c }}'),
    'c: store',
  ],
  [
    'one of two equal versions in a loop',
    template(
      `apps:\n- {name: a, chart: other, v: 1.2.1}\n- {name: b, chart: store, v: ${wrong('1.2.1')}}`,
      '{{- range .Values.apps }}\n- {name: {{ .name }}, chart: acme/{{ .chart }}, version: {{ .v }} }\n{{- end }}',
    ),
    'store, v: 1.2.0',
  ],
  ["a dependency's version", parent(`name: store, version: ${wrong('2.0.7')}`), 'version: 2.0.0}'],
  ["a dependency's name", parent('name: ‹warning unknown-chart|stoer›'), 'name: store}'],
])('%s that the index lacks is mended where it is written', (_, fixture, mended) => {
  const { diagnostics, texts } = diagnose(fixture);
  const [fix] = diagnostics[0].fixes();
  const after = applyFix(texts, fix);
  expect(
    Object.keys(texts).filter(
      (name) => after[name] !== texts[name] && after[name].includes(mended),
    ),
  ).toHaveLength(1);
  expect(check(after).filter(({ severity }) => severity !== 'hint')).toEqual([]);
});

test('fetching comes first for a version past the index, and a lock file is not edited', () => {
  const titles = (fixture: string) =>
    diagnose(fixture)
      .diagnostics[0].fixes()
      .map(({ title }) => title);
  expect(titles(release(`chart: acme/store, version: ${wrong('4.0.0')}`))).toEqual([
    'Fetch Charts',
    'Change to `2.1.0`',
  ]);
  const lock = `=== helmfile.lock\ndependencies: [{name: store, version: ${wrong('1.2.1')}}]\n`;
  expect(titles(release('chart: acme/store, version: ^1') + lock)).toEqual(['Fetch Charts']);
});

test.each([
  ['version: ‹hint newer-version|1.2.0›', '`store` 2.1.0 is available. The release takes 1.2.0.'],
  ['version: ‹hint newer-version|^1›', '`store` 2.1.0 is available. The release takes 1.10.0.'],
  ['version: 2.1.0', undefined],
  ['version: ^2', undefined],
  ['version: 3.0.0-rc.1', undefined],
  ['devel: true', undefined],
  ['version: 1.2.0, installed: false', undefined],
])('the hint of a newer version, for %s', (fields, message) => {
  expect(diagnose(release(`chart: acme/store, ${fields}`)).diagnostics[0]?.message).toBe(message);
});

test.each([
  ['a chart that the index has', release('chart: ‹hint chart-not-fetched|acme/store›')],
  [
    'an alias that Helm has for another address',
    release('chart: ‹hint chart-not-fetched|acme/unheard›').replace('charts.', 'other.'),
  ],
  ['a chart in a registry', release('chart: ‹hint chart-not-fetched|oci://example.com/app›')],
  ['a dependency', parent('name: store').replace('./parent', '‹hint chart-not-fetched|./parent›')],
  ['no chart from git', release('chart: "git::https://example.com/a.git@chart?ref=v1"')],
  [
    'no chart of a repository that nobody knows',
    release('chart: ‹warning unknown-repository|nobody›/app'),
  ],
  ['no chart that the index lacks', release('chart: acme/‹warning unknown-chart|unheard›')],
])('fetching is offered for %s', (_, fixture) => void diagnose(fixture, { levels: {} }));

test("a dependency is wanted at the version that its chart's lock file gives", () => {
  const lock = '=== parent/Chart.lock\ndependencies: [{name: store, version: 1.2.5}]\n';
  const fixture = parent('name: store, version: ^1').replace(
    './parent',
    '‹hint chart-not-fetched|./parent›',
  );
  expect(diagnose(fixture + lock, { levels: {} }).diagnostics[0].message).toContain(
    '/store 1.2.5`',
  );
});

test('fetching is not offered in Restricted Mode', () => {
  diagnose(release('chart: oci://example.com/app'), { levels: {}, variables: undefined });
});

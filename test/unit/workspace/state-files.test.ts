import { expect, test } from 'vitest';
import { isStateFile, looksLikeState, stateKeys } from '../../../common/src/state-files';
import { stateShape } from '../../../server/src/state/schema';

const releases = 'releases:\n  - name: web\n    chart: acme/web\n';
const repositories = 'repositories:\n  - name: acme\n    url: https://example.com\n';
const crlf = (text: string) => text.replaceAll('\n', '\r\n');

test('the top-level keys are those of the key table', () => {
  expect([...stateKeys].sort()).toEqual([...stateShape.keys.keys()].sort());
});

test.each([
  ['releases alone', releases],
  ['a list that is not indented', 'releases:\n- chart: ./c\n  name: a\n'],
  ['keys below their dash', 'releases:\n  -\n    name: a\n    chart: ./c\n'],
  ['a list with an anchor and a comment', releases.replace(':', ': &all # Ours.')],
  ['a list with an anchor', releases.replace(':', ': &all')],
  ['flow style', 'releases:\n  - {name: a, chart: ./c}\n'],
  ['a flow list', 'releases: [{name: a, chart: ./c}]\n'],
  ['only sub-helmfiles', 'helmfiles:\n  - a.yaml\n'],
  ['charts from a base', 'bases: [b.yaml]\ndefaultInherit: x\nreleases:\n  - name: a\n'],
  ['an anchor', 'templates:\n  a: &a\n    chart: ./c\nreleases:\n  - <<: *a\n    name: a\n'],
  [
    'a loop',
    'releases:\n{{- range .Values.apps }}\n  - name: {{ . }}\n    chart: {{ . }}\n{{- end }}\n',
  ],
  ['generated releases', `${repositories}releases:\n{{ readFile "all.yaml" | indent 2 }}\n`],
  [
    "values with other tools' keys",
    `${releases}    values:\n      - tags: [a]\n        max_size: 1\n`,
  ],
  ['a stray key', `timeout: 5\n${releases}`],
  ['a misspelt `releases`', repositories + releases.replace('releases', 'relases')],
  [
    'a key in snake case beside `helmDefaults`',
    `helmDefaults: {}\n${releases}    create_namespace: true\n`,
  ],
])('a state file: %s', (_, text) => {
  expect([isStateFile('prod.yaml', text), isStateFile('prod.yaml', crlf(text))]).toEqual([
    true,
    true,
  ]);
});

test.each([
  [
    'Flux',
    'a.yaml',
    'apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nspec:\n  chart: {}\n',
  ],
  ['a custom resource', 'a.yaml', `apiVersion: x/v1\n${releases}`],
  ['helmwave, by name', 'helmwave.yml', releases],
  ['helmwave, by its project', 'a.yml', `project: shop\n${repositories}${releases}`],
  ['helmwave, by its version', 'a.yml', `version: 0.41.0\n${repositories}${releases}`],
  ['helmwave, by its chart', 'a.yml', 'releases:\n  - name: a\n    chart:\n      name: acme/a\n'],
  ['helmwave, by a chart in flow style', 'a.yml', 'releases:\n  - {name: a, chart: {name: b}}\n'],
  ['helmwave, by its tags', 'a.yml', `${releases}    tags: [a]\n`],
  ['helmwave, by depends_on', 'a.yml', `${releases}    depends_on: [b]\n`],
  [
    'helmwave, by its anchor',
    'a.yml',
    `.options: &o\n  create_namespace: true\n${releases}    <<: *o\n`,
  ],
  ['a workflow', 'helmfile-ci.yml', `on: push\njobs: {}\n${releases}`],
  ['a GitLab job', 'ci.yml', 'releases:\n  stage: deploy\n  script:\n    - helmfile sync\n'],
  ['a GitLab job named helmfiles', 'ci.yml', 'helmfiles:\n  script:\n    - helmfile sync\n'],
  [
    'a GitLab job in a file named after helmfile',
    'helmfile-ci.yml',
    'release:\n  stage: a\n  script:\n    - b\n',
  ],
  ['a changelog', 'a.yaml', 'releases:\n  - name: Spring\n    version: 1\n'],
  ['BOSH', 'a.yml', 'name: a\nreleases:\n  - name: b\n    version: latest\n'],
  ["a chart's values", 'values-prod.yaml', releases],
  ['values under another name', 'apps.yaml', `project2: a\nglobal: {}\n${releases}`],
])("another tool's file: %s", (_, name, text) => {
  expect([isStateFile(name, text), isStateFile(name, crlf(text))]).toEqual([false, false]);
});

test('a base is an entry only when it is opened, and helmwave is none even then', () => {
  const base = 'helmDefaults:\n  wait: true\n';
  expect([isStateFile('b.yaml', base), looksLikeState('b.yaml', base)]).toEqual([false, true]);
  expect(looksLikeState('a.yml', `project: shop\n${releases}`)).toBe(false);
});

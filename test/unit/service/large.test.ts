// Workspaces that are large enough for the service to share work, and to let go of loads.
import { expect, test } from 'vitest';
import { documentOf, inlayHints } from '../../../server/src/features';
import { normalizePath } from '../../../server/src/text/paths';
import { serve, state } from './harness';

const range = (count) => Array.from({ length: count }, (_, index) => index);

test('beyond a thousand loads only the selected ones are kept, and the others still get fixes', async () => {
  const environments = range(51).map((index) => `  e${index}: {}\n`);
  const inLast = '{{ if eq .Environment.Name "e50" }}\n    wiat: true\n{{ end }}\n';
  const entries = range(20).map((index) => [
    `a${index}/helmfile.yaml.gotmpl`,
    `bases: [../base.yaml]\n---\n${state('web', index === 7 ? inLast : '')}`,
  ]);
  const { service, path, type, codes } = serve({
    'base.yaml': `environments:\n${environments.join('')}`,
    ...Object.fromEntries(entries),
  });
  const [name, text] = entries[7];
  expect(await codes()).toEqual([`${name} unknown-key`]);
  const isKept = (environment) =>
    service.snapshot().entry(path(name)).record(environment).load !== undefined;
  expect(service.deployment({ entry: path(name), environment: 'e50' }).failures).toHaveLength(1);
  expect([isKept('e0'), isKept('e50')]).toEqual([true, false]);

  const [diagnostic] = service.diagnosticsOf(path(name));
  expect(diagnostic.fixes()[0].edits).toMatchObject([{ text: 'wait' }]);
  type(name, text.replace('wiat', 'wait'));
  expect(await codes()).toEqual([]);
});

/** Eight releases, of which only the last has another `size`. */
const sharing = (template, size) => ({
  'helmfile.yaml': `releases:\n${range(8)
    .map(
      (at) =>
        `- {name: r${at}, chart: ./c, namespace: ${at < 7 ? 'a' : size}, values: [v.gotmpl]}\n`,
    )
    .join('')}`,
  'v.gotmpl': template,
  'c/Chart.yaml': 'apiVersion: v2\nname: c\nversion: 1.0.0\n',
  'c/templates/a.yaml': '{{ if eq .Values.size "huge" }}{{ fail "Too large." }}{{ end }}{{/* */}}',
});

test('a chart judges the words of each release, though one parse stands for all', async () => {
  const { diagnostics } = serve(sharing('size: {{ .Release.Namespace }}\n', 'huge'));
  expect(await diagnostics()).toMatchObject([
    { file: 'v.gotmpl', code: 'chart-error', message: expect.stringContaining('Too large.') },
  ]);
});

test('an inlay hint shows what only the last release prints', async () => {
  const template = 'size: {{ .Release.Namespace }}\n';
  const { service, path } = serve(sharing(template, 'b'));
  await service.settled();
  const document = documentOf(service.snapshot(), normalizePath(path('v.gotmpl')));
  expect(inlayHints(document, { start: 0, end: template.length })).toMatchObject([
    { label: 'a, b' },
  ]);
});

test('what a long template prints with toYaml is reported where each environment writes it', async () => {
  const { type, diagnostics } = serve({
    ...sharing(`{{ toYaml .Values }}{{/* ${'.'.repeat(2000)} */}}`, 'a'),
    'helmfile.yaml': `environments: {a: {values: [a.yaml]}, b: {values: [b.yaml]}}
---
releases: [{name: r, chart: ./c, values: [v.gotmpl]}]`,
    'a.yaml': 'typo: 1\n',
    'b.yaml': 'typo: 1\n',
  });
  const places = async () => (await diagnostics()).map(({ file, line }) => `${file}:${line}`);
  expect(await places()).toEqual(['a.yaml:1', 'b.yaml:1']);
  type('b.yaml', '# A comment.\ntypo: 1\n');
  expect(await places()).toEqual(['a.yaml:1', 'b.yaml:2']);
});

test('a quick run of a chart leaves out no value that matters', async () => {
  const padded = (text) => `${text}{{/* ${'.'.repeat(2000)} */}}`;
  const codesWith = (files) =>
    serve({ ...sharing(padded('size: {{ .Release.Namespace }}\n'), 'huge'), ...files }).codes();
  const failing = (test) => ({ 'c/templates/a.yaml': `{{ if ${test} }}{{ fail "No." }}{{ end }}` });
  for (const test of [
    'eq .Values.size "huge"',
    'has "huge" (values .Values)',
    'eq (index .Values (lower "SIZE")) "huge"',
    'contains "huge" (toYaml .Values)',
  ])
    expect(await codesWith(failing(test)), test).toEqual([expect.stringContaining('chart-error')]);
  const schema = { properties: { size: { enum: ['a'] } } };
  expect(
    await codesWith({ ...failing('false'), 'c/values.schema.json': JSON.stringify(schema) }),
  ).toEqual(['v.gotmpl values-schema']);
});

test('the entries are marked as provisional until every environment has had its say', async () => {
  const environments = range(500).map((index) => `  e${index}: {}\n`);
  const { service, path } = serve({
    'a/helmfile.yaml': `environments:\n${environments.join('')}---\n# See ../b/helmfile.yaml\n${state('web')}`,
    'b/helmfile.yaml': state('db'),
  });
  const listed = async () => (await service.entries()).map((one) => [one.file, one.provisional]);
  expect(await listed()).toContainEqual([path('a/helmfile.yaml'), true]);
  await service.settled();
  expect(await listed()).toEqual([
    [path('a/helmfile.yaml'), undefined],
    [path('b/helmfile.yaml'), undefined],
  ]);
});

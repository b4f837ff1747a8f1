// Charts in the running service: how their diagnostics follow edits, and what they must not delay.
import { c as pack } from 'tar';
import { expect, test } from 'vitest';
import { normalizePath } from '../../../server/src/text/paths';
import { serve } from './harness';

const files = {
  'helmfile.yaml': 'releases:\n  - {name: web, chart: ./web, values: [web.yaml]}\n',
  'web.yaml': 'host: a\nprot: 1\n',
  'web/Chart.yaml': 'apiVersion: v2\nname: web\nversion: 1.0.0\n',
  'web/templates/a.yaml': 'kind: A\nhost: {{ required "No host." .Values.host }}\n',
};

test("a state file's diagnostics are sent before those of its charts", async () => {
  const { type, history, diagnostics } = serve({ ...files, 'web.yaml': 'host: a\n' });
  await diagnostics();
  history.length = 0;
  type('helmfile.yaml', 'releases:\n  - {name: web, chart: ./web, wiat: true}\n');
  await diagnostics();
  expect(history.map((sent) => sent.map(({ code }) => code))).toEqual([
    ['unknown-key'],
    ['chart-error', 'unknown-key'],
  ]);
});

test('a diagnostic of a chart moves with the text, and does not blink', async () => {
  const { type, history, diagnostics } = serve(files);
  await diagnostics();
  history.length = 0;
  type('web.yaml', `# A comment\n${files['web.yaml']}`);
  await diagnostics();
  expect(history).toMatchObject([[{ code: 'unused-value', line: 3, text: 'prot' }]]);
});

test("an unsaved edit of a chart's template counts, and so does a new file", async () => {
  const { type, save, codes } = serve(files);
  expect(await codes()).toEqual(['web.yaml unused-value']);
  type('web/templates/a.yaml', 'kind: A\nhost: {{ .Values.host }}{{ .Values.prot }}\n');
  expect(await codes()).toEqual([]);
  save('web/values.schema.json', '{"properties": {"prot": {"type": "string"}}}');
  expect(await codes()).toEqual(['web.yaml values-schema']);
});

test('a failure links to its line in an archive, and a new archive counts', async () => {
  const served = serve({
    ...files,
    'helmfile.yaml': files['helmfile.yaml'].replace('./web', './web.tgz'),
    'web.yaml': 'host: ""\n',
  });
  const { service, path, folder, save, codes } = served;
  const repack = () => {
    pack({ file: path('web.tgz'), cwd: folder, gzip: true, sync: true }, ['web']);
    service.filesChanged([path('web.tgz')]);
  };
  repack();
  expect(await codes()).toEqual(['web.yaml chart-error']);
  const [{ span }] = service.diagnosticsOf(path('web.yaml'))[0].related;
  expect(span.file).toBe(normalizePath(path('web.tgz/templates/a.yaml')));
  expect(service.snapshot().place(span).range.start.line).toBe(1);

  save('web/templates/a.yaml', 'kind: A\nhost: {{ .Values.host }}\n');
  repack();
  expect(await codes()).toEqual([]);
});

test("the user's Helm decides, and a cluster's facts count once they are there", async () => {
  const { service, codes } = serve({
    ...files,
    'web.yaml': '',
    'web/templates/a.yaml':
      '{{ if .Capabilities.APIVersions.Has "old/v1" }}{{ fail "Old." }}{{ end }}\n',
    'web/templates/b.yaml': 'a: {{ mustToYaml 1 }}\n',
  });
  expect(await codes()).toEqual([]);
  service.setClientState({ helmVersion: '3.19.0' });
  expect(await codes()).toEqual(['helmfile.yaml chart-error']);
  service.setClientState({ clusters: { '': { kubeVersion: 'v1.34.0', apiVersions: ['v1'] } } });
  expect(await codes()).toEqual([]);
  service.setClientState({ clusters: { '': { kubeVersion: 'v1.34.0', apiVersions: ['old/v1'] } } });
  expect(await codes()).toEqual(['helmfile.yaml chart-error']);
});

import { describe, expect, test } from 'vitest';
import { lines } from '../features/fixture';
import { environments, fixCases, templated, web } from './cases';
import { chart, useEditing } from './fixture';

const open = useEditing();
const fixesOf = async (files) => (await open({ ...files, ...chart })).fixes();
const titlesOf = async (files) => (await fixesOf(files)).map(({ title }) => title);

describe.each(['\n', '\r\n'])('with the line break %j', (lineBreak) => {
  test.each(fixCases)('$name has one fix', async ({ files, fixed }) => {
    const saved = Object.entries(files).map(([name, text]) => [
      name,
      text.replaceAll('\n', lineBreak),
    ]);
    const fixes = await fixesOf(Object.fromEntries(saved));
    expect(fixes.map(({ isPreferred }) => isPreferred)).toEqual([true]);
    expect(Object.values(fixes[0].files).join()).toContain(fixed.replaceAll('\n', lineBreak));
  });
});

test.each([
  ['.Release where there is no second pass', templated(web('kubeContext: {{ .Rel$0ease.Name }}'))],
  [
    "a valuesTemplate that the template's values would override",
    templated(
      lines('templates:', '  t: { values: [{ a: shared }] }'),
      web('inherit: [template: t]', 'values:', '  - a: {{ .Rel$0ease.Name }}'),
    ),
  ],
  [
    'a valuesTemplate that would render what is meant for the chart',
    templated(
      web('values:', '  - a: {{ .Rel$0ease.Name }}', "    b: '{{`{{ .Release.Namespace }}`}}'"),
    ),
  ],
  [
    'a need of a release that one environment lacks',
    templated(
      web('needs: [ap$0ii]'),
      lines(
        '{{ if eq .Environment.Name "dev" }}',
        '  - { name: api, chart: ./chart }',
        '{{ end }}',
      ),
    ),
  ],
  [
    'another key, where the written one is right in one environment',
    {
      'helmfile.yaml.gotmpl':
        lines('environments:', '  dev: { values: [{ sizes: 1 }] }') +
        lines('  prod: { values: [{ size: 2, sizes: 3 }] }', '---') +
        web('values:', '  - a: {{ .Values.si$0ze }}'),
    },
  ],
  [
    'an empty file, where templates read keys from it',
    {
      'helmfile.yaml.gotmpl':
        lines('environments:', '  dev: { values: [de$0v.yaml] }', '---') +
        web('namespace: {{ .Values.space }}'),
    },
  ],
])('%s is not offered', async (_, files) => {
  expect(await titlesOf(files)).toEqual([]);
});

test('one fix creates the file of every environment', async () => {
  const fixes = await fixesOf(templated(web('values:', '  - v$0/{{ .Environment.Name }}.yaml')));
  expect(fixes).toMatchObject([
    {
      title: 'Create `v/dev.yaml` and `v/prod.yaml`',
      files: { 'v/dev.yaml': '', 'v/prod.yaml': '' },
    },
  ]);
});

test('a file that becomes a template is followed by a path that no environment takes', async () => {
  const state =
    web('values:', '  - v.yaml') + lines('{{ if false }}', '      - v.yaml', '{{ end }}');
  const [{ files }] = await fixesOf({ ...templated(state), 'v.yaml': 'a: {{ .Rel$0ease.Name }}' });
  expect(files['helmfile.yaml.gotmpl'].match(/- v\.yaml\.gotmpl\n/g)).toHaveLength(2);
});

test('a fix that lets helmfile reach a further mistake says so, and is not preferred', async () => {
  expect(await fixesOf(templated(web('ne$0ds: [absent]')))).toMatchObject([
    { title: 'Change to `needs` (uncovers another problem)', isPreferred: false },
  ]);
});

test('a mistake elsewhere, or an unknown, does not keep a fix back', async () => {
  const files = templated(
    web('timeo$0t: 5', 'needs: [absent]', 'values:', '  - a: {{ exec "date" (list) }}'),
  );
  expect(await titlesOf(files)).toEqual([expect.stringContaining('Change to `timeout`')]);
});

test('a fix that brings the environments into view is tried in those', async () => {
  const text = environments
    .replace('environments', 'envir$0oments')
    .replace('{}', '{ values: [{ a: 1 }] }');
  const files = { 'helmfile.yaml.gotmpl': text + web('values:', '  - a: {{ .Values.a }}') };
  expect(await titlesOf(files)).toEqual([expect.stringContaining('Change to `environments`')]);
});

test('a silencing comment is not offered where it would become part of a value', async () => {
  const titles = async (...value: string[]) => {
    const workspace = await open({
      'helmfile.yaml': web('values:', ...value),
      ...chart,
    });
    return (await workspace.actions()).map(({ title }) => title);
  };
  const ignore = expect.stringMatching(/^Ignore /);
  expect(await titles('  - a: "$0{{ .Environment.Name }}"')).toContainEqual(ignore);
  expect(await titles('  - a: "$0{{ .Environment.Name }}', '      b"')).not.toContainEqual(ignore);
});

test('a request is given up when its file changes meanwhile', async () => {
  const { client, file, ask, text } = await open({ ...templated(web('timeot: 5')), ...chart });
  const [{ range }] = await client.diagnostics(file);
  let answer;
  await client.together(() => {
    answer = ask('codeAction', { range, context: { diagnostics: [] } }).catch((error) => error);
    return client.replace(file, `# A new line\n${text}`);
  });
  const result = await answer;
  // It may also have been quick enough, and its edit is then for the text that it was asked about.
  if (Array.isArray(result))
    expect(Object.values(result[0].edit.changes)[0][0].range).toEqual(range);
  else expect(result.message).toBe('The file has changed.');
});

import { expect, test } from 'vitest';
import { lines } from '../features/fixture';
import { environments } from './cases';
import { chart, useEditing } from './fixture';

const open = useEditing();

const files = {
  'helmfile.yaml': lines(
    'bases: [base.yaml]',
    '---',
    'helmfiles:',
    '  - apps/web.yaml.gotmpl',
    '  - jobs/*.yaml',
  ),
  'base.yaml': environments.replace('---\n', ''),
  'apps/web.yaml.gotmpl': lines(
    'bases: [../base.yaml]',
    '---',
    'releases:',
    '  - name: web',
    '    chart: ../chart',
    '    missingFileHandler: Warn',
    '    values:',
    '      - values/web.yaml',
    '      - "values/{{ .Environment.Name }}/web.yaml"',
    '      - note: {{ readFile "values/note.txt" }}',
    '        key: ref+file://values/note.txt',
    '{{ if false }}',
    '      - ./values/web.yaml',
    '{{ end }}',
    '    hooks:',
    '      - { events: [presync], command: ./check.sh, args: [values] }',
    '  - { name: db, chart: oci://example.com/db }',
  ),
  'apps/check.sh': '',
  'apps/values/web.yaml': 'a: 1',
  'apps/values/dev/web.yaml': 'a: 2',
  'apps/values/prod/web.yaml': 'a: 3',
  'apps/values/note.txt': 'hello',
  'jobs/a.yaml': `${environments}releases: []`,
  'jobs/b.yaml': `${environments}releases: []`,
  'chart/Chart.yaml': `${chart['chart/Chart.yaml']}dependencies:\n  - { name: lib, version: 1.0.0, repository: "file://../lib" }\n`,
  'lib/Chart.yaml': chart['chart/Chart.yaml'].replace('name: chart', 'name: lib'),
  'README.md': '',
};

/** The lines that a move changes, as they then read. */
async function moved(moves: Record<string, string>, given: Record<string, string> = files) {
  const workspace = await open(given);
  const changed = Object.entries(await workspace.move(moves)).flatMap(([name, text]) =>
    text.split('\n').filter((line, index) => line !== given[name].split('\n')[index]),
  );
  return { lines: changed.map((line) => line.trim()).sort(), messages: workspace.messages() };
}

test.each([
  [{ 'README.md': 'docs/README.md' }, []],
  [{ 'apps/values/web.yaml': 'shared/w.yaml' }, ['- ../shared/w.yaml', '- ../shared/w.yaml']],
  [{ 'apps/values/web.yaml': 'apps/a, b #1.yaml' }, ["- './a, b #1.yaml'", "- 'a, b #1.yaml'"]],
  [{ 'base.yaml': 'bases/all.yaml' }, ['bases: [../bases/all.yaml]', 'bases: [bases/all.yaml]']],
  [
    { chart: 'apps/charts/web' },
    ['- { name: lib, version: 1.0.0, repository: "file://../../../lib" }', 'chart: ./charts/web'],
  ],
  [{ jobs: 'batch' }, ['- batch/*.yaml']],
  [{ 'jobs/a.yaml': 'batch/a.yaml', 'jobs/b.yaml': 'batch/b.yaml' }, ['- batch/*.yaml']],
  [
    { 'apps/check.sh': 'apps/bin/check.sh' },
    ['- { events: [presync], command: ./bin/check.sh, args: [values] }'],
  ],
  [
    { 'apps/values': 'apps/config' },
    [
      '- "config/{{ .Environment.Name }}/web.yaml"',
      '- ./config/web.yaml',
      '- config/web.yaml',
      '- note: {{ readFile "config/note.txt" }}',
      'key: ref+file://config/note.txt',
    ],
  ],
  [
    { apps: 'shop/apps' },
    ['- shop/apps/web.yaml.gotmpl', 'bases: [../../base.yaml]', 'chart: ../../chart'],
  ],
  [
    { 'apps/web.yaml.gotmpl': 'web.yaml.gotmpl' },
    [
      '- "apps/values/{{ .Environment.Name }}/web.yaml"',
      '- ./apps/values/web.yaml',
      '- apps/values/web.yaml',
      '- note: {{ readFile "apps/values/note.txt" }}',
      '- web.yaml.gotmpl',
      '- { events: [presync], command: ./apps/check.sh, args: [values] }',
      'bases: [base.yaml]',
      'chart: ./chart',
      'key: ref+file://apps/values/note.txt',
    ],
  ],
])('moving %j updates the paths', async (moves, expected) => {
  expect(await moved(moves)).toEqual({ lines: expected, messages: [] });
});

test.each([
  [
    { 'apps/values/prod/web.yaml': 'apps/values/prod/big.yaml' },
    'apps/web.yaml.gotmpl:9 no longer leads to apps/values/prod/big.yaml',
  ],
  [{ 'jobs/a.yaml': 'a.yaml' }, 'helmfile.yaml:5 no longer leads to a.yaml'],
  [{ 'apps/web.yaml.gotmpl': 'apps/web.yaml' }, 'causes a problem in apps/web.yaml'],
])('moving %j says what breaks', async (moves, message) => {
  expect((await moved(moves)).messages).toEqual([expect.stringContaining(message)]);
});

test('a path that was updated before its file moves is left alone', async () => {
  const { 'apps/values/web.yaml': text, ...rest } = files;
  const given = { ...rest, 'apps/values/old.yaml': text };
  expect(await moved({ 'apps/values/old.yaml': 'apps/values/web.yaml' }, given)).toEqual({
    lines: [],
    messages: [],
  });
});

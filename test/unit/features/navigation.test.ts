import { describe, expect, test } from 'vitest';
import { lines, useWorkspaces, withEnvironments, withValues } from './fixture';

const open = useWorkspaces();

/** Puts the cursor into the nth occurrence of a text in one file. */
function at(files, name, text, nth = 0) {
  const pieces = files[name].split(text);
  expect(pieces.length).toBeGreaterThan(nth + 1);
  const marked = `${pieces.slice(0, nth + 1).join(text)}${text.slice(0, -1)}$0${text.slice(-1)}`;
  return { ...files, [name]: marked + pieces.slice(nth + 1).join(text) };
}

async function definitions(files) {
  const workspace = await open(files);
  return ((await workspace.ask('definition')) ?? []).map(workspace.describe);
}

async function references(files, includeDeclaration = false) {
  const workspace = await open(files);
  const found = await workspace.ask('references', { context: { includeDeclaration } });
  return (found ?? []).map(workspace.describe).sort();
}

const stack = {
  'helmfile.yaml': lines(
    'helmfiles:',
    '  - path: apps.gotmpl',
    '    selectors: ["name=db,tier!=db"]',
  ),
  'apps.gotmpl': lines(
    'bases: [base.yaml]',
    'releases:',
    '  - name: "db"',
    '    namespace: data',
    '    chart: stable/postgres',
    '  - name: api',
    '    namespace: shop',
    '    inherit: [{ template: service }]',
    '    needs: ["data/db"]',
    '    values: [values/*.yaml, "values/{{`{{ .Release.Name }}`}}.yaml"]',
    '{{ if false }}',
    '  - name: old',
    '    namespace: data',
    '    inherit: [{ template: service }]',
    '    needs: [db]',
    '{{ end }}',
    '  - name: {{ include "name" . }}',
    '    chart: stable/other',
  ),
  'base.yaml': lines(
    'repositories:',
    '  - { name: stable, url: https://example.com }',
    'templates:',
    '  service: &shared',
    '    chart: ./chart',
    '  copy: *shared',
  ),
  '_names.tpl': '{{ define "name" }}web{{ end }}',
  'chart/Chart.yaml': 'name: chart',
  'values/api.yaml': 'a: 1',
};

describe('definition', () => {
  test.each([
    ['apps.gotmpl', 'data/db', 0, 'apps.gotmpl:3 db'],
    ['apps.gotmpl', '[db', 0, 'apps.gotmpl:3 db'],
    ['helmfile.yaml', 'name=db', 0, 'apps.gotmpl:3 db'],
    ['apps.gotmpl', 'service', 0, 'base.yaml:4 service'],
    ['apps.gotmpl', 'service', 1, 'base.yaml:4 service'],
    ['apps.gotmpl', 'stable', 0, 'base.yaml:2 stable'],
    ['apps.gotmpl', '"name', 0, '_names.tpl:1 name'],
    ['apps.gotmpl', 'base.yaml', 0, 'base.yaml:1'],
    ['apps.gotmpl', 'values/*', 0, 'values/api.yaml:1'],
    ['apps.gotmpl', '"values', 0, 'values/api.yaml:1'],
    ['base.yaml', './chart', 0, 'chart/Chart.yaml:1'],
    ['base.yaml', '*shared', 0, 'base.yaml:4 shared'],
    ['helmfile.yaml', 'apps', 0, 'apps.gotmpl:1'],
  ])('in %s of %s (%i)', async (name, text, nth, expected) => {
    expect(await definitions(at(stack, name, text, nth))).toEqual([expected]);
  });

  test.each([
    ['{{ .Values.db.ho$0st }}', 'common.yaml:3 host'],
    ['{{ .Values.d$0b.host }}', 'common.yaml:2 db'],
    ['{{ .Values | get "dom$0ain" "" }}', 'dev.yaml:1 domain'],
    ['{{ with .Values.db }}{{ .ho$0st }}{{ end }}', 'common.yaml:3 host'],
    ['{{ if false }}{{ .Values.repl$0icas }}{{ end }}', 'common.yaml:1 replicas'],
    ['{{ $a := 1 }}{{ if true }}{{ $b := 2 }}{{ end }}{{ $$0a }}', 'helmfile.yaml.gotmpl:11 $a'],
  ])('of %s', async (action, expected) => {
    expect(await definitions(withValues(`- a: ${action}`))).toEqual([expected]);
  });

  test('of a state value is the one that wins in the selected environment', async () => {
    const workspace = await open(withValues('- a: {{ .Values.repl$0icas }}'));
    await workspace.select('prod');
    expect((await workspace.ask('definition')).map(workspace.describe)).toEqual([
      'prod.yaml:2 replicas',
    ]);
  });

  test('of a condition', async () => {
    const files = withEnvironments(
      'releases:',
      '  - { name: a, chart: r/c, condition: cache.ena$0bled }',
    );
    expect(await definitions(files)).toEqual(['common.yaml:9 enabled']);
  });

  test('of an undefined need is nothing', async () => {
    expect(await definitions('releases:\n  - { name: a, chart: r/c, needs: [no$0ne] }')).toEqual(
      [],
    );
  });
});

describe('references', () => {
  test.each([
    ['apps.gotmpl', '"db', ['apps.gotmpl:15 db', 'apps.gotmpl:9 db', 'helmfile.yaml:3 db']],
    ['base.yaml', 'service', ['apps.gotmpl:14 service', 'apps.gotmpl:8 service']],
    ['base.yaml', 'stable', ['apps.gotmpl:18 stable', 'apps.gotmpl:5 stable']],
    ['_names.tpl', 'name', ['apps.gotmpl:17 name']],
    ['helmfile.yaml', 'apps', ['helmfile.yaml:2 apps.gotmpl']],
  ])('in %s to %s', async (name, text, expected) => {
    expect(await references(at(stack, name, text))).toEqual(expected);
  });

  test('to a state value cover every environment, and values templates', async () => {
    const files = {
      ...withValues('- a: {{ .Values.domain }}', '- v.gotmpl'),
      'v.gotmpl': 'b: {{ index .Values "domain" }}',
    };
    expect(await references(at(files, 'prod.yaml', 'domain'), true)).toEqual([
      'dev.yaml:1 domain',
      'helmfile.yaml.gotmpl:11 domain',
      'prod.yaml:1 domain',
      'v.gotmpl:1 domain',
    ]);
  });
});

describe('rename', () => {
  async function renamed(files, newName) {
    const workspace = await open(files);
    const changed = workspace.apply(await workspace.ask('rename', { newName }));
    return { changed, messages: workspace.messages() };
  }

  test('of a release changes needs in every branch and selectors, and warns', async () => {
    const workspace = await open(at(stack, 'apps.gotmpl', 'data/db'));
    expect(workspace.textAt(await workspace.ask('prepareRename'))).toBe('db');
    const { changed, messages } = await renamed(at(stack, 'apps.gotmpl', '"db'), 'pg');
    expect(changed).toEqual({
      'apps.gotmpl': stack['apps.gotmpl'].replaceAll('db', 'pg'),
      'helmfile.yaml': stack['helmfile.yaml'].replace('name=db', 'name=pg'),
    });
    expect(messages).toEqual([expect.stringContaining('Helm will see "pg" as a new release')]);
  });

  test('of a template changes its uses, with no warning', async () => {
    const { changed, messages } = await renamed(at(stack, 'apps.gotmpl', 'service'), 'app');
    expect(changed).toEqual({
      'apps.gotmpl': stack['apps.gotmpl'].replaceAll('service', 'app'),
      'base.yaml': stack['base.yaml'].replace('service', 'app'),
    });
    expect(messages).toEqual([]);
  });

  const twins = lines(
    'releases:',
    '  - { name: db, namespace: a, chart: r/c }',
    '  - { name: db, namespace: b, chart: r/c }',
    '  - { name: api, namespace: a, chart: r/c, needs: [db, b/db] }',
  );

  test('leaves alone a release of the same name in another namespace', async () => {
    const { changed } = await renamed(twins.replace('db', 'd$0b'), 'pg');
    expect(changed['helmfile.yaml.gotmpl']).toBe(twins.replace('db', 'pg').replace('[db', '[pg'));
  });

  test('takes along the declaration that another environment uses', async () => {
    const files = withEnvironments(
      'releases:',
      '{{ if eq .Environment.Name "dev" }}',
      '  - { name: sto$0re, chart: r/small }',
      '{{ else }}',
      '  - { name: store, chart: r/large }',
      '{{ end }}',
      '  - { name: api, chart: r/c, needs: [store] }',
    );
    const text = (await renamed(files, 'pg')).changed['helmfile.yaml.gotmpl'];
    expect([text.match(/pg/g).length, text.includes('store')]).toEqual([3, false]);
  });

  test('puts no link from a name into its warning', async () => {
    const { messages } = await renamed(
      'releases:\n  - { name: "[a$0](command:b)", chart: r/c }',
      'a',
    );
    expect(messages[0]).toContain('[a] (command:b)');
  });

  test('names a reference that it cannot change', async () => {
    const text = lines(
      'releases:',
      '  - { name: d$0b, chart: r/c }',
      '  - { name: a, chart: r/c, needs: [{{ "db" }}] }',
    );
    expect((await renamed(text, 'pg')).messages[1]).toContain('helmfile.yaml.gotmpl:3');
  });

  test.each([
    ['a name that Helm refuses', twins.replace('db', 'd$0b'), 'My_DB', /lower-case/],
    ['a name that is taken', twins.replace('db', 'd$0b'), 'api', /"api" is taken, at .*:4/],
    ['a computed name', 'releases:\n  - { name: a$0-{{ "b" }}, chart: r/c }', 'c', /computed/],
    [
      'a selector that means another release too',
      {
        'helmfile.yaml': 'helmfiles:\n  - { path: s.yaml, selectors: [name=db] }',
        's.yaml': twins.replace('db', 'd$0b'),
      },
      'pg',
      /helmfile.yaml:2 also means another release/,
    ],
  ])('refuses %s', async (_, files, name, message) => {
    await expect(renamed(files, name)).rejects.toThrow(message);
  });
});

test('links lead to files and local charts that exist', async () => {
  const files = withEnvironments(
    'releases:',
    '  - { name: a, chart: ./chart, values: [absent.yaml, { b: "{{ readFile "note.txt" }}" }] }',
  );
  const workspace = await open({ ...files, 'chart/Chart.yaml': 'name: c', 'note.txt': 'x' });
  const found = await workspace.ask('documentLink');
  expect(
    found.map(({ range, target }) => `${workspace.textAt(range)} ${workspace.nameOf(target)}`),
  ).toEqual([
    'common.yaml common.yaml',
    'dev.yaml dev.yaml',
    'common.yaml common.yaml',
    'prod.yaml prod.yaml',
    './chart chart/Chart.yaml',
    'note.txt note.txt',
  ]);
});

test('the outline shows the file as it is written', async () => {
  const workspace = await open(at(stack, 'apps.gotmpl', 'bases'));
  const symbols = await workspace.ask('documentSymbol');
  expect(symbols.map(({ name, children }) => [name, children.map((child) => child.name)])).toEqual([
    ['bases', ['base.yaml']],
    ['releases', ['db', 'api', 'old', '{{ include "name" . }}']],
  ]);
  const [db] = symbols[1].children;
  expect(workspace.textAt(db.range)).toBe(
    '- name: "db"\n    namespace: data\n    chart: stable/postgres',
  );
});

test('workspace symbols have evaluated names', async () => {
  const apps = stack['apps.gotmpl'].replace('include "name" .', 'lower "WEB"');
  const { client, describe } = await open({ ...stack, 'apps.gotmpl': apps });
  const find = async (query) =>
    (await client.request('workspace/symbol', { query })).map(({ name, location }) => [
      name,
      describe(location).split(' ')[0],
    ]);
  expect(await find('wb')).toEqual([['web', 'apps.gotmpl:17']]);
  expect(await find('SERV')).toEqual([['service', 'base.yaml:4']]);
});

test('folding covers YAML, template branches and comments', async () => {
  const text = lines(
    '# one',
    '# two',
    'releases:',
    '{{ if false }}',
    '  - name: a',
    '    chart: r/c',
    '{{ else if false }}',
    '  - { name: b, chart: r/c }',
    '{{ else }}',
    '  - name: c',
    '    chart: {{ .Values.',
    '{{ end }}',
  );
  const found = await (await open(text)).ask('foldingRange');
  expect(found.map(({ startLine, endLine }) => `${startLine + 1}-${endLine + 1}`).join(' ')).toBe(
    '1-2 3-11 4-6 5-6 7-8 9-11 10-11',
  );
});

test('beside another YAML extension, a plain file gets no second outline or folding', async () => {
  const state = { otherYamlChecker: true };
  const plain = await open(stack, state);
  expect([await plain.ask('documentSymbol'), await plain.ask('foldingRange')]).toEqual([[], []]);
  const templated = await open(at(stack, 'apps.gotmpl', 'bases'), state);
  expect(await templated.ask('documentSymbol')).toHaveLength(2);
});

test("a YAML file that is none of helmfile's gets no answer", async () => {
  const other = lines('jobs:', '  build:', '    ne$0eds: [a]', '    x: {{ upper "a" }}');
  const workspace = await open({ ...stack, '.github/workflows/helmfile-ci.yml': other });
  const range = { start: { line: 0, character: 0 }, end: { line: 9, character: 0 } };
  const methods =
    'completion hover signatureHelp definition references prepareRename rename documentSymbol foldingRange documentLink inlayHint';
  for (const method of methods.split(' ')) {
    expect(await workspace.ask(method, { range, newName: 'a' }), method).toBeNull();
  }
});

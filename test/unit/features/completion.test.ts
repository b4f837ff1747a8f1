import { describe, expect, test } from 'vitest';
import { FROM_OS, lines, useWorkspaces, withEnvironments, withValues } from './fixture';

const open = useWorkspaces();

async function complete(files, state?) {
  const workspace = await open(files, state);
  const items = (await workspace.ask('completion')) ?? [];
  const item = (label) => items.find((candidate) => candidate.label === label);
  return {
    items,
    item,
    labels: items.map(({ label }) => label),
    /** The line of the cursor and those that the item adds, once it is accepted. */
    accept(label) {
      const { range, newText } = item(label).textEdit;
      const line = workspace.text.split('\n')[range.start.line];
      return line.slice(0, range.start.character) + newText + line.slice(range.end.character);
    },
  };
}
const labels = async (files, state?) => (await complete(files, state)).labels;
const release = (...body) => lines('releases:', '  - name: app', '    chart: r/c', ...body);
const plain = (text) => ({ 'helmfile.yaml': text });

describe('keys', () => {
  test('are those of the place, with documentation, without those already there', async () => {
    const found = await complete(release('    cre$0'));
    expect(found.labels).toEqual(expect.arrayContaining(['namespace', 'needs', 'createNamespace']));
    for (const absent of ['name', 'chart', 'releases', 'args'])
      expect(found.labels).not.toContain(absent);
    expect(found.item('createNamespace').documentation.value).toContain('Default: `true`');
    expect(found.accept('createNamespace')).toBe('    createNamespace: ');
  });

  test('start an empty file', async () => {
    expect(await labels(plain('$0'))).toEqual(expect.arrayContaining(['releases', 'environments']));
  });

  test('open a list below them, also right after a dash', async () => {
    expect((await complete(release('    nee$0'))).accept('needs')).toBe('    needs:\n  - ');
    expect((await complete('releases:\n  - nee$0')).accept('needs')).toBe('  - needs:\n    - ');
  });

  test('keep a colon that is there', async () => {
    expect((await complete(release('    wa$0t: true'))).accept('wait')).toBe('    wait: true');
  });

  test('are found below a half-typed action, in a branch not taken', async () => {
    const text = lines(
      '{{ if false }}',
      'releases:',
      '  - name: {{ .Values.',
      '    hooks:',
      '      - $0',
    );
    expect(await labels(text)).toEqual(expect.arrayContaining(['events', 'showlogs']));
  });

  test("leave out those that the user's helmfile lacks", async () => {
    expect(await labels(release('    $0'))).toContain('serverSide');
    expect(await labels(release('    $0'), { helmfileVersion: '1.5.2' })).not.toContain(
      'serverSide',
    );
  });
});

test.each([
  [release('    wait: $0'), ['true', 'false']],
  [release('    cascade: "f$0"'), ['background', 'foreground', 'orphan']],
  ['environments:\n  dev:\n    mergeStrategy: $0', ['override', 'fallback']],
  [`templates:\n  t: &shared {}\n${release('    <<: *$0')}`, ['*shared']],
  [release('    version: $0'), []],
  [release('    # $0'), []],
  [
    `templates:\n  web: {}\n  job: {}\n${release('    inherit:', '      - template: $0')}`,
    ['web', 'job'],
  ],
  ['templates:\n  web: {}\n  job:\n    inherit:\n      - template: $0', ['web']],
  [
    release(
      '    labels: { tier: web }',
      '  - name: b',
      '    chart: r/c',
      '    labels:',
      '      tier: $0',
    ),
    ['web'],
  ],
])('values at %j', async (text, expected) => expect(await labels(text)).toEqual(expected));

test('hook events, in brackets that are not closed yet', async () => {
  expect(await labels(release('    hooks:', '      - events: [prepare, $0'))).toContain('presync');
});

test('a file of state values is offered those of the other files', async () => {
  const files = withEnvironments(release());
  expect(await labels({ ...files, 'prod.yaml': 'replicas: 3\n$0' })).toEqual([
    'db',
    'workers',
    'cache',
    'domain',
  ]);
  expect(await labels({ ...files, 'prod.yaml': 'db:\n  $0' })).toEqual(['host', 'password']);
});

test('conditions', async () => {
  const files = withEnvironments(release('    condition: $0'));
  expect(await labels(files)).toEqual(['cache.enabled']);
});

describe('needs', () => {
  const others = lines(
    'releases:',
    '  - { name: near, namespace: a, chart: r/c }',
    '  - { name: far, namespace: b, chart: r/c }',
    '  - { name: abroad, namespace: b, kubeContext: other, chart: r/c }',
    '  - name: app',
    '    namespace: a',
    '    chart: r/c',
  );

  test('come in their shortest right form', async () => {
    expect(await labels(`${others}    needs:\n      - $0`)).toEqual([
      'near',
      'b/far',
      'other/b/abroad',
    ]);
  });

  test('leave out what is listed, in any spelling', async () => {
    expect(await labels(`${others}    needs: [a/near, b/far, $0]`)).toEqual(['other/b/abroad']);
  });

  test('get their dash on an empty line', async () => {
    expect((await complete(`${others}    needs:\n      $0`)).accept('near')).toBe('      - near');
  });

  test('are offered while the YAML is broken', async () => {
    expect(await labels(`${others}    needs: [$0\n`)).toEqual(
      expect.arrayContaining(['near', 'b/far']),
    );
  });

  test('keep a templated namespace, which differs between environments', async () => {
    const text = release(
      '    namespace: data-{{ .Environment.Name }}',
      '  - name: b',
      '    chart: r/c',
      '    needs: [$0]',
    );
    expect((await complete(text)).accept('data-default/app')).toBe(
      '    needs: [data-{{ .Environment.Name }}/app]',
    );
  });

  test('include those of a loop and of a base', async () => {
    const files = {
      'helmfile.yaml.gotmpl': `bases: [base.yaml]\n${release('    needs: [$0]', '{{ range list "x" "y" }}', '  - { name: {{ . }}, chart: r/c }', '{{ end }}')}`,
      'base.yaml': 'releases:\n  - { name: shared, chart: r/c }',
    };
    expect(await labels(files)).toEqual(['shared', 'x', 'y']);
  });
});

describe('selectors', () => {
  const files = (selector) => ({
    'helmfile.yaml': lines(
      'helmfiles:',
      '  - path: sub.yaml',
      '    selectors:',
      `      - ${selector}`,
    ),
    'sub.yaml': release(
      '    labels: { tier: web, token: hunter2 }',
      '  - { name: db, chart: r/c, labels: { tier: data } }',
    ),
  });

  test('offer label keys', async () => {
    const found = await complete(files('name=db,ti$0'));
    expect(found.labels).toEqual(expect.arrayContaining(['tier', 'name', 'chart']));
    expect(found.accept('tier')).toBe('      - name=db,tier=');
  });

  test("offer a key's values, unless it looks secret", async () => {
    const found = await complete(files('"tier!=w$0,name=db"'));
    expect(found.labels).toEqual(['web', 'data']);
    expect(found.accept('data')).toBe('      - "tier!=data,name=db"');
    expect(await labels(files('token=$0'))).toEqual([]);
  });
});

describe('paths and charts', () => {
  const files = {
    'values/a b.yaml': 'a: 1',
    'values/more/c.yaml': '',
    'charts/app/Chart.yaml': 'name: app',
  };

  test('list a folder', async () => {
    const found = await complete({
      ...plain(release('    values:', '      - values/$0')),
      ...files,
    });
    expect(found.labels.slice(0, 2)).toEqual(['a b.yaml', 'more/']);
    expect(found.accept('more/')).toBe('      - values/more/');
  });

  test("start from the includer's folder in a base", async () => {
    const base = { 'bases/b.yaml': 'environments:\n  default:\n    values: [values/$0]' };
    expect(await labels({ ...plain('bases: [bases/b.yaml]'), ...base, ...files })).toContain(
      'a b.yaml',
    );
  });

  test('offer repositories and local folders for a chart', async () => {
    const text = lines(
      'repositories:',
      '  - { name: stable, url: u }',
      'releases:',
      '  - chart: $0',
    );
    expect(await labels({ ...plain(text), ...files })).toEqual([
      'stable/',
      './charts/',
      './values/',
    ]);
    expect(await labels({ ...plain(text.replace('$0', './charts/$0')), ...files })).toEqual([
      'app',
    ]);
  });
});

describe('in an action', () => {
  test.each([
    ['{{ .Values.$0 }}', ['replicas', 'db', 'workers', 'cache', 'domain']],
    ['{{ .Values.db.$0', ['host', 'password']],
    ['{{ default 1 (len .Values.db.h$0) }}', ['host', 'password']],
    ['{{ with .Values.db }}{{ .$0 }}{{ end }}', ['host', 'password']],
    ['{{ range $w := .Values.workers }}{{ $w.$0 }}{{ end }}', ['queue']],
    ['{{ range .Values.workers }}{{ $.Values.db.$0 }}{{ end }}', ['host', 'password']],
    ['{{ if false }}{{ $d := .Values.db }}{{ $d.$0 }}{{ end }}', ['host', 'password']],
    ['{{ if false }}{{ range .Values.workers }}{{ .$0 }}{{ end }}{{ end }}', ['queue']],
    ['{{ range $w := .Values.workers }}{{ $w.$0', ['queue']],
    ['{{ with .Values.db }}{{ .$0 }}', ['host', 'password']],
    ['{{ $one := 1 }}{{ $$0 }}', ['$', '$one']],
    ['{{ .Values | get "db.$0" }}', ['host', 'password']],
    ['{{ index .Values "db" "$0" }}', ['host', 'password']],
    ['{{ eq .Environment.Name "$0" }}', ['dev', 'prod']],
    ['{{ .Values.absent.$0 }}', []],
    ['{{/* .Values.$0 */}}', []],
  ])('%s', async (action, expected) => {
    expect((await labels(withValues(`- a: ${action}`))).sort()).toEqual(expected.sort());
  });

  test('a value comes with where it is set, and follows the environment', async () => {
    const workspace = await open(withValues('- a: {{ .Values.$0 }}'));
    const replicas = async () =>
      (await workspace.ask('completion')).find(({ label }) => label === 'replicas');
    expect(await replicas()).toMatchObject({
      detail: '1',
      documentation: { value: expect.stringContaining('common.yaml') },
    });
    await workspace.select('prod');
    expect(await replicas()).toMatchObject({
      detail: '3',
      documentation: { value: expect.stringContaining('prod.yaml') },
    });
  });

  test('a variable that reads like a state value hides no key', async () => {
    const files = {
      ...withValues('- a: {{ env "FROM_OS" }}{{ .$0 }}'),
      'dev.yaml': `same: ${FROM_OS}`,
    };
    expect(await labels(files)).toContain('Values');
  });

  test('a file that the selected environment does not read gets the values of another', async () => {
    const state = withEnvironments(
      '{{ if eq .Environment.Name "prod" }}',
      'bases: [base.gotmpl]',
      '{{ end }}',
    );
    const workspace = await open({ ...state, 'base.gotmpl': 'namespace: {{ .Values.db.$0 }}' });
    expect((await workspace.ask('completion')).map(({ label }) => label)).toEqual([
      'host',
      'password',
    ]);
  });

  test('a hook sees its event, and at the top level no values', async () => {
    const found = await labels(plain(`${release()}hooks:\n  - args: ['{{ .$0 }}']`));
    expect(found).toEqual(['Environment', 'Namespace', 'Event', 'HelmfileCommand']);
  });

  test('a part does not see its own values', async () => {
    expect(await labels('values:\n  - a: 1\nnamespace: {{ .Values.$0 }}')).toEqual([]);
  });

  test('`.Release` exists only in the second pass', async () => {
    expect(await labels(release('    namespace: {{ .$0 }}'))).not.toContain('Release');
    expect(await labels(release('    namespace: {{`{{ .Release.$0 }}`}}'))).toContain('Name');
    expect(await labels(plain(release('    namespace: "{{ .Release.$0 }}"')))).toContain('Name');
    const files = {
      ...plain(release('    values: [v.yaml.gotmpl]')),
      'v.yaml.gotmpl': 'a: {{ .Release.$0',
    };
    expect((await complete(files)).item('Name').detail).toBe('app');
  });

  test("functions are helmfile's, not Helm's", async () => {
    const found = await complete(withValues('- a: {{ .Values.db | to$0 }}'));
    expect(found.labels).toEqual(expect.arrayContaining(['toYaml', 'requiredEnv', 'printf']));
    expect(found.labels).not.toContain('toToml');
    expect(found.accept('toYaml')).toBe('      - a: {{ .Values.db | toYaml }}');
  });

  test('`define`s come from partials', async () => {
    const files = {
      'helmfile.yaml.gotmpl': 'namespace: {{ include "$0" . }}',
      '_a.tpl': '{{ define "ns" }}x{{ end }}',
    };
    expect(await labels(files)).toEqual(['ns']);
  });

  test('shows no secret', async () => {
    const files = {
      ...withValues('- a: {{ .Values.$0 }}'),
      'dev.yaml.gotmpl': 'home: {{ env "FROM_OS" }}',
    };
    files['helmfile.yaml.gotmpl'] = files['helmfile.yaml.gotmpl'].replace(
      'dev.yaml',
      'dev.yaml.gotmpl',
    );
    const found = await complete(files);
    expect(found.item('home').detail).toBe('********');
    expect(found.item('db').documentation.value).toContain('host: db.local');
    expect(JSON.stringify(found.items)).not.toMatch(new RegExp(`hunter2|${FROM_OS}`));
  });
});

describe("a local chart's values", () => {
  const chart = {
    'app/Chart.yaml': 'name: app',
    'app/values.yaml': lines(
      '# -- How many *Pods* run',
      'replicas: 2',
      'image:',
      '  tag: v1',
      'password: hunter2',
    ),
    'app/values.schema.json': JSON.stringify({
      properties: { image: { $ref: '#/$defs/image' } },
      $defs: {
        image: { properties: { pullPolicy: { enum: ['Always', 'Never'], description: 'When' } } },
      },
    }),
  };
  const using = (...body) => ({
    ...plain(lines('releases:', '  - name: a', '    chart: ./app', ...body)),
    ...chart,
  });

  test('are offered inline, with their comments and defaults', async () => {
    const found = await complete(using('    values:', '      - re$0'));
    expect(found.labels).toEqual(expect.arrayContaining(['replicas', 'image', 'password']));
    expect(found.item('replicas').documentation.value).toBe(
      "How many \\*Pods\\* run\n\nThe chart's default: `2`",
    );
    expect(JSON.stringify(found.items)).not.toContain('hunter2');
  });

  test('are offered in a values file, from the schema too', async () => {
    const files = using('    values: [v.yaml]');
    expect(await labels({ ...files, 'v.yaml': 'image:\n  $0' })).toEqual(['pullPolicy', 'tag']);
    expect(await labels({ ...files, 'v.yaml': 'image:\n  pullPolicy: $0' })).toEqual([
      'Always',
      'Never',
    ]);
  });

  test('are offered as the name of a `set` entry', async () => {
    expect(await labels(using('    set:', '      - name: image.$0'))).toEqual([
      'pullPolicy',
      'tag',
    ]);
  });
});

test('snippets: a whole release, and blocks only where the file is rendered', async () => {
  const found = await complete('releases:\n  $0');
  expect(found.item('release')).toMatchObject({ insertTextFormat: 2 });
  expect(found.accept('release')).toMatch(/^ {2}- name: .*\n {2}namespace: .*\n {2}chart: /);
  expect(found.labels).toContain('range');
  expect(await labels(plain('releases:\n  $0'))).toEqual(['release']);
});

test.each([
  ['{{ replace $0', 'replace', 0],
  ['{{ replace "a b" $0 }}', 'replace', 1],
  ['{{ replace "a" "b$0', 'replace', 1],
  ['{{ if replace (upper "a") $0 }}{{ end }}', 'replace', 1],
  ['{{ replace "a" (upper $0) }}', 'upper', 0],
  ['{{ replace "a" "b" "c" | indent $0 }}', 'indent', 0],
  ['{{ $x := list 1 2 3 $0 }}', 'list', 0],
  ['{{ .Values $0 }}', undefined, undefined],
  ['replace $0', undefined, undefined],
])('signature help at %s', async (action, name, parameter) => {
  const help = await (await open(`namespace: ${action}`)).ask('signatureHelp');
  expect([help?.signatures[0].label.split(' ')[0], help?.activeParameter]).toEqual([
    name,
    parameter,
  ]);
  for (const { label } of help?.signatures[0].parameters ?? [])
    expect(help.signatures[0].label).toContain(label);
});

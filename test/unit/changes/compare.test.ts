import { createHash } from 'node:crypto';
import { stringify } from 'yaml';
import { describe, expect, test } from 'vitest';
import { documentsOf } from '../../../client/src/changes/documents';
import { writeFiles } from '../../rig/files';
import { packed } from '../features/chart-fixture';
import { between, briefly, chart, type Files } from './fixture';

const state = (web = '', rest = '') =>
  `releases:\n  - name: web\n    chart: ./chart\n${web.replace(/^(?=.)/gm, '    ')}\n  - name: db\n    chart: ./chart\n${rest}`;
const remote = (web = '') => state(web).replace('./chart', 'oci://example.invalid/app');
const withValues = (values: string, environment = 'values: [env.yaml]') => ({
  'helmfile.yaml': `environments: { default: { ${environment} } }\n---\n${state('values: [web.yaml.gotmpl]')}`,
  'web.yaml.gotmpl': values,
  'env.yaml': 'region: eu\nother: 1\n',
});
const sops = (entries: Files) =>
  Object.entries(entries)
    .map(([key, data]) => `${key}: ENC[AES256_GCM,data:${data},type:str]\n`)
    .join('') + `sops: { mac: "${Object.values(entries).join('')}" }\n`;
const template = (line: string) => ({
  'chart/templates/more.yaml': `kind: Thing\nmetadata: { name: more }\nspec:\n  a: 1\n  ${line}\n`,
});

/** Each case replaces one text in one file. */
type Case = [
  name: string,
  files: Files,
  file: string,
  from: string,
  to: string,
  expected: string[],
];

function check(cases: Case[]) {
  test.each(cases)('%s', (_, files, file, from, to, expected) => {
    const before = { ...chart, ...files };
    expect(before[file]).toContain(from);
    const { report } = between(before, { [file]: before[file].replace(from, to) });
    expect([briefly(report), report.problems]).toEqual([expected, []]);
  });
}

const inState = (name: string, before: string, after: string, expected: string[]): Case => [
  ...([name, { 'helmfile.yaml': before }, 'helmfile.yaml', before, after] as const),
  expected,
];
const [changed, maybe] = [['web changed'], ['web unknown']];

describe('what is declared', () =>
  check([
    inState('a comment', state(), `# Ours.\n${state()}`, []),
    inState('an option', state(), state('wait: true'), changed),
    inState('an option at its default', state(), state('wait: false'), []),
    inState(
      'an option that moves to helmDefaults',
      state('wait: yes'),
      state('', 'helmDefaults: { wait: true }'),
      ['db changed'],
    ),
    inState('the arguments of Helm', state(), state('', 'helmDefaults: { args: [--debug] }'), [
      ...changed,
      'db changed',
    ]),
    inState('a label', state(), state('labels: { tier: front }'), changed),
    inState('a need', state(), state('needs: [db]'), changed),
    inState(
      'a hook',
      state('hooks: [{ events: [presync], command: a }]'),
      state('hooks: [{ events: [presync], command: b }]'),
      changed,
    ),
    inState('a version', remote('version: 1.0.0'), remote('version: 1.1.0'), changed),
    inState('a namespace', state(), state('namespace: shop'), ['web moved']),
    inState('a context', state(), state('kubeContext: far'), ['web moved']),
    inState('a name', state(), state().replace('web', 'front'), ['front moved']),
    inState('another release in its place', state(), remote().replace('web', 'mail'), [
      'mail added',
      'web removed',
    ]),
    inState('installed: false', state(), state('installed: false'), ['web disabled']),
    inState('installed again', state('installed: false'), state(), ['web enabled']),
    inState(
      'an option of a release that is off',
      state('installed: false'),
      state('installed: false\nwait: true'),
      [],
    ),
    inState('a value', state(), state('values: [{ word: new }]'), changed),
    inState(
      'a value that moves to set',
      state('values: [{ word: a }]'),
      state('set: [{ name: word, value: a }]'),
      [],
    ),
    inState('a value at its default', state(), state('values: [{ word: plain }]'), []),
    inState('a key that the chart never reads', state(), state('values: [{ wrod: new }]'), []),
    inState('a key of a part that is off', state(), state('values: [{ extra: { size: 2 } }]'), []),
    inState(
      'any key, where the chart is not at hand',
      remote(),
      remote('values: [{ wrod: new }]'),
      changed,
    ),
    inState('a values file that is missing', state(), state('values: [none.yaml]'), changed),
    [
      'a state value that nothing reads',
      withValues('word: {{ .Values.region }}'),
      'env.yaml',
      '1',
      '2',
      [],
    ],
    ['a state value', withValues('word: {{ .Values.region }}'), 'env.yaml', 'eu', 'us', changed],
  ]));

describe('a local chart', () => {
  const files = {
    'helmfile.yaml': state().replace(/chart\n$/, 'other\n'),
    'other/a.yaml': 'kind: A',
  };
  const dependency =
    'dependencies: [{ name: a, version: 1.0.0, repository: "https://example.invalid" }]';
  const unbuilt = { ...files, 'chart/Chart.yaml': chart['chart/Chart.yaml'] + dependency };
  const config = 'chart/templates/config.yaml';
  const word = (line: string) => ({
    'helmfile.yaml': remote().replace(/$/, '    values: [{ n: 1 }]\n').replace('n: 1', 'count: 1'),
    ...template(line),
  });
  check([
    ['its template', files, config, 'word:', 'text:', changed],
    ['a comment in its template', files, config, 'kind:', '# Words.\nkind:', []],
    ['a template, where a dependency is not at hand', unbuilt, config, 'word:', 'text:', changed],
    [
      'a comment, where a dependency is not at hand',
      unbuilt,
      config,
      'kind:',
      '# Words.\nkind:',
      [],
    ],
    ['its version', files, 'chart/Chart.yaml', '1.0.0', '1.0.1', changed],
    [
      'its crds',
      { ...files, 'chart/crds/a.yaml': 'kind: A' },
      'chart/crds/a.yaml',
      'A',
      'B',
      changed,
    ],
    ['a folder of manifests', files, 'other/a.yaml', 'A', 'B', ['db changed']],
    ['a comment there', files, 'other/a.yaml', 'A', 'A # Ours.', []],
    [
      'the base of a kustomization',
      { ...files, 'other/kustomization.yaml': 'resources: [../base]', 'base/a.yaml': 'kind: A' },
      'base/a.yaml',
      'A',
      'B',
      ['db changed'],
    ],
    [
      'a value that only chance sees',
      word('b: {{ randAlphaNum (int .Values.count) }}'),
      'helmfile.yaml',
      'count: 1',
      'count: 2',
      ['db unknown'],
    ],
    [
      'a value for some clusters',
      word('{{ if .Capabilities.APIVersions.Has "x/v1" }}b: {{ .Values.count }}{{ end }}'),
      'helmfile.yaml',
      'count: 1',
      'count: 2',
      ['db unknown'],
    ],
    [
      'a value for upgrades',
      word('{{ if .Release.IsUpgrade }}b: {{ .Values.count }}{{ end }}'),
      'helmfile.yaml',
      'count: 1',
      'count: 2',
      ['db unknown'],
    ],
    [
      'chance that stays the same',
      word('b: {{ randAlphaNum 5 }}'),
      'helmfile.yaml',
      'count: 1',
      'count: 2',
      [],
    ],
  ]);
});

describe('what is unknown', () => {
  const exec = {
    ...withValues(
      '# Tag.\nword: {{ exec "./tag.sh" (list .Values.region) | trim }}\nunread: {{ exec "a" list }}',
    ),
    'tag.sh': 'echo 1',
  };
  const own = {
    'helmfile.yaml': state('secrets: [secret.yaml]'),
    'secret.yaml': sops({ word: 'aaa', unread: 'bbb' }),
  };
  const shared = {
    ...withValues('word: {{ .Values.one | b64enc }}', 'secrets: [secret.yaml]'),
    'secret.yaml': sops({ one: 'aaa', two: 'bbb' }),
  };
  const inline = {
    'helmfile.yaml.gotmpl': state(
      'values: [{ word: "{{ exec `a` list }}" }]',
      '    values: [{ word: "{{ exec `b` list }}" }]',
    ),
  };
  const twoReaders = {
    'secret.yaml': shared['secret.yaml'],
    'helmfile.yaml.gotmpl': `environments: { default: { secrets: [secret.yaml] } }\n---\n${state('values:\n  - word: {{ .Values.one }}', '    values:\n      - word: {{ .Values.two }}')}`,
  };
  const sub = {
    'helmfile.yaml': state(
      '',
      'helmfiles:\n  - path: git::https://example.invalid/a.git@helmfile.yaml?ref=v1\n    values: [{ size: 1 }]',
    ),
  };
  const hook = {
    'helmfile.yaml': `values: [{ at: 1, other: 3 }]\n${state('hooks: [{ events: [presync], command: ./go.sh, args: ["{{ .Values.at }}"] }]')}`,
    'go.sh': 'echo 1',
  };
  check([
    ['the same exec, on another line', exec, 'web.yaml.gotmpl', '# Tag.', '# The\n# tag.', []],
    ['the same exec, beside another state value', exec, 'env.yaml', '1', '2', []],
    ['an exec that the chart never reads', exec, 'web.yaml.gotmpl', '"a"', '"b"', []],
    ['its argument', exec, 'env.yaml', 'eu', 'us', maybe],
    ['its pipeline', exec, 'web.yaml.gotmpl', 'trim', 'upper', maybe],
    ['its script', exec, 'tag.sh', '1', '2', maybe],
    [
      'an exec behind a variable',
      withValues('{{ $a := exec "a" (list "1") }}\nword: {{ $a }}'),
      'web.yaml.gotmpl',
      '1',
      '2',
      maybe,
    ],
    [
      'the second of two',
      withValues('{{ $a := exec "a" (list "1") }}\nword: {{ print (exec "b" list) $a | sha1sum }}'),
      'web.yaml.gotmpl',
      '1',
      '2',
      maybe,
    ],
    [
      'a branch under it',
      withValues('{{ if exec "a" list }}\nword: one\n{{ else }}\nword: two\n{{ end }}'),
      'web.yaml.gotmpl',
      'one',
      'three',
      maybe,
    ],
    [
      'the other branch',
      withValues('{{ if exec "a" list }}\nword: one\n{{ else }}\nword: two\n{{ end }}'),
      'web.yaml.gotmpl',
      'two',
      'three',
      maybe,
    ],
    [
      'a branch within a line',
      withValues('word: a{{ if exec "a" list }}one{{ else }}two{{ end }}'),
      'web.yaml.gotmpl',
      'one',
      'three',
      maybe,
    ],
    [
      'a state value there',
      withValues('word: {{ if exec "a" list }}{{ .Values.region }}{{ end }}'),
      'env.yaml',
      'eu',
      'us',
      maybe,
    ],
    [
      'the text around it',
      withValues('word: one-{{ exec "a" list }}'),
      'web.yaml.gotmpl',
      'one',
      'two',
      maybe,
    ],
    [
      'a list that holds one',
      withValues('word: {{ list (exec "a" list) .Values.region | toJson | sha1sum }}'),
      'env.yaml',
      'eu',
      'us',
      maybe,
    ],
    [
      'a partial around it',
      {
        ...withValues('word: {{ include "tag" . | sha1sum }}'),
        '_a.tpl': '{{ define "tag" }}one-{{ exec "a" list }}{{ end }}',
      },
      '_a.tpl',
      'one',
      'two',
      maybe,
    ],
    [
      'a condition that rests on one',
      { 'helmfile.yaml.gotmpl': state('installed: {{ exec "a" (list "1") }}') },
      'helmfile.yaml.gotmpl',
      '1',
      '2',
      maybe,
    ],
    [
      'a namespace that rests on one',
      { 'helmfile.yaml.gotmpl': state('namespace: one-{{ exec "a" list }}') },
      'helmfile.yaml.gotmpl',
      'one',
      'two',
      maybe,
    ],
    [
      'a release under one',
      {
        'helmfile.yaml.gotmpl': state(
          '',
          '{{ if exec "a" (list "1") }}\n  - { name: c, chart: ./chart }\n{{ end }}',
        ),
      },
      'helmfile.yaml.gotmpl',
      '1',
      '2',
      ['c unknown'],
    ],
    [
      'a set beside one',
      { 'helmfile.yaml.gotmpl': state('set: [{ name: word, value: "one-{{ exec `a` list }}" }]') },
      'helmfile.yaml.gotmpl',
      'one',
      'two',
      maybe,
    ],
    [
      'an exec in valuesTemplate',
      {
        'helmfile.yaml': `values: [{ at: one }]\n${state('valuesTemplate: [{ word: "{{ exec `a` (list .Values.at) }}" }]')}`,
      },
      'helmfile.yaml',
      'one',
      'two',
      maybe,
    ],
    [
      'an exec in a file that tpl renders',
      {
        ...withValues('{{ tpl (readFile "in.txt") . }}'),
        'in.txt': 'word: {{ exec "a" (list .Values.region) }}',
      },
      'env.yaml',
      'eu',
      'us',
      maybe,
    ],
    [
      'an encrypted value in a map',
      { ...shared, 'web.yaml.gotmpl': 'word: {{ pick .Values "one" | toYaml | quote }}' },
      'secret.yaml',
      'data:aaa',
      'data:ccc',
      changed,
    ],
    [
      'an encrypted value that get reads',
      { ...shared, 'web.yaml.gotmpl': 'word: {{ .Values | get "one" "" }}' },
      'secret.yaml',
      'data:aaa',
      'data:ccc',
      changed,
    ],
    [
      'an encrypted value that a sub-helmfile is given',
      {
        ...shared,
        'helmfile.yaml': 'helmfiles: [top.yaml.gotmpl]',
        'top.yaml.gotmpl':
          'environments: { default: { secrets: [secret.yaml] } }\n---\nhelmfiles:\n  - path: sub.yaml\n    values:\n      - {{ toYaml .Values | nindent 8 }}',
        'sub.yaml': state('values: [web.yaml.gotmpl]'),
      },
      'secret.yaml',
      'data:aaa',
      'data:ccc',
      changed,
    ],
    [
      'an exec among state values',
      {
        ...withValues('word: {{ .Values.tag }}', 'values: [env.gotmpl]'),
        'env.gotmpl': 'tag: {{ exec "a" (list "1") }}',
      },
      'env.gotmpl',
      '1',
      '2',
      maybe,
    ],
    [
      'an encrypted value of one release among two',
      twoReaders,
      'secret.yaml',
      'data:aaa',
      'data:ccc',
      changed,
    ],
    ["another release's exec", inline, 'helmfile.yaml.gotmpl', '`a` list', '`a` (list `x`)', maybe],
    [
      'a variable that is not set',
      withValues('word: {{ requiredEnv "ONE" }}'),
      'web.yaml.gotmpl',
      'ONE',
      'TWO',
      maybe,
    ],
    ['the same variable', withValues('word: {{ requiredEnv "ONE" }}'), 'env.yaml', '1', '2', []],
    ['an encrypted value', own, 'secret.yaml', 'data:aaa', 'data:ccc', changed],
    ['one that the chart never reads', own, 'secret.yaml', 'data:bbb', 'data:ccc', []],
    ["sops's own keys", own, 'secret.yaml', 'mac: "', 'mac: "x', []],
    ['an encrypted state value', shared, 'secret.yaml', 'data:aaa', 'data:ccc', changed],
    ['one that nothing reads', shared, 'secret.yaml', 'data:bbb', 'data:ccc', []],
    [
      'a file that is encrypted whole',
      { ...own, 'secret.yaml': 'abcdef' },
      'secret.yaml',
      'abc',
      'xyz',
      maybe,
    ],
    ['a reference', withValues('word: ref+vault://a#b'), 'web.yaml.gotmpl', '#b', '#c', maybe],
    [
      'the file behind a reference',
      { ...withValues('word: ref+file://word.txt'), 'word.txt': 'a' },
      'word.txt',
      'a',
      'b',
      maybe,
    ],
    [
      'a remote values file',
      { 'helmfile.yaml': state('values: ["https://example.invalid/v1.yaml"]') },
      'helmfile.yaml',
      'v1',
      'v2',
      maybe,
    ],
    ['a remote sub-helmfile', sub, 'helmfile.yaml', 'v1', 'v2', ['<unknown> unknown']],
    ['its values', sub, 'helmfile.yaml', 'size: 1', 'size: 2', ['<unknown> unknown']],
    ['the same remote sub-helmfile', sub, 'helmfile.yaml', 'releases', '# Ours.\nreleases', []],
    ["a hook's script", hook, 'go.sh', '1', '2', changed],
    ["a hook's state value", hook, 'helmfile.yaml', 'at: 1', 'at: 2', changed],
    ['a state value beside it', hook, 'helmfile.yaml', 'other: 3', 'other: 4', []],
    [
      'a patch',
      { 'helmfile.yaml': state('jsonPatches: [patch.yaml]'), 'patch.yaml': 'a: 1' },
      'patch.yaml',
      '1',
      '2',
      changed,
    ],
  ]);
});

describe('what one side lacks', () => {
  const within = (...names: string[]) =>
    `environments: { ${names.map((name) => `${name}: {}`)} }\n---\n${state()}`;

  test('an environment', () => {
    const { report } = between(
      { ...chart, 'helmfile.yaml': within('dev', 'qa') },
      { 'helmfile.yaml': within('dev', 'prod') },
    );
    expect(briefly(report)).toEqual([
      'prod web added',
      'prod db added',
      'qa web removed',
      'qa db removed',
    ]);
  });

  test('an environment that is made up from its name', () => {
    const files = {
      ...chart,
      'helmfile.yaml.gotmpl': `environments:\n  {{ .Environment.Name }}:\n    values: ["envs/{{ .Environment.Name }}.yaml"]\n---\n${state()}`,
      'envs/dev.yaml': 'a: 1',
    };
    const { report } = between(files, { 'envs/qa.yaml': 'a: 1' });
    expect([briefly(report), report.notes]).toEqual([['qa web added', 'qa db added'], []]);
  });

  test('an entry file', () => {
    const files = { ...chart, 'old/helmfile.yaml': state().replaceAll('./', '../') };
    expect(briefly(between(files, { 'old/helmfile.yaml': null }).report)).toEqual([
      'web removed',
      'db removed',
    ]);
    expect(
      briefly(between(files, { 'old/helmfile.yaml': null, 'helmfile.yaml': state() }).report),
    ).toEqual([]);
  });

  test('a side that does not load leaves every release in doubt', () => {
    const [sound, broken] = [state(), state('wiat: true')];
    const now = between({ ...chart, 'helmfile.yaml': sound }, { 'helmfile.yaml': broken }).report;
    expect(briefly(now)).toEqual(['web unknown', 'db unknown']);
    expect(now.problems).toEqual([
      expect.stringMatching(/^helmfile.yaml does not load in default: helmfile.yaml:4: `wiat`/),
    ]);
    const then = between({ ...chart, 'helmfile.yaml': broken }, { 'helmfile.yaml': sound }).report;
    expect([briefly(then), then.problems]).toEqual([['web unknown', 'db unknown'], []]);
    expect(then.notes).toEqual([
      expect.stringContaining('does not load in default at the revision'),
    ]);
  });
});

test('a change tells its settings, values and objects, and what stays installed', () => {
  const { changes } = between(
    { ...chart, 'helmfile.yaml': state('namespace: a') },
    { 'helmfile.yaml': state('namespace: b\ntimeout: 5\nvalues: [{ word: "1", unread: 1 }]') },
  ).report;
  expect(changes).toMatchObject([
    {
      ...{ name: 'web', namespace: 'b', change: 'moved', leftInstalled: true },
      from: { name: 'web', namespace: 'a' },
      settings: [{ key: 'timeout', before: undefined, after: '5' }],
      values: [{ key: 'word', before: undefined, after: '"1"' }],
      objects: [{ change: 'changed', kind: 'ConfigMap', name: 'web', fields: ['data.word'] }],
      selector: 'name=web,namespace=b',
    },
  ]);
});

test('secrets are masked by key, by kind and by origin, in the report and in the documents', () => {
  const files = (round: string) => ({
    ...chart,
    'chart/templates/secret.yaml':
      'kind: Secret\nmetadata: { name: s }\nstringData: { file: "pin={{ .Values.pin }}" }\n',
    'chart/templates/all.yaml':
      'kind: ConfigMap\nmetadata: { name: all }\ndata: {{ toJson .Values.all }}\n',
    'helmfile.yaml.gotmpl': state(
      `values: [web.yaml.gotmpl]\nhooks: [{ events: [presync], command: login, args: [--password, hush-hook-${round}, "{{ env "OTHER" }}"] }]`,
      round === 'b' ? '  - { name: {{ env "OTHER" | replace "-" "" }}, chart: ./chart }' : '',
    ),
    'web.yaml.gotmpl': `pin: hush${round}\nword: shown-${round}\nall:\n  password: hush-key-${round}\n  url: "pg://me:hush-url-${round}@db"\n  made: {{ env "OTHER" | upper }}-${round}\n`,
  });
  const { report, mask } = between(files('a'), files('b'), { OTHER: 'hush-variable' });
  const documents = report.changes.flatMap((change) => documentsOf(change, mask));
  const withoutManifests = (key: string, value) =>
    /^(before|after)$/.test(key) && /^kind:/m.test(value) ? undefined : value;
  const shown = JSON.stringify(
    [report, documents.map(({ path, sides }) => [path, Object.values(sides(false))])],
    withoutManifests,
  );
  expect(report.changes[0].values.map(({ key }) => key).sort()).toEqual([
    'all.made',
    'all.password',
    'all.url',
    'pin',
    'word',
  ]);
  expect(shown).toContain('shown-b');
  expect(shown).not.toMatch(/hush/i);
});

test("a locked version's objects come from Helm's cache, which lies outside the repository", () => {
  const url = 'https://example.invalid';
  const archives = ['1.0.0', '1.1.0'].map((version) => ({
    version,
    bytes: packed({
      'Chart.yaml': `apiVersion: v2\nname: app\nversion: ${version}\n`,
      'templates/a.yaml': 'kind: A\nimage: app-{{ .Chart.Version }}\n',
    }),
  }));
  const app = archives.map(({ version, bytes }) => ({
    ...{ name: 'app', version, urls: [`app-${version}.tgz`] },
    digest: createHash('sha256').update(bytes).digest('hex'),
  }));
  const home = writeFiles({
    'config/repositories.yaml': stringify({ repositories: [{ name: 'acme', url }] }),
    'cache/repository/acme-index.yaml': stringify({ apiVersion: 'v1', entries: { app } }),
    ...Object.fromEntries(
      archives.map(({ version, bytes }) => [`cache/repository/app-${version}.tgz`, bytes]),
    ),
  });
  const lock = (version: string) =>
    stringify({ dependencies: [{ name: 'app', repository: url, version }] });
  const releases = [{ name: 'web', chart: 'acme/app', version: '^1.0.0' }];
  const { changes } = between(
    {
      'helmfile.yaml': stringify({ repositories: [{ name: 'acme', url }], releases }),
      'helmfile.lock': lock('1.0.0'),
    },
    { 'helmfile.lock': lock('1.1.0') },
    { HELM_CACHE_HOME: `${home}/cache`, HELM_CONFIG_HOME: `${home}/config` },
  ).report;
  expect(changes).toMatchObject([
    {
      change: 'changed',
      settings: [{ key: 'version', before: '1.0.0', after: '1.1.0' }],
      objects: [{ kind: 'A', fields: ['image'] }],
    },
  ]);
});

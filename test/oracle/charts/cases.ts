// Small charts that each show one of Helm's habits. `release` is laid over a release of `./chart`.
export interface ChartCase {
  files: Record<string, string | Buffer>;
  release?: object;
  /** What our message must say, where Helm fails. */
  fails?: RegExp;
}

const manifest = (name: string, more = '') =>
  `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n${more}`;

/** Prints each expression as one line of text, so that nothing in it need be valid YAML. */
const printing = (...expressions: string[]) =>
  `kind: Printed\n${expressions.map((one, index) => `line${index}: {{ toJson (${one}) }}`).join('\n')}\n`;
const showValues = printing('.Values', '.Chart.Name', '.Template.Name');

const chart = (
  template: string,
  files: Record<string, string> = {},
  rest: Partial<ChartCase> = {},
) => ({
  files: { 'chart/Chart.yaml': manifest('app'), 'chart/templates/a.yaml': template, ...files },
  ...rest,
});
const subchart = (path: string, name: string, values: string, more = '') => ({
  [`${path}/Chart.yaml`]: manifest(name, more),
  [`${path}/values.yaml`]: values,
  [`${path}/templates/show.yaml`]: showValues,
});
const failing = (template: string, fails: RegExp, files = {}, release = {}) =>
  chart(template, files, { fails, release });

const family = {
  'chart/Chart.yaml': manifest(
    'app',
    `dependencies:
  - {name: db, version: ^1, alias: main, condition: 'absent.x,main.on', import-values: [shared]}
  - {name: db, version: 1.x, alias: spare, tags: [extra, more]}
  - {name: cache, version: 1.0.0, tags: [extra], condition: cache.use, import-values: [{child: ports, parent: from.cache}]}
  - {name: lib, version: '*'}`,
  ),
  'chart/values.yaml':
    'global: {a: app, deep: {x: 1}}\nmain: {size: 2, gone: null}\nfrom: {cache: {http: 1}}\nempty:\n',
  ...subchart(
    'chart/charts/db',
    'db',
    'size: 1\ngone: here\nunset:\nglobal: {a: db, b: db, deep: {x: 2, z: 2}}\nexports: {shared: {told: true}}\n',
    'dependencies: [{name: disk, version: 1.0.0, condition: disk.use}]',
  ),
  ...subchart('chart/charts/db/charts/disk', 'disk', 'use: true\n'),
  ...subchart('chart/charts/cache', 'cache', 'ports: {http: 80, admin: 81}\n'),
  ...subchart('chart/charts/unlisted', 'unlisted', 'a: 1\n'),
  ...subchart('chart/charts/lib', 'lib', '', 'type: library'),
  'chart/charts/lib/templates/_lib.tpl':
    '{{ define "who" }}lib{{ end }}{{ define "only" }}{{ .Chart.Name }}{{ end }}',
  'chart/templates/_own.tpl': '{{ define "who" }}app{{ end }}{{ define "only" }} {{ end }}',
};
const showFamily = printing(
  '.Values',
  'include "who" .',
  'include "only" .',
  'keys .Subcharts | sortAlpha',
  '(index .Chart.Dependencies 0).Name',
);

const schema = {
  'chart/values.yaml': 'replicas: 1\n',
  'chart/values.schema.json': JSON.stringify({
    $schema: 'http://json-schema.org/draft-07/schema#',
    additionalProperties: false,
    properties: { replicas: { type: 'integer' }, name: { $ref: '#/definitions/name' } },
    definitions: { name: { type: 'string', pattern: '^(a+)+$' } },
  }),
};

export const cases: Record<string, ChartCase> = {
  'a repeated key in a file of values': chart(
    showValues,
    { 'v.yaml': 'a: 1\nm: {x: 1}\na: 2\nm: {y: 2}\n' },
    { release: { values: ['v.yaml'] } },
  ),
  'two documents in a file of values': chart(
    showValues,
    { 'v.yaml': 'a: 1\nm: {x: 1}\n---\na: 2\nm: {y: 2}\n' },
    { release: { values: ['v.yaml'] } },
  ),
  'text after the end of a document of values': chart(
    showValues,
    { 'v.yaml': '{"a": 1}}\n', 'chart/values.yaml': '  b: 1\nc: 2\n' },
    { release: { values: ['v.yaml'] } },
  ),
  'a key over two lines inside braces': failing(showValues, /A key must be on one line/, {
    'chart/values.yaml': 'a: {b\n  c: 1}\n',
  }),
  "a null as a key of a chart's values": failing(showValues, /no key that is null/, {
    'chart/values.yaml': 'a: {~: 1}\n',
  }),
  "a null as a key of a release's values": failing(
    showValues,
    /no key that is null/,
    { 'v.yaml': 'routes:\n  null: 1\n' },
    { values: ['v.yaml'] },
  ),
  'an empty schema': failing(showValues, /is not valid JSON/, { 'chart/values.schema.json': '' }),
  'the error of a text that cannot be decoded': chart(
    printing('fromYaml "a: ["', 'fromJson "x"', 'empty (fromYaml "[").Error'),
  ),
  'subcharts, by default': chart(showFamily, family),
  'subcharts, switched by tags and conditions': chart(showFamily, family, {
    release: {
      values: [
        {
          tags: { extra: false },
          cache: { use: true },
          main: { on: true, size: null, unset: null, extra: null, disk: { use: false } },
          global: { b: 'user', deep: { y: 3 } },
          empty: null,
        },
      ],
    },
  }),
  'a dependency in a folder beside the chart': chart(showValues, {
    'chart/Chart.yaml': manifest(
      'app',
      'dependencies: [{name: db, version: 1.x, repository: "file://../db"}]',
    ),
    ...subchart('db', 'db', 'size: 1\n'),
  }),
  'the dependencies of an older chart': chart(
    printing('.Values', '.Files.Get "requirements.yaml"'),
    {
      'chart/Chart.yaml': 'name: app\nversion: 1.0.0\n',
      'chart/requirements.yaml': 'dependencies: [{name: db, version: 1.0.0, alias: old}]\n',
      ...subchart('chart/charts/db', 'db', 'size: 1\n'),
    },
  ),
  'types from a file, from inline values and from set': chart(
    `${printing('.Values')}types: {{ range $key, $value := .Values }}{{ $key }}={{ kindOf $value }}/{{ $value }} {{ end }}`,
    {
      'v.yaml':
        'word: yes\nquoted: "yes"\non: 1\nbig: 10000000\nday: 2024-01-02\noctal: 010\nlist: [{a: 1}, no]\n',
      'text.txt': 'read',
    },
    {
      release: {
        values: ['v.yaml', { inline: 'yes', count: 3, fraction: 1.5 }],
        setString: [{ name: 'order', value: '1' }],
        set: [
          { name: 'order', value: '2' },
          { name: 'whole', value: '10000000' },
          { name: 'list[0].b', value: 'a,b{c}\\d' },
          { name: 'grid[1][1]', value: 'true' },
          { name: 'dotted\\.key', values: ['1', 'x'] },
          { name: 'file', file: 'text.txt' },
          { name: 'count', value: 'null' },
        ],
      },
    },
  ),
  'missing keys': chart(
    printing(
      '.Values.absent',
      '(.Values.absent).deeper',
      'hasKey (.Values.absent).deeper "x"',
      'tpl "a{{ .Values.absent }}b" .',
      'include "nil" . | len',
      '.Chart.Annotations.absent',
      'get .Values "absent"',
      'dig "a" "none" .Values.AsMap',
      'lookup "v1" "Secret" "" ""',
    ) + 'end: "{{ .Values.absent }}"\n{{ define "nil" }}{{ .Values.absent }}{{ end }}',
  ),
  'tpl and include see every definition': chart(
    printing(
      'tpl `{{ define "inner" }}i{{ end }}{{ include "outer" . }}{{ tpl "{{ include \\"inner\\" . }}" . }}` .',
      'include (print .Template.BasePath "/b.yaml") .',
    ),
    { 'chart/templates/b.yaml': 'kind: B{{ define "outer" }}o{{ end }}' },
  ),
  'a template sees what an earlier one has set': chart(printing('.Values.seen'), {
    'chart/templates/z.yaml': '{{ $_ := set .Values "seen" true }}',
  }),
  files: chart(
    printing(
      '.Files.Get "conf/a.ini"',
      '.Files.Get "absent"',
      '.Files.Lines "conf/a.ini"',
      '(.Files.Glob "conf/*.{ini,txt}").AsConfig',
      '(.Files.Glob "**.txt").AsSecrets',
      'len (.Files.Glob "conf/[!a]?txt")',
    ) + 'all: {{ range $name, $_ := .Files }}{{ $name }} {{ end }}',
    {
      'chart/.helmignore': '# comment\r\n*.bak\r\n/top\r\nskipped/\r\nconf/c*\r\n',
      'chart/templates/.hidden': 'not: [yaml',
      ...Object.fromEntries(
        [
          'conf/a.ini',
          'conf/b.txt',
          'conf/c.txt',
          'conf/deep/d.txt',
          'conf/top',
          'top',
          'x.bak',
          'conf/skipped/e',
        ].map((name) => [`chart/${name}`, `\ufeff${name}\nend\n`]),
      ),
    },
  ),
  'the built-in objects': chart(
    printing(
      '.Release',
      '.Capabilities.APIVersions',
      '.Capabilities.KubeVersion.GitVersion',
      'print .Capabilities.KubeVersion.Minor .Chart.AppVersion .Chart.IsRoot',
      '(index .Chart.Maintainers 0).Name',
      '.Chart.Keywords',
    ),
    {
      'chart/Chart.yaml': manifest(
        'app',
        'appVersion: 1.10\nkeywords: [a]\nmaintainers: [{name: m}]',
      ),
    },
  ),
  'capabilities that the release gives': chart(
    printing('.Capabilities.APIVersions.Has "x.test/v1"', '.Capabilities.KubeVersion.Version'),
    {},
    { release: { namespace: 'other', kubeVersion: '1.29.3', apiVersions: ['x.test/v1'] } },
  ),
  'decoding never fails': chart(
    printing(
      'fromYaml "a: yes\\n1: 2\\na: no"',
      'fromYaml ""',
      'fromYamlArray "[1, a]"',
      'hasKey (fromYaml "[1]") "Error"',
      'hasKey (fromYaml "a: [") "Error"',
      'len (fromJsonArray "{}")',
      'fromJson "null"',
      'fromToml "a = 1\\n[b]\\nc = 1.5"',
    ),
  ),
  'TOML and indented YAML': chart(
    printing('toToml .Values', 'toYamlPretty .Values', 'toYaml (list)', 'toYaml nil'),
    {
      'chart/values.yaml':
        'z: 1\n"a b": "x\\ty"\nlist: [1.5, {a: b}]\ntable: {inner: {k: true}, v: []}\nrows: [{n: 1e9, t: {u: v}}, {m: x}]\n',
    },
  ),
  'kinds are ordered, and hooks come last': chart(
    ['Zebra', 'Service', 'ValidatingWebhookConfiguration', 'Apple', 'Namespace']
      .map((kind) => `---\nkind: ${kind}\n`)
      .join('') +
      ['Test, pre-install', 'crd-install']
        .map((hook) => `---\nkind: Secret\nmetadata: {annotations: {helm.sh/hook: "${hook}"}}\n`)
        .join('') +
      '---\n# a comment alone\n---\n',
    { 'chart/templates/NOTES.txt': 'not: [yaml', 'chart/crds/a.yaml': 'kind: Left' },
  ),
  'chance spoils only its own field': chart(
    'kind: Secret\ndata:\n  made: {{ randAlphaNum 9 | b64enc }}\n  part: "at {{ now }}"\n  plain: {{ b64enc "a" }}\n',
  ),
  'what chance makes is not empty': chart(
    '{{ $ca := genCA "x" 1 }}{{ with $ca.Cert | b64enc }}{{ cat "ca:" . | trim }}{{ end }}\n' +
      'word: {{ if randAlpha 3 | quote }}some{{ else }}none{{ end }}\n' +
      'none: {{ randAlpha 3 | regexFind "[0-9]" | empty }}\nsame: {{ eq (randAlpha 3) "1" | not }}\n',
  ),
  'a schema that is met': chart(showValues, schema, { release: { values: [{ name: 'aaa' }] } }),
  'a schema that is not met': failing('', /replicas must be integer/, schema, {
    values: [{ replicas: 1.5, name: `${'a'.repeat(99)}!` }],
  }),
  "a subchart's schema": failing('', /db\.size must be string/, {
    ...subchart('chart/charts/db', 'db', 'size: 1\n'),
    'chart/charts/db/values.schema.json': '{"properties": {"size": {"type": "string"}}}',
  }),
  required: failing(
    '\n{{ required "Give a host" .Values.host }}',
    /app\/templates\/a.yaml:2: Give a host/,
  ),
  'a fault in the notes': failing('', /NOTES.txt:1: .*stop/, {
    'chart/templates/NOTES.txt': '{{ fail "stop" }}',
  }),
  'a field of nil': failing('{{ .Values.image.tag }}', /no `.tag` in nil/),
  'a function of helmfile': failing('{{ if false }}{{ env "HOME" }}{{ end }}', /no function `env`/),
  'output that is not YAML': failing('kind: A\n  b: [', /a.yaml: It gives no valid manifest/),
  'output that is no object': failing('just words', /must be a map/),
  'values for a subchart that are no map': failing(
    '',
    /subchart db must be a map/,
    subchart('chart/charts/db', 'db', ''),
    { values: [{ db: true }] },
  ),
  'another Kubernetes': failing('', /needs Kubernetes <1.20/, {
    'chart/Chart.yaml': manifest('app', 'kubeVersion: <1.20'),
  }),
  'a library chart': failing('', /library chart/, {
    'chart/Chart.yaml': manifest('app', 'type: library'),
  }),
  'a pattern that .helmignore cannot have': failing('', /"\*\*\/x"/, {
    'chart/.helmignore': '**/x',
  }),
};

// Values held against their chart. The oracle tests hand the same cases to the real helmfile and Helm.
import type { Case } from '../fixture';

const config = (data: string) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: web}\ndata:\n  ${data.replaceAll('\n', '\n  ')}\n`;

const chart = (folder: string, data: string, values = '', more = '') => `
=== ${folder}/Chart.yaml
apiVersion: v2
name: ${folder.split('/').at(-1)}
version: 1.0.0
${more}
=== ${folder}/values.yaml
${values}
=== ${folder}/templates/config.yaml
${config(data)}`;

/** One release, whose file of values is `values`. */
const web = (values: string, rest: string, release = 'web') => `
releases:
  - name: ${release}
    chart: ./web
    values: [web.yaml]
=== web.yaml
${values}
${rest}`;

const unused = (key: string) => `‹warning unused-value|${key}›`;
const notString = (text: string) => `‹warning not-a-string|${text}›`;

const plain = chart(
  'web',
  `a: "{{ .Values.replicaCount }} {{ .Values.image.repository }}:{{ .Values.image.tag }}"
{{- if .Values.ingress.enabled }}
b: "{{ .Values.ingress.className }}{{ range .Values.ingress.hosts }} {{ .host }}{{ end }}"
{{- end }}
c: {{ toYaml .Values.resources | quote }}`,
  'replicaCount: 1\nimage: {repository: web, tag: a}\ningress: {enabled: false}\nresources: {}\nextra: {}\nold: 1',
);

const reading = (data: string, helpers = '') =>
  `${chart('web', data)}\n=== web/templates/_helpers.tpl\n${helpers}\n`;

const withSubchart = `${chart(
  'web',
  'a: b',
  '',
  'dependencies:\n  - {name: db, alias: store, version: 1.0.0, condition: store.enabled, tags: [data]}',
)}${chart('web/charts/db', 'a: "{{ .Values.size }} {{ .Values.global.region }}"', 'size: 1')}`;

const unusedKeys: Case[] = [
  {
    name: 'a key that shares a word with the right one',
    fixture: web(`${unused('replicas')}: 2`, plain),
    says: 'The chart `web` 1.0.0 never reads `replicas`, so it has no effect. Did you mean `replicaCount`?',
    fixed: 'replicaCount: 2',
  },
  {
    name: 'a misspelt key in an item of a list',
    fixture: web(`ingress:\n  hosts:\n    - ${unused('hots')}: a`, plain),
    says: '`ingress.hosts[0].hots`',
    fixed: '- host: a',
  },
  {
    name: 'a key that is indented too little',
    fixture: web(`image:\n  repository: a\n${unused('tag')}: b # why\nreplicaCount: 2`, plain),
    fixed: 'image:\n  repository: a\n  tag: b # why\nreplicaCount: 2',
  },
  {
    name: 'a key that is indented too little below an empty one, with CRLF',
    fixture: web(
      `image:\r\n${unused('tag')}: b\r\n`,
      chart('web', 'a: {{ quote (.Values.image).tag }}'),
    ),
    fixed: 'image:\r\n  tag: b\r\n',
  },
  {
    name: 'a map that is indented too far',
    fixture: web(`image:\n  ${unused('ingress')}:\n    hosts:\n    - host: a\n  tag: b`, plain),
    fixed: 'image:\n  tag: b\ningress:\n  hosts:\n  - host: a\n',
  },
  {
    name: 'a move takes along a parent that would be left null',
    fixture: web(`image:\n  ${unused('className')}: a\nreplicaCount: 2`, plain),
    fixed: '\nreplicaCount: 2\ningress:\n  className: a\n',
  },
  {
    name: 'a dotted key',
    fixture: web(`${unused('image.tag')}: b`, plain),
    says: 'Dots in a key do not nest it.',
    fixed: 'image:\n  tag: b',
  },
  {
    name: 'inline values and set',
    fixture: `
releases:
  - name: web
    chart: ./web
    values:
      - image:
          tag: a
        ${unused('repository')}: b
    set:
      - {name: ingress.hosts[0].${unused('hst')}, value: a}
      - {name: ${unused('imgae')}.tag, value: a}
${plain}`.replace(/\{name: (ingress.*), value: a\}/, '{name: "$1", value: a}'),
    fixed: '          tag: a\n          repository: b\n',
  },
  {
    name: 'a key in a template of values, and one that came from the state values',
    fixture: `
=== helmfile.yaml.gotmpl
values:
  - web: {installed: true, ${unused('replica')}: 2}
---
releases:
  - name: web
    chart: ./web
    installed: {{ .Values.web.installed }}
    values: [web.yaml.gotmpl]
=== web.yaml.gotmpl
{{ toYaml .Values.web }}
image:
  ${unused('tags')}: {{ .Release.Name }}
${plain}`,
  },
  {
    name: 'keys that are declared, read under another setting, or passed on whole',
    fixture: web(
      'old: 2\nextra: {a: 1}\ningress: {className: a}\nresources: {any: {thing: 1}}',
      plain,
    ),
  },
  {
    name: 'a key that only the schema declares',
    fixture: web('own: 1', `${plain}\n=== web/values.schema.json\n{"properties": {"own": {}}}\n`),
  },
  {
    name: 'keys that hold anchors',
    fixture: web(
      'x-tag: &tag a\ncommon:\n  size: &size\n    cpu: 1\nimage: {tag: *tag}\nresources: *size\n' +
        `${unused('other')}: *tag`,
      plain,
    ),
  },
  {
    name: 'a file that two charts share',
    fixture: `
releases:
  - {name: web, chart: ./web, values: [common.yaml]}
  - {name: api, chart: ./api, values: [common.yaml]}
=== common.yaml
replicaCount: 2
port: 1
${unused('neither')}: 1
${plain}${chart('api', 'a: "{{ .Values.port }}"')}`,
  },
  {
    name: 'a file that a chart of another environment shares',
    fixture: `
=== helmfile.yaml.gotmpl
environments: {web: {}, api: {}}
---
releases:
  - {name: app, chart: "./{{ .Environment.Name }}", values: [common.yaml]}
=== common.yaml
replicaCount: 2
port: 1
${plain}${chart('api', 'a: "{{ .Values.port }}"')}`,
    real: ['-e', 'web', 'template', '--skip-deps'],
  },
  {
    name: 'a file that is shared with a release that is switched off, or with a chart that we cannot see',
    fixture: `
releases:
  - {name: web, chart: ./web, values: [a.yaml, b.yaml]}
  - {name: off, chart: ./web, values: [a.yaml], installed: false}
  - {name: far, chart: "git::https://example.com/a.git@chart?ref=1", values: [b.yaml]}
=== a.yaml
one: 1
=== b.yaml
two: 2
${plain}`,
    real: false,
  },
  {
    name: 'subcharts, their aliases, conditions, tags and globals',
    fixture: web(
      `store: {enabled: false, size: 2, ${unused('sise')}: 3}\ntags: {data: true, ${unused('dta')}: true}\nglobal: {region: a, ${unused('regoin')}: b}\n${unused('db')}: {size: 2}`,
      withSubchart,
    ),
  },
  {
    name: 'a key that a text for tpl reads',
    fixture: web(
      `host: "a.{{ .Values.domain }}"\nplain: ‹warning unrendered-template|"{{ .Values.never }}"›\ndomain: b\n${unused('never')}: c\nfromFile: d`,
      `${reading('a: {{ tpl (.Values.host | default "") . }}\nb: {{ quote .Values.plain }}\nc: {{ tpl (.Files.Get "c.txt") . | trim }}')}=== web/c.txt\n{{ .Values.fromFile }}\n`,
    ),
  },
  {
    name: 'keys that are read through helpers, variables, merges and computed names',
    fixture: web(
      `a: {x: 1, ${unused('one')}: 1}\nb: {x: 1, ${unused('two')}: 1}\nwebPort: 1\n${unused('apiPort')}: 1\ndeep: {er: {leaf: 1, ${unused('three')}: 1}}\nsites: {any: {url: a, ${unused('four')}: 1}}`,
      reading(
        `{{- $both := mergeOverwrite (deepCopy .Values.a) .Values.b }}
a: "{{ include "x" (list $ $both) }} {{ index .Values (printf "%sPort" "web") }}"
b: "{{ include "at" (dict "path" "deep.er.leaf" "root" $) }}{{ range $name, $site := .Values.sites }}{{ $site.url }}{{ end }}"`,
        `{{ define "x" }}{{ (index . 1).x }}{{ end }}
{{ define "at" }}{{ $v := .root.Values }}{{ range splitList "." .path }}{{ $v = index $v . }}{{ end }}{{ $v }}{{ end }}`,
      ),
    ),
  },
  {
    name: 'keys that are read after the chart has moved them',
    fixture: web(
      `a: {x: 1}\nb: {later: 1, ${unused('never')}: 1}\nc: {z: 1}`,
      reading(
        '{{- $_ := merge .Values.a .Values.b }}{{ $_ = set $ "c" .Values.c }}\na: "{{ .Values.a.x }}{{ .Values.a.later }}{{ .c.z }}"',
      ),
    ),
  },
  {
    name: 'defaults that a loop merges into each entry',
    fixture: web(
      `sites: {one: {}}\nbase: {url: a, port: 1, ${unused('never')}: 1}`,
      reading(
        'a: "{{ range .Values.sites }}{{ (merge . $.Values.base).url }}{{ end }}{{ .Values.sites.one.port }}"',
      ),
    ),
  },
  {
    name: 'keys that a recursion or a computed path may reach',
    fixture: web(
      'tree: {next: {next: {next: {next: {next: {leaf: 1}}}}}}\npath: [a, b, c, d, e]\nfar: {a: {b: {c: {d: {e: 1}}}}}',
      reading(
        'a: "{{ include "down" .Values.tree }}{{ $v := .Values.far }}{{ range .Values.path }}{{ $v = index $v . }}{{ end }}{{ $v }}"',
        '{{ define "down" }}{{ .leaf }}{{ with .next }}{{ include "down" . }}{{ end }}{{ end }}',
      ),
    ),
  },
  {
    name: 'a key whose mere presence switches something on',
    fixture: web(
      'probe: {any: 1}',
      reading('a: "{{ with .Values.probe }}probe {{ .path }}{{ end }}"'),
    ),
  },
];

const schema = (json: object, folder = 'web') =>
  `\n=== ${folder}/values.schema.json\n${JSON.stringify(json)}\n`;

const schemas: Case[] = [
  {
    name: 'a wrong type, a wrong choice and a wrong item',
    fixture: web(
      'replicaCount: ‹values-schema|two›\nold: ‹values-schema|c›\ningress:\n  hosts:\n    - host: ‹values-schema|A›',
      plain +
        schema({
          properties: {
            replicaCount: { anyOf: [{ type: 'integer' }, { type: 'null' }] },
            old: { enum: ['a', 'b'] },
            ingress: {
              properties: { hosts: { items: { properties: { host: { pattern: '^[a-z]+$' } } } } },
            },
          },
        }),
    ),
    says: '`replicaCount` must be integer, or must be null.',
  },
  {
    name: 'a key that the schema forbids gets the suggestion, and no second diagnostic',
    fixture: web(
      'image:\n  ‹values-schema|tga›: b',
      plain +
        schema({
          properties: {
            image: { properties: { repository: {}, tag: {} }, additionalProperties: false },
          },
        }),
    ),
    fixed: '  tag: b',
  },
  {
    name: 'a missing value, at its map or at the release',
    fixture: web(
      '‹values-schema|image›:\n  tag: b',
      plain + schema({ required: ['name'], properties: { image: { required: ['digest'] } } }),
      '‹values-schema|web›',
    ),
    says: "`image` must have required property 'digest'",
  },
  {
    name: "a subchart's schema, for a value in set",
    fixture: `
releases:
  - name: web
    chart: ./web
    set: [{name: store.size, value: ‹values-schema|large›}]
${withSubchart}${schema({ properties: { size: { type: 'integer' } } }, 'web/charts/db')}`,
  },
  {
    name: 'the schema of a subchart that is off',
    fixture: web(
      'store: {enabled: false, size: large}',
      withSubchart + schema({ properties: { size: { type: 'integer' } } }, 'web/charts/db'),
    ),
  },
  {
    name: 'a remote reference leaves the rest of the schema in force',
    fixture: web(
      'old: 2\nreplicaCount: ‹values-schema|two›',
      plain +
        schema({
          properties: {
            old: { not: { $ref: 'https://example.com/a.json#/b' } },
            replicaCount: { type: 'integer' },
          },
        }),
    ),
    real: false,
  },
];

const errors: Case[] = [
  {
    name: 'required, at the empty value',
    fixture: web(
      'on: true\nhost: ‹chart-error|""›',
      chart(
        'web',
        '{{ if index .Values "true" }}a: {{ required "Set the host." .Values.host }}{{ end }}',
      ),
    ),
    says: 'The chart of `web` would fail: Set the host.',
  },
  {
    name: 'required, at the map that lacks the value',
    fixture: web(
      '‹chart-error|db›:\n  user: a',
      chart('web', 'a: {{ .Values.db.user }}{{ required "No name." .Values.db.name }}'),
    ),
  },
  {
    name: 'required, at the release',
    fixture: web(
      'a: b',
      chart('web', 'a: {{ .Values.a }}{{ required "No name." .Values.name }}'),
      '‹chart-error|web›',
    ),
  },
  {
    name: 'fail, at the value that its condition rests on',
    fixture: web(
      'a: b\ntls:\n  mode: ‹chart-error|off-ish›\n  port: 1',
      chart(
        'web',
        'a: "{{ .Values.a }}{{ .Values.tls.port }}"\n{{ if ne .Values.tls.mode "on" }}{{ fail "Bad mode." }}{{ end }}',
      ),
    ),
  },
  {
    name: 'a wrong type, and not the switch above it',
    fixture: web('ingress:\n  enabled: true\n  hosts:\n    - ‹chart-error|example.com›', plain),
    says: 'There is no `.host` in a string.',
  },
  {
    name: 'output that is not YAML',
    says: 'would fail: It gives no valid manifest, at line 6 of its output.',
    fixture: web(
      'a: b\ntitle: ‹chart-error|"one: two"›',
      chart('web', 'a: {{ .Values.a }}\nb: {{ .Values.title }}'),
    ),
  },
  {
    name: 'output that is not YAML, in a template that also asks the cluster',
    fixture: web(
      'title: ‹chart-error|"one: two"›',
      chart(
        'web',
        '{{ if .Capabilities.APIVersions.Has "a/v1" }}a: b{{ end }}\nb: {{ .Values.title }}',
      ),
    ),
  },
  {
    name: 'a value that the arguments for Helm may give',
    fixture: `helmDefaults:\n  args: [--set, name=a]${web('', chart('web', 'a: {{ required "No name." .Values.name }}'))}`,
    real: false,
  },
  {
    name: 'a subchart that is given no map',
    fixture: web('store: ‹chart-error|true›', withSubchart),
  },
  {
    name: 'a message that quotes a secret',
    fixture: web(
      'password: ‹chart-error|hunter2›',
      chart('web', '{{ fail (printf "%s is weak" .Values.password) }}'),
    ),
    says: '******** is weak',
  },
  {
    name: 'a chart that cannot be loaded',
    fixture: `releases:\n  - {name: web, chart: ‹chart-error|./web›}\n=== web/Chart.yaml\nname: web\n`,
    says: 'needs a version',
  },
  {
    name: 'what depends on the cluster',
    fixture: web(
      '',
      chart(
        'web',
        `{{ if not (lookup "v1" "Secret" "a" "b") }}{{ fail "a" }}{{ end }}
{{ if not (.Capabilities.APIVersions.Has "a/v1") }}{{ fail "b" }}{{ end }}
{{ if semverCompare ">1.20-0" .Capabilities.KubeVersion.Version }}{{ fail "c" }}{{ end }}
{{ if ne .Release.Namespace "kube-system" }}{{ fail "d" }}{{ end }}`,
        '',
        'kubeVersion: "<1.0.0"',
      ),
    ),
    real: false,
  },
  {
    name: 'the version that the release gives',
    fixture: `releases:\n  - {name: ‹chart-error|web›, chart: ./web, kubeVersion: 1.30.0}${chart('web', '{{ if semverCompare ">1.20-0" .Capabilities.KubeVersion.Version }}{{ fail "Too new." }}{{ end }}')}`,
  },
  {
    name: 'the APIs of a connected cluster',
    fixture: `releases:\n  - {name: ‹chart-error|web›, chart: ./web, kubeContext: a}\n  - {name: other, chart: ./web, kubeContext: b}${chart('web', '{{ if not (.Capabilities.APIVersions.Has "a/v1") }}{{ fail "No CRD." }}{{ end }}')}`,
    clusters: {
      a: { kubeVersion: 'v1.34.0', apiVersions: ['v1'] },
      b: { kubeVersion: 'v1.34.0', apiVersions: ['a/v1'] },
    },
    real: false,
  },
];

const pod = `${chart('web', '{{- toYaml .Values.data | nindent 2 }}', 'data: {a: b}')}
=== web/templates/pod.yaml
apiVersion: v1
kind: Pod
metadata:
  name: web
  annotations: {{ toJson .Values.annotations }}
spec:
  containers:
    - image: "web:{{ .Values.tag }}"
      ports: [{containerPort: {{ .Values.port }}}]
      env:
        - {name: QUOTED, value: {{ quote .Values.port }}}
        - {name: OWN, value: 1}
        {{- range $name, $value := .Values.env }}
        - {name: {{ $name }}, value: {{ $value }}}
        {{- end }}
`;

const strings: Case[] = [
  {
    name: 'numbers and booleans where Kubernetes needs a string',
    fixture: web(
      `port: 1\ndata: {PORT: ${notString('1')}, b: "1"}\nannotations: {scrape: ${notString('yes')}}`,
      pod,
    ),
    says: 'as a number in `data.PORT` of its `ConfigMap`',
    fixed: 'PORT: "1"',
  },
  {
    name: 'a string that the chart prints without quotes',
    fixture: web(`env: {A: ${notString('"8080"')}, B: '"8080"'}`, pod),
    says: 'The chart adds no quotes',
  },
  {
    name: 'a tag that loses its spelling',
    fixture: web(`tag: ${notString('6.10')}\nport: 6.10`, pod),
    says: '`6.10` is read as a number, and becomes `6.1`.',
    fixed: 'tag: "6.10"',
  },
  {
    name: 'a tag that gets an exponent',
    fixture: web(`tag: ${notString('20240101')}`, pod),
    says: 'becomes `2.0240101e+07`',
  },
  { name: 'a tag that keeps its spelling', fixture: web('tag: 6.1', pod) },
  {
    name: 'a version among the state values',
    fixture: `
=== helmfile.yaml.gotmpl
values:
  - versions: {web: ${notString('1.0')}}
---
releases:
  - {name: web, chart: ./chart, version: "{{ .Values.versions.web }}"}
`,
  },
  {
    name: 'a number that an action prints',
    fixture: `
releases:
  - {name: web, chart: ./web, values: [web.yaml.gotmpl]}
=== web.yaml.gotmpl
data:
  PORT: ${notString('{{ add 1 2 }}')}
${pod}`,
    fixed: 'PORT: "{{ add 1 2 }}"',
  },
];

export const chartValues = [...unusedKeys, ...schemas, ...errors, ...strings];

import { echoing, gotmpl, web, type CaseWithEffect } from './common';

const output = (text: string) => `‹warning mangled-output|${text}›`;
const lost = (text: string) => `‹warning lost-value|${text}›`;
const unseen = (text: string) => `‹warning unseen-value|${text}›`;
const set = (item: string) => `${web}\n    set: [${item}]\n${echoing}`;
const setting = (text: string) => `‹warning mangled-set|${text}›`;
const reading = `${web}\n    values: [v.gotmpl]`;
const all = `=== v.gotmpl\n{{ toYaml .Values }}\n${echoing}`;
const values =
  "values: [{ map: { a: { b: 1 }, c: 2 }, list: [a, b], none: null, color: '#fff', off: false, key: 'ref+echo://word' }]";
const printing = (template: string) =>
  `${values}\n---\n${reading}\n=== v.gotmpl\n${template}\n${echoing}`;

const outputs: CaseWithEffect[] = [
  {
    name: 'a printed map',
    fixture: printing(`a: ${output('{{ .Values.map | quote }}')}`),
    fixed: '{{ .Values.map | toJson }}',
    prints: '"a":"map[a:map[b:1] c:2]"',
  },
  {
    name: 'a printed list',
    fixture: printing(`a: ${output('{{ .Values.list }}')}`),
    fixed: '{{ .Values.list | toJson }}',
    prints: '"a":["a b"]',
  },
  {
    name: 'a printed null',
    fixture: printing(`a: x-${output('{{ .Values | getOrNil "gone" }}')}`),
    prints: 'x-\\u003cno value\\u003e',
  },
  {
    name: 'a text that starts a comment',
    fixture: printing(`a: ${output('{{ .Values.color }}')}`),
    fixed: '{{ .Values.color | quote }}',
    prints: '"a":null',
  },
  {
    name: 'several lines between quotes',
    fixture: printing(`a: "${output('{{ join "\\n" .Values.list }}')}"`),
    prints: '"a":"a b"',
  },
  {
    name: 'a wrong verb',
    fixture: printing(`a: x${output('{{ printf "%s" .Values.map.c }}')}`),
    prints: '%!s(int=2)',
  },
  {
    name: 'an encoded reference',
    fixture: printing(`a: ${output('{{ .Values.key | b64enc }}')}`),
    prints: btoa('ref+echo://word'),
  },
  {
    name: 'toYaml without nindent',
    fixture: printing(`a:\n  ${output('{{ toYaml .Values.map }}')}`),
    prints: '{"a":{"a":null,"b":1},"c":2}',
  },
  {
    name: 'too small an nindent',
    fixture: printing(`x:\n  z: ${output('{{- toYaml .Values.map | nindent 2 }}')}`),
    says: '`nindent 4`',
    prints: '"c":2,"z":null',
  },
  {
    name: 'a default over false',
    fixture: printing(`a: {{ .Values | getOrNil "off" | ${output('default true')} }}`),
    prints: '"a":true',
  },
  {
    name: 'values that are printed soundly',
    fixture: printing(
      [
        'a: {{ toJson .Values.list }} # {{ .Values.map }}',
        'b: {{ print "[a b]" | quote }}',
        'c: "{{ .Values.color }}"',
        'd: |\n  color: {{ .Values.color }}',
        'e:\n  {{ toYaml .Values.map.a }}',
        'f: {{- toYaml .Values.list | nindent 0 }}',
        'g:\n{{ toYaml .Values.map | indent 2 }}',
        'h: {{ .Values | get "off" true }}',
      ].join('\n'),
    ),
    prints: '"e":{"b":1},"f":["a","b"],"g":{"a":{"b":1},"c":2},"h":false',
  },
  {
    name: 'an id with a zero in front, and a mode',
    fixture: `${web}\n    values: [{ account: ‹warning not-a-string|012345›, defaultMode: 0644 }]\n${echoing}`,
    prints: '"account":5349',
  },
  {
    name: 'words that Helm takes for booleans',
    fixture: `${web}\n    values: [v.yaml]\n=== v.yaml\n‹warning not-a-string|on›: push\ncountry: ‹warning not-a-string|NO›\nenabled: no\n${echoing}`,
    prints: '{"country":false,"enabled":false,"true":"push"}',
  },
  {
    name: 'a date in inline values, and in a file',
    fixture: `${web}\n    values: [a: ‹warning not-a-string|2024-01-31›, v.yaml]\n=== v.yaml\nb: 2024-01-31\n${echoing}`,
    prints: '"a":"2024-01-31T00:00:00Z","b":"2024-01-31"',
  },
];

const merges: CaseWithEffect[] = [
  {
    name: 'a second document of state values',
    fixture: `values: [env.yaml]\n${reading}\n=== env.yaml\n---\na: 1\n---\n${lost('b')}: 2\n---\n${all}`,
    prints: '{"a":1}',
  },
  {
    name: 'a second document after a reference',
    fixture: `${reading}\n=== v.gotmpl\na: ref+echo://word\n---\n${lost('b')}: 2\n${echoing}`,
    prints: '{"a":"word"}',
  },
  {
    name: 'a null over the top-level values',
    fixture: `values: [a: { b: 1 }]\nenvironments: { default: { values: [env.yaml] } }\n---\n${reading}\n=== env.yaml\na: { b: ${lost('~')} }\n${all}`,
    says: '`a.b` keeps it',
    prints: '{"a":{"b":1}}',
  },
  {
    name: 'a null within one list',
    fixture: `environments: { default: { values: [a: 1, a: null] } }\n---\n${reading}\n${all}`,
    prints: '{"a":null}',
  },
  {
    name: 'a null in a helmfiles item',
    fixture: `helmfiles: [{ path: sub.yaml, values: [a: ${lost('null')}] }]\n=== sub.yaml\nvalues: [a: 1]\n${reading}\n${all}`,
    prints: '{"a":1}',
  },
  {
    name: 'an empty key over a map of state values',
    fixture: `environments: { default: { values: [a: { b: 1 }, env.yaml] } }\n---\n${reading}\n=== env.yaml\n${lost('a')}:\n  # b: 2\n${all}`,
    prints: '{"a":null}',
  },
  {
    name: "an empty key over a map of a release's values",
    fixture: `${web}\n    values: [{ a: { b: 1 }, c: { d: 1 } }, v.yaml]\n=== v.yaml\n${lost('a')}:\nc: null\ne:\n${echoing}`,
    prints: '"a":null',
  },
  {
    name: 'an empty map over state values',
    fixture: `values: [a: { b: 1 }]\nenvironments: { default: { values: [{ a: ${lost('{}')}, c: {} }] } }\n---\n${reading}\n${all}`,
    prints: '{"a":{"b":1},"c":{}}',
  },
  {
    name: "an empty map over a release's values",
    fixture: `${web}\n    values: [{ a: { b: 1 }, c: {} }, { a: ${lost('{}')}, c: { d: 1 } }]\n${echoing}`,
    prints: '{"a":{"b":1},"c":{"d":1}}',
  },
  {
    name: 'valuesTemplate after values',
    fixture: `${web}\n    values: [a: 1]\n    valuesTemplate: [{ ${lost('a')}: '{{ .Release.Name }}', b: 2 }]\n${echoing}`,
    prints: '{"a":1,"b":2}',
  },
  {
    name: 'setTemplate after set',
    fixture: `${web}\n    set: [{ name: a, value: x }]\n    setTemplate: [{ name: ${lost('a')}, value: y }]\n${echoing}`,
    prints: '{"a":"x"}',
  },
  {
    name: 'values over the valuesTemplate of a release template',
    fixture: `templates: { t: { valuesTemplate: [a: 1] } }\n${web}\n    values: [a: 2]\n    inherit: [template: t]\n`,
  },
];

const lookups: CaseWithEffect[] = [
  {
    name: 'a lookup of what an earlier file of the list sets',
    fixture: `environments: { default: { values: [a: 1, env.gotmpl] } }\n---\n${reading}\n=== env.gotmpl\na: {{ ${unseen('dig "a" 2 .Values')} }}\n${all}`,
    says: 'overwrites it with the default',
    prints: '{"a":2}',
  },
  {
    name: 'a default that a later file of the list replaces',
    fixture: `environments: { default: { values: [env.gotmpl, a: 1] } }\n---\n${reading}\n=== env.gotmpl\na: {{ .Values | get "a" 2 }}\n${all}`,
    prints: '{"a":1}',
  },
  {
    name: 'a lookup of what an earlier part sets',
    fixture: `environments: { default: { values: [a: 1] } }\n---\nenvironments: { default: { values: [env.gotmpl] } }\n---\n${reading}\n=== env.gotmpl\nb: {{ .Values | get "a" 2 }}\n${all}`,
    prints: '{"a":1,"b":1}',
  },
  {
    name: 'a lookup in the part that names the base',
    fixture: `${gotmpl}\nbases: [base.yaml]\n${web}\n    values: [a: {{ ${unseen('hasKey .Values "a"')} }}]\n=== base.yaml\nvalues: [a: 1]\n${echoing}`,
    prints: '{"a":false}',
  },
  {
    name: 'a default that makes room for the command line',
    fixture: `${gotmpl}\nvalues:\n  - a: {{ .Values | get "a" 1 }}\n---\n${web}\n`,
  },
  {
    name: 'a lookup of a top-level value in .Environment.Values',
    fixture: `values: [a: 1]\n${reading}\n=== v.gotmpl\na: {{ .Environment.Values | ${unseen('get "a" 2')} }}\n${echoing}`,
    prints: '{"a":2}',
  },
  {
    name: "a lookup of the includer's value",
    fixture: `values: [a: { b: 1 }]\nhelmfiles: [sub.yaml]\n=== sub.yaml\n${reading}\n=== v.gotmpl\na: {{ $.Values | ${unseen('get "a.b" 2')} }}\n${echoing}`,
    says: 'no state values from `helmfile.yaml`',
    prints: '{"a":2}',
  },
  {
    name: "a lookup of a sub-helmfile's value",
    fixture: `helmfiles: [sub.yaml]\n${reading}\n=== sub.yaml\nenvironments: { default: { values: [a: 1] } }\n=== v.gotmpl\na: {{ .Values | ${unseen('get "a" 2')} }}\n${echoing}`,
    prints: '{"a":2}',
  },
  {
    name: 'a lookup of a key that is written with dots',
    fixture: `values: [a.b: 1]\n${reading}\n=== v.gotmpl\na: {{ .Values | ${unseen('get "a.b" 2')} }}\n${echoing}`,
    prints: '{"a":2}',
  },
  {
    name: "a sub-helmfile's environment under the includer's values",
    fixture: `values: [{ ${unseen('a')}: 3, b: 1, c: 3 }]\nhelmfiles: [{ path: sub.yaml, values: [c: 2] }]\n=== sub.yaml\nenvironments: { default: { values: [{ a: 1, b: 1 }] } }\n---\n${reading}\n${all}`,
    prints: '{"a":1,"b":1,"c":2}',
  },
  {
    name: "a sub-helmfile's default under the includer's environment",
    fixture: `environments: { default: { values: [${unseen('a')}: 3] } }\nhelmfiles: [sub.yaml]\n=== sub.yaml\nvalues: [a: 1]\n${reading}\n${all}`,
    prints: '{"a":1}',
  },
];

const sets: CaseWithEffect[] = [
  {
    name: 'a dot within a key',
    fixture: set(
      `{ name: ${setting('a.k8s.io/b')}, value: x }, { name: 'c.k8s\\.io/d', value: x }`,
    ),
    prints: '{"a":{"k8s":{"io/b":"x"}},"c":{"k8s.io/d":"x"}}',
  },
  {
    name: 'a backslash in a value',
    fixture: set(`{ name: a, value: ${setting("'\\d+'")} }, { name: b, value: '\\\\d+' }`),
    prints: '{"a":"d+","b":"\\\\d+"}',
  },
  {
    name: "a list in Helm's notation",
    fixture: set(`{ name: a, value: ${setting("'{x,y}'")} }`),
    prints: '"a":"{x,y}"',
  },
  {
    name: 'a null for a value',
    fixture: set(`{ name: a, value: ${setting('null')} }`),
    prints: 'values: {}',
  },
  {
    name: 'one name twice',
    fixture: set(`{ name: a, value: x }, { name: ${setting('a')}, value: z }`),
    prints: '{"a":"z"}',
  },
  {
    name: 'both value and values',
    fixture: set(`{ name: a, value: x, ${setting('values')}: [y] }`),
    prints: '{"a":"x"}',
  },
];

export const losses = [...outputs, ...merges, ...lookups, ...sets];

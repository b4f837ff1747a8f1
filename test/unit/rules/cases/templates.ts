import type { Case } from '../fixture';
import { gotmpl, web } from './common';
import { messages } from './messages';

const values = 'values:\n  - { image: { tag: a }, domain: b }\n---';

export const templates: Case[] = [
  ...messages,
  {
    name: 'a misspelt function',
    fixture: `${gotmpl}\n${web}\n    namespace: {{ "A" | ‹template-syntax|lowr› }}\n`,
    fixed: '| lower }}',
  },
  {
    name: 'a function of Helm, in a branch not taken',
    fixture: `${gotmpl}\n${web}\n{{ if false }}{{ ‹template-syntax|lookup› "a" }}{{ end }}\n`,
    says: 'function of Helm',
  },
  {
    name: 'a misspelt key',
    fixture: `${gotmpl}\n${values}\n${web}\n    namespace: {{ .Values.image.‹template-error|tga› }}\n`,
    says: '`.Values.image` has no key `tga`. Did you mean `tag`?',
    fixed: '.image.tag }}',
  },
  {
    name: 'default after a missing key',
    fixture: `${gotmpl}\n${web}\n    namespace: {{ .Values.‹template-error|a›.b | default "x" | quote }}\n`,
    fixed: '{{ .Values | get "a.b" "x" | quote }}',
  },
  {
    name: 'default before a missing key',
    fixture: `${gotmpl}\n${web}\n    namespace: {{ quote (default (lower "X") $.Values.‹template-error|a›) }}\n`,
    fixed: '($.Values | get "a" (lower "X"))',
  },
  {
    name: 'a value of the same part',
    fixture: `${gotmpl}\nvalues:\n  - a: b\n${web}\n    namespace: {{ .Values.‹template-error|a› }}\n`,
    says: 'set too late',
  },
  {
    name: 'a value of another environment',
    fixture: `${gotmpl}\nenvironments:\n  dev: {}\n  prod:\n    values: [{ a: b }]\n---\n${web}\n    namespace: {{ .Values.‹template-error|a› }}\n`,
    says: 'The environment `prod` sets it. Set it for the others too, or under the top-level `values`. (In environment `dev`.)',
    real: ['-e', 'dev', 'list'],
  },
  {
    name: 'a value of the includer',
    fixture: `values: [{ a: b }]\nhelmfiles: [sub.yaml.gotmpl]\n=== sub.yaml.gotmpl\n${web}\n    namespace: {{ .Values.‹template-error|a› }}\n`,
    says: '`helmfile.yaml` has it',
  },
  {
    name: 'a missing value in an orphan',
    orphan: true,
    fixture: `=== apps.yaml.gotmpl\n${web}\n    namespace: {{ .Values.‹warning template-error|a› }}\n`,
    real: ['--state-values-set', 'a=b', 'template'],
  },
  {
    name: 'an action in a comment',
    fixture: `${gotmpl}\n# {{ .Values.‹template-error|a› }}\n${web}\n`,
    says: 'YAML comment',
  },
  {
    name: 'a missing key under an unknown condition',
    fixture: `${gotmpl}\n${web}\n{{ if exec "true" (list) }}\n    namespace: {{ .Values.a }}\n{{ end }}\n`,
  },
  {
    name: 'a key that trim markers pull into a comment',
    fixture: `${gotmpl}\n${web}\n    # why\n    {{- /* now */ -}}\n    ‹warning swallowed-line|wait: true›\n`,
    fixed: '/* now */}}',
  },
  {
    name: 'a comment that a template continues',
    fixture: `${gotmpl}\n# for {{ .Environment.Name -}} note: a\n${web}\n`,
  },
  {
    name: 'a value lost to an earlier error',
    fixture: `${gotmpl}\nenvironments:\n  default:\n    ‹wrong-type|- a: b›\n---\n${web}\n    namespace: {{ .Values.a }}\n`,
  },
  {
    name: 'a missing value after an unrelated error',
    fixture: `${gotmpl}\nvalues: []\nhelmDefaults: { ‹unknown-key|wiat›: true }\n---\n${web}\n    namespace: {{ .Values.‹template-error|a› }}\n`,
  },
  {
    name: 'a variable from an earlier part',
    fixture: `${gotmpl}\n{{ $a := "b" }}\nvalues: []\n---\n${web}\n    namespace: {{ ‹template-syntax|$a› }}\n`,
    says: 'across a `---` line',
  },
  {
    name: 'a misspelt define',
    fixture: `${gotmpl}\n${web}\n    namespace: {{ include ‹template-error|"spcae"› . }}\n=== _a.tpl\n{{ define "space" }}a{{ end }}`,
    fixed: 'include "space"',
  },

  {
    name: '.Release at the start of a value',
    fixture: `${gotmpl}\n${web}\n    namespace: {{ .‹template-error|Release›.Name }}-a # why\n`,
    fixed: "namespace: '{{`{{ .Release.Name }}`}}-a' # why",
  },
  {
    name: '.Release inside a path',
    fixture: `${gotmpl}\n${web}\n    values:\n      - v/{{ .‹template-error|Release›.Name }}.yaml\n=== v/web.yaml\n`,
    fixed: '- v/{{`{{ .Release.Name }}`}}.yaml',
  },
  {
    name: '.Release in a flow list',
    fixture: `${gotmpl}\n${web}\n    values: [v/{{ .‹template-error|Release›.Name }}.yaml]\n=== v/web.yaml\n`,
    fixed: "['v/{{`{{ .Release.Name }}`}}.yaml']",
  },
  {
    name: '.Release in quotes',
    fixture: `${gotmpl}\n${web}\n    namespace: "{{ .‹template-error|Release›.Name }}"\n`,
    fixed: '"{{`{{ .Release.Name }}`}}"',
  },
  {
    name: '.Release.Version in a values template',
    fixture: `${web}\n    values: [v.yaml.gotmpl]\n=== v.yaml.gotmpl\na: {{ .Release.‹template-error|Version› }}\n`,
    fixed: '.Release.ChartVersion',
  },
  {
    name: 'a values template that fails for one release',
    fixture: `${web}\n    labels: { tier: a }\n    values: [v.yaml.gotmpl]\n  - name: api\n    chart: ./chart\n    values: [v.yaml.gotmpl]\n=== v.yaml.gotmpl\na: {{ .Release.Labels.‹template-error|tier› }}\n`,
    says: 'for the release `api`',
  },
  {
    name: 'the values template of a disabled release',
    fixture: `values: [{ api: { enabled: false } }]\n${web}\n  - name: api\n    chart: ./chart\n    condition: api.enabled\n    values: [v.yaml.gotmpl]\n=== v.yaml.gotmpl\na: {{ .Values.api.port }}\n`,
  },
  {
    name: 'a missing key in a hook',
    fixture: `${web}\n    hooks:\n      - events: [prepare]\n        command: echo\n        args: ['{{ .Release.Version }}', '{{ .Values.‹template-error|a› }}']\n`,
  },
  {
    name: 'a misspelt field in a hook',
    fixture: `hooks:\n  - events: [prepare]\n    command: echo\n    args: ['{{ .Event.Name }}', '{{ .Environment.‹template-error|Nmae› }}']\n${web}\n`,
    fixed: '.Environment.Name',
  },
  {
    name: '.Values in a top-level hook',
    fixture: `hooks:\n  - events: [prepare]\n    command: echo\n    args: ['{{ .‹template-error|Values›.a }}']\n${web}\n`,
  },

  {
    name: 'an unset variable',
    fixture: `${gotmpl}\n${web}\n    namespace: {{ requiredEnv ‹warning missing-env|"SPACE"› }}\n`,
    real: false,
  },
  {
    name: 'a variable that is set',
    variables: { SPACE: 'a' },
    fixture: `${gotmpl}\n${web}\n    namespace: {{ requiredEnv "SPACE" }}\n    env: [{ name: a, value: SPACE }]\n`,
  },
  {
    name: 'an unset variable under env',
    fixture: `${web}\n    env: [{ name: a, value: ‹warning missing-env|SPACE› }]\n`,
    real: ['list'],
  },

  {
    name: 'a template in a plain file',
    fixture: `${web}\n    namespace: ‹template-in-plain-yaml|{{ .Environment.Name }}›\n    labels: { a: '{{ .Release.Name }}' }\n`,
    fixed: "'{{`{{ .Release.Name }}`}}'",
  },
  {
    name: 'a template in a plain sub-helmfile',
    fixture: `helmfiles: ["sub.yaml"]\n=== sub.yaml\n${web}\n    namespace: ‹template-in-plain-yaml|{{ .Environment.Name }}›\n`,
    fixed: '["sub.yaml.gotmpl"]',
  },
  {
    name: 'a template in a file that a glob matches',
    fixture: `helmfiles: [sub*.yaml]\n=== sub.yaml\n${web}\n    namespace: ‹template-in-plain-yaml|{{ .Environment.Name }}›\n`,
    fixed: '[sub*.yaml*]',
  },
  {
    name: 'a template in plain values',
    fixture: `${web}\n    values: [v.yaml]\n=== v.yaml\na: ‹template-in-plain-yaml|{{ .Release.Name }}›\n`,
    fixed: '[v.yaml.gotmpl]',
  },
  {
    name: 'a template in a plain file that is rendered',
    variables: { HELMFILE_RENDER_YAML: 'true' },
    fixture: `${web}\n    namespace: {{ .Environment.Name }}\n`,
  },
  {
    name: 'a template in a plain file under 0.x',
    helmfileVersion: '0.171.0',
    fixture: `${web}\n    namespace: ‹warning template-in-plain-yaml|{{ .Environment.Name }}›\n`,
    real: false,
  },
  {
    name: 'a quoted template that stays literal',
    fixture: `${web}\n    kubeContext: ‹warning template-in-plain-yaml|'{{ .Environment.Name }}'›\n`,
  },
  {
    name: "a template for the chart's own use",
    fixture: `${web}\n    values:\n      - host: '{{ .Release.Name }}.{{ .Values.env }}'\n`,
  },
  {
    name: 'exec in a plain file',
    fixture: `${web}\n    labels:\n      a: '{{ ‹hint runs-on-load|exec "true" (list)› }}'\n`,
  },
  {
    name: 'values that parting the file will bring into view',
    fixture: `${gotmpl}\nenvironments:\n  default: { values: [a: 1] }\n‹part-order|releases›:\n  - { name: web, chart: ./chart, version: "{{ .Values.a }}" }\n`,
  },
  {
    name: '`.Values` inside a range of strings',
    fixture: `${gotmpl}\nvalues: [ns: shop]\n---\nreleases:\n{{ range list "a" "b" }}\n  - { name: {{ . }}, chart: ./chart, namespace: {{ .‹template-error|Values›.ns }} }\n{{ end }}\n`,
    fixed: '{{ $.Values.ns }}',
  },
  {
    name: '`.Environment` inside a `with` of a map',
    fixture: `${gotmpl}\n${web}\n{{ with dict "a" 1 }}\n    namespace: {{ .‹template-error|Environment›.Name }}\n{{ end }}\n`,
    fixed: '{{ $.Environment.Name }}',
  },
];

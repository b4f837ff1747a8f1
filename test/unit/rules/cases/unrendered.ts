import { echoing, gotmpl, web, type CaseWithEffect } from './common';

const mark = (text: string) => `‹warning unrendered-template|${text}›`;
const plain = (text: string) => `‹warning template-in-plain-yaml|${text}›`;
const escaped = (action: string) => `'{{\`{{ ${action} }}\`}}'`;
const region = 'values: [region: west]\n---';

export const unrendered: CaseWithEffect[] = [
  {
    name: 'an inline value that the chart does not render',
    fixture: `${web}\n    values:\n      - host: ${mark("'{{ .Release.Name }}'")}\n${echoing}`,
    says: 'the chart does not call `tpl` on it',
    fixed: 'valuesTemplate:',
    prints: '"host":"{{ .Release.Name }}"',
  },
  {
    name: 'an inline value that the chart renders',
    fixture: `${web}\n    values:\n      - rendered: '{{ .Release.Name }}'\n${echoing}`,
    prints: 'rendered: "web"',
  },
  {
    name: "a state value in what the chart's tpl renders",
    fixture: `${region}\n${web}\n    values:\n      - rendered: ${mark("'in {{ .Values.region }}'")}\n${echoing}`,
    says: 'sees no state value such as `region`',
    prints: 'rendered: "in "',
  },
  {
    name: 'a state value for a chart that is not at hand',
    fixture: `${region}\n${web}\n    values:\n      - host: ${mark("'{{ .Values.region }}'")}\n`,
  },
  {
    name: "a state value that the release's values have too",
    fixture: `${region}\n${web}\n    values:\n      - { region: east, rendered: '{{ .Values.region }}' }\n${echoing}`,
    prints: 'rendered: "east"',
  },
  {
    name: 'an escaped action under set',
    fixture: `${gotmpl}\n${web}\n    set:\n      - name: host\n        value: ${mark(escaped('.Release.Name'))}\n${echoing}`,
    fixed: 'setTemplate:',
    prints: '"host":"{{ .Release.Name }}"',
  },
  {
    name: 'a plain values file, for a chart that is not at hand',
    fixture: `${web}\n    values: [v.yaml]\n=== v.yaml\nhosts: [${mark('"{{ .Environment.Name }}.shop"')}]\n`,
    fixed: '[v.yaml.gotmpl]',
  },
  {
    name: 'a key and a block in a plain values file',
    fixture: `${web}\n    values: [v.yaml]\n=== v.yaml\n${mark('"{{ .Release.Name }}"')}: 1\n${mark('script')}: |\n  echo {{ .Release.Namespace }}\n${echoing}`,
    prints: 'echo {{ .Release.Namespace }}',
  },
  {
    name: 'an escaped action in a values template',
    fixture: `${web}\n    values: [v.gotmpl]\n=== v.gotmpl\nhost: ${mark(escaped('.Release.Name'))}\n${echoing}`,
    says: 'Remove the escape',
    prints: '"host":"{{ .Release.Name }}"',
  },
  {
    name: 'a call that reads no data',
    fixture: `${web}\n    values: [a: ${mark("'{{ randAlphaNum 8 }}'")}, b: '{{ now }}']\n${echoing}`,
    prints: '"a":"{{ randAlphaNum 8 }}"',
  },
  {
    name: 'a file that a values template reads',
    fixture: `${web}\n    values: [v.gotmpl]\n=== v.gotmpl\na: ${mark('{{ readFile "a.txt" | quote }}')}\n=== a.txt\n{{ .Release.Name }}\n${echoing}`,
    says: 'Pass it through `tpl`',
    prints: '"a":"{{ .Release.Name }}',
  },
  {
    name: 'the key of a label',
    fixture: `${web}\n    labels: { ${plain("'{{ .Environment.Name }}'")}: a }\n`,
    real: ['list'],
    prints: '{{ .Environment.Name }}:a',
  },
  {
    name: 'the actions of other programs',
    fixture: `${web}\n    values: [v.yaml]\n=== v.yaml\na: "{{ $labels.pod }} {{ .CommonLabels.Values }}"\nb: "{{ range .Alerts }}{{ .Values.B }}{{ end }}"\nc: '{{ with secret "a" }}{{ env "HOME" }}{{ end }}'\nd: "{{ pod }} {{ .metadata.name }}"\n${echoing}`,
  },

  {
    name: 'a state value that only helmfile could render',
    fixture: `values: [env.yaml]\n---\n${web}\n=== env.yaml\nhost: ${mark(`'{{ env "HOST" }}'`)}\n`,
    fixed: '[env.yaml.gotmpl]',
  },
  {
    name: 'a state value that reads another, and gets to the chart',
    fixture: `values: [env.yaml]\n---\n${web}\n    values: [v.gotmpl]\n=== env.yaml\ndomain: a\nhost: ${mark("'web.{{ .Values.domain }}'")}\n=== v.gotmpl\nhost: {{ quote .Values.host }}\n${echoing}`,
    prints: '"host":"web.{{ .Values.domain }}"',
  },
  {
    name: 'a state value that a template renders',
    fixture: `values: [host: '{{ .Environment.Name }}']\n---\n${web}\n    values: [v.gotmpl]\n=== v.gotmpl\nhost: {{ tpl .Values.host . }}\n${echoing}`,
    prints: '"host":"default"',
  },
  {
    name: 'a state value that the second pass renders',
    fixture: `${gotmpl}\nvalues: [env.yaml]\n---\n${web}\n    valuesTemplate: [host: '{{ .Values.host }}']\n=== env.yaml\nhost: '{{ .Environment.Name }}'\n${echoing}`,
    prints: '"host":"default"',
  },

  {
    name: 'settings of a plain file',
    fixture: `helmDefaults: { args: [${plain("'--description={{ .Environment.Name }}'")}] }\n${web}\n    description: ${plain("'{{ .Environment.Name }}'")}\n`,
    real: ['list'],
  },
  {
    name: 'an inline patch',
    fixture: `${web}\n    strategicMergePatches:\n      - { apiVersion: v1, kind: ConfigMap, metadata: { name: a }, data: { b: ${plain("'{{ .Release.Name }}'")}, c: '{{ $labels.pod }}' } }\n=== chart/templates/a.yaml\napiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\n`,
    prints: "b: '{{ .Release.Name }}'",
  },
  {
    name: "a repository's address in a plain file",
    fixture: `repositories: [{ name: a, url: ‹template-in-plain-yaml|'{{ print "http://" .Environment.Name }}'› }]\n${web}\n`,
    real: ['template'],
  },
  {
    name: 'an escaped version of a dependency',
    fixture: `${gotmpl}\n${web}\n    dependencies: [{ chart: ./side, version: ‹unrendered-template|${escaped('.Values.version')}› }]\n=== side/Chart.yaml\n{ apiVersion: v2, name: side, version: 1.0.0 }\n`,
    real: ['template'],
  },
];

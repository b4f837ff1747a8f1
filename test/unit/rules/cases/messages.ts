// Messages that name a known remedy, or say why a value that is set is not seen. Where no fix makes
// the remedy, a sound case after the message shows that it works.
import type { Case } from '../fixture';
import { gotmpl, web } from './common';

const inValues = (text: string, more = '') =>
  `${web}\n    values: [v/v.yaml.gotmpl]\n=== v/v.yaml.gotmpl\n${text}\n${more}`;
const readsA = '    namespace: {{ .Values.‹template-error|a› }}\n';
const environment = (fields: string) => `environments:\n  default: { ${fields} }\n---\n`;
const twoFiles = '=== a.yaml\na: x\n=== b.yaml.gotmpl\nb: {{ .Values.a }}\n';
const marked = twoFiles.replace('.Values.a', '.Values.‹template-error|a›');
const sops = 'a: ENC[x]\nsops: { mac: x }\n';

const remedies: Case[] = [
  {
    name: "Prometheus's variable",
    fixture: inValues('summary: "{{ ‹template-syntax|$labels›.instance }} is down"'),
    says: "If it is Prometheus's, escape the action, as in {{`{{ … }}`}}",
    fixed: '"{{`{{ $labels.instance }}`}} is down"',
  },
  {
    name: "Grafana's legend",
    fixture: inValues('legend: "{{‹template-syntax|pod›}}"'),
    says: 'another program',
    fixed: '"{{`{{pod}}`}}"',
  },
  {
    name: "Alertmanager's field",
    fixture: inValues('title: "{{ .‹template-error|CommonLabels›.alertname }}"'),
    says: 'another program',
    fixed: '{{`{{ .CommonLabels.alertname }}`}}',
  },
  {
    name: 'a misspelt variable',
    fixture: inValues('{{ $name := "a" }}\na: {{ ‹template-syntax|$nmae› }}'),
    fixed: 'a: {{ $name }}',
  },
  {
    name: 'a variable after its block',
    fixture: inValues('{{ range $value := list 1 }}{{ end }}\na: {{ ‹template-syntax|$value› }}'),
    says: 'to the `end` of that block',
  },
  {
    name: '.Files.Get',
    fixture: inValues('a: {{ .‹template-error|Files›.Get "a.txt" }}', '=== v/a.txt\nx'),
    says: 'read a file with `readFile "path"`',
    fixed: 'a: {{ readFile "a.txt" }}',
  },
  {
    name: "a chart's own object",
    fixture: inValues('a: "{{ .Chart.‹template-error|Name› }}"'),
    says: "`.Chart.Name` exists only in a chart's templates.",
  },
  {
    name: '.Environment.Secrets',
    fixture: `values: [a: x]\n${inValues('a: {{ $.Environment.‹template-error|Secrets›.a }}')}`,
    says: 'Read them from `.Values`.',
    fixed: 'a: {{ $.Values.a }}',
  },
  {
    name: 'exclude for except',
    fixture: `templates: { a: { wait: true } }\n${web}\n    inherit: [{ template: a, ‹unknown-key|exclude›: [labels] }]\n`,
    fixed: 'except: [labels]',
  },
  {
    name: 'the keys of Chart.yaml in dependencies',
    fixture: `${web}\n    dependencies:\n      - ‹unknown-key|name›: ./chart\n        version: 1.0.0\n        ‹unknown-key|repository›: https://example.com\n`,
    says: 'Write `chart`, with `repository/name` or a path.',
    fixed: '- chart: ./chart',
  },
  {
    name: 'an action in a comment after a value',
    fixture: inValues('b: "#" # was {{ .Values.‹template-error|a› }}'),
    says: 'has no key `a`. helmfile runs an action in a YAML comment too',
  },
  {
    name: 'a number sign in a string',
    fixture: inValues('a: "x # {{ .Values.‹template-error|a› }}"'),
    says: 'has no key `a`. Set it',
  },
  {
    name: 'a late read in a comment',
    fixture: `${gotmpl}\n${web}\n    # namespace: {{ .‹template-error|Release›.Name }}\n`,
    says: 'is rendered. helmfile runs an action in a YAML comment too',
  },
  {
    name: 'a variable in a comment',
    fixture: inValues('# {{ requiredEnv ‹warning missing-env|"A"› }}'),
    says: 'YAML comment',
    real: false,
  },
  {
    name: 'lines that an action prints out of a comment',
    fixture: inValues('a: 1\n‹yaml-syntax|#› {{ list 1 | toYaml | nindent 0 }}'),
    says: 'YAML comment',
  },
  {
    name: 'the same in a later line of the comment',
    fixture: inValues('a: 1\n‹yaml-syntax|#› b:\n#  {{- list 1 | toYaml | nindent 0 }}'),
    says: 'YAML comment',
  },
  {
    name: 'keys that an action prints out of a comment',
    fixture: `${gotmpl}\nvalues: [m: { ‹unknown-key|replicas›: 1 }]\n---\n${web}\n    # values: {{ toYaml .Values.m | nindent 4 }}\n`,
    says: 'is not a key of a release. helmfile runs an action in a YAML comment too',
  },
  {
    name: 'readFile from the wrong folder',
    fixture: inValues('a: {{ readFile ‹missing-file|"a.txt"› }}', '=== a.txt\nx'),
    says: 'The path starts from `v`, where the values file is. Did you mean `../a.txt`?',
  },
  {
    name: 'readFile in a base',
    fixture: `bases: [b/b.yaml.gotmpl]\n${web}\n=== b/b.yaml.gotmpl\nnamespace: {{ readFile ‹missing-file|"a.txt"› }}\n=== b/a.txt\nx`,
    says: 'starts from the working folder, where the state file is. Did you mean `b/a.txt`?',
  },
  {
    name: 'a values file in helmfile.d',
    fixture: `=== helmfile.d/a.yaml\n${web.replace('./', '../')}\n=== helmfile.d/values.yaml\n‹unknown-key|replicas›: 1\nimage: a\n`,
    says: 'helmfile reads every YAML file in `helmfile.d` as a state file.',
  },
  {
    name: 'a values template that a glob of sub-helmfiles matches',
    fixture: `helmfiles: [s/*]\n=== s/values.yaml.gotmpl\n‹unknown-key|host›: {{ .‹template-error|Release›.Name }}\n`,
    says: 'helmfile reads every file that `s/*` matches as a state file.',
  },
  {
    name: 'a misspelt section in helmfile.d',
    fixture: `=== helmfile.d/a.yaml\n‹unknown-key|relases›: []\n`,
    says: 'Did you mean `releases`?',
  },
  ...['.Values.web.enabled', 'Values.web.enabled', '"{{ .Values.web.enabled }}"'].map(
    (condition) => ({
      name: `the condition ${condition}`,
      fixture: `values: [web: { enabled: true }]\n${web}\n    condition: ‹invalid-condition|${condition}›\n`,
      says: 'Write `web.enabled`.',
      fixed: 'condition: web.enabled\n',
    }),
  ),
  {
    name: 'a reference in place of a path',
    fixture: `values: [‹missing-file|ref+file://a.yaml›]\n${web}\n=== a.yaml\n`,
    says: 'helmfile takes `ref+file://a.yaml` for the path of a file here',
  },
];

const lateReads: Case[] = [
  {
    name: '.Release under values',
    fixture: `${gotmpl}\n${web}\n    values:\n      - a: {{ .‹template-error|Release›.Name }}\n`,
    says: 'move it to `valuesTemplate`',
    fixed: 'valuesTemplate:',
  },
  {
    name: '.Release under set',
    fixture: `${gotmpl}\n${web}\n    set:\n      - name: a\n        value: {{ .‹template-error|Release›.Name }}\n`,
    says: 'move it to `setTemplate`',
    fixed: 'setTemplate:',
  },
  {
    name: '.Release where nothing renders again',
    fixture: `${gotmpl}\n${web}\n    description: {{ .‹template-error|Release›.Name }}\n`,
    says: 'This place is never rendered again.',
  },
  {
    name: '.Release in state values',
    fixture: `values: [v.yaml.gotmpl]\n${web}\n=== v.yaml.gotmpl\na: {{ .‹template-error|Release›.Name }}\n`,
    says: 'does not exist in state values',
  },
  {
    name: '.HelmfileCommand outside a hook',
    fixture: `${gotmpl}\n${web}\n    namespace: {{ .‹template-error|HelmfileCommand› }}\n`,
    says: '`.HelmfileCommand` exists only in the `command` and `args` of a hook.',
  },
  {
    name: '.HelmfileCommand in the condition around a hook',
    fixture: `${gotmpl}\n${web}\n    hooks:\n      - { events: [prepare], command: echo }\n{{ if eq .‹template-error|HelmfileCommand› "sync" }}\n      - { events: [prepare], command: echo }\n{{ end }}\n`,
    says: 'exists only in the `command` and `args` of a hook.',
  },
  {
    name: ".HelmfileCommand in a hook's arguments",
    fixture: `${gotmpl}\nhooks:\n  - events: [prepare]\n    command: echo\n    args:\n      - {{ .‹template-error|HelmfileCommand› }}\n${web}\n`,
    fixed: "- '{{`{{ .HelmfileCommand }}`}}'",
  },
];

const unseen: Case[] = [
  {
    name: 'a value of an earlier file in the same list',
    fixture: `${environment('values: [a.yaml, b.yaml.gotmpl]')}${web}\n${marked}`,
    says: '`a.yaml` sets it, but the values files of one part are rendered apart, and do not see each other. List this file in a new part, after `---`, or use `mergeStrategy: fallback`',
  },
  {
    name: 'the same in a new part',
    fixture: `${environment('values: [a.yaml]')}${environment('values: [b.yaml.gotmpl]')}${web}\n${twoFiles}`,
  },
  {
    name: 'the same under fallback',
    fixture: `${environment('mergeStrategy: fallback, values: [a.yaml, b.yaml.gotmpl]')}${web}\n${twoFiles}`,
  },
  {
    name: 'a secret that a values template reads',
    fixture: `${environment('secrets: [s.yaml], values: [b.yaml.gotmpl]')}${web}\n=== s.yaml\n${sops}${marked}`,
    says: '`s.yaml` has it, but secrets are merged in after',
    real: false,
  },
  {
    name: "a secret of another environment's",
    fixture: `${gotmpl}\nenvironments:\n  dev: { secrets: [dev.yaml] }\n  prod: { secrets: [prod.yaml] }\n---\n${web}\n${readsA}=== dev.yaml\n${sops}=== prod.yaml\n${sops.replace('a:', 'other:')}`,
    says: 'The secrets of the environment `dev` have it. Add it to `prod.yaml` with sops.',
    real: false,
  },
  {
    name: 'a value of the template itself',
    fixture: `values: [b.yaml.gotmpl]\n${web}\n=== b.yaml.gotmpl\na: x\nb: {{ .Values.‹template-error|a› }}\n`,
    says: 'cannot read its own output',
  },
  {
    name: 'a value of the state file, in the values of a helmfiles item',
    fixture: `values: [a.yaml]\n---\nhelmfiles: [{ path: s.yaml, values: [b.yaml.gotmpl] }]\n=== s.yaml\n${web}\n${marked}`,
    says: 'without any state values',
  },
  {
    name: 'a value in the second document of a values file',
    fixture: `${gotmpl}\nvalues: [v.yaml]\n---\n${web}\n${readsA}=== v.yaml\nb: x\n---\n‹warning lost-value|a›: x\n`,
    says: '`v.yaml` sets it after a `---`, and helmfile reads only the first document',
  },
  {
    name: 'a value in an earlier document of the same part',
    fixture: `${gotmpl}\nvalues: [a: x]\n--- # releases\n${web}\n${readsA}`,
    says: '`--- # releases` does not start a new part',
  },
  {
    name: 'a value in a later part',
    fixture: `${gotmpl}\n${web}\n${readsA}---\nvalues: [a: x]\n`,
    says: 'in a part that is read after this one',
  },
  {
    name: 'a value in a base of the same part',
    fixture: `${gotmpl}\nbases: [b.yaml]\n${web}\n${readsA}=== b.yaml\nvalues: [a: x]\n`,
    says: 'Put `---` after `bases`.',
  },
  {
    name: 'a value in an earlier base',
    fixture: `bases: [a.yaml, b.yaml.gotmpl]\n=== a.yaml\nvalues: [a: x]\n=== b.yaml.gotmpl\n${web}\n${readsA}`,
    says: 'Name them in two `bases` lists',
  },
  {
    name: 'the same in two lists',
    fixture: `bases: [a.yaml]\n---\nbases: [b.yaml.gotmpl]\n=== a.yaml\nvalues: [a: x]\n=== b.yaml.gotmpl\n${web}\n    namespace: {{ .Values.a }}\n`,
  },
  {
    name: 'a value under a map that a later file empties',
    fixture: `${gotmpl}\nvalues: [db: { a: x }, db: null, db: { host: x }]\n---\n${web}\n    namespace: {{ .Values.db.‹template-error|a› }}\n`,
    says: 'sets it, but that is lost',
  },
  {
    name: "a value in another of the release's files",
    fixture: `${web}\n    values: [a.yaml, b.yaml.gotmpl]\n${marked}`,
    says: '`a.yaml` sets it for the chart of `web`, but helmfile looks only at state values here',
  },
  {
    name: "a default of the chart's",
    fixture: inValues('b: {{ .Values.‹template-error|a› }}', '=== chart/values.yaml\na: x\n'),
    says: '`chart/values.yaml` sets it for the chart of `web`',
  },
  {
    name: 'a key that only holds the missing value',
    fixture: inValues('a: {{ .Values.‹template-error|a› }}'),
    says: 'has no key `a`. Set it',
  },
  {
    name: "a condition in the release's values",
    fixture: `${web}\n    condition: ‹invalid-condition|web.enabled›\n    values: [web: { enabled: true }]\n`,
    says: 'sets it for the chart of `web`',
  },
  {
    name: 'a value of the file before it in helmfile.d',
    fixture: `=== helmfile.d/a.yaml\nvalues: [a: x]\n=== helmfile.d/b.yaml.gotmpl\n${web.replace('./', '../')}\n${readsA}`,
    says: 'The state values of `helmfile.d/a.yaml` have it, but each state file has its own.',
  },
];

export const messages = [...remedies, ...lateReads, ...unseen];

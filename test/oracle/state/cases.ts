// Small workspaces, one for each thing that helmfile does unexpectedly. The binary supplies the
// answer; `exit` is the pinned helmfile's, and only guards against a fixture that has stopped testing
// what it was written for.
import type { Flags } from './compare';

export type Case = [name: string, exit: 0 | 1 | 3, files: Record<string, string>, flags?: Flags];

const release = (name: string, more = '') => `releases:\n- {name: ${name}, chart: r/c, ${more}}\n`;
const plain = (text: string, more = {}) => ({ 'helmfile.yaml': text, ...more });
const templated = (text: string, more = {}) => ({ 'helmfile.yaml.gotmpl': text, ...more });
const a = release('a');
const b = release('b');
/** A last part that shows an expression in a label. */
const show = (expression = '.Values') =>
  `---\nreleases:\n- name: a\n  chart: r/c\n  labels:\n    seen: {{ ${expression} | toJson | quote }}\n`;
const prod = { environment: 'prod' };
const repository = 'repositories: [{name: r, url: u}]\n';
const lock = 'dependencies:\n- {name: c, version: 2.0.0}\n- {name: c, version: 1.2.3}\n';

// prettier-ignore
export const cases: Case[] = [
  // Discovery
  ['helmfile.yml is no default name', 1, { 'helmfile.yml': a }],
  ['both default files', 1, plain(a, templated(a))],
  ['a default file beside helmfile.d', 1, plain(a, { 'helmfile.d/b.yaml': b })],
  ['a missing -f', 1, plain(a), { file: 'x.yaml' }],
  ['a folder takes every YAML name', 0, { 'd/.a.yaml': a, 'd/_b.yml.gotmpl': b, 'd/c.gotmpl': '{{', 'd/e/f.yaml': '[', 'd/g.y.html': release('g') }, { file: 'd' }],
  ['an empty folder', 3, { 'helmfile.d/x.txt': '' }],
  ['variables stand in for flags', 0, { 'x.yaml': `environments: {prod: {}}\n---\n${a}` }, { variables: { HELMFILE_FILE_PATH: 'x.yaml', HELMFILE_ENVIRONMENT: 'prod', HELMFILE_NAMESPACE: 'n' } }],
  ['HELMFILE_RENDER_YAML', 0, plain(release('{{ "a" }}')), { variables: { HELMFILE_RENDER_YAML: 'true' } }],
  ['an action in plain YAML', 1, plain('releases:\n- name: {{ "a" }}\n  chart: c\n')],
  ['an action in a comment runs', 1, templated(`# {{ .Values.x }}\n${a}`)],

  // Text checks and parts
  ['JSON has no top-level key', 1, plain('{"releases": [{"name": "a", "chart": "c"}]}')],
  ['a byte-order mark hides the only key', 1, plain(`\uFEFF${a}`)],
  ['a byte-order mark hides a key from the order check', 0, plain(`\uFEFFenvironments: {default: {}}\n${a}`)],
  ['bases after releases', 1, plain(`${a}---\nbases: []\n`)],
  ['environments with releases', 1, plain(`environments: {default: {}}\n--- # note\n${a}`)],
  ['a second environments with releases', 0, plain(`environments: {default: {}}\n---\nenvironments: {default: {}}\n${a}`)],
  ['CRLF', 0, templated(`values: [{x: 1}]\n${show()}`.replaceAll('\n', '\r\n'))],
  ['a later part replaces releases', 0, plain(`${a}---\n${b}---\nreleases: []\n---\n---\n# none\n`)],
  ['a later document appends', 0, plain(`---\n${a}--- \n${b}`)],
  ['a block cannot span parts', 1, templated(`{{ if true }}\n${a}---\n{{ end }}\n`)],
  ['anchors do not cross parts', 1, plain('templates: {t: &t {chart: c}}\n---\nreleases:\n- {<<: *t, name: a}\n')],
  ['a document that is no map', 1, plain(`${a}---\nfoo\n`)],
  ['a part does not see its own values', 1, templated(`values: [{x: a}]\n${release('{{ .Values.x }}')}`)],

  // Bases
  ['a base in the same part appends', 0, plain(`bases: [b.yaml]\n${a}`, { 'b.yaml': b })],
  ['a base in an earlier part is replaced', 0, plain(`bases: [b.yaml]\n---\n${a}`, { 'b.yaml': b })],
  ['bases are no globs', 1, plain(`bases: ['b*.yaml']\n${a}`, { 'b.yaml': b })],
  ['bases do not nest', 1, plain(`bases: [b.yaml]\n${a}`, { 'b.yaml': 'bases: [c.yaml]\n', 'c.yaml': b })],
  ["a base's paths and partials are the includer's", 0, templated(`bases: [d/b.yaml.gotmpl]\n${show()}`, { 'd/b.yaml.gotmpl': 'values: [v.yaml, {p: {{ include "p" . }} }]\n', 'v.yaml': 'x: 1', 'd/v.yaml': 'x: 2', '_p.tpl': '{{ define "p" }}3{{ end }}' })],
  ['a base does not see its sibling', 1, plain(`bases: [a.yaml, b.yaml.gotmpl]\n`, { 'a.yaml': 'values: [{x: a}]\n', 'b.yaml.gotmpl': release('{{ .Values.x }}') })],
  ['bases with a list and a string under one key', 1, plain(`bases: [a.yaml, b.yaml]\n${a}`, { 'a.yaml': 'values: [{x: a}]\n', 'b.yaml': 'values: [{x: [1]}]\n' })],

  // State values
  ['the layers of state values', 0, templated(`environments: {default: {values: ['v*.yaml', {c: 2, l: [null, 9]}]}}\n---\nvalues: [{a: 0, b: 0, c: 0, d: 0, l: [1, 2, 3], m: [1, 2]}]\n${show('list .Values .Environment')}`, { 'v10.yaml': 'b: 1', 'v2.yaml': 'b: 2', 'f.yaml': 'c: 3\nd: 3\nk: [1, 2]' }), { stateValuesFiles: ['f.yaml'], stateValuesSet: ['d=4,m[0]=x,k[0]=y,e.f[1].g=null,h\\.i=01,j=,n=1.5,o=TRUE,p=a=b'], stateValuesSetString: ['d=5,s=1,t="x,y"'] }],
  ['the types of values', 0, templated(`values: [{f: 1.0, g: 1e3, d: 2020-01-02, y: yes}]\n${show('list (typeOf .Values.f) (typeOf .Values.g) (typeOf .Values.i) .Values')}`), { stateValuesSet: ['i=1'] }],
  ['fallback lets a template see earlier files', 0, templated(`environments: {default: {mergeStrategy: fallback, values: [{a: false, n: null}, v.yaml.gotmpl]}}\n${show()}`, { 'v.yaml.gotmpl': 'a: true\nn: 1\nb: {{ .Values.a }}' })],
  ['override does not', 1, plain(`environments: {default: {values: [{a: 1}, v.yaml.gotmpl]}}\n---\n${a}`, { 'v.yaml.gotmpl': 'b: {{ .Values.a }}' })],
  ['a wrong mergeStrategy', 1, plain(`environments: {default: {mergeStrategy: x}}\n---\n${a}`)],
  ['a wrong mergeStrategy elsewhere', 0, plain(`environments: {prod: {mergeStrategy: x}}\n---\n${a}`)],
  ['the top-level handler does not cover state values', 1, plain(`missingFileHandler: Warn\nenvironments: {default: {values: [x.yaml]}}\n---\n${a}`)],
  ['the top-level handler covers secrets', 0, plain(`missingFileHandler: Warn\nenvironments: {default: {secrets: [x.yaml]}}\n---\n${a}`)],
  ['a handler in the wrong case', 1, plain(`environments: {default: {missingFileHandler: warn, values: [x.yaml]}}\n---\n${a}`)],
  ['a null among values', 1, plain(`values: [null]\n${a}`)],
  ['a number as a nested key', 1, plain(`values: [v.yaml]\n${a}`, { 'v.yaml': 'x: {1: a}' })],
  ['only the first document of a values file', 0, templated(`values: [v.yaml, empty.yaml]\n${show()}`, { 'v.yaml': '1: a\n---\nb: 2\nc: [\n', 'empty.yaml': '' })],
  ['a values file that is a list', 1, plain(`values: [v.yaml]\n${a}`, { 'v.yaml': '- a' })],
  ['ref+ stays in state values', 0, templated(`values: [{s: 'ref+echo://x'}]\n${show()}`)],
  ['glob classes', 0, templated(`values: ['[^a-b]?.y*', 'd/**/v.yaml', '\\[x].yaml']\n${show()}`, { 'a1.yaml': 'a: 1', 'c1.yaml': 'c: 1', 'd/e/v.yaml': 'e: 1', 'd/e/f/v.yaml': 'f: 1', '[x].yaml': 'x: 1' })],
  ['a malformed glob', 1, plain(`missingFileHandler: Warn\nhelmfiles: ['[a']\n${a}`)],
  ['--state-values-file is found beside a single file', 0, { 'd/h.yaml.gotmpl': `values: []\n${show()}`, 'd/v.yaml': 'x: 1', 'v.yaml': 'x: 2' }, { file: 'd/h.yaml.gotmpl', stateValuesFiles: ['v.yaml'] }],
  ['--state-values-file is found in the working folder for several', 0, { 'd/h.yaml.gotmpl': `values: []\n${show()}`, 'd/b.yaml': b, 'd/v': 'x: 1', v: 'x: 2' }, { file: 'd', stateValuesFiles: ['v'] }],

  // Environments and sub-helmfiles
  ['an undefined environment skips a file with its children', 3, plain('environments: {dev: {}}\n---\nhelmfiles: [b.yaml]\n', { 'b.yaml': `environments: {prod: {}}\n---\n${b}` }), prod],
  ['an environment defined too late', 3, plain(`environments: {dev: {}}\n---\nenvironments: {prod: }\n---\n${a}`), prod],
  ['a skipped file is rendered to its end', 1, templated(release('{{ .Values.x }}')), prod],
  ['given values load a file under any name', 0, plain('environments: {prod: }\nhelmfiles: [a.yaml, {path: b.yaml, values: [{}]}]\n', { 'a.yaml': a, 'b.yaml': b }), prod],
  ['a sub-helmfile inherits almost nothing', 0, plain('namespace: n\ncommonLabels: {k: v}\nvalues: [{p: 1}]\nhelmfiles: [{path: d/c.yaml.gotmpl, values: [v.yaml.gotmpl]}]\n', { 'd/c.yaml.gotmpl': `values: [{g: 0, own: 1}]\n${show()}`, 'v.yaml.gotmpl': 'g: {{ len .Values }}{{ .Environment.Name }}' }), { stateValuesSet: ['s=1'] }],
  ["an entry's missing values fail though its file is skipped", 1, plain(`environments: {prod: }\n---\nhelmfiles: [{path: b.yaml, values: [x]}]\n${a}`, { 'b.yaml': `environments: {dev: }\n` }), prod],
  ['a missing sub-helmfile', 1, plain(`missingFileHandler: Warn\n---\nhelmfiles: [x.yaml]\n${a}`)],
  ['a list of missing sub-helmfiles replaces nothing', 0, plain('helmfiles: [b.yaml]\n---\nmissingFileHandler: any\nhelmfiles: [x.yaml]\n', { 'b.yaml': b })],
  ['a file that includes itself', 1, plain(`helmfiles: ['*.yaml']\n${a}`)],
  ['an entry without a path', 1, plain(`helmfiles: [{values: [{a: 1}]}]\n${a}`)],
  ['recursion that its values end', 0, plain('helmfiles: [{path: a.yaml.gotmpl, values: [{n: 2}]}]\n', { 'a.yaml.gotmpl': `{{ if .Values.n }}\nhelmfiles: [{path: b.yaml.gotmpl, values: [{n: {{ sub .Values.n 1 }} }]}]\n{{ end }}\n${release('a{{ .Values.n }}')}`, 'b.yaml.gotmpl': 'helmfiles: [{path: a.yaml.gotmpl, values: [{n: {{ .Values.n }} }]}]\n' })],
  ['selectors without a path', 1, plain(`helmfiles: [{selectors: [a=b]}]\n${a}`)],
  ['selectors with selectorsInherited', 1, plain('helmfiles: [{path: b.yaml, selectors: [name=b], selectorsInherited: true}]\n', { 'b.yaml': b })],
  ['no selectors with selectorsInherited', 3, plain('helmfiles: [{path: b.yaml, selectors: [], selectorsInherited: true}]\n', { 'b.yaml': b }), { selectors: ['name=z'] }],
  ['explicit selector inheritance', 0, plain('helmfiles: [b.yaml]\n', { 'b.yaml': b }), { selectors: ['name=z'], variables: { HELMFILE_EXPERIMENTAL: 'true' } }],
  ['a ruled-out sub-helmfile is not even read', 0, plain(`helmfiles: [{path: b.yaml, selectors: [name=b], values: [x]}]\n${a}`, { 'b.yaml': 'x: [' }), { selectors: ['name=a'] }],
  ["a malformed selector of a skipped file", 0, plain(`environments: {prod: }\n---\nhelmfiles: [{path: b.yaml, selectors: [x]}]\n${a}`, { 'b.yaml': b }), prod],
  ['a malformed selector of an entry', 1, plain(`helmfiles: [{path: b.yaml, selectors: ['name = b']}]\n`, { 'b.yaml': b })],
  ['a malformed -l', 1, plain(a), { selectors: ['name=a,'] }],
  ['a malformed -l that no file is reached by', 3, plain(a), { ...prod, selectors: ['name'] }],
  ['-n with namespace', 1, plain(`namespace: n\n${a}`), { namespace: 'm' }],
  ['--kube-context with kubeContext', 1, plain(`kubeContext: k\n${a}`), { kubeContext: 'm' }],

  // Releases
  ['fields are rendered, trimmed and may refer to each other', 0, plain(`namespace: over\nchart: x/y\ncommonLabels: {c: '{{ .Release.Name }}', name: z, k: common}\nreleases:\n- {name: ' {{ .Release.Labels.n }}-{{ .Release.Namespace }}', namespace: own, chart: 'r/{{ .Release.Name }} ', version: 1.10, labels: {n: '{{ .Release.ChartVersion }}{{ .Chart }}', k: own, s: ' v ', e: null, o: 012}}\n`)],
  ['fields that never settle', 1, plain(release("'x{{ .Release.Name }}'"))],
  ['a field that is itself', 0, plain(release("'{{ .Release.Name }}'"))],
  ['built-in labels are not there yet', 1, plain(release('a', "version: '{{ .Release.Labels.name }}'"))],
  ['.Release in the first pass', 1, templated(release('a', "version: '{{ .Release.Name }}'"))],
  ['what is not rendered', 0, plain(release('a', "kubeContext: '{{ x', values: [{a: '{{ x'}], set: [{name: '{{ x'}], setString: [{name: '{{ x'}]"))],
  ['a number as a key of inline values', 1, plain(release('a', 'values: [{80: a}]'))],
  ['a number as a nested key of inline values', 0, plain(release('a', 'values: [{tcp: {80: a}}]'))],
  ['a number as a nested key of valuesTemplate', 1, plain(release('a', 'valuesTemplate: [{tcp: {80: a}}]'))],
  ['a fault in setTemplate', 1, plain(release('a', "setTemplate: [{name: a, values: ['{{ x }}']}]"))],
  ['a fault in postRendererArgs', 1, plain(release('a', "postRendererArgs: ['{{ x }}']"))],
  ['a block that spans a valuesTemplate', 0, plain(release('a', "valuesTemplate: [{a: '{{ if true }}x', b: 'y{{ end }}'}]"))],
  ['a field changes .Values for later releases', 0, plain(`values: [{x: 1}]\n${release(`'a{{ $_ := set .Values "x" 2 }}'`)}- {name: 'b{{ .Values.x }}', chart: c}\n`)],
  ['text outside the definitions of a partial fills empty fields', 0, plain(a, { '_x.tpl': '{{ define "x" }}{{ end }}stray\n' })],
  ['text after the brace that closes state values', 0, templated(`values: [v.yaml]\n${show()}`, { 'v.yaml': '{a: 1}=\n' })],
  ['a broken partial fails a plain file', 1, plain(a, { '_x.tpl': '{{ if }}' })],
  ['installedTemplate', 0, plain(`${release('a', "installed: true, installedTemplate: ''")}- {name: b, chart: c, installed: false, installedTemplate: '{{ "yes" }}'}\n`)],
  ['installedTemplate that is no boolean', 1, plain(release('a', 'installedTemplate: maybe'))],
  ['no chart', 1, plain('chart: r/c\nreleases:\n- {name: a, directory: d}\n')],
  ['no name, and null items', 0, plain('releases:\n-\n- {chart: ./d/, needs: [null]}\n- {name: o, chart: oci://h/e:1.0}\n')],
  ['a wrong updateStrategy', 1, plain(release('a', 'updateStrategy: x'))],
  ['an override leaks into the template', 0, plain(`defaultInherit: t\nreleases:\n- {name: a}\n- {name: b, installed: true}\n- {name: c, namespace: ''}\n---\ntemplates: {t: {chart: c, installed: false, namespace: n}}\n`)],
  ['except, and inherit as a map', 0, plain(`templates: {t: {labels: {t: '1'}}, u: {labels: {u: '1'}, inherit: [{template: t, except: [labels]}]}}\n${release('a', 'inherit: {template: u}')}`)],
  ['defaultInherit is trimmed, and a null label key dropped', 0, plain(`defaultInherit: ' t '\ntemplates: {t: {version: x}}\n${release('a', 'labels: {~: x}')}`)],
  ['a wrong except', 1, plain(`templates: {t: {}}\n${release('a', 'inherit: [{template: t, except: [needs]}]')}`)],
  ['an unknown template', 1, plain(release('a', 'inherit: [{template: t}]'))],
  ['a cycle of templates', 1, plain(`templates: {t: {inherit: [{template: t}]}}\n${release('a', 'inherit: [{template: t}]')}`)],
  ['a cycle of templates that nothing inherits', 0, plain(`templates: {t: {inherit: [{template: t}]}}\n${a}`)],
  ['conditions', 0, plain(`values: [{on: {enabled: true}, text: {enabled: 'true'}, none: {}}]\n${release('a', 'condition: on.enabled')}- {name: b, chart: c, condition: text.enabled}\n- {name: c, chart: c, condition: none.enabled}\n- {name: d, chart: c, condition: enabled}\n`)],
  ['a condition with a wrong suffix, unselected', 1, plain(`${release('a', 'condition: x')}- {name: b, chart: c}\n`), { selectors: ['name=b'] }],
  ['a condition with a missing key', 1, plain(release('a', 'condition: x.enabled'))],
  ['a condition through a scalar', 1, plain(`values: [{x: 1}]\n${release('a', 'condition: x.enabled')}`)],
  ['twins, though one is disabled', 1, plain(`${a}- {name: a, chart: d, condition: enabled}\n`)],
  ['twins of which one is selected', 0, plain(`${a}- {name: a, chart: d}\n`), { selectors: ['chart=d'] }],
  ['twins that -n makes', 1, plain(`${a}- {name: a, chart: d, namespace: n}\n`), { namespace: 'm' }],
  ['twins in two contexts or files', 0, plain(`helmfiles: [b.yaml]\n${a}- {name: a, chart: d, kubeContext: k}\n`, { 'b.yaml': a })],
  ['list does not check needs', 0, plain(release('a', 'needs: [a, z]'))],

  // Lock files
  ['a lock file pins what fits', 0, plain(`${repository}${a}- {name: b, chart: r/c, version: ~1.2}\n- {name: c, chart: other/c}\n`, { 'helmfile.lock': lock })],
  ['a locked version that is no version', 1, plain(`${repository}${release('a', 'version: x1')}`, { 'helmfile.lock': 'dependencies: [{name: c, version: x1}]' })],
  ['a broken lock file', 1, plain(`${repository}${a}`, { 'helmfile.lock': 'dependencies: [' })],
  ['a broken lock file, with nothing selected', 3, plain(`${repository}${a}`, { 'helmfile.lock': 'dependencies: [' }), { selectors: ['name=z'] }],
  ['a lock file ends at a line indented less', 0, plain(`${repository}${a}`, { 'helmfile.lock': '  dependencies: [{name: c, version: 2.0.0}]\n- {oops\n' })],
  ['state values end at a line indented less', 0, plain(`values: [v.yaml]\n${a}`, { 'v.yaml': '  a: 1\nb: 2\n' })],
  ['lockFilePath', 0, plain(`lockFilePath: d/x\n${repository}${a}`, { 'd/x': lock })],
  ['a chart that is not locked', 1, plain(`${repository}${a}- {name: b, chart: r/z}\n`, { 'helmfile.lock': lock })],
  ['a chart that is not locked, nor selected', 0, plain(`${repository}${a}- {name: b, chart: r/z}\n`, { 'helmfile.lock': lock }), { selectors: ['name=a'] }],

  // Variables
  ['requiredEnv', 1, templated(release('{{ requiredEnv "UNSET_NAME" }}'))],
  ['insecure features off', 1, plain(`bases: ['git::file:///none@b.yaml']\n${a}`), { variables: { HELMFILE_DISABLE_INSECURE_FEATURES: '1' } }],
];

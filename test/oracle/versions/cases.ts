// Small workspaces on which versions of helmfile differ. `answers/` holds what each version said.
import type { Flags } from '../state/compare';

export interface Case extends Flags {
  files: Record<string, string>;
  /** Also asks whether a sync gets past helmfile's own checks. */
  syncs?: true;
}

const release = (more = '', name = 'a') => `releases:\n- {name: ${name}, chart: r/c, ${more}}\n`;
const a = release();
const plain = (text: string, files = {}, more: Partial<Case> = {}): Case => ({
  files: { 'helmfile.yaml': text, ...files },
  ...more,
});
const templated = (text: string, files = {}, more: Partial<Case> = {}): Case => ({
  files: { 'helmfile.yaml.gotmpl': text, ...files },
  ...more,
});
/** A part that shows an expression as its release's version. */
const shown = (expression = '.Values') =>
  `releases:\n- name: a\n  chart: r/c\n  version: {{ ${expression} | toJson | quote }}\n`;
const show = (expression?: string) => `---\n${shown(expression)}`;
/** The same from a release's own templating, which a plain file must hide from a 0.x. */
const late = (expression: string) => release(`version: '{{ \`{{ ${expression} | toJson }}\` }}'`);
const variables = (names: Record<string, string>) => ({
  variables: Object.fromEntries(
    Object.entries(names).map(([name, value]) => [`HELMFILE_${name}`, value]),
  ),
});
const synced = (text: string, more: Partial<Case> = {}) =>
  plain(
    `${text}\n`.replace('r/c', './chart'),
    { 'chart/Chart.yaml': 'apiVersion: v2\nname: chart\nversion: 1.0.0\n' },
    { syncs: true, ...more },
  );
const layers =
  'values: [{l: [1, 2, 3], gone: 1, m: {k: 1}}]\nenvironments: {default: {values: [{l: [9], gone: null, only: null, m: {k: null}}]}}\n';
const oci = `repositories: [{name: r, url: registry.example.com, oci: true}]\nreleases:\n- {name: a, chart: r/path/c}\n`;
const repository = 'repositories: [{name: r, url: u}]\n';
const lock = (name: string) => `dependencies: [{name: ${name}, version: 2.0.0}]\n`;
const inheriting = (sections: string) =>
  `helmfiles: [{path: b.yaml.gotmpl, inherits: [${sections}]}]\n`;
const hook = "hooks: [{events: [postuninstall], command: 'true'}]";

// prettier-ignore
export const cases: Record<string, Case> = {
  // Files and parts
  'a template in a plain file': plain(release('', '{{ "a" }}')),
  'a part with values of its own': templated(`values: [{x: 1}]\n${shown()}`),
  'a part with values of its own and bases': templated(`bases: [b.yaml]\nvalues: [{x: 1}]\n${shown()}`, { 'b.yaml': 'values: [{z: 1}]\n' }),
  'what a first pass sees': templated(`values: [{x: 1}]\n---\nvalues: [{count: {{ len .Values }} }]\n${shown()}`),
  'environments beside releases': plain(`environments: {default: {}}\n${a}`),
  'charts.yaml': { files: { 'charts.yaml': a } },
  'charts and context': plain('context: k\ncharts: [{name: a, chart: r/c}]\n'),
  'secrets under a top-level handler': plain(`missingFileHandler: Warn\nenvironments: {default: {secrets: [x.yaml]}}\n---\n${a}`),
  'a missing sub-helmfile': plain(`helmfiles: [x.yaml]\n${a}`),
  'the values of a release under a top-level handler': synced(`missingFileHandler: Warn\n${release('values: [x.yaml]')}`),
  'the working folder of several files': { files: { 'd/a.yaml.gotmpl': shown(), 'd/b.yaml': release('', 'b'), 'd/v': 'x: 1', v: 'x: 2' }, file: 'd', stateValuesFiles: ['v'] },

  // YAML
  'the words of YAML 1.1, and dates': templated(`values: [v.yaml]\n${show()}`, { 'v.yaml': 'w: [yes, Off, n, "yes", !!str on, 2020-01-02]\non: 1\n' }),
  'such a word as a nested key': plain(`values: [v.yaml]\n${a}`, { 'v.yaml': 'point: {x: 1, y: 2}' }),
  'such a word as a key in the values of a release': plain(release('values: [{point: {y: 2}}]')),
  'a null release': plain(`${a}-\n`),
  'such a word in quotes for a boolean': plain(release('installed: "no"')),
  'a repeated key in state values': templated(`values: [v.yaml]\n${show()}`, { 'v.yaml': 'x: {a: 1}\nx: {b: 2}\n' }),
  'a repeated key in a state file': plain(release('version: x, version: z')),
  'a key that overrides a merged one': plain(`templates: {t: &t {version: x}}\n${release('<<: *t, version: z')}`),
  'two merge keys': plain(`templates: {t: &t {version: x}, u: &u {namespace: z}}\n${release('<<: *t, <<: *u')}`),
  'a merge key after a key in state values': templated(`values: [v.yaml]\n${show()}`, { 'v.yaml': 'b: &b {x: 1}\nc: {x: 2, <<: *b}\nd: {<<: [*b, {x: 3}]}\n' }),

  // Bases
  'a field in two bases and their part': plain(`bases: [a.yaml, b.yaml]\nnamespace: own\n${a}`, { 'a.yaml': 'namespace: first\n', 'b.yaml': 'namespace: second\n' }),
  'labels and a context in two bases': templated(`bases: [a.yaml, b.yaml]\n---\n${late('.Release.KubeContext')}`, { 'a.yaml': "commonLabels: {k: first, e: ''}\nhelmDefaults: {kubeContext: first}\n", 'b.yaml': 'commonLabels: {k: second, e: second}\nhelmDefaults: {kubeContext: second}\n' }),
  'a template in two bases': plain(`bases: [a.yaml, b.yaml]\n${release('inherit: [{template: t}]')}`, { 'a.yaml': 'templates: {t: {version: first}}\n', 'b.yaml': 'templates: {t: {namespace: second}}\n' }),
  'the labels of a template in two bases': plain(`bases: [a.yaml, b.yaml]\n${release('inherit: [{template: t}]')}`, { 'a.yaml': 'templates: {t: {installed: false, labels: {k: first}}}\n', 'b.yaml': 'templates: {t: {installed: true, labels: {k: second, l: second}}}\n' }),
  'an environment in two bases': templated(`bases: [a.yaml, b.yaml]\n${show()}`, { 'a.yaml': 'environments: {default: {values: [{a: 1, c: 1}]}}\n', 'b.yaml': 'environments: {default: {values: [{b: 2, c: 2}]}}\n' }),
  'a field in two documents': plain(`namespace: first\n--- # next\nnamespace: second\n${a}`),
  'a context in two parts': templated(`environments: {default: {kubeContext: first}}\n---\nenvironments: {default: {kubeContext: second}}\n---\nvalues: []\n${show('.Environment.KubeContext')}`),

  // State values
  'nulls and lists between layers': templated(layers + show()),
  'a list with a null between layers': templated(`values: [{l: [1, 2, 3]}]\nenvironments: {default: {values: [{l: [null, 9]}]}}\n${show()}`),
  'a list from a helmfiles entry': plain('helmfiles: [{path: b.yaml.gotmpl, values: [{l: [9], f: 1.0}]}]\n', { 'b.yaml.gotmpl': `values: [{l: [1, 2]}]\n${show('list .Values (typeOf .Values.f)')}` }),
  'a list from --state-values-file': templated(`values: [{l: [1, 2]}]\n${show()}`, { 'v.yaml': 'l: [9]' }, { stateValuesFiles: ['v.yaml'] }),
  'a list and a null from --state-values-set': templated(`values: [{l: [1, 2], x: 1}]\n${show('list .Values (typeOf .Values.i)')}`, {}, { stateValuesSet: ['l[0]=9,x=null,z=null,i=1'] }),
  'given values beside the environment of a base': templated(`bases: [b.yaml]\n${late('.Values')}`, { 'b.yaml': 'environments: {default: {values: [{x: own, s: own}]}}\n', 'v.yaml': 'x: given' }, { stateValuesFiles: ['v.yaml'], stateValuesSet: ['s=set'] }),
  '.Environment in a state file': templated(`values: [{d: 1}]\nenvironments: {default: {values: [{e: 1}]}}\n${show('.Environment')}`, {}, { stateValuesSet: ['s=1'] }),
  '.Environment in a release': templated(`values: [{d: 1}]\nenvironments: {default: {values: [{e: 1}]}}\n---\n${late('.Environment')}`, {}, { stateValuesSet: ['s=1'] }),
  'what a template of state values sees': templated(`values: [{d: 1}]\nenvironments: {default: {values: [{e: 1}]}}\n---\nenvironments: {default: {values: [v.yaml.gotmpl]}}\n${show('.Values.seen')}`, { 'v.yaml.gotmpl': 'seen: {{ list .Values .Environment.Values | toJson }}' }, { stateValuesSet: ['s=1'] }),
  'what a template of top-level values sees': templated(`values: []\n---\nenvironments: {default: {values: [{e: 1}]}}\nvalues: [v.yaml.gotmpl]\n${show('.Values.seen')}`, { 'v.yaml.gotmpl': 'seen: {{ toJson .Environment.Values }}' }),
  'a whole float': templated(`values: [{f: 1.0}]\n${show('typeOf .Values.f')}`),

  // Sub-helmfiles
  'selectors that contradict -l': plain(`helmfiles: [{path: b.yaml, selectors: [name=b]}]\n${a}`, { 'b.yaml': release('', 'b') }, { selectors: ['name=a'] }),
  'inherits': plain(`commonLabels: {k: parent, l: parent}\ntemplates: {t: {namespace: parent}}\nenvironments: {default: {values: [{x: 1, z: 1}]}}\n${inheriting('commonLabels, templates, environments')}`, { 'b.yaml.gotmpl': `commonLabels: {k: child}\nenvironments: {default: {values: [{x: 2}]}}\n${show()}  inherit: [{template: t}]\n` }),
  'an empty context under inherits': plain(`helmDefaults: {kubeContext: parent}\n${inheriting('helmDefaults')}`, { 'b.yaml.gotmpl': `helmDefaults: {kubeContext: ""}\n${late('.Release.KubeContext')}` }),
  'a misspelt item of inherits': plain(inheriting('helmDefault'), { 'b.yaml.gotmpl': a }),
  'inherits without a path': plain(`missingFileHandler: Warn\nhelmfiles: [{inherits: [templates]}]\n${a}`),

  // Releases
  'labels named like the built-in ones': plain(`commonLabels: {name: common}\n${release('labels: {chart: own}')}`),
  'a selector on a common label named name': plain(`commonLabels: {name: common}\n${a}`, {}, { selectors: ['name=common'] }),
  'a template in a common label': templated(`commonLabels: {k: '{{ \`{{ .Release.Name }}\` }}'}\n${a}`),
  'literal conditions': plain(`${release('condition: true')}- {name: b, chart: r/c, condition: 'FALSE'}\n`),
  'conditionTemplate': plain(release("condition: x.enabled, conditionTemplate: 'no'")),
  'the order of rows': plain(`${release('', 'b')}- {name: a, chart: r/c}\n`),
  'a locked version': plain(repository + a, { 'helmfile.lock': lock('c') }),
  'a chart that is not locked': plain(repository + a, { 'helmfile.lock': lock('z') }),
  'an OCI chart locked by its last name': plain(oci, { 'helmfile.lock': lock('c') }),
  'an OCI chart locked by its path': plain(oci, { 'helmfile.lock': lock('path/c') }),

  // Keys
  'reuseValues on a release': plain(release('reuseValues: true')),
  'missingFileHandlerConfig on a release': plain(release('missingFileHandlerConfig: {}')),
  'updateStrategy': plain(release('updateStrategy: reinstallIfForbidden')),
  'keys of 1.4': plain(release('kubedogQPS: 1, forceConflicts: false, description: d')),
  'tls': plain(release('tls: true')),
  'a key of no release': plain(release('continueOnError: true')),
  'a misspelt key of llm': plain(`llm: {modle: m}\n${a}`),
  'rollbackOnFailure alone': synced(release('rollbackOnFailure: true')),
  'rollbackOnFailure beside atomic': synced(`helmDefaults: {atomic: true}\n${release('rollbackOnFailure: true')}`),
  'a wrong serverSide': synced(release('serverSide: always')),
  'waitRetries': synced(release('wait: true, waitRetries: 2')),

  // Templates
  'fromYaml of a list': templated(shown('fromYaml "[1]"')),
  'fromYaml of nothing, and of old words': templated(shown('list (fromYaml "") (fromYaml "a: yes")')),
  'toYaml of a list in a map': templated(shown('dict "a" (list 1 (dict "b" (list 2))) | toYaml')),
  '.Release.ChartVersion': templated(release("namespace: '{{ `{{ .Release.ChartVersion }}` }}', version: x")),

  // Variables
  'V1MODE': templated(`values: [{x: 1}]\n${shown()}`, {}, variables({ V1MODE: 'true' })),
  'V1MODE and a plain file': plain(release('', '{{ "a" }}'), {}, variables({ V1MODE: 'true' })),
  'V1MODE and repeated keys': plain(`templates: {t: &t {namespace: x}}\n${release('version: x, version: z, <<: *t, namespace: z')}`, {}, variables({ V1MODE: 'true' })),
  'V1MODE and repeated state values': plain(`values: [v.yaml]\n${a}`, { 'v.yaml': 'x: 1\nx: 2\n' }, variables({ V1MODE: 'true' })),
  'GOCCY_GOYAML': templated(`values: [{x: yes}]\n${show()}`, {}, variables({ GOCCY_GOYAML: 'true' })),
  'GO_YAML_V3': templated(`values: [{x: yes}]\n${show()}`, {}, variables({ GO_YAML_V3: 'false' })),
  'RENDER_YAML': plain(release('', '{{ "a" }}'), {}, variables({ RENDER_YAML: 'true' })),
  'NAMESPACE and KUBE_CONTEXT': templated(late('.Release.KubeContext'), {}, variables({ NAMESPACE: 'given', KUBE_CONTEXT: 'given' })),
  'SKIP_INSECURE_TEMPLATE_FUNCTIONS': templated(shown('readFile "f"'), { f: 'text' }, variables({ SKIP_INSECURE_TEMPLATE_FUNCTIONS: 'true' })),
  'DISABLE_INSECURE_FEATURES': plain(a, {}, variables({ DISABLE_INSECURE_FEATURES: 'true' })),
  'DISABLE_INSECURE_TEMPLATE_FUNCTIONS': templated(shown('readFile "f"'), { f: 'text' }, variables({ DISABLE_INSECURE_TEMPLATE_FUNCTIONS: 'true' })),
  'DISABLE_HOOKS and a release': synced(release(hook), variables({ DISABLE_HOOKS: 'true' })),
  'DISABLE_HOOKS and a state': synced(`${hook}\n${a}`, variables({ DISABLE_HOOKS: 'true' })),
};

import type { Case } from '../fixture';
import { gotmpl, web } from './common';

export const keys: Case[] = [
  {
    name: 'lenient scalars',
    fixture: `${web}\n    wait: yes\n    atomic: "off"\n    version: 1.10\n    timeout: 1.5\n    namespace:\n    labels: { a: 012 }\n`,
  },
  {
    name: 'a misspelt key',
    fixture: `${web}\n    ‹unknown-key|namespce›: a\n`,
    says: 'Did you mean `namespace`?',
    fixed: 'namespace: a',
  },
  {
    name: 'a key in the wrong case',
    fixture: `${web}\n    hooks:\n      - { events: [presync], command: echo, ‹unknown-key|showLogs›: true }\n`,
    fixed: 'showlogs: true',
  },
  {
    name: 'a key at the wrong level',
    fixture: `helmDefaults:\n  ‹unknown-key|namespace›: a\n${web}\n`,
    says: 'It belongs on a release.',
  },
  {
    name: 'an anchor holder',
    fixture: `‹unknown-key|x-common›: &common { wait: true }\n${web}\n`,
    says: 'under `templates`',
  },
  {
    name: 'a key named like a property of Object',
    fixture: `${web}\n    ‹unknown-key|constructor›: a\n    ‹unknown-key|__proto__›: a\n`,
  },
  {
    name: 'a fault in an anchor that two releases merge',
    fixture: `templates:\n  t: &t\n    chart: ./chart\n    ‹unknown-key|wiat›: true\nreleases:\n  - { name: a, <<: *t }\n  - { name: b, <<: *t }\n`,
  },
  {
    name: 'a fault that a loop repeats',
    fixture: `${gotmpl}\nreleases:\n{{- range until 3 }}\n  - name: a{{ . }}\n    chart: ./chart\n    ‹unknown-key|wiat›: true\n{{- end }}\n`,
    fixed: 'wait: true',
  },
  {
    name: 'a typo after an unknown',
    fixture: `${gotmpl}\n${web}\n    version: {{ exec "echo" (list "1") }}\n    ‹unknown-key|wiat›: true\n`,
  },
  {
    name: 'unknowns in typed fields',
    fixture: `${gotmpl}\n${web}\n    wait: {{ exec "echo" (list "true") }}\n    needs: {{ exec "echo" (list "[]") }}\n`,
  },
  {
    name: 'a key newer than helmfile',
    helmfileVersion: '1.5.2',
    fixture: `${web}\n    ‹unknown-key|rollbackOnFailure›: true\n`,
    says: 'needs helmfile 1.7.2',
  },
  {
    name: 'a new key with no version known',
    fixture: `${web}\n    rollbackOnFailure: true\n`,
    real: false,
  },
  {
    name: 'a key that only a helmfile newer than ours may know',
    helmfileVersion: '1.99.0',
    fixture: `${web}\n    ‹warning unknown-key|continueOnError›: true\n`,
    says: 'your newer one may know it',
    real: false,
  },
  {
    name: 'a key that we do not know, with no version known',
    fixture: `${web}\n    ‹unknown-key|continueOnError›: true\n`,
  },
  {
    name: 'a misspelt item of inherits',
    fixture: `helmfiles:\n  - path: b.yaml\n    inherits: [‹invalid-value|helmDefault›]\n=== b.yaml\n${web}\n`,
    fixed: 'inherits: [helmDefaults]',
  },
  {
    name: 'an empty context under inherits',
    fixture: `helmDefaults: { kubeContext: a }\nhelmfiles: [{ path: b.yaml, inherits: [helmDefaults] }]\n=== b.yaml\nhelmDefaults:\n  kubeContext: ‹warning ineffective-override|""›\n${web}\n`,
    says: 'what `inherits` takes',
    real: false,
  },
  {
    name: 'a context that a base beats before 1.1.8',
    helmfileVersion: '1.1.7',
    fixture: `bases: [b.yaml]\nhelmDefaults:\n  ‹warning ineffective-override|kubeContext›: b\n  wait: true\n${web}\n=== b.yaml\nhelmDefaults: { kubeContext: a, wait: true }\n`,
    says: 'keeps the first one',
  },
  {
    name: 'literal conditions',
    fixture: `values: [{ enable: true }]\n${web}\n    condition: false\n`,
    real: false,
  },
  {
    name: 'a literal condition before 1.7.0',
    helmfileVersion: '1.5.2',
    fixture: `${web}\n    condition: ‹invalid-condition|true›\n`,
    says: 'Only a newer helmfile',
  },
  {
    name: 'rollbackOnFailure beside atomic',
    fixture: `${web}\n    atomic: true\n    ‹invalid-value|rollbackOnFailure›: true\n`,
    real: false,
  },
  {
    name: 'a key over a merged one in 0.x',
    helmfileVersion: '0.171.0',
    fixture: `templates:\n  t: &t { version: 1.0.0 }\n${web}\n    <<: *t\n    ‹duplicate-key|version›: 2.0.0\n`,
    says: 'cannot override one that `<<` brings',
    real: false,
  },
  {
    name: 'maps in set values before 1.5.3',
    helmfileVersion: '1.5.2',
    fixture: `${web}\n    set:\n      - name: a\n        values: [‹wrong-type|{ b: 1 }›]\n`,
  },

  {
    name: 'a Helm 2 key',
    fixture: `helmDefaults:\n  ‹removed-key|tillerless›: true\n  wait: true\n${web}\n`,
    fixed: 'helmDefaults:\n  wait',
  },
  {
    name: 'a Helm 2 key after a dash',
    fixture: `releases:\n  - ‹removed-key|tls›: true\n    name: web\n    chart: ./chart\n`,
    fixed: '  - name: web',
  },
  {
    name: 'a Helm 2 key in a flow map',
    fixture: `helmDefaults: { ‹removed-key|tls›: true, wait: true }\n${web}\n`,
    fixed: '{ wait: true }',
  },
  {
    name: 'charts',
    fixture: `‹removed-key|charts›:\n  - name: web\n    chart: ./chart\n`,
    says: 'Use `releases`',
    fixed: 'releases:',
  },
  {
    name: 'context',
    fixture: `‹removed-key|context›: kind\n${web}\n`,
    fixed: 'helmDefaults:\n  kubeContext: kind\nreleases',
  },
  {
    name: 'context beside helmDefaults',
    fixture: `‹removed-key|context›: kind\nhelmDefaults:\n    wait: true\n${web}\n`,
    fixed: 'helmDefaults:\n    kubeContext: kind\n    wait',
  },
  {
    name: 'context under 0.x',
    helmfileVersion: '0.171.0',
    fixture: `‹warning removed-key|context›: kind\n${web}\n`,
    real: false,
  },

  {
    name: 'a duration',
    fixture: `${web}\n    timeout: ‹wrong-type|1m30s›\n`,
    fixed: 'timeout: 90\n',
  },
  {
    name: 'a quoted number',
    fixture: `${web}\n    historyMax: ‹wrong-type|"3"›\n`,
    fixed: 'historyMax: 3\n',
  },
  {
    name: 'a quoted boolean',
    fixture: `${web}\n    wait: ‹wrong-type|"true"›\n`,
    fixed: 'wait: true\n',
  },
  {
    name: 'a scalar for a list',
    fixture: `${web}\n  - name: api\n    chart: ./chart\n    needs: ‹wrong-type|web›\n`,
    fixed: 'needs: [web]',
  },
  {
    name: 'a map for a list',
    fixture: `${web}\n    values:\n      ‹wrong-type|replicas: 1›\n      image: a\n`,
    says: 'a list of paths or maps',
  },
  { name: 'a number among values', fixture: `${web}\n    values: [‹wrong-type|1›]\n` },
  {
    name: 'installedTemplate that is no boolean',
    fixture: `${web}\n    installedTemplate: ‹wrong-type|maybe›\n`,
  },

  {
    name: 'a repeated key in inline values',
    fixture: `${web}\n    values:\n      - a: 1\n        ‹duplicate-key|a›: 2\n`,
  },
  {
    name: 'two merge keys',
    fixture: `templates:\n  a: &a { wait: true }\n  b: &b { atomic: true }\n${web}\n    <<: *a\n    ‹duplicate-key|<<›: *b\n`,
    says: '[*a, *b]',
  },
  {
    name: 'an anchor from an earlier part',
    fixture: `templates:\n  a: &a { wait: true }\n---\n${web}\n    <<: ‹yaml-syntax|*a›\n`,
  },

  {
    name: 'updateStrategy',
    fixture: `${web}\n    updateStrategy: ‹invalid-value|reinstall›\n`,
    fixed: 'reinstallIfForbidden',
  },
  {
    name: 'mergeStrategy',
    fixture: `environments:\n  default:\n    mergeStrategy: ‹invalid-value|fallbak›\n---\n${web}\n`,
  },
  {
    name: 'except',
    fixture: `templates:\n  t: {}\n${web}\n    inherit:\n      - { template: t, except: [‹invalid-value|lables›] }\n`,
  },
  {
    name: 'choices that a sync gets past',
    fixture: `${web}\n    cascade: ‹warning invalid-value|Foreground›\n    missingFileHandler: ‹warning invalid-value|Warning›\n    trackMode: ‹warning invalid-value|kubdog›\n`,
  },
  {
    name: 'a top-level namespace with -n',
    namespace: 'b',
    fixture: `‹invalid-value|namespace›: a\n${web}\n`,
    real: ['-n', 'b', 'list'],
  },
  {
    name: 'a repository without an address',
    fixture: `repositories:\n  - name: ‹invalid-value|acme›\n${web}\n`,
    real: ['repos'],
  },
  {
    name: 'a hook without a command',
    fixture: `${web}\n    hooks:\n      - ‹invalid-value|events›: [prepare]\n`,
  },
  {
    name: 'kubectlApply with both keys',
    fixture: `${web}\n    hooks:\n      - events: [prepare]\n        ‹invalid-value|kubectlApply›: { filename: a, kustomize: b }\n`,
  },

  {
    name: 'a misspelt event',
    fixture: `${web}\n    hooks:\n      - { events: [‹warning hook-event|preSync›], command: echo }\n`,
    fixed: '[presync]',
  },
  {
    name: 'a release event at the top level',
    fixture: `hooks:\n  - { events: [‹warning hook-event|presync›], command: echo }\n${web}\n`,
  },
  {
    name: 'a hook without events',
    fixture: `${web}\n    hooks:\n      - ‹warning hook-event|command›: echo\n`,
  },
  {
    name: 'deleteTimeout alone',
    fixture: `helmDefaults:\n  ‹warning ineffective-setting|deleteTimeout›: 9\n${web}\n`,
  },
  {
    name: 'deleteTimeout with deleteWait',
    fixture: `helmDefaults:\n  deleteTimeout: 9\n${web}\n    deleteWait: true\n`,
  },
  {
    name: 'an empty set value',
    fixture: `${web}\n    set:\n      - { name: a, value: ‹warning ineffective-setting|""› }\n`,
  },
  {
    name: 'args that leak',
    fixture: `helmDefaults:\n  args: [--debug, ‹warning leaking-args|--timeout=5m›]\nhelmfiles: [a.yaml]\n${web}\n=== a.yaml\nreleases: [{ name: a, chart: ./chart }]\n`,
  },
  {
    name: 'args with no other file to reach',
    fixture: `helmDefaults:\n  args: [--wait]\n${web}\n`,
  },
  {
    name: 'a helmBinary in the workspace',
    fixture: `helmBinary: ‹hint runs-on-load|./bin/helm›\n${web}\n`,
    real: false,
  },
  {
    name: 'a key that is indented too far',
    fixture: `${web}\n     ‹yaml-syntax|namespace›: shop\n`,
  },
  {
    name: 'an open quote that a later value closes',
    fixture: `${web}\n    version: ‹yaml-syntax|"1.0›\n    namespace: "shop"\n`,
  },
  {
    name: 'a range of versions without quotes',
    fixture: `${web}\n    version: ‹yaml-syntax|>=1.0›\n`,
    says: 'must be quoted',
  },
  {
    name: 'an only key that lost its colon',
    fixture: `‹yaml-syntax|releases›\n- name: web\n  chart: ./chart\n`,
  },
];

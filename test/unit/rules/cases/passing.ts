import { gotmpl, web, type CaseWithEffect } from './common';

const sub = `=== sub.yaml\n${web}\n`;
const db = 'releases: [{ name: db, chart: ./chart }]';
const lost = (text: string) => `‹warning lost-context|${text}›`;
const unshared = (text: string) => `‹warning not-inherited|${text}›`;

export const passing: CaseWithEffect[] = [
  {
    name: 'an environment that only a sub-helmfile has',
    fixture: `helmfiles: [sub.yaml]\n=== sub.yaml\nenvironments: { default: {}, ‹warning environment-skipped|prod›: {} }\n---\n${web}\n`,
    says: '`helmfile -e prod` never gets here',
    real: ['-e', 'prod', '--allow-no-matching-release', 'list'],
  },
  {
    name: 'an environment of a sub-helmfile, under an entry that takes any name',
    fixture: `${gotmpl}\nenvironments: { "{{ .Environment.Name }}": {} }\nhelmfiles: [sub.yaml]\n=== sub.yaml\nenvironments: { prod: {} }\n---\n${web}\n`,
    real: ['-e', 'prod', 'list'],
  },
  {
    name: 'environments in one file of a folder',
    fixture: `=== helmfile.d/0.yaml\nenvironments: { prod: {} }\n=== helmfile.d/1.yaml\n‹warning environment-skipped|releases:›\n  - { name: web, chart: ../chart }\n`,
    real: ['-e', 'prod', '--allow-no-matching-release', 'list'],
  },

  {
    name: "an environment's context above a sub-helmfile",
    fixture: `environments: { default: { kubeContext: ${lost('east')} } }\nhelmfiles: [sub.yaml]\n${sub}`,
    says: 'Releases of `sub.yaml` go to whichever cluster is current',
    upgrades: /^web (?!.*east).*$/,
  },
  {
    name: 'the context of helmDefaults, two files above',
    fixture: `helmDefaults: { kubeContext: ${lost('east')} }\nhelmfiles: [mid.yaml]\n=== mid.yaml\nhelmfiles: [sub.yaml]\n${sub}`,
    upgrades: /^web (?!.*east).*$/,
  },
  {
    name: 'a top-level context above a sub-helmfile',
    fixture: `kubeContext: ${lost('east')}\nhelmfiles: [sub.yaml]\n${db}\n${sub}`,
    upgrades: /^web (?!.*east).*\ndb .*east.*$/,
  },
  {
    name: 'a context that only the sub-helmfile has',
    fixture: `helmfiles: [sub.yaml]\n${db}\n=== sub.yaml\nhelmDefaults: { kubeContext: ${lost('east')} }\n${web}\n`,
    says: 'from a sub-helmfile to the file that includes it',
    upgrades: /^web .*east.*\ndb (?!.*east).*$/,
  },
  {
    name: 'a context in another file of the folder',
    fixture: `=== helmfile.d/0.yaml\nhelmDefaults: { kubeContext: ${lost('east')} }\n=== helmfile.d/1.yaml\nreleases: [{ name: web, chart: ../chart }]\n`,
    upgrades: /^web (?!.*east).*$/,
  },
  {
    name: 'a context that a later part leaves out',
    fixture: `environments: { default: { kubeContext: ${lost('east')} } }\n---\nenvironments: { default: { values: [a: 1] } }\n---\n${web}\n`,
    says: 'declares the environment again',
    upgrades: /^web (?!.*east).*$/,
  },
  {
    name: 'settings in a base of both files',
    fixture: `bases: [base.yaml]\nhelmfiles: [sub.yaml]\n=== sub.yaml\nbases: [base.yaml]\n${web}\n=== base.yaml\nhelmDefaults: { kubeContext: east, wait: true }\n`,
    upgrades: /^web .*--wait.*east/,
  },
  {
    name: 'sub-helmfiles for several clusters',
    fixture: `helmfiles: [a.yaml, b.yaml]\n${db}\n=== a.yaml\nkubeContext: east\n${web}\n=== b.yaml\nkubeContext: west\n${web}\n`,
  },
  {
    name: 'settings that `inherits` hands on',
    fixture: `helmDefaults: { kubeContext: east, wait: true }\nhelmfiles: [{ path: sub.yaml, inherits: [helmDefaults] }]\n${sub}`,
    real: false,
  },

  {
    name: 'helmDefaults above a sub-helmfile',
    fixture: `helmDefaults: { force: false, ${unshared('wait')}: true, timeout: 600, syncArgs: [--atomic] }\nhelmfiles: [sub.yaml]\n${sub}`,
    says: 'do not get `wait`, `timeout` and `syncArgs`',
    upgrades: /^web (?!.*--(wait|timeout|atomic)).*$/,
  },
  {
    name: 'helmDefaults of a file with releases of its own',
    fixture: `helmDefaults: { ${unshared('wait')}: true }\nhelmfiles: [sub.yaml]\n${db}\n${sub}`,
    upgrades: /^web (?!.*--wait).*\ndb .*--wait.*$/,
  },
  {
    name: 'helmDefaults that differ on purpose',
    fixture: `helmDefaults: { wait: true }\nhelmfiles: [sub.yaml]\n${db}\n=== sub.yaml\nhelmDefaults: { timeout: 60 }\n${web}\n`,
  },
  {
    name: 'a default that the releases set themselves',
    fixture: `helmDefaults: { wait: true }\nhelmfiles: [sub.yaml]\n=== sub.yaml\n${web}\n    wait: false\n`,
  },
  {
    name: 'a base that is named as a sub-helmfile',
    fixture: `helmfiles: [base.yaml]\n${web}\n=== base.yaml\nhelmDefaults: { ${unshared('wait')}: true }\n`,
    upgrades: /^web (?!.*--wait).*$/,
  },
  {
    name: 'a namespace and common labels above a sub-helmfile',
    fixture: `${unshared('namespace')}: shop\ncommonLabels: { ${unshared('team')}: a }\nhelmfiles: [sub.yaml]\n${sub}`,
    upgrades: /^web (?!.*shop).*$/,
  },

  {
    name: 'twins that a label tells apart',
    fixture: `${web}\n    labels: { site: a }\n  - { name: ‹warning duplicate-release|web›, chart: ./chart, labels: { site: b } }\n`,
    says: 'the label `site`',
    real: ['-l', 'site=b', 'template'],
  },
  {
    name: 'a third twin with the labels of the second',
    fixture: `${web}\n  - { name: ‹warning duplicate-release|web›, chart: ./chart, labels: { site: b } }\n  - { name: ‹duplicate-release|web›, chart: ./chart, labels: { site: b } }\n`,
    real: ['-l', 'site=b', 'template'],
  },
];

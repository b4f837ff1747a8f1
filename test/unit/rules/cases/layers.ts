import type { Case } from '../fixture';
import { gotmpl, web } from './common';

const rest = '\n  - { name: web, chart: ./chart }\n';
const environments = 'environments:\n  default: {}\n';

export const layers: Case[] = [
  {
    name: 'environments in the part of releases',
    fixture: `${environments}\n# The apps\n‹part-order|releases›:${rest}`,
    fixed: '{}\n---\n\n# The apps\nreleases:',
  },
  {
    name: 'a separator with a comment',
    fixture: `${environments}--- # apps\n‹part-order|releases›:${rest}`,
    fixed: '---\n# apps\n',
  },
  {
    name: 'an anchor that a separator would cut off',
    fixture: `templates:\n  t: &t { wait: true }\n${environments}‹part-order|releases›:\n  - { name: web, chart: ./chart, <<: *t }\n`,
    fixed: `${environments}---\ntemplates:`,
  },
  {
    name: 'a variable that a separator would cut off',
    fixture: `${gotmpl}\n{{ $a := "web" }}\n${environments}‹part-order|releases›:\n  - chart: ./chart\n    name: {{ $a }}\n`,
    fixed: `${environments}---\n{{ $a`,
  },
  {
    name: 'environments after releases',
    fixture: `${web}\n‹part-order|environments›:\n  default: {}`,
    fixed: `${environments}---\nreleases:`,
  },
  {
    name: 'bases after releases',
    fixture: `${web}\n‹part-order|bases›:\n- b.yaml\n=== b.yaml\nhelmDefaults: {}\n`,
    fixed: 'bases:\n- b.yaml\nreleases:',
  },
  {
    name: 'a file with CRLF',
    fixture: `environments:\r\n  default: {}\r\n‹part-order|releases›:\r\n  - { name: web, chart: ./chart }\r\n`,
    fixed: '{}\r\n---\r\nreleases',
  },
  {
    name: 'one part under 0.x',
    helmfileVersion: '0.171.0',
    fixture: `${environments}‹warning part-order|releases›:${rest}`,
    real: false,
  },
  { name: 'a file of comments', fixture: `‹part-order|# nothing›\n`, says: 'no keys' },
  {
    name: 'a byte-order mark',
    encoding: 'utf-8-bom',
    fixture: `‹part-order|releases:›${rest}`,
    says: 'byte-order mark',
  },
  { name: 'UTF-16', encoding: 'utf-16', fixture: `‹part-order|releases:›${rest}`, says: 'UTF-16' },

  {
    name: 'bases that give one value two types',
    fixture: `bases: [a.yaml, b.yaml]\n---\n${web}\n=== a.yaml\nenvironments: { default: { values: [hosts: a] } }\n=== b.yaml\nenvironments: { default: { values: [‹wrong-type|hosts›: [a]] } }\n`,
  },
  {
    name: 'releases in two parts',
    fixture: `‹warning replaced-list|releases›:\n  - { name: db, chart: ./chart }\n---\n${web}\n`,
  },
  {
    name: 'releases of a base in an earlier part',
    fixture: `bases: [b.yaml]\n---\n${web}\n=== b.yaml\n‹warning replaced-list|releases›:\n  - { name: db, chart: ./chart }\n`,
  },
  {
    name: 'releases of a base in the same part',
    fixture: `bases: [b.yaml]\n${web}\n=== b.yaml\nreleases:\n  - { name: db, chart: ./chart }\n`,
  },
  {
    name: 'false over a template',
    fixture: `templates:\n  t: { wait: true }\n${web}\n    inherit: [template: t]\n    wait: ‹warning ineffective-override|false›\n`,
  },
  {
    name: 'false over a merge key',
    fixture: `templates:\n  t: &t { wait: true }\n${web}\n    <<: *t\n    wait: false\n`,
  },
  {
    name: 'false over an earlier part',
    fixture: `helmDefaults: { wait: true }\n---\nhelmDefaults: { wait: ‹warning ineffective-override|false› }\n${web}\n`,
  },
  {
    name: 'a label that commonLabels beats',
    fixture: `commonLabels: { tier: a }\n${web}\n    labels: { tier: ‹warning ineffective-override|b› }\n`,
  },
  {
    name: 'a namespace that the top level beats',
    fixture: `namespace: a\n${web}\n    namespace: ‹warning ineffective-override|b›\n`,
  },
  {
    name: 'a context that helmDefaults beats',
    fixture: `environments:\n  default: { kubeContext: ‹warning ineffective-override|prod› }\n---\nhelmDefaults: { kubeContext: kind }\n${web}\n`,
    says: 'releases go to `kind`',
  },

  {
    name: "a file that lacks its includer's environment",
    fixture: `environments: { dev: {}, prod: {} }\nhelmfiles: [sub.yaml]\n---\n${web}\n=== sub.yaml\n‹warning environment-skipped|environments›: { dev: {} }\n---\nreleases: [{ name: db, chart: ./chart }]\n`,
    says: 'the environment `prod`',
    real: ['-e', 'prod', 'template'],
  },
  {
    name: 'a file that is handed values',
    fixture: `environments: { prod: {} }\nhelmfiles:\n  - { path: sub.yaml, values: [a: 1] }\n=== sub.yaml\n${web}\n`,
    real: ['-e', 'prod', 'template'],
  },
  {
    name: 'an environment that only a second `environments` has',
    fixture: `‹warning environment-skipped|environments›:\n  dev: {}\n---\nenvironments:\n  stage: {}\n---\n${web}\n`,
    says: '`stage`',
    real: ['-e', 'stage', '--allow-no-matching-release', 'list'],
  },
  {
    name: 'a list that a later part repeats and extends',
    fixture: `apiVersions: [a/v1]\n---\napiVersions: [a/v1, b/v1]\n${web}\n`,
  },
];

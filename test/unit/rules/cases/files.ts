import type { Case } from '../fixture';
import { web } from './common';

export const files: Case[] = [
  { name: 'missing values', fixture: `${web}\n    values: [‹missing-file|v/web.yaml›]\n` },
  {
    name: 'values with another ending',
    fixture: `${web}\n    values: [‹missing-file|web.yaml›]\n=== web.yaml.gotmpl\n`,
    fixed: '[web.yaml.gotmpl]',
  },
  {
    name: 'a templated path, for two releases',
    fixture: `templates:\n  t:\n    chart: ./chart\n    values: [‹missing-file|'{{ .Release.Name }}.yaml'›]\nreleases:\n  - { name: a, inherit: [template: t] }\n  - { name: b, inherit: [template: t] }\n  - { name: c, inherit: [template: t] }\n=== b.yaml\n`,
    says: '`a.yaml` does not exist. Likewise for `c.yaml`.',
  },
  {
    name: 'missing values under Warn',
    fixture: `${web}\n    missingFileHandler: Warn\n    values: [‹warning missing-file|v.yaml›]\n`,
  },
  {
    name: 'missing values under Debug',
    fixture: `missingFileHandler: Debug\n${web}\n    values: [v.yaml]\n`,
  },
  {
    name: 'environment values ignore the top-level handler',
    fixture: `missingFileHandler: Warn\nenvironments:\n  default:\n    values: [‹missing-file|v.yaml›]\n---\n${web}\n`,
  },
  {
    name: 'a backslash',
    fixture: `${web}\n    values: [‹missing-file|v\\web.yaml›]\n=== v/web.yaml\n`,
    says: 'backslash',
    fixed: '[v/web.yaml]',
  },
  { name: 'missing secrets', fixture: `${web}\n    secrets: [‹missing-file|s.yaml›]\n` },
  {
    name: 'a missing file of set',
    fixture: `${web}\n    missingFileHandler: Warn\n    set: [{ name: a, file: ‹warning missing-file|a.txt› }]\n`,
    real: ['write-values'],
  },
  {
    name: 'an optional file for each release',
    fixture: `${web}\n    missingFileHandler: Warn\n    values: ['{{ .Release.Name }}.yaml']\n`,
  },
  {
    name: 'a missing patch',
    fixture: `${web}\n    jsonPatches: [‹warning missing-file|p.yaml›]\n`,
    real: ['write-values'],
  },
  { name: 'a missing base', fixture: `bases: [‹missing-file|base.yaml›]\n${web}\n` },
  {
    name: 'a missing sub-helmfile',
    fixture: `environments:\n  dev: {}\nhelmfiles: [‹missing-file|sub.yaml›]\n`,
    fixed: 'environments:\n  dev: {}\n---\nreleases: []',
    real: ['-e', 'dev', 'list'],
  },
  {
    name: 'a path in a base',
    fixture: `bases: [b/base.yaml]\n${web}\n=== b/base.yaml\nvalues: [‹missing-file|v.yaml›]\n=== b/v.yaml\n`,
    says: 'start from the folder of `helmfile.yaml`',
  },
  {
    name: 'a missing local chart',
    fixture: `releases:\n  - name: web\n    chart: ‹missing-file|./chrat›\n`,
    fixed: './chart',
  },
  {
    name: 'files of a release that is not installed',
    fixture: `${web}\n  - { name: old, chart: ./gone, installed: false, values: [v.yaml] }\n`,
  },
  {
    name: 'files of a release that no selector reaches',
    fixture: `helmfiles:\n  - path: sub.yaml\n    ‹information selector-overridden|selectors›: [name=web]\n=== sub.yaml\n${web}\n  - { name: old, chart: ./gone, values: [v.yaml] }\n`,
  },
  {
    name: 'values that a hook creates',
    fixture: `${web}\n    values: [‹warning missing-file|v.yaml›]\n    hooks:\n      - { events: [prepare], command: touch, args: [v.yaml] }\n`,
  },
  {
    name: "values that another release's hook names",
    fixture: `${web}\n    hooks:\n      - { events: [prepare], command: sh, args: [-c, 'touch ./v.yaml'] }\n  - { name: api, chart: ./chart, values: [‹warning missing-file|v.yaml›] }\n`,
  },
  {
    name: 'a glob that matches two files',
    fixture: `${web}\n    values: [‹invalid-value|v*.yaml›]\n=== v1.yaml\n=== v2.yaml\n`,
  },
  {
    name: 'a nested base',
    fixture: `bases: [a.yaml]\n${web}\n=== a.yaml\n‹invalid-value|bases›: [b.yaml]\n=== b.yaml\nhelmDefaults: {}\n`,
  },
  {
    name: 'a values file that is a list',
    fixture: `${web}\n    values: [v.yaml]\n=== v.yaml\n‹wrong-type|- a›\n- b\n`,
  },
  { name: 'a file that includes itself', fixture: `helmfiles: [‹include-cycle|helmfile.yaml›]\n` },
  {
    name: 'files that include each other',
    fixture: `helmfiles: [a.yaml]\n=== a.yaml\nhelmfiles: [b.yaml]\n=== b.yaml\nhelmfiles: [‹include-cycle|a.yaml›]\n`,
    says: '`a.yaml` → `b.yaml` → `a.yaml`',
    real: false,
  },
  {
    name: 'an undeclared repository',
    fixture: `repositories:\n  - { name: acme, url: https://charts.example.com }\nreleases:\n  - { name: web, chart: ‹warning unknown-repository|acem›/web }\n`,
    fixed: 'acme/web',
    real: ['list'],
  },
  {
    name: "the includer's repository",
    fixture: `repositories:\n  - { name: acme, url: https://charts.example.com }\nhelmfiles: [sub.yaml]\n=== sub.yaml\nreleases:\n  - { name: web, chart: ‹warning unknown-repository|acme›/web }\n`,
    says: 'Another state file declares it',
    real: ['list'],
  },
  {
    name: 'a repository that an earlier file adds',
    fixture: `helmfiles: [a.yaml, b.yaml]\n=== a.yaml\nrepositories:\n  - { name: acme, url: https://charts.example.com }\n=== b.yaml\nreleases:\n  - { name: web, chart: acme/web }\n`,
    real: ['list'],
  },
  {
    name: 'a local chart that looks like a repository',
    fixture: `releases:\n  - { name: web, chart: charts/web }\n=== charts/web/Chart.yaml\napiVersion: v2\nname: web\nversion: 1.0.0\n`,
  },
  {
    name: 'numbered files in helmfile.d',
    fixture: `=== helmfile.d/1.yaml\nreleases: [{ name: a, chart: ../chart }]\n=== helmfile.d/2.yaml\n‹hint unordered-folder|releases›: [{ name: b, chart: ../chart }]\n`,
    levels: { 'unordered-folder': 'hint' },
    real: ['list'],
  },
  {
    name: 'numbered files, with their rule left off',
    fixture: `=== helmfile.d/1.yaml\nreleases: [{ name: a, chart: ../chart }]\n=== helmfile.d/2.yaml\nreleases: [{ name: b, chart: ../chart }]\n`,
    real: ['list'],
  },
  {
    name: 'numbered files behind a glob',
    levels: { 'unordered-folder': 'hint' },
    fixture: `helmfiles: [d/*.yaml]\n=== d/1.yaml\nreleases: [{ name: a, chart: ../chart }]\n=== d/2.yaml\nreleases: [{ name: b, chart: ../chart }]\n`,
  },
  {
    name: 'a chart deep inside a registry',
    fixture: `repositories:\n  - { name: hub, url: registry.example.com, oci: true }\nreleases:\n  - { name: web, chart: hub/team/shop/web }\n`,
    real: ['list', '--skip-charts'],
  },
  {
    name: 'a reference in place of a values path',
    fixture: `${web}\n    values: ["ref+echo://v.yaml"]\n=== v.yaml\na: 1\n`,
  },
  {
    name: 'release values that end at a line indented less',
    fixture: `${web}\n    values: [v.yaml]\n=== v.yaml\n  a: 1\n‹warning yaml-syntax|b: 2›\n`,
  },
  {
    name: 'state values that end at a line indented less',
    fixture: `=== helmfile.yaml.gotmpl\nvalues: [v.yaml]\n---\n${web}\n    version: {{ .Values.‹template-error|b› }}\n=== v.yaml\n  a: 1\n‹warning yaml-syntax|b: 2›\n`,
  },
  {
    name: 'a template in a path that is never rendered',
    fixture: `values: [‹template-in-plain-yaml|"{{ .Environment.Name }}.yaml"›]\n${web}\n=== default.yaml\na: 1\n`,
  },
  {
    name: 'a chart that Helm finds in the working folder',
    fixture: `=== helmfile.d/a.yaml\nreleases: [{ name: a, chart: chart }]\n=== helmfile.d/b.yaml\nreleases: [{ name: b, chart: ../chart }]\n`,
  },
  {
    name: 'a chart that `chartPath` stands in for',
    fixture: `releases:\n  - { name: web, chart: ./gone, chartPath: ./chart }\n`,
  },
  {
    name: "a path that an orphan's includer may decide",
    fixture: `=== apps.yaml\n${web}\n    values: [‹warning missing-file|"{{ .Environment.Name }}.yaml"›, ‹missing-file|fixed.yaml›]\n`,
    orphan: true,
  },
];

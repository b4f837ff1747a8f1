import type { Case } from '../fixture';
import { gotmpl, web } from './common';

const db = `releases:\n  - { name: db, namespace: data, chart: ./chart }`;

export const releases: Case[] = [
  { name: 'no chart', fixture: `releases:\n  - name: ‹missing-chart|web›\n` },
  {
    name: 'a name that Helm refuses',
    fixture: `releases:\n  - { name: ‹invalid-name|My_App›, chart: ./chart }\n`,
    says: '`my-app`',
  },
  {
    name: 'a name of 54 characters',
    fixture: `releases:\n  - { name: ‹invalid-name|${'a'.repeat(54)}›, chart: ./chart }\n`,
  },
  {
    name: 'a name of 53 characters',
    fixture: `releases:\n  - { name: a.${'a'.repeat(51)}, chart: ./chart }\n`,
  },
  {
    name: "a name that is the chart's address",
    fixture: `releases:\n  - { name: ‹warning invalid-name|./chart›, chart: ./chart }\n`,
    real: ['fetch', '--skip-deps'],
  },
  { name: 'no name', fixture: `releases:\n  - ‹invalid-name|chart›: ./chart\n` },

  {
    name: 'a condition with the wrong ending',
    fixture: `${web}\n    condition: ‹invalid-condition|web.on›\n`,
  },
  {
    name: 'a misspelt condition',
    fixture: `values: [{ web: { enabled: true } }]\n${web}\n    condition: ‹invalid-condition|wbe.enabled›\n`,
    fixed: 'web.enabled',
  },
  {
    name: 'a condition through a scalar',
    fixture: `values: [{ web: true }]\n${web}\n    condition: ‹invalid-condition|web.enabled›\n`,
  },
  {
    name: 'a condition that is a string',
    fixture: `values: [{ web: { enabled: "true" } }]\n${web}\n    condition: ‹warning invalid-condition|web.enabled›\n`,
    real: ['list'],
  },

  { name: 'twins', fixture: `${web}\n  - { name: ‹duplicate-release|web›, chart: ./chart }\n` },
  {
    name: 'namesakes in two namespaces',
    fixture: `${web}\n  - { name: web, namespace: b, chart: ./chart }\n`,
  },
  {
    name: 'twins with opposite conditions',
    fixture: `values: [{ a: { enabled: true }, b: { enabled: false } }]\n${web}\n    condition: a.enabled\n  - { name: ‹warning duplicate-release|web›, chart: ./chart, condition: b.enabled }\n`,
  },
  {
    name: 'twins in two files',
    fixture: `helmfiles: [sub.yaml]\nreleases:\n  - { name: ‹warning duplicate-release|web›, chart: ./chart }\n=== sub.yaml\n${web}\n`,
    says: '`sub.yaml`',
  },
  {
    name: 'twins on two sides of an unknown',
    fixture: `${gotmpl}\nreleases:\n{{ if exec "true" (list) }}\n  - { name: web, chart: ./chart }\n{{ else }}\n  - { name: web, chart: ./chart, wait: true }\n{{ end }}\n`,
  },

  {
    name: 'a need in another namespace',
    fixture: `${db}\n  - { name: web, namespace: shop, chart: ./chart, needs: [‹undefined-need|db›] }\n`,
    says: 'no release `shop/db`. The nearest is `data/db`.',
    fixed: '[data/db]',
  },
  {
    name: 'a need with no namespace',
    fixture: `${web}\n  - { name: api, namespace: shop, chart: ./chart, needs: [‹undefined-need|web›] }\n`,
    fixed: '[/web]',
  },
  {
    name: 'a misspelt need',
    fixture: `${db}\n  - { name: web, namespace: data, chart: ./chart, needs: [‹undefined-need|"bd"›] }\n`,
    fixed: '["db"]',
  },
  {
    name: 'a need in another context',
    fixture: `releases:\n  - { name: db, namespace: a, kubeContext: x, chart: ./chart }\n  - { name: web, namespace: a, chart: ./chart, needs: [‹undefined-need|a/db›] }\n`,
    fixed: '[x/a/db]',
  },
  {
    name: "a need with the environment's context",
    fixture: `environments:\n  default: { kubeContext: x }\n---\n${db}\n  - { name: web, chart: ./chart, needs: [‹undefined-need|x/data/db›] }\n`,
    says: 'no part of an id',
  },
  {
    name: 'a need in another file',
    fixture: `helmfiles: [sub.yaml]\n${web}\n    needs: [‹undefined-need|data/db›]\n=== sub.yaml\n${db}\n`,
    says: 'another state file',
  },
  {
    name: 'a need that an unknown may meet',
    fixture: `${gotmpl}\n${web}\n    needs: [db]\n  - chart: ./chart\n    name: {{ exec "echo" (list "db") }}\n`,
  },
  {
    name: 'a need of a release that is not installed',
    fixture: `${web}\n  - { name: old, chart: ./chart, installed: false, needs: [‹undefined-need|gone›] }\n`,
  },
  {
    name: 'a need in a file that installs nothing',
    fixture: `${web}\n    installed: false\n    needs: [‹warning undefined-need|gone›]\n`,
    real: ['list'],
  },
  {
    name: 'a need in two spellings',
    fixture: `${db}\n  - { name: web, namespace: data, chart: ./chart, needs: [db, ‹duplicate-need|data/db›] }\n`,
    fixed: 'needs: [db] }',
  },
  {
    name: 'a need that a template has too',
    fixture: `templates:\n  t: { needs: [data/db] }\n${db}\n  - name: web\n    chart: ./chart\n    inherit: [template: t]\n    needs:\n      - ‹duplicate-need|data/db›\n`,
  },
  {
    name: 'a cycle',
    fixture: `${web}\n    needs: [api]\n  - { name: api, chart: ./chart, needs: [‹need-cycle|web›] }\n`,
    says: '`web` → `api` → `web`',
  },
  { name: 'a release that needs itself', fixture: `${web}\n    needs: [‹need-cycle|web›]\n` },
  {
    name: 'a need that is not installed',
    fixture: `${web}\n    needs: [‹information inactive-need|db›]\n  - { name: db, chart: ./chart, installed: false }\n`,
  },

  {
    name: 'a misspelt template',
    fixture: `templates:\n  service: { chart: ./chart }\nreleases:\n  - name: web\n    inherit: [template: ‹unknown-template|servce›]\n`,
    fixed: 'template: service',
  },
  {
    name: 'a misspelt defaultInherit',
    fixture: `templates:\n  service: {}\ndefaultInherit: ‹unknown-template|servce›\n${web}\n`,
  },
  {
    name: 'templates in a cycle',
    fixture: `templates:\n  a: { inherit: [template: b] }\n  b: { inherit: [template: ‹inherit-cycle|a›] }\n${web}\n    inherit: [template: a]\n`,
    says: '`a` → `b` → `a`',
  },
  {
    name: 'a cycle of templates that is entered twice',
    fixture: `templates:\n  a: { inherit: [template: b] }\n  b: { inherit: [template: ‹inherit-cycle|a›] }\n${web}\n    inherit: [template: a]\n  - { name: api, inherit: [template: b] }\n`,
  },
  {
    name: 'two releases without a name',
    fixture: `releases:\n  - ‹invalid-name|chart›: ./chart\n  - ‹invalid-name|chart›: ./chart\n`,
  },
  {
    name: 'a release that lost its dash',
    fixture: `${web}\n    ‹duplicate-key|name›: db\n  - { name: api, chart: ./chart, needs: [db] }\n`,
    says: 'another item',
  },
  {
    name: 'broken needs in a file whose releases are all disabled',
    fixture: `helmfiles: [sub.yaml]\n${db}\n=== sub.yaml\nvalues: [web: { enabled: false }]\n${web}\n    condition: web.enabled\n    needs: [‹warning need-cycle|web›, ‹warning duplicate-need|web›, ‹warning undefined-need|gone›]\n`,
  },
  {
    name: 'a misspelt `enabled`',
    fixture: `values: [web: { enable: true }]\n${web}\n    condition: ‹warning invalid-condition|web.enabled›\n`,
    real: ['list'],
  },
  {
    name: 'a timeout beside `deleteWait: false`',
    fixture: `helmDefaults: { deleteWait: false, deleteTimeout: 300 }\n${web}\n`,
  },
  {
    name: 'a badly misspelt namespace',
    fixture: `${web}\n    ‹unknown-key|nmaespaces›: data\n  - { name: api, chart: ./chart, needs: [data/web] }\n`,
  },
  {
    name: 'a `releases` on each side of an unknown',
    fixture: `${gotmpl}\n{{ if exec "echo" (list) }}\n${web}\n{{ else }}\nreleases:\n  - { name: db, chart: ./chart, ‹warning unknown-key|wiat›: true }\n{{ end }}\n`,
  },
  {
    name: 'a release that starts on each side of an unknown',
    fixture: `${gotmpl}\nreleases:\n{{ if exec "echo" (list) }}\n  - name: a\n{{ else }}\n  - name: b\n{{ end }}\n    chart: ./chart\n`,
  },
];

import { expect, test } from 'vitest';
import { lines } from '../features/fixture';
import { environments, templated, web } from './cases';
import { chart, useEditing } from './fixture';

const open = useEditing();
const completions = async (files) => (await open({ ...files, ...chart })).completions();
const db = (...more: string[]) =>
  web(...more)
    .replace('releases:\n', '')
    .replace('web', 'db');
const inDev = (text: string) => `{{ if eq .Environment.Name "dev" }}\n${text}{{ end }}\n`;
const shop = 'shop-{{ .Environment.Name }}';

test.each([
  ['a namespace', templated(web('namespace: $0'), db(`namespace: ${shop}`)), { 'shop-dev': shop }],
  [
    'a label',
    templated(web('labels:', '  team: $0'), db(`labels: { team: ${shop} }`)),
    { 'shop-dev': shop },
  ],
  [
    'a namespace in a loop',
    templated(web(`namespace: ${shop}`), '{{ range list 1 }}\n', db('namespace: $0'), '{{ end }}'),
    { 'shop-dev': 'shop-{{ $.Environment.Name }}' },
  ],
  [
    'a namespace in a plain file',
    { 'helmfile.yaml': environments + web('namespace: $0') + db(`namespace: ${shop}`) },
    { 'shop-dev': `'${shop}'` },
  ],
  [
    "a loop's item, only where it is the same in every environment",
    templated(
      web('namespace: $0'),
      '{{ range list "fixed" .Environment.Name }}\n',
      db('namespace: {{ . }}'),
      '{{ end }}',
    ),
    { fixed: 'fixed' },
  ],
  [
    'a need whose name is computed',
    templated(web('needs: [$0]'), db().replace('db', 'db-{{ .Environment.Name }}')),
    { 'db-dev': 'db-{{ .Environment.Name }}' },
  ],
  [
    'a need that shares the namespace in only one environment',
    templated(web('namespace: shop-dev', 'needs: [$0]'), db(`namespace: ${shop}`)),
    { 'shop-dev/db': `${shop}/db` },
  ],
  [
    'a need in a loop that has no turn in the selected environment',
    templated(
      web(`namespace: ${shop}`),
      '{{ range without (list .Environment.Name) "dev" }}\n',
      db('needs: [$0]'),
      '{{ end }}',
    ),
    { 'shop-prod/web': 'shop-{{ $.Environment.Name }}/web' },
  ],
  ['no need that another environment lacks', templated(web('needs: [$0]'), inDev(db())), {}],
  [
    'such a need under a condition',
    templated(web('needs:'), inDev('      - $0\n'), inDev(db())),
    { db: 'db' },
  ],
  [
    'a selector',
    {
      ...templated(
        lines('helmfiles:', '  - path: sub.yaml.gotmpl', '    selectors: [namespace=$0]'),
      ),
      'sub.yaml.gotmpl': environments + web(`namespace: ${shop}`),
    },
    { 'shop-dev': shop },
  ],
])('completion writes %s', async (_, files, expected) => {
  expect(await completions(files)).toEqual(expected);
});

test('a chart ends without a slash, and a folder on the way to one goes on', async () => {
  const files = {
    'helmfile.yaml': web().replace('./chart', './$0'),
    'chart/templates/a.yaml': '',
    'manifests/a.yaml': '',
    'more/app/Chart.yaml': '',
  };
  expect(Object.values(await completions(files))).toEqual(['chart', 'manifests', 'more/']);
});

import { expect, test } from 'vitest';
import { discoverEnvironments } from '../../../server/src/state';
import { memoryFiles, type Tree } from './memory';

const generated = 'environments:\n  {{ .Environment.Name }}:\n';

test.each<[string, Tree, checked: string[], start: string]>([
  ['none', { 'helmfile.yaml': 'releases: []' }, ['default'], 'default'],
  [
    'a default with values',
    { 'helmfile.yaml': 'environments: {dev: , default: {values: [{}]}}' },
    ['dev', 'default'],
    'default',
  ],
  ['no default', { 'helmfile.yaml': 'environments: {prod: , dev: }' }, ['prod', 'dev'], 'dev'],
  [
    'an empty default',
    { 'helmfile.yaml': 'environments: {default: {values: []}, prod: }' },
    ['prod'],
    'prod',
  ],
  [
    'from a base',
    { 'helmfile.yaml': 'bases: [b.yaml]', 'b.yaml': 'environments: {dev: }' },
    ['dev'],
    'dev',
  ],
  [
    'from a loop',
    { 'helmfile.yaml.gotmpl': 'environments:\n{{ range list "a" "b" }}\n  {{ . }}:\n{{ end }}' },
    ['a', 'b'],
    'a',
  ],
  [
    'from each file of a folder',
    { 'helmfile.d/a.yaml': 'environments: {a: }', 'helmfile.d/b.yaml': 'environments: {b: }' },
    ['a', 'b'],
    'a',
  ],
  [
    "not a child's, which its parent never reaches",
    { 'helmfile.yaml': 'helmfiles: [b.yaml]', 'b.yaml': 'environments: {dev: }' },
    ['default'],
    'default',
  ],
  [
    "a child's, where its parent takes any name",
    {
      'helmfile.yaml.gotmpl': `${generated}helmfiles: [b.yaml]`,
      'b.yaml': 'environments: {dev: }',
    },
    ['dev'],
    'dev',
  ],
  [
    'the names that a path has files for',
    {
      'helmfile.yaml.gotmpl': `${generated}    values:\n    - env/{{ .Environment.Name }}/v.yaml`,
      'env/dev/v.yaml': '',
      'env/qa/v.yaml': '',
      'env/docs/x': '',
    },
    ['dev', 'qa'],
    'dev',
  ],
])('environments: %s', (_, tree, checked, start) => {
  const found = discoverEnvironments({ files: memoryFiles(tree), cwd: '/w', variables: {} });
  expect(found).toMatchObject({ checked, start });
  expect(found.names).toContain('default');
});

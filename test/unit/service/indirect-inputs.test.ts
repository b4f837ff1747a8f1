// A check's marks last as long as the fingerprint, which must cover every file that a sync opens.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadDeployment } from '../../cluster/drift/workspace';
import { writeFiles } from '../../rig/files';

const chart = 'apiVersion: v2\nname: app\nversion: 1.0.0\n';

test.each<[string, string, Record<string, string>]>([
  ['a reference in place', 'values: [{a: "ref+file://far/x.yaml#/a"}]', {}],
  ['a reference in set', 'set: [{name: a, value: ref+sops://far/x.yaml}]', {}],
  [
    'a reference in a values file',
    'values: [v.yaml]',
    { 'v.yaml': 'a: pre-ref+file://./far/x.yaml+-post' },
  ],
  [
    'a reference that a template makes',
    'values: [v.yaml.gotmpl]',
    { 'v.yaml.gotmpl': 'a: ref+file://far/{{ "x" }}.yaml' },
  ],
  [
    'fetchSecretValue',
    'values: [v.yaml.gotmpl]',
    { 'v.yaml.gotmpl': 'a: {{ fetchSecretValue "ref+file://far/x.yaml" }}' },
  ],
  ['a state of Terraform', 'values: [{a: ref+tfstate://far/x.yaml/output.a}]', {}],
  ['a patch', 'strategicMergePatches: [far/x.yaml]', {}],
  ['a post-renderer', 'postRenderer: ./far/x.yaml', {}],
  ['a chart that the release adds', 'dependencies: [{chart: ./far}]', {}],
  [
    'a dependency of the chart',
    'wait: false',
    { 'app/Chart.yaml': `${chart}dependencies:\n- name: far\n  repository: file://../far` },
  ],
  [
    'the base of a kustomization',
    'wait: false',
    { 'app/kustomization.yaml': 'resources:\n- ../far' },
  ],
])('the fingerprint covers the file behind %s', (_, field, files) => {
  const cwd = writeFiles({
    'helmfile.yaml': `releases:\n- name: app\n  chart: ./app\n  ${field}\n`,
    'app/Chart.yaml': chart,
    'far/x.yaml': 'a: one',
    ...files,
  });
  const after = (edit: Record<string, string>) => loadDeployment(writeFiles(edit, cwd), {});
  const { fingerprint, inputs } = after({});
  expect(inputs.some((input) => input.startsWith(join(cwd, 'far')))).toBe(true);
  expect(after({ 'unread.yaml': 'a: b' }).fingerprint).toBe(fingerprint);
  expect(after({ 'far/x.yaml': 'a: two' }).fingerprint).not.toBe(fingerprint);
});

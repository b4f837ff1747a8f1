// What `list` does not show: needs, the values that Helm is given, and the cache of remote files.
import { execFileSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { describe, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { helmfileHas } from '../../../common/src/capabilities';
import { listReleases, releaseValues } from '../../../server/src/state';
import { toJson } from '../../../server/src/template';
import { tempFolder, writeFiles } from '../../rig/files';
import { helmfileVersion } from '../../rig/tools';
import { bothLists, ours, theirs } from './compare';
import { Dice } from './generate';

describe.concurrent('needs fail where helmfile cannot order them', () => {
  const dice = new Dice(Number(process.env.HELMFILE_TEST_SEED ?? 5));
  for (let index = 0; index < 16; index++) {
    const place = () => dice.some(4, { namespace: () => 'n', kubeContext: () => 'arn/k' });
    const need = () =>
      dice.pick('', '', '', '', 'n/', '/', 'arn/k//', 'arn/k/n/') + dice.pick('a', 'b', 'c');
    const releases = ['a', 'b', 'c'].map((name) => ({
      name,
      chart: 'r/c',
      ...place(),
      ...dice.some(2, { needs: () => [need()] }),
      ...dice.some(5, { condition: () => 'enabled' }),
    }));

    test(JSON.stringify(releases), async ({ expect }) => {
      const cwd = writeFiles({ 'helmfile.yaml': stringify({ releases }) });
      const { exitCode, stderr } = await theirs(cwd, {}, 'show-dag');
      const kinds = ours(cwd).faults.map(({ kind }) => kind);
      expect(kinds.length > 0, stderr).toBe(exitCode !== 0);
      if (exitCode === 0) return;
      expect(kinds).toContain(stderr.includes('cycle detected') ? 'need-cycle' : 'undefined-need');
    });
  }
});

test("a release's values are those that Helm is given", async ({ expect }) => {
  const cwd = writeFiles({
    'helmfile.yaml.gotmpl': forReleases(`
namespace: over
environments: {default: {kubeContext: e, values: [{tag: 1.0}]}}
---
helmDefaults: {kubeContext: k}
templates:
  t: {values: ['{{ .Release.Name }}.yaml'], valuesTemplate: [{first: '{{ .Release.Name }}', order: 0}]}
releases:
- name: a
  chart: ./chart
  inherit: [{template: t}]
  labels: {tier: web}
  missingFileHandler: Warn
  valuesPathPrefix: values/
  values: [none.yaml, change.gotmpl, 'sub/*.gotmpl', {map: {c: 3}, list: [3]}]
  setTemplate: [{name: set.a, value: '{{ .Release.Name }}'}, {name: set.b, value: lost}]
  set: [{name: set.b, value: 2}, {name: set.c, values: [1, x]}, {name: set.d, value: ''}, {name: 'list[1]', value: true}]
  setString: [{name: set\\.e, value: 5}]
`),
    'chart/Chart.yaml': 'apiVersion: v2\nname: chart\nversion: 1.0.0\n',
    'chart/templates/values.yaml': 'kind: Values\nvalues: {{ toJson .Values }}\n',
    'values/a.yaml': 'order: 1\nmap: {a: 1, b: 1}\nlist: [1, 2]\ntwice: 1\ntwice: 1\n',
    'values/sub/v.gotmpl': `map: {b: {{ .Values.tag }} }
release: {{ toJson .Release }}
added: {{ .Values.added }}
near: {{ include "near" . }}-{{ readFile "near.txt" }}-{{ .Namespace }}-{{ .Environment.KubeContext }}`,
    'values/sub/_near.tpl': '{{ define "near" }}partial{{ end }}',
    'values/change.gotmpl': '{{ $_ := set .Values "added" 1 }}',
    'values/sub/near.txt': 'file',
  });
  const { stdout, stderr } = await theirs(cwd, {}, 'template', '--skip-deps');
  const loaded = ours(cwd);
  const { state } = loaded.visits[0]!;
  const { values, faults } = releaseValues(loaded, state, state.releases[0]!);
  expect(parse(toJson(values)), stderr).toEqual(parse(stdout)?.values);
  expect(faults.map(({ kind, stops }) => `${kind} ${stops}`)).toEqual([
    // go-yaml v2 lets a key be repeated in values.
    ...(helmfileHas(helmfileVersion, 'modernYaml') ? ['yaml nothing'] : []),
    'missing-file nothing',
  ]);
});

test("a remote file is unknown until it is in helmfile's cache", async ({ expect }) => {
  const origin = writeFiles({
    'd/base.yaml.gotmpl': forReleases('releases:\n- {name: "{{ .Values.name }}", chart: r/c}\n'),
    'd/values.yaml': 'name: fetched\n',
  });
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], {
      cwd: origin,
    });
  git('init', '--quiet', '--initial-branch=main');
  git('add', '.');
  git('commit', '--quiet', '--no-gpg-sign', '--message=Add a base');
  const remote = (file: string) => `git::${pathToFileURL(origin).href}@d/${file}?ref=main`;
  const cwd = writeFiles({
    'helmfile.yaml': stringify({
      bases: [remote('base.yaml.gotmpl')],
      values: [remote('values.yaml')],
    }),
  });
  const flags = { variables: { HELMFILE_CACHE_HOME: tempFolder() } };

  const before = listReleases(ours(cwd, flags), []);
  expect(before).toMatchObject({
    exitCode: 0,
    rows: [],
    unknowns: [{ reason: expect.stringContaining('remote') }],
  });
  const lists = await bothLists(cwd, flags);
  expect(lists.theirs.rows[0], lists.hint).toContain('fetched');
  expect(lists.ours).toEqual(lists.theirs);
});

/** Hides the actions of a state file from its own rendering, which a 0.x does in a plain file too. */
function forReleases(text: string): string {
  return text.replace(/\{\{.*?\}\}/g, '{{ `$&` }}');
}

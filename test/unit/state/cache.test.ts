import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  listReleases,
  LoadCache,
  placeOf,
  releaseValues,
  type Load,
} from '../../../server/src/state';
import { formatValue } from '../../../server/src/template';
import { loadTree, releasesOf, type Tree } from './memory';

const start: Tree = {
  'helmfile.yaml.gotmpl': `bases: [base.yaml]
environments:
  default: {values: [env/*.yaml, env.yaml.gotmpl]}
  prod: {values: [env/a.yaml]}
---
helmfiles:
- path: sub/*.yaml*
  values:
  - {{ toYaml .Values | nindent 4 }}
- plain.yaml
releases:
{{ range .Values.apps }}
- name: {{ include "name" . }}
  inherit: [{template: t}]
{{ end }}
`,
  'base.yaml':
    "templates: {t: {chart: c, values: ['v.yaml.gotmpl'], version: '{{ .Values.tag }}'}}\n",
  '_name.tpl': '{{ define "name" }}app-{{ . }}{{ end }}',
  'env/a.yaml': 'apps: [x, z]\ntag: 1\n',
  'env.yaml.gotmpl': 'text: {{ readFile "text" }}{{ env "A" }}\n',
  text: 'one',
  'v.yaml.gotmpl': 'name: {{ .Release.Name }}\ntag: {{ .Values.tag }}\n',
  'sub/a.yaml.gotmpl': 'releases:\n- name: a{{ .Values.tag }}\n  chart: c\n  needs: [b]\n',
  'plain.yaml':
    'repositories: [{name: r}]\nreleases:\n- {name: p, chart: r/c, values: [env/a.yaml]}\n',
  'plain.lock': 'dependencies: [{name: c, version: 1.0.0}]\n',
};

function summary(loaded: Load) {
  const faults = (list) => list.map(({ kind, origin, stops }) => [kind, origin, stops]);
  const values = (map) =>
    [...map].map(([key, value]) => [key, formatValue(value), placeOf(map, key)?.origin]);
  return {
    listing: listReleases(loaded, []).rows,
    files: [...loaded.files].sort(),
    faults: faults(loaded.faults),
    states: loaded.visits.map(({ state }) => ({
      values: values(state.values),
      releases: state.releases.map((release) => {
        const own = releaseValues(loaded, state, release);
        return [
          release.key,
          release.declaration,
          release.version.value,
          values(own.values),
          faults(own.faults),
        ];
      }),
    })),
  };
}

test('after any edits, a load with the cache equals a fresh one', () => {
  const edit = fc.record({
    file: fc.constantFrom(...Object.keys(start), 'env/b.yaml', 'sub/b.yaml', '_b.tpl'),
    action: fc.constantFrom('insert', 'insert', 'comment', 'comment', 'cut', 'remove', 'restore'),
    at: fc.nat(),
    text: fc.constantFrom('x', '2', '\n', '{{', '\n---\n', 'tag: 3\n', 'releases: []\n'),
    environment: fc.constantFrom('default', 'default', 'prod'),
    variable: fc.constantFrom('a', 'a', 'b'),
  });
  const property = fc.property(fc.array(edit, { minLength: 4, maxLength: 10 }), (edits) => {
    const cache = new LoadCache();
    const tree = { ...start };
    for (const { file, action, at, text, environment, variable } of edits) {
      const before = tree[file] ?? '';
      const offset = at % (before.length + 1);
      if (action === 'remove') delete tree[file];
      else if (action === 'restore') tree[file] = start[file] ?? text;
      else if (action === 'comment') tree[file] = `#\n${before}`;
      else if (action === 'cut') tree[file] = before.slice(0, offset) + before.slice(offset + 1);
      else tree[file] = before.slice(0, offset) + text + before.slice(offset);
      const options = { environment, variables: { A: variable } };
      expect(summary(loadTree(tree, { ...options, cache }))).toEqual(
        summary(loadTree(tree, options)),
      );
    }
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

test('an edit redoes only the state that it touches, and none of its values templates', () => {
  const cache = new LoadCache();
  const valuesFile = (loaded: Load) =>
    releaseValues(loaded, loaded.roots[0]!.state, releasesOf(loaded).at(-1)!).files[0];
  const before = loadTree(start, { cache });
  const rendered = valuesFile(before);
  const isReused = (after: Load) =>
    after.visits.map(({ state }, index) => state === before.visits[index]!.state);

  const second = { ...start, 'plain.yaml': `${start['plain.yaml']}#` };
  expect(isReused(loadTree(second, { cache }))).toEqual([true, false, true]);
  const third = loadTree(
    { ...second, 'helmfile.yaml.gotmpl': `${start['helmfile.yaml.gotmpl']}#` },
    { cache },
  );
  expect(third.roots[0]!.state).not.toBe(before.roots[0]!.state);
  expect(valuesFile(third)).toBe(rendered);
});

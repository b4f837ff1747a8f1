// A template's output is reused while it would see the same, and a value's lines are found by trial.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import {
  ChartFinder,
  helmFoldersOf,
  newestHelm,
  printManifests,
  renderRelease,
} from '../../../server/src/charts';
import { load } from '../../../server/src/state';
import { filesOf, ROOT } from '../rules/fixture';

/** Each gets at the values in another way. */
const templates = [
  'a: {{ .Values.a | toJson }}',
  '{{ with .Values.m }}a: {{ .a | toJson }}{{ end }}',
  '{{ if .Values.m }}a: 1{{ end }}',
  '{{ range $k, $v := .Values.m }}\n{{ $k }}: 1{{ end }}',
  'a: {{ hasKey .Values "b" }} {{ len .Values.m }}',
  'a: {{ dig "m" "b" "none" .Values.AsMap | toJson }}',
  'a: {{ (deepCopy .).Values.b | toJson }}',
  'a: {{ .Values.set | toJson }} {{ .fromRoot | toJson }}',
  '{{ $_ := set .Values "set" .Values.b }}{{ $_ = set . "fromRoot" (dict "a" .Values.a) }}',
  'a: {{ tpl "{{ .Values.global.a | toJson }}" . }} {{ .Release.Name }}',
  'a: {{ .Subcharts.sub.Values.a | toJson }}',
  '{{ range .Values.l }}\n# {{ .a | toJson }}{{ end }}\na: 1',
  'a: {{ include "pure" . }} {{ include "file" . }}',
  'a: {{ include "file" . }} {{ include "count" . }} {{ include "count" . }}',
];
const chart = {
  'web/Chart.yaml': 'apiVersion: v2\nname: web\nversion: 1.0.0\n',
  'web/templates/_helpers.tpl': `{{ define "pure" }}{{ .Values.b | toJson }}{{ .Values.set | toJson }}{{ end }}
{{ define "file" }}{{ .Template.Name }}{{ include "pure" . }}{{ end }}
{{ define "count" }}{{ $_ := set . "n" (add1 .n) }}{{ .n }}{{ end }}`,
  'web/values.yaml': 'm: {}\nglobal: {}\n',
  ...Object.fromEntries(
    templates.map((text, index) => [
      `web/templates/${index + 10}.yaml`,
      text.replace(/^a: (.*)/, "a: '$1'"),
    ]),
  ),
  'web/charts/sub/Chart.yaml': 'apiVersion: v2\nname: sub\nversion: 1.0.0\n',
  'web/charts/sub/templates/a.yaml':
    "a: '{{ .Values.a | toJson }} {{ .Values.global.a | toJson }}'",
};

const finderOf = (texts) => new ChartFinder(filesOf(texts), helmFoldersOf({}), newestHelm);

function rendered(texts, finder: ChartFinder, name: string, values: string) {
  const state = `releases:\n  - {name: ${name}, chart: ./web, values: [values.yaml]}\n`;
  const loaded = load({
    files: filesOf({ ...texts, 'helmfile.yaml': state, 'values.yaml': values }),
    cwd: ROOT,
  });
  const [visit] = loaded.visits;
  const result = renderRelease(finder, loaded, visit.state, visit.state.releases[0]);
  if (result.kind !== 'rendered') throw new Error(JSON.stringify(result));
  return result;
}

test('after any other values, a chart gives what it gives at first', () => {
  const scalar = fc.constantFrom(1, 2, 'x', '', true, null);
  const small = fc.record({ a: scalar, b: scalar }, { requiredKeys: [] });
  const values = fc.record(
    {
      a: fc.oneof(scalar, small),
      b: scalar,
      m: small,
      global: small,
      sub: small,
      l: fc.array(small, { maxLength: 2 }),
    },
    { requiredKeys: [] },
  );
  const shared = finderOf(chart);
  const property = fc.property(values, fc.constantFrom('one', 'two'), (given, name) => {
    const [again, fresh] = [shared, finderOf(chart)].map((finder) =>
      printManifests(rendered(chart, finder, name, stringify(given)).manifests),
    );
    expect(again).toBe(fresh);
  });
  fc.assert(property, { seed: 3, numRuns: 200 });
});

test('a helper is run again where it sees another template, or changes its data', () => {
  const texts = rendered(chart, finderOf(chart), 'one', 'b: 7')
    .manifests.slice(-2)
    .map(({ text }) => text);
  expect(texts).toEqual([
    "a: '7null web/templates/22.yaml7null'",
    "a: 'web/templates/23.yaml7null 1 2'",
  ]);
});

test('only the templates that saw a changed value run again', () => {
  const finder = finderOf(chart);
  const [before, after] = ['m: {a: 1}', 'm: {a: 2}'].map(
    (values) => rendered(chart, finder, 'one', values).manifests,
  );
  const anew = after
    .filter((manifest) => !before.includes(manifest))
    .map(({ source }) => source.match(/\d+/)[0]);
  // 13 and 14 walk that map, 16 copies all values, 17 reads a map that another template made, and 23
  // changes its data.
  expect(anew).toEqual(['11', '12', '13', '14', '16', '17', '23']);
});

test('each value knows the lines that it made', () => {
  const texts = {
    'web/Chart.yaml': chart['web/Chart.yaml'],
    'web/templates/_a.tpl': '{{ define "image" }}{{ .name }}:{{ .tag }}{{ end }}',
    'web/templates/a.yaml': `kind: First
---
kind: Pod
{{- $image := .Values.image }}
image: {{ include "image" $image }}
{{- if .Values.probe }}
probe:
  port: {{ .Values.port }}
{{- end }}
args: {{- toYaml .Values.args | nindent 2 }}`,
  };
  const values = 'image: {name: a, tag: b}\nprobe: true\nport: 80\nargs: [x, y]\nother: 1\n';
  const result = rendered(texts, finderOf(texts), 'one', values);
  const [first, pod] = ['First', 'Pod'].map((kind) =>
    result.manifests.find((one) => one.kind === kind),
  );
  expect(result.effectsOn(first)).toEqual([]);
  expect(
    result.effectsOn(pod).map(({ value, lines }) => [values.slice(value.start, value.end), lines]),
  ).toEqual([
    ['a', [1]],
    ['b', [1]],
    ['true', [2, 3]],
    ['80', [3]],
    ['x', [5]],
    ['y', [6]],
  ]);
  expect([result.reads(pod, ['port']), result.reads(pod, ['other'])]).toEqual([true, false]);
});

import { expect, test } from 'vitest';
import { parse, visit } from '../../../server/src/template';
import { run } from './host';

const values = 'items: [{name: a}]\nflag: true\nmap: {key: 1}';
const after = '\nnext: {{ .Values.flag }}\nlast: {a: {b: 1}}\n';

test.each([
  ['an unclosed action', 'a: {{ .Values.flag', '{{ .Values.flag', 'a: ?'],
  ['one closing brace', 'a: {{ .Values.flag }', '{{ .Values.flag }', 'a: ?'],
  ['an unclosed action in quotes', 'a: "{{ .Values.flag"', '{{ .Values.flag', 'a: "?"'],
  ['an unclosed action in a flow list', 'a: [{{ .Values.flag ]', '{{ .Values.flag', 'a: [? ]'],
  ['a dangling dot', 'a: {{ .Values. }}', '.', 'a: ?'],
  ['an unclosed string', 'a: {{ get "ma }}', '"ma }}', 'a: ?'],
  ['an unclosed parenthesis', 'a: {{ upper (lower "a" }}', '(', 'a: ?'],
  ['a dash in a field', 'a: {{ .Values.my-key }}', '-', 'a: ?'],
  ['an empty action', 'a: {{ }}', '{{ }}', 'a: ?'],
  ['an unknown function', 'a: {{ toYml 1 | upper }}', 'toYml', 'a: ?'],
  ['an unclosed comment', 'a: 1 {{/* note', '{{/* note', 'a: 1 '],
  ['a declaration with no value', '{{ $x := }}\na: {{ $x.y }}', '{{ $x := }}', '?: ?\na: ?'],
  ['a stray end', 'a: 1{{ end }}', '{{ end }}', 'a: 1'],
])('%s gives one error, and the rest still renders', (_, text, blamed, shown) => {
  const result = run(text + after, { values });
  expect(result.faults.map(({ span }) => result.at(span))).toEqual([blamed]);
  expect(result.shown).toBe(`${shown}\nnext: true\nlast: {a: {b: 1}}\n`);
});

test.each([
  ['a half-typed opener', '{{ rang $x := .Values.items }}{{ .name }}{{ $x }}{{ end }}', 'rang'],
  ['a half-typed end', '{{ range .Values.items }}{{ .name }}{{ en }}{{ .Values.flag }}', 'en'],
  ['a half-typed else', '{{ if .Values.flag }}\na: 1\n{{ els }}\na: 2\n{{ end }}', 'els'],
  ['an empty condition', '{{ with }}{{ .name }}{{ end }}', '{{ with }}'],
  [
    'an unclosed opener',
    '{{ range .Values.items\n- {{ .name }}\n{{ end }}',
    '{{ range .Values.items',
  ],
  [
    'a missing end',
    '{{ with .Values.map }}{{ .key }}\n{{ .Values.flag }}',
    '{{ with .Values.map }}',
  ],
  [
    'a missing inner end',
    '{{ range .Values.items }}\n  {{ with .name }}\n  {{ .name }}\n{{ end }}{{ .Values.flag }}',
    '{{ with .name }}',
  ],
  ['a nameless definition', '{{ define }}{{ .a }}{{ end }}', '{{ define }}'],
])('%s gives one error, not a cascade', (_, text, blamed) => {
  const result = run(text, { values });
  expect(result.faults.map(({ span }) => result.at(span))).toEqual([blamed]);
});

test("Helm's own functions are named as such, even in a branch that is not taken", () => {
  expect(run('{{ if false }}{{ lookup "v1" }}{{ end }}').faults).toMatchObject([
    { kind: 'unknown-function', name: 'lookup', helmOnly: true },
  ]);
});

test('every node knows its place, also in a later part of a file', () => {
  const text = '{{ with $v := .Values.a | get "b" }}{{ $v.c }}{{ end }}';
  const places: string[] = [];
  visit(parse(text, '/main', 100), ({ kind, start, end }) =>
    places.push(`${kind} ${text.slice(start - 100, end - 100)}`),
  );
  expect(places).toEqual([
    `with ${text}`,
    'pipeline $v := .Values.a | get "b"',
    'variable $v',
    'chain .Values.a',
    'dot ',
    'function get',
    'literal "b"',
    'action {{ $v.c }}',
    'pipeline $v.c',
    'chain $v.c',
    'variable $v',
  ]);
});

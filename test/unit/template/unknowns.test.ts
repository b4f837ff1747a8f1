import { expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { OpenMap, Unknown, unknownInText } from '../../../server/src/template';
import { run } from './host';

const DECLARE = '{{ $u := exec "git" (list) }}';
const shown = (text: string) => run(DECLARE + text, { values: 'a: 1' }).shown;

test.each([
  'exec "x" (list)',
  'envExec (dict) "x" (list)',
  'fetchSecretValue "ref+vault://a"',
  '(expandSecretRefs (dict "a" "ref+vault://a")).a',
  'now | date "2006"',
  'date "2006" "not a time"',
  'ago 0',
  'randAlphaNum 3',
  'uuidv4',
  '(genCA "a" 1).Cert',
  'getHostByName "example.com"',
  'derivePassword 1 "long" "a" "b" "c"',
])('%s is unknown', (action) => {
  expect(run(`{{ ${action} }}`)).toMatchObject({ shown: '?', faults: [] });
});

test.each([
  ['$u | upper | trunc 3', '?'],
  ['printf "v-%s" $u | quote', '"v-?"'],
  ['list 1 $u | join ","', '1,?'],
  ['list 1 $u | len', '2'],
  ['list 1 $u | has 1', 'true'],
  ['list 1 $u | has 2', '?'],
  ['(dict "a" $u "b" 2 | toYaml | fromYaml).b', '2'],
  ['(dict "a" $u "b" 2 | toJson | fromJson).a | typeOf', '?'],
  ['default $u "set"', 'set'],
  ['$u | default "x"', '?'],
  ['($u | fromYaml).a.b', '?'],
  ['or 1 $u', '1'],
  ['not (and $u false)', 'true'],
  ['not (print "a" $u)', 'false'],
  ['eq "a" $u "a"', 'true'],
  ['(merge (dict "a" 1) (fromYaml $u)).a', '1'],
  ['(merge (dict "a" 1) (fromYaml $u)).b', '?'],
  ['(mergeOverwrite (dict "a" 1) (fromYaml $u)).a', '?'],
  ['(mergeOverwrite (fromYaml $u) (dict "a" 1)).a', '1'],
  ['(dict $u 1).b', '?'],
  ['(dict "a" 1 $u 2).a', '?'],
  ['(dict "a" 1 (print "b-" $u) 2).a', '1'],
  ['tpl (printf "{{ .Values.%s }}" $u) .', '?'],
  ['tpl (printf "{{ 1 }} %s" $u) .', '1 ?'],
])('an unknown spreads only to what depends on it: %s', (action, expected) => {
  expect(run(`${DECLARE}{{ ${action} }}`)).toMatchObject({ shown: expected, faults: [] });
});

test('an unknown is explained after a trip through YAML, and hides no other fault', () => {
  const result = run(
    `${DECLARE}{{ (dict "a" $u | toYaml | fromYaml).a | quote }}\n{{ .Values.typo }}`,
  );
  const unknown = unknownInText(result.text)!;
  expect([unknown.reason, result.at(unknown.span)]).toEqual([
    '`exec` runs git',
    'exec "git" (list)',
  ]);
  expect(result.programs).toMatchObject([{ name: 'git' }]);
  expect(result.faults).toMatchObject([{ key: 'typo', certain: true }]);
});

test('a map with an unknown layer has no missing keys, before or after toYaml', () => {
  const values = new OpenMap(new Unknown('secrets', { file: '/s', start: 0, end: 1 }), [['a', 1n]]);
  const text =
    '{{ .Values.a }} {{ .Values.b.c }} {{ get "b" 0 .Values }} {{ hasKey .Values "b" }} {{ (toYaml .Values | fromYaml).b }}';
  expect(run(text, { values })).toMatchObject({ shown: '1 ? ? ? ?', faults: [] });
});

test.each([
  ['a: 1\n{{ $u }}\nb: 2', 'a: 1\n?: ?\nb: 2'],
  ['a:\n- 1\n{{ $u }}\nb: 2', 'a:\n- 1\n- ?\nb: 2'],
  ['a:\n{{ $u }}\n  - 1', 'a:\n  - ?\n  - 1'],
  ['a:\n{{ $u }}\nb: 2', 'a:\n ?\nb: 2'],
  ['a: {{- toYaml $u | nindent 2 }}\nb: 2', 'a:\n  ?\n  \nb: 2'],
  ['- a: 1\n{{ $u | indent 2 }}\n- b', '- a: 1\n  ?: ?\n- b'],
  ['a:\n  b: 1\n{{ $u | upper }}\n  c: 2', 'a:\n  b: 1\n  ?: ?\n  c: 2'],
  ['a: 1\n{{ range 2 }}{{ $u }}\n{{ end }}', 'a: 1\n?: ?\n?: ?\n'],
  ['a: |\n  text\n  {{ $u }}\nb: 2', 'a: |\n  text\n  ?: ?\nb: 2'],
  ['- a: "b"\n  {{- $u }}\n- c', '- a: "b"\n  ?: ?\n- c'],
  ['b: 1\na:\n  {{- $u }}\n  c: 1', 'b: 1\na:\n  ?: ?\n  c: 1'],
  ['a:\n  image:{{ $u }}\nb: "c:{{ $u }}"', 'a:\n  image:?\nb: "c:?"'],
  ['a:{{ if $u }}\n  - 1{{ else }}\n  b: 1{{ end }}\nc: 1', 'a:\n  ?\nc: 1'],
  ['a: {{ if $u }}"b"\n{{ else }}"c"\n{{ end }}d: 1', 'a: ?\nd: 1'],
  ['- {{ $u | nindent 2 }}\n- a', '- \n  ?\n- a'],
  ['a:\n  {{ $u }}\n- b', 'a:\n  \n- ?\n- b'],
  ['- |\n{{ $u }}\n- b', '- |\n ?\n- b'],
  ['a: [\n  1,\n  {{ $u }}\n]', 'a: [\n  1,\n  ?: ?\n]'],
])('an unknown that stands for lines leaves valid YAML: %j', (text, expected) => {
  const result = run(DECLARE + text);
  expect(result.shown).toBe(expected);
  expect(() => parseYaml(result.text)).not.toThrow();
});

test('a scalar that an unknown condition chooses is unknown', () => {
  expect(shown('a: {{ if $u }}1{{ else }}2{{ end }}')).toBe('a: ?');
});

test('both sides of an unknown condition are written, as regions that may be absent', () => {
  const { text, map, faults } = run(
    `${DECLARE}{{ if $u }}\n- a: {{ .Values.x }}\n{{ else }}\n- b: 1\n{{ end }}\n- c: 1`,
  );
  const maybe = (word: string, given?: string) =>
    map.unknownConditionAt(text.indexOf(word), given ? text.indexOf(given) : undefined)?.reason;
  expect([maybe('a:'), maybe('b:'), maybe('c:')]).toEqual([
    '`exec` runs git',
    '`exec` runs git',
    undefined,
  ]);
  expect([maybe('a:', '- a'), maybe('b:', '- a')]).toEqual([undefined, '`exec` runs git']);
  expect(faults).toMatchObject([{ key: 'x', certain: false }]);
});

test('doubt survives include and indent, and makes unknown what is computed from the text', () => {
  const define = '{{ define "d" }}a: 1\n{{ if . }}b: 2\n{{ end }}{{ end }}';
  const { text, map } = run(`${DECLARE}${define}{{ include "d" $u | trim | indent 2 }}`);
  expect(map.unknownRegions.map(({ start, end }) => text.slice(start, end).trim())).toEqual([
    'b: 2',
  ]);
  expect(shown(`${define}{{ (include "d" $u | fromYaml).b }}`)).toBe('?');
});

test.each([
  ['{{ $a := 1 }}{{ if $u }}{{ $a = 2 }}{{ end }}{{ $a }}', '?'],
  [
    '{{ $d := dict "a" 1 }}{{ if $u }}{{ $_ := set $d "b" 2 }}{{ end }}{{ $d.a }}{{ $d.b }}{{ hasKey $d "b" }}',
    '1??',
  ],
  ['{{ $l := list }}{{ range fromYaml $u }}{{ $l = append $l . }}{{ end }}{{ len $l }}', '?'],
  ['{{ define "d" }}{{ range . }}{{ include "d" . }}{{ end }}{{ end }}a{{ include "d" $u }}', 'a?'],
  ['{{ range fromYaml $u }}\n- name: {{ .name }}{{ end }}', '\n- name: ?'],
])('what happens under an unknown condition is unknown after it: %s', (text, expected) => {
  expect(shown(text)).toBe(expected);
});

test('after a break that may have happened, the rest of the loop may be absent', () => {
  const { text, map } = run(
    `${DECLARE}{{ range 2 }}a{{ . }}\n{{ if $u }}{{ break }}{{ end }}b{{ . }}\n{{ end }}c`,
  );
  const isCertain = (word: string) => !map.unknownConditionAt(text.indexOf(word));
  expect(['a0', 'b0', 'a1', 'b1', 'c'].filter(isCertain)).toEqual(['a0', 'c']);
});

test('the turn of a loop for a key that may be absent may be absent too', () => {
  const fill = '{{ $d := dict "a" 1 }}{{ if $u }}{{ $_ := set $d "b" 2 }}{{ end }}';
  const { text, map } = run(`${DECLARE}${fill}{{ range $k, $_ := $d }}- {{ $k }}\n{{ end }}`);
  expect(map.unknownRegions.map(({ start, end }) => text.slice(start, end))).toEqual(['- b\n']);
});

import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { parse, render } from '../../../server/src/template';
import { run } from './host';

// With the processor's clock stopped, a slow machine reaches the same limit as a fast one.
beforeEach(() => void vi.spyOn(process, 'cpuUsage').mockReturnValue({ user: 0, system: 0 }));
afterEach(() => void vi.restoreAllMocks());

const double = (step: string) => `{{ $a := list "x" }}{{ range 100 }}{{ $a = ${step} }}{{ end }}`;

test.each([
  ['steps', 'an endless loop', '{{ range 9999999999999 }}{{ end }}'],
  ['steps', 'a list that holds another twice, a hundred deep', `${double('list $a $a')}{{ $a }}`],
  ['steps', 'a huge pattern on a huge text', '{{ regexMatch "(a*){900}b" (repeat 1000000 "a") }}'],
  [
    'recursion',
    'a definition that includes itself',
    '{{ define "a" }}{{ include "a" . }}{{ end }}{{ template "a" }}',
  ],
  ['recursion', 'a text that renders itself', '{{ $t := "{{ tpl . . }}" }}{{ tpl $t $t }}'],
  ['nesting', 'nested parentheses', `{{ ${'('.repeat(50_000)}1${')'.repeat(50_000)} }}`],
  ['nesting', 'nested blocks', '{{ if 1 }}'.repeat(5000) + '{{ end }}'.repeat(5000)],
  ['nesting', 'a map that holds itself', '{{ $a := dict }}{{ set $a "a" $a | toYaml }}'],
  ['nesting', 'nested JSON', '{{ print (repeat 50000 "[") (repeat 50000 "]") | fromJson }}'],
  ['nesting', 'nested YAML', '{{ repeat 50000 "[" | fromYaml }}'],
  ['tokens', 'a million actions', '{{1}}'.repeat(1_000_000)],
  ['string', 'a huge repeat', '{{ repeat 9999999999 "a" }}'],
  ['string', 'a huge indent', '{{ indent 9999999999 "a" }}'],
  ['string', 'a string that doubles', double('print $a $a')],
  ['list', 'a huge until', '{{ until 9999999999 }}'],
  ['list', 'a list that doubles', double('concat $a $a')],
  ['output', 'endless output', '{{ $a := repeat 1000000 "a" }}{{ range 100 }}{{ $a }}{{ end }}'],
])('the limit on %s stops %s', (limit, _, text) => {
  expect(run(text)).toMatchObject({
    aborted: true,
    shown: '?',
    faults: [{ kind: 'limit', limit }],
  });
});

test('the limit on time stops work that takes few steps', () => {
  let now = 0;
  vi.spyOn(Date, 'now').mockImplementation(() => (now += 1000));
  vi.spyOn(process, 'cpuUsage').mockReturnValue({ user: 800_000, system: 800_000 });
  expect(run('{{ range 10000 }}{{ end }}').faults).toMatchObject([{ limit: 'time' }]);
});

test('a template that has run away is stopped sooner the next time, yet may still succeed', () => {
  const template = parse('{{ range . }}{{ $a := env "A" }}{{ end }}', '/main');
  const iterationsOf = (count: bigint) => {
    let turns = 0;
    const nothing = () => undefined;
    const env = () => void turns++;
    const host = { readFile: nothing, readDir: nothing, stat: nothing, env, partials: () => [] };
    const { faults } = render(template, count, host);
    return { turns, faults };
  };
  const [first, second] = [iterationsOf(10n ** 12n), iterationsOf(10n ** 12n)];
  expect(second.faults).toMatchObject([{ limit: 'steps', message: first.faults[0].message }]);
  expect(second.turns).toBeLessThan(first.turns / 10);
  expect(iterationsOf(1000n)).toEqual({ turns: 1000, faults: [] });
});

test('`fromYaml` names the limit that its text passes', () => {
  const levels = Array.from(
    { length: 12 },
    (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`,
  );
  const files = { 'v.yaml': ['a0: &a0 [x]', ...levels].join('\n') };
  expect(run('{{ readFile "v.yaml" | fromYaml }}', { files }).faults).toMatchObject([
    { kind: 'limit', message: expect.stringContaining('Aliases expand too far') },
  ]);
});

test('a pattern that makes other engines backtrack is answered', () => {
  expect(run('{{ regexMatch "^(a+)+$" (print (repeat 5000 "a") "b") }}').text).toBe('false');
});

test('ten thousand releases are within the limits', () => {
  const release =
    '- name: {{ printf "app-%d" . | quote }}\n  labels: {{ dict "a" . "b" "c" | toYaml | nindent 4 }}\n';
  expect(run(`{{ range 10000 }}${release}{{ end }}`).faults).toEqual([]);
});

test("the names of JavaScript's own properties are ordinary data", () => {
  const text =
    '{{ $a := fromJson `{"__proto__": {"x": 1}}` | merge (dict "constructor" "toString") }}{{ toYaml $a }}{{ hasKey (dict) "__proto__" }}';
  expect(run(text).text).toBe('__proto__:\n  x: 1\nconstructor: toString\nfalse');
  expect(
    run('{{ .Values.constructor }}{{ constructor }}{{ (semver "1").toString }}').faults,
  ).toHaveLength(3);
});

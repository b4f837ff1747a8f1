import { expect, test } from 'vitest';
import { run, type World } from './host';

function sourceOf(word: string, text: string, world?: World) {
  const result = run(text, world);
  const start = result.text.lastIndexOf(word);
  const origin = result.map.toSource(start, start + word.length);
  return [origin.file, result.at(origin), ...(origin.via ?? []).map(({ kind }) => kind)];
}

test('literal text maps to itself, and computed text to its action', () => {
  const text = '{{- range 3 -}}\n  wiat: x{{ . }}y\n{{ end }}';
  expect(sourceOf('wiat', text)).toEqual(['/main', 'wiat', 'loop']);
  expect(sourceOf('2', text)).toEqual(['/main', '{{ . }}', 'loop']);
  expect(sourceOf('x2y', text)).toEqual(['/main', 'x{{ . }}y', 'loop']);
});

test.each([
  '{{ include "a" . | trim | nindent 4 }}',
  '{{ $text := include "a" . }}{{ indent 2 $text }}',
  '{{ template "a" . }}',
])('text maps into a partial through %s', (text) => {
  const files = { '_a.tpl': '{{ define "a" }}\none: 1\nwiat: 2\n{{ end }}' };
  expect(sourceOf('wiat', text, { files })).toEqual(['/_a.tpl', 'wiat', 'include']);
});

test.each(['{{ readFile "more" | indent 2 }}', '{{ tpl (readFile "more") . | indent 2 }}'])(
  'text maps into a file through %s',
  (text) => {
    expect(sourceOf('wiat', text, { files: { more: 'a: 1\nwiat: 2' } })).toEqual([
      '/more',
      'wiat',
      'include',
    ]);
  },
);

test("toYaml's output maps to where the host says that each entry is written", () => {
  const files = { values: 'wiat: yep' };
  const originOf = (_: unknown, key: string | number) =>
    key === 'wiat'
      ? { key: { file: '/values', start: 0, end: 4 }, value: { file: '/values', start: 6, end: 9 } }
      : undefined;
  const world = { files, values: 'other: 1\nwiat: yep', host: { originOf } };
  const text = '{{ toYaml .Values | nindent 2 }}';
  expect(sourceOf('wiat', text, world)).toEqual(['/values', 'wiat', 'include']);
  expect(sourceOf('yep', text, world)).toEqual(['/values', 'yep', 'include']);
  expect(sourceOf('other', text, world)).toEqual(['/main', text]);
});

test('a place in the source maps to every turn of its loop, and to nothing in a branch not taken', () => {
  const text = '{{ range 2 }}ab{{ end }}{{ if false }}z{{ end }}';
  const { map } = run(text);
  expect(map.toOutput('/main', text.indexOf('b'))).toEqual([
    { start: 1, end: 2 },
    { start: 3, end: 4 },
  ]);
  expect(map.toOutput('/main', text.indexOf('z'))).toEqual([]);
});

const env = { TOKEN: 'hunter2' };

test.each([
  '{{ env "TOKEN" }}',
  '{{ $a := requiredEnv "TOKEN" | b64enc }}{{ with $a }}{{ . }}{{ end }}',
  '{{ range list (expandenv "x$TOKEN") }}{{ . }}{{ end }}',
  '{{ dict "a" (env "TOKEN") | toJson }}',
  '{{ define "a" }}{{ env "TOKEN" }}{{ end }}{{ include "a" . | upper }}',
  '{{ tpl (env "TOKEN") . }}',
  '{{ get "db.password" .Values }}',
  '{{ pick .Values.db "password" | values | first }}',
  '{{ printf "%v" .Values }}',
])('output that derives from a secret is marked: %s', (text) => {
  const host = { isSensitive: (_: unknown, key: string) => key === 'password' };
  const { map, text: output } = run(`{{ .Values.db.host }}${text}`, {
    env,
    host,
    values: 'db: {host: h, password: pw}',
  });
  expect([map.isSensitive(0, 1), map.isSensitive(1, output.length)]).toEqual([false, true]);
});

test.each([
  'fail (print "bad " (env "TOKEN"))',
  'get (env "TOKEN") .Values',
  'readFile (env "TOKEN")',
  'include (env "TOKEN") .',
  'get (print "a." (env "TOKEN")) (dict "a" (dict))',
  'tpl (print "{{ " (env "TOKEN") " }}") .',
  'tpl (print "{{ .Values." (env "TOKEN") " }}") .',
])('no fault quotes an OS variable: %s', (action) => {
  const { faults } = run(`{{ ${action} }}`, { env });
  expect(faults).toHaveLength(1);
  expect(JSON.stringify(faults)).not.toContain('hunter2');
});

test('a trace has values, scopes, keys read and branches not taken', () => {
  const text =
    '{{ range $n := .Values.list }}{{ $n }}{{ end }}{{ if .Values.off }}never{{ else }}{{ env "TOKEN" }}{{ end }}';
  const { trace, at } = run(text, {
    env,
    values: 'list: [a, b]\noff: false',
    options: { trace: true },
  });
  const printed = trace!.actions.filter(({ prints }) => prints);
  expect(printed.map(({ value, sensitive }) => [value, sensitive])).toEqual([
    ['a', false],
    ['b', false],
    ['hunter2', true],
  ]);
  expect([printed[1]!.dot.value, [...printed[1]!.variables.keys()]]).toEqual(['b', ['$', '$n']]);
  expect(trace!.expressions.find(({ span }) => at(span) === '.Values.off')?.value).toBe(false);
  expect(trace!.reads.map(({ span }) => at(span))).toEqual(['list', 'off']);
  expect(trace!.skipped.map(at)).toEqual(['never']);
});

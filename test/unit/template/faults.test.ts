import { expect, test } from 'vitest';
import { templateFunctions, type ValueMap } from '../../../server/src/template';
import { run } from './host';

test('all faults come at once, each once, and none follows from another', () => {
  const result = run(
    '{{ $a := .Values.one }}{{ $a.b | upper }}{{ range 5 }}{{ $.Values.two }}{{ end }}{{ upper 3 }}',
  );
  expect(result.faults.map(({ kind, span }) => [kind, result.at(span)])).toEqual([
    ['missing-key', 'one'],
    ['missing-key', 'two'],
    ['argument', '3'],
  ]);
});

test.each([
  '{{ with .Values.db }}{{ .hots }}{{ end }}',
  '{{ get "db.hots" .Values }}',
  '{{ index .Values "db" "hots" "more" }}',
])('a missing key has its path and its siblings: %s', (text) => {
  const result = run(text, { values: 'db: {host: a, port: 1}' });
  expect(result.faults).toMatchObject([
    { kind: 'missing-key', path: ['Values', 'db', 'hots'], siblings: ['host', 'port'] },
  ]);
  expect(result.at(result.faults[0]!.span)).toBe('hots');
});

test.each([
  [
    '{{ .Release.Name }}',
    {
      kind: 'missing-field',
      name: 'Release',
      siblings: ['Environment', 'Namespace', 'Values', 'StateValues'],
    },
  ],
  ['{{ requiredEnv "TOKEN" }}', { kind: 'missing-env', name: 'TOKEN' }],
  ['{{ readFile "gone" }}', { kind: 'missing-file', path: 'gone' }],
  ['{{ required "set it" "" }}', { kind: 'refused', message: 'set it' }],
  [
    '{{ define "a" }}.{{ end }}{{ include "b" . }}',
    { kind: 'unknown-template', name: 'b', known: ['a'] },
  ],
  [
    '{{ until (add 1 2) }}',
    { message: '`until` needs an int for COUNT, but got an int64. Convert it with `int`.' },
  ],
])('%s has a typed fault', (text, fault) => {
  expect(run(text).faults).toMatchObject([fault]);
});

test('a fault in a partial or a file given to tpl is placed there, and one in computed text on the call', () => {
  const files = { '_a.tpl': '{{ define "a" }}{{ .Values.x }}{{ end }}', text: '{{ .Values.y }}' };
  const result = run(
    '{{ include "a" . }}{{ tpl (readFile "text") . }}{{ tpl "{{ .Values.z }}" . }}',
    { files },
  );
  expect(result.faults.map(({ span }) => [span.file, result.at(span)])).toEqual([
    ['/_a.tpl', 'x'],
    ['/text', 'y'],
    ['/main', 'tpl "{{ .Values.z }}" .'],
  ]);
  expect(result.at(result.faults[0]!.span.via![0]!.span)).toBe('include "a" .');
});

test('changes to the data are seen by the template, reported, and undone unless they are to be kept', () => {
  const values: ValueMap = new Map([['a', 1n]]);
  const text =
    '{{ $_ := set .Values "b" 2 }}{{ $_ := mergeOverwrite .Values (dict "a" 3) }}{{ .Values }}';
  expect(run(text, { values })).toMatchObject({ text: 'map[a:3 b:2]', mutated: true });
  expect(values).toEqual(new Map([['a', 1n]]));
  expect(run('{{ set (deepCopy .Values) "b" 2 }}', { values }).mutated).toBe(false);
  run(text, { values, options: { keepMutations: true } });
  expect([...values.values()]).toEqual([3n, 2n]);
});

test('the first pass of helmfile 0.x forgives missing keys and runs nothing', () => {
  const text = '{{ .Values.a.b }}{{ exec "x" (list) }}{{ readFile "gone" }}';
  expect(run(text, { options: { lenient: true } })).toMatchObject({
    text: '<no value>',
    faults: [],
  });
});

test('disabling insecure features makes commands and reading fail', () => {
  const options = { insecureDisabledBy: 'HELMFILE_DISABLE_INSECURE_FEATURES' };
  expect(
    run('{{ exec "x" (list) }}{{ readFile "a" }}{{ isFile "a" }}', { files: { a: '' }, options })
      .shown,
  ).toBe('??true');
});

test('every function has a signature and a description', () => {
  const functions = templateFunctions();
  expect(functions.get('trunc')).toMatchObject({
    signature: 'trunc LENGTH TEXT → string',
    source: 'Sprig',
  });
  expect(functions.get('get')?.source).toBe('helmfile');
  expect(
    [...functions.values()].filter(({ description }) => !/^[A-Z].*\.$/.test(description)),
  ).toEqual([]);
});

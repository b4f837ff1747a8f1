import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import {
  LoadCache,
  releaseFiles,
  releaseLoadNotes,
  releaseValues,
  SharedCache,
  withOwnWords,
} from '../../../server/src/state';
import { FolderRenderer } from '../../../server/src/state/sources/rendering';
import { typeName } from '../../../server/src/template/values';
import { loadTree } from './memory';

/** Only a long template is worth noting what it reads. */
const padding = `{{/* ${'.'.repeat(2000)} */}}\n`;

/** One release for each word, which its template reads as `.Release.Namespace`. */
function treeOf(template, words, values = 'a: 1\nb: 2\n') {
  const releases = words.map(
    (word, index) =>
      `- {name: r${index}, chart: c, namespace: ${JSON.stringify(word)}, values: [v.yaml.gotmpl]}\n`,
  );
  return {
    'helmfile.yaml': `values: [state.yaml]\nreleases:\n${releases.join('')}`,
    'state.yaml': values,
    'v.yaml.gotmpl': template + padding,
  };
}

function eachRelease(tree, ask, cache = new LoadCache()) {
  const load = loadTree(tree, { cache });
  const { state } = load.visits[0];
  return state.releases.map((release) => ask(load, state, release));
}

const notesOf = (...release) => releaseLoadNotes(...release, isOfNoInterest);
const isOfNoInterest = () => false;

/** Gives a function that checks a tree, and tells how often it ran the whole template, and a statement of it. */
function counting(shared = new SharedCache()) {
  const render = vi.spyOn(FolderRenderer.prototype, 'render');
  const own = new LoadCache(shared);
  return (tree, cache = own) => {
    render.mockClear();
    eachRelease(tree, notesOf, cache);
    const runs = render.mock.calls.filter(([{ file }]) => file.endsWith('v.yaml.gotmpl'));
    const statements = runs.filter(([, , options]) => options?.inline).length;
    return { whole: runs.length - statements, statements };
  };
}

test('releases share a render as far as they give it the same to read', () => {
  const tree = treeOf('{{ .Release.Namespace }}: 1\n', [...'abcdefabcdef']);
  expect(counting()(tree)).toEqual({ whole: 6, statements: 0 });
});

test('once a shape recurs, a release runs only the statements that see something else', () => {
  const lines = Array.from({ length: 50 }, (_, at) => `n${at}: {{ .Release.Namespace }}\n`);
  const template = `${lines.join('')}a: {{ .Values.a }}\nb: {{ .Values.b }}\n`;
  // The second release makes the pattern, of three statements and the comment.
  expect(counting()(treeOf(template, [...'cdefghijkl']))).toEqual({ whole: 2, statements: 4 + 8 });
});

test('an edit runs a template again only if it changes what was read', () => {
  const runsFor = counting();
  const words = Array.from({ length: 250 }, (_, index) => `w${index}`);
  const template = 'a: {{ .Release.Namespace }}{{ .Values.a }}{{ readFile "f" }}\n';
  const tree = (values, f = 'x') => ({ ...treeOf(template, words, values), f });
  expect(runsFor(tree('a: 1\nb: 2\n'))).toEqual({ whole: 2, statements: 4 + 248 });
  expect(runsFor(tree('a: 1\nb: 3\nc: 4\n'))).toEqual({ whole: 0, statements: 0 });
  expect(runsFor(tree('a: 2\n'))).toEqual({ whole: 0, statements: 250 + 249 });
  expect(runsFor(tree('a: 1\n', 'y'))).toEqual({ whole: 0, statements: 250 + 249 });
  expect(runsFor(tree('a: 1\n', ': [')).whole).toBe(250);
});

test('entries share their renders, and a template that goes through a map sees a new key', () => {
  const shared = new SharedCache();
  const rendersFor = counting(shared);
  const counts = ['a: 1\n', 'a: 1\n', 'a: 1\nb: 2\n'].map(
    (values) =>
      rendersFor(treeOf('{{ toYaml .Values }}', ['x'], values), new LoadCache(shared)).whole,
  );
  expect(counts).toEqual([1, 0, 1]);
});

test('a render that was dropped is made again when it is asked for', () => {
  const files = eachRelease(treeOf('w: {{ .Release.Namespace }}\n', [...'abcdef']), releaseFiles);
  expect(files.map(([{ values }]) => values.get('w')).join('')).toBe('abcdef');
});

test('renders that differ only in names and counts are parsed once', () => {
  const tree = treeOf('name: {{ .Release.Name }}\nn: {{ .Release.Namespace }}\n', ['1', '2', 'x']);
  const [one, two, text] = eachRelease(tree, notesOf).map(({ standIns }) => standIns[0]);
  expect(two).toBe(one);
  expect(text).not.toBe(one);
});

test('a shared parse gives each release its own faults, keys, types and words', () => {
  const lines = [
    ...['k: W', 'k: "W"', "k: 'W'", 'k: [W, b]', 'k: {a: W}', 'k: a W', 'k: W # c', '# W', 'W'],
    ...[
      'W: 1',
      'a: 1',
      'k:\n  - W',
      'k:\n  - W: 1',
      'k:\n  W',
      'k: |\n  W',
      'k: a\n  W',
      'k: &W 1',
    ],
    ...['k: *W', 'k: !!int W', 'k: [\n  W,\n  b]', 'k: {\n  W, a }', 'k: {\n  W\n  : 1, a: 2}'],
    ...[
      'k:\n  ? W\n  : 1\n  a: 2',
      'k: "a\n  W"',
      'k: {\n  a: 1, W }',
      'k: W:',
      'k: 1W',
      'k: Wa',
      'k:\n  - - W',
      'k: &a\n  b: W\nj: *a',
      'k: |2\n    W',
      'k: >\n  a\n  W W',
      'k: !!str\n  W',
      'k: [W, W]',
      'k: 1\n---\nk: W',
    ],
  ];
  const words = [
    ...['a', 'b', 'web-1', 'x.example.com', 'a/b:1', '1', '2', '0', '007', '1.10', '1e3', '0x1f'],
    ...['true', 'false', 'no', 'on', 'null', '~', '', 'a b', 'a: b', 'a:', 'a #b', '"', "'", '[a'],
    ...['a]', 'a,b', '*a', '&a', '- a', '@a', '---', 'a\nb', 'a\nk: 1', '2024-01-01', '1:30', 'e3'],
  ];
  const actions = [
    '{{ .Release.Namespace }}',
    '{{ .Release.Namespace | quote }}',
    '{{ $w := .Release.Namespace }}{{ $w }}',
    '{{ if eq .Release.Namespace "b" }}a{{ else }}{{ .Release.Namespace }}{{ end }}',
    '{{ if eq .Release.Namespace "2" }}{{ fail "No." }}{{ end }}{{ .Release.Namespace }}',
    '{{ $_ := set .Values "a" .Release.Namespace }}{{ .Values.a }}',
    '{{ with .Release.Namespace }}{{ $ = . }}{{ end }}{{ if kindIs "string" $ }}{{ $ }}{{ end }}',
    '{{ range splitList "." .Release.Namespace }}{{ . }}{{ end }}',
  ];
  const plain = (value) =>
    value instanceof Map
      ? [...value].map(([key, item]) => [key, plain(item)])
      : Array.isArray(value)
        ? value.map(plain)
        : value;
  const shapeOf = (value) =>
    value instanceof Map
      ? [...value].map(([key, item]) => [key, shapeOf(item)])
      : Array.isArray(value)
        ? value.map(shapeOf)
        : typeName(value);
  const summary = (faults, values) => [
    faults.map(({ kind, origin }) => [kind, origin.start]),
    shapeOf(values),
  ];
  const property = fc.property(
    fc.array(fc.constantFrom(...lines), { minLength: 1, maxLength: 2 }),
    fc.shuffledSubarray(words, { minLength: 12 }),
    fc.oneof(fc.constant(actions[0]), fc.constantFrom(...actions)),
    (chosen, some, action) => {
      // Two that are alike come first, so that there is a pattern for the others to follow.
      const given = ['c', 'd', '3', '4', ...some];
      const template = chosen
        .map((line, index) => `${line.replace(/^k/, `k${index}`)}\n`)
        .join('')
        .replaceAll('W', () => action);
      const tree = treeOf(template, given);
      const shared = eachRelease(tree, (...release) => {
        const notes = notesOf(...release);
        const [own] = withOwnWords(...release, notes).standIns;
        return [summary(notes.faults, notes.standIns[0].values), plain(own.values)];
      });
      const own = eachRelease(tree, releaseValues).map(({ faults, files: [{ values }] }) => [
        summary(faults, values),
        plain(values),
      ]);
      expect(shared).toEqual(own);
    },
  );
  fc.assert(property, { seed: 3, numRuns: Number(process.env.RUNS ?? 150) });
});

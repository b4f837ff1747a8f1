import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import {
  LoadCache,
  releaseFiles,
  releaseLoadNotes,
  releaseValues,
  SharedCache,
} from '../../../server/src/state';
import { RecentRenders } from '../../../server/src/state/sources/recent-renders';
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

/** Gives a function that checks a tree, and tells how many renders that took. */
function counting(shared = new SharedCache()) {
  const add = vi.spyOn(RecentRenders.prototype, 'add');
  const own = new LoadCache(shared);
  return (tree, cache = own) => {
    add.mockClear();
    eachRelease(tree, notesOf, cache);
    return add.mock.calls.length;
  };
}

test('releases share a render as far as they give it the same to read', () => {
  expect(counting()(treeOf('w: {{ .Release.Namespace }}\n', [...'abcdefabcdef']))).toBe(6);
});

test('an edit renders again only if it changes what was read', () => {
  const rendersFor = counting();
  const words = Array.from({ length: 250 }, (_, index) => `w${index}`);
  const template = 'a: {{ .Release.Namespace }}{{ .Values.a }}{{ readFile "f" }}\n';
  const tree = (values, f = '') => ({ ...treeOf(template, words, values), f });
  expect(rendersFor(tree('a: 1\nb: 2\n'))).toBe(250);
  expect(rendersFor(tree('a: 1\nb: 3\nc: 4\n'))).toBe(0);
  expect(rendersFor(tree('a: 2\n'))).toBe(250);
  expect(rendersFor(tree('a: 2\n', 'x'))).toBe(250);
});

test('entries share their renders, and a template that goes through a map sees a new key', () => {
  const shared = new SharedCache();
  const rendersFor = counting(shared);
  const counts = ['a: 1\n', 'a: 1\n', 'a: 1\nb: 2\n'].map((values) =>
    rendersFor(treeOf('{{ toYaml .Values }}', ['x'], values), new LoadCache(shared)),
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

test('a shared parse gives each release its own faults, keys and types', () => {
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
    ],
  ];
  const words = [
    ...['a', 'b', 'web-1', 'x.example.com', 'a/b:1', '1', '2', '0', '007', '1.10', '1e3', '0x1f'],
    ...['true', 'false', 'no', 'on', 'null', '~', '', 'a b', 'a: b', 'a:', 'a #b', '"', "'", '[a'],
    ...['a]', 'a,b', '*a', '&a', '- a', '@a', '---', 'a\nb', 'a\nk: 1', '2024-01-01', '1:30', 'e3'],
  ];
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
    (chosen, given) => {
      const template = chosen
        .map((line, index) => `${line.replace(/^k/, `k${index}`)}\n`)
        .join('')
        .replaceAll('W', '{{ .Release.Namespace }}');
      const tree = treeOf(template, given);
      const shared = eachRelease(tree, notesOf).map(({ faults, standIns }) =>
        summary(faults, standIns[0].values),
      );
      const own = eachRelease(tree, releaseValues).map(({ faults, files }) =>
        summary(faults, files[0].values),
      );
      expect(shared).toEqual(own);
    },
  );
  fc.assert(property, { seed: 3, numRuns: Number(process.env.RUNS ?? 150) });
});

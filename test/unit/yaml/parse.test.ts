import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { entryOf, locateIn, parseYaml } from '../../../server/src/yaml';
import { accepted, refused } from './dialect-cases';
import { parse, plain } from './plain';

describe("go-yaml's dialect", () => {
  test.each(accepted)('accepts %s', (_, text, value) => {
    for (const saved of [text, text.replaceAll('\n', '\r\n')]) {
      const { documents, faults } = parse(saved);
      expect(faults).toEqual([]);
      expect(documents.map(plain)).toEqual([value]);
    }
  });

  test.each(refused)('refuses %s', (_, text, kind, at, says) => {
    const faults = parse(text).faults.map((fault) => ({
      kind: fault.kind,
      at: text.slice(fault.start, fault.end),
      message: fault.message,
    }));
    expect(faults).toEqual([{ kind, at, message: expect.stringMatching(says) }]);
  });
});

test('a scalar keeps its spelling', () => {
  const version = entryOf(parse('version: 1.10').documents[0], 'version').value;
  expect([version.text, version.type, version.value]).toEqual(['1.10', 'float', 1.1]);
});

test.each([
  ['only comments', '# a\n', []],
  ['a leading marker', '# a\n---\nb: 1', [{ b: 1 }]],
  ['an empty last document', 'a: 1\n--- # b\n', [{ a: 1 }, null]],
  ['a value on the marker', 'a: 1\n--- {b: 2}\n...\n', [{ a: 1 }, { b: 2 }]],
  ['an anchor from an earlier document', 'a: &x 1\n---\nb: *x', [{ a: 1 }, { b: 1 }]],
])('documents: %s', (_, text, expected) => {
  expect(parse(text).faults).toEqual([]);
  expect(parse(text).documents.map(plain)).toEqual(expected);
});

test('a line that is indented less than the first ends the document', () => {
  const { documents, faults } = parse(' a: 1\n b: 2\nc: 3\n');
  expect(documents.map(plain)).toEqual([{ a: 1, b: 2 }]);
  expect(faults).toMatchObject([{ kind: 'syntax', afterDocument: true, start: 12, end: 16 }]);
});

test('a merged value is placed at its anchor, and names the alias that it came through', () => {
  const text = 'a: &x\n  b: 1\nc:\n  <<: *x';
  const [root] = parseYaml(text, locateIn('/f', 100)).documents;
  const at = (word) => ({
    file: '/f',
    start: 100 + text.indexOf(word),
    end: 100 + text.indexOf(word) + word.length,
  });
  expect(entryOf(entryOf(root, 'c').value, 'b').value.origin).toEqual({
    ...at('1'),
    via: [{ kind: 'alias', span: at('*x') }],
  });
});

test('a fault in one list item leaves the others readable', () => {
  const items = Array.from({ length: 200 }, (_, index) => `  - name: r${index}\n`);
  items[50] = '  - name: "r50\n';
  items[90] = '  - name: a: b\n';
  const text = `releases:\n${items.join('')}other: 1\n`;
  const { documents, faults } = parse(text);
  expect(faults.map(({ start }) => text.slice(0, start).split('\n').length)).toEqual([52, 92]);
  expect(plain(documents[0]).releases[199]).toEqual({ name: 'r199' });
  expect(plain(documents[0]).other).toBe(1);
});

test('hundreds of items may each hold quoted lines that are not indented', () => {
  const item = (index) =>
    `  - name: r${index}\n    key: "BEGIN\na: b\n- c\nEND"\n    more: [\n1,\n2]\n`;
  const { documents, faults } = parse(
    `releases:\n${Array.from({ length: 400 }, (_, index) => item(index)).join('')}other: 1\n`,
  );
  expect(faults).toEqual([]);
  const { releases, other } = plain(documents[0]);
  expect([releases[399], other]).toEqual([
    { name: 'r399', key: 'BEGIN a: b - c END', more: [1, 2] },
    1,
  ]);
});

test('whatever is written in block style is read back, each scalar in its place', () => {
  const word = fc
    .string({ unit: fc.constantFrom(...'ab -:#"\'[{,\n'), maxLength: 60 })
    // The library writes a text of blanks in a way that it does not read back itself.
    .filter((text) => text.trim() !== '');
  const { map } = fc.letrec((tie) => ({
    value: fc.oneof({ depthSize: 'medium' }, word, fc.integer(), tie('list'), tie('map')),
    list: fc.array(tie('value'), { maxLength: 8 }),
    map: fc.dictionary(fc.stringMatching(/^k[a-z]{1,5}$/), tie('value'), { maxKeys: 8 }),
  }));
  const property = fc.property(map, fc.boolean(), (value, indentSeq) => {
    const text = stringify(value, { indentSeq, blockQuote: 'literal', lineWidth: 0 });
    const { documents, faults } = parse(text);
    expect(faults).toEqual([]);
    expect(plain(documents[0])).toEqual(value);
    const keysOf = (node) =>
      node.entries?.flatMap(({ key, value }) => [key, ...keysOf(value)]) ??
      node.items?.flatMap(keysOf) ??
      [];
    for (const key of keysOf(documents[0])) expect(text.slice(key.start, key.end)).toBe(key.text);
  });
  fc.assert(property, { seed: 7, numRuns: 150 });
});

describe('limits', () => {
  const chain = (count, value) =>
    Array.from({ length: count }, (_, n) => `a${n + 1}: &a${n + 1} ${value(`*a${n}`)}\n`).join('');
  test.each([
    ['brackets', `a: ${'['.repeat(50_000)}`, /nested/],
    ['dashes', `a:\n${'- '.repeat(50_000)}b`, /nested/],
    ['aliases inside aliases', `a0: &a0 x\n${chain(300, (alias) => `[${alias}]`)}`, /nested/],
    ['an alias bomb', `a0: &a0 x\n${chain(30, (alias) => `[${alias}, ${alias}]`)}`, /Aliases/],
    ['one endless list', `a: [${'1,'.repeat(300_000)}]`, /tokens/],
  ])('%s', (_, text, says) => {
    expect(parse(text).faults).toMatchObject([
      { kind: 'limit', message: expect.stringMatching(says) },
    ]);
  });
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { entryOf, locateIn, parseYaml } from '../../../server/src/yaml';
import { parseFastPath } from '../../../server/src/yaml/fast-path';
import { parsePiece } from '../../../server/src/yaml/piece';

const samples = [
  '# a\n  - name: b c # d\n    chart: oci://e/f:1#g\n\n    wait:\n    values:\n    - h: -1.10\n      i: ~\n    -\n    - - j\n',
  'a: &b\n  "c d": \'e\'\n  f: &g [h, {i: "j", k: [-1, l:m]}, *b]\n  n: {}\no:\r\n  <<: *b\r\n  p: &q  # r\r\n  s: é',
  'a: |\n  b: c\n\n   d # e\n\nf: >-\n\n    g\n    h\n\n     i\n  # j\nk:\n- &l |-\n m\n- n: >\n   o\n  p: |\n   q',
  "a: b c\n  d -e\n\n  f:g # h\ni: \"j\\n \\\"k\n  l\\\n   m\"\nn:\n  - 'o''p\n\n   q'\n  - r\n   - s\n",
  'a:\n  {}\nb: &c\n  d e\n  f\ng:\n-\n  "h"\n- i:\n    [j] # k\n  l:\n    *c\n',
];
const bits = [
  ...' \n\t:-#"\'[]{},?&*|>!\r\\x1.',
  '',
  '',
  ': ',
  '- ',
  ' #',
  '\n  ',
  '  ',
  '---',
  '&z ',
];

test('the short cut reads everyday YAML', () => {
  for (const text of samples) expect(parseFastPath(text)).toEqual(parsePiece(text));
});

const runs = { seed: 3, numRuns: Number(process.env.RUNS ?? 3000) };

function mangled(texts: string[]) {
  const edit = fc.tuple(fc.nat(120), fc.nat(2), fc.constantFrom(...bits));
  return fc
    .tuple(fc.constantFrom(...texts), fc.array(edit, { maxLength: 3 }))
    .map(([sample, edits]) =>
      edits
        .reduce(
          (text, [at, removed, bit]) => text.slice(0, at) + bit + text.slice(at + removed),
          sample,
        )
        .replace(/\r(?!\n)/g, '\n'),
    );
}

test('whatever the short cut reads, the library reads in the same way', () => {
  let read = 0;
  const property = fc.property(mangled(samples), (text) => {
    const simple = parseFastPath(text);
    if (!simple) return;
    read++;
    expect(simple, JSON.stringify(text)).toEqual(parsePiece(text));
  });
  fc.assert(property, runs);
  expect(read).toBeGreaterThan(500);
});

test('a value that is only skimmed is valid, and ends where the library ends it', () => {
  const specs = [
    'spec:\n  a: b\n  c:\n  - d: "e"\n    f: []\n  - - g\n    -  h: {}\n       i:\n  # j\n  k:\n    - \n      l: m\nn: o\n',
    'spec:\n- a: |-\n    b\n\n     c\n  d: >\n   e\n- f\n  g\n- h: "i\\n\n   j"\n  \'k\': l # m\nn:\n  o: p',
  ];
  const outline = (text: string, unread?: string) => {
    const { documents, faults } = parseYaml(text, locateIn(''), { unread });
    const [root] = documents;
    const keys = root?.kind === 'map' ? root.entries.map(({ key }) => [key.text, key.start]) : [];
    const spec = entryOf(root, 'spec')?.value.kind;
    return { keys, isValid: faults.every(({ kind }) => kind === 'duplicate-key'), spec };
  };
  let skimmed = 0;
  const property = fc.property(mangled(specs), (text) => {
    const [whole, { spec, ...quick }] = [outline(text), outline(text, 'spec')];
    if (spec === whole.spec) return;
    skimmed++;
    expect(whole, JSON.stringify(text)).toMatchObject(quick);
    expect(parsePiece(text).faults, JSON.stringify(text)).toEqual([]);
  });
  fc.assert(property, runs);
  expect(skimmed).toBeGreaterThan(500);
});

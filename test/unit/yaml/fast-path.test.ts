import fc from 'fast-check';
import { expect, test } from 'vitest';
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

test('whatever the short cut reads, the library reads in the same way', () => {
  const edit = fc.tuple(fc.nat(120), fc.nat(2), fc.constantFrom(...bits));
  let read = 0;
  const property = fc.property(
    fc.constantFrom(...samples),
    fc.array(edit, { maxLength: 3 }),
    (sample, edits) => {
      const text = edits
        .reduce(
          (text, [at, removed, bit]) => text.slice(0, at) + bit + text.slice(at + removed),
          sample,
        )
        .replace(/\r(?!\n)/g, '\n');
      const simple = parseFastPath(text);
      if (!simple) return;
      read++;
      expect(simple, JSON.stringify(text)).toEqual(parsePiece(text));
    },
  );
  fc.assert(property, { seed: 3, numRuns: Number(process.env.RUNS ?? 3000) });
  expect(read).toBeGreaterThan(500);
});

// A long text keeps the nodes above an edit.
import { expect, test } from 'vitest';
import { locateIn, parseYaml } from '../../../server/src/yaml';
import { mutate } from '../../fuzz/mutate';
import { Random } from '../../fuzz/random';

const item = (index) =>
  `  - name: app-${index}\n    <<: *base\n    labels: &l${index % 7}\n      n: ${index}\n    values: [{ own: *l${index % 7}, first: *l0 }]\n`;
const items = Array.from({ length: 200 }, (_, index) => item(index));
const text = `templates:\n  base: &base\n    chart: one\nreleases:\n${items.join('')}`;

const parse = (edited, source?) => parseYaml(edited, locateIn('f'), { source });
const releasesOf = ({ documents }) => documents[0].entries[1].value.items;
const plain = ({ kind, origin, text, entries, items }) => [
  origin,
  kind === 'scalar'
    ? text
    : (items ?? entries.flatMap(({ key, value }) => [key, value])).map(plain),
];

test('the items above an edit are the same nodes, and those below are new', () => {
  const [before, after] = [text, text.replace('app-100', 'app-100x')].map((one) =>
    releasesOf(parse(one, 'f')),
  );
  expect(after.map((node, index) => node === before[index])).toEqual(
    items.map((_, index) => index < 100),
  );
});

test('after any edit, the nodes and faults are those of a fresh parse', () => {
  const random = new Random(5);
  // The first two move nothing, and change what later aliases stand for.
  const edits = [
    text.replace('one', 'two'),
    text.replace('n: 0', 'n: 9'),
    text.replace('&base', '&basf'),
  ];
  for (const edited of [...edits, ...random.several(25, 25, () => mutate(random, text))]) {
    parse(text, 'f');
    const [kept, fresh] = [parse(edited, 'f'), parse(edited)].map(({ documents, faults }) =>
      JSON.stringify([documents.map(plain), faults]),
    );
    expect(kept === fresh, edited).toBe(true);
  }
});

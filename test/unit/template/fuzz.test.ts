import { expect, test } from 'vitest';
import { unknownInText } from '../../../server/src/template';
import { mutate } from '../../fuzz/mutate';
import { Random } from '../../fuzz/random';
import { robustnessRound } from '../../fuzz/robustness';
import { TemplateGenerator } from '../../fuzz/templates';
import { run } from './host';

test('a mutated template renders with a source map that covers its output and stays in its file', () => {
  const random = new Random(1);
  const generator = new TemplateGenerator(random);
  for (let round = 0; round < 600; round++) {
    const source = mutate(random, generator.template());
    const { text, map, faults, trace } = run(source, { options: { trace: true } });
    const spans = [
      ...map.pieces.map(({ source }) => source),
      ...[...faults, ...trace!.expressions].map(({ span }) => span),
      ...trace!.skipped,
    ];
    const stray = spans.filter(
      ({ start, end }) => !(start >= 0 && start <= end && end <= source.length),
    );
    const pieces = map.pieces.map((piece) =>
      piece.literal
        ? source.slice(piece.source.start, piece.source.end)
        : text.slice(piece.start, piece.end),
    );
    expect([stray, pieces.join('')], source).toEqual([[], text]);
  }
});

test('whatever is claimed with an unknown in place of a value holds for the value too', () => {
  const random = new Random(2);
  const generator = new TemplateGenerator(random);
  // The name of a template must stay a literal.
  const operands = /"greet"|"own"|"(?:[^"\\]|\\.)*"|\$\.Values\.[\w.]+|\(dict\)|\(list\)|\btrue\b/g;
  const hide = (text: string) =>
    text.replace(operands, (value) =>
      !/greet|own/.test(value) && random.chance(20) ? '(fromYaml uuidv4)' : value,
    );
  const world = {
    values:
      '{nothing: null, count: 3, ratio: 1.5, flag: true, word: a, blank: "", items: [b, 2], nested: {a: {b: 1, c: []}, zero: 0}}',
    options: { inline: true },
  };
  let compared = 0;
  for (let round = 0; round < 1000; round++) {
    const source = round % 3 ? generator.call() : generator.template();
    const real = run(source, world);
    if (real.faults.length > 0 || unknownInText(real.text)) continue;
    const hidden = hide(source);
    const { text, faults, map } = run(hidden, world);
    expect(
      faults.filter(({ certain }) => certain),
      hidden,
    ).toEqual([]);
    if (unknownInText(text) || map.unknownRegions.length > 0) continue;
    expect(text, `${source}\n${hidden}`).toBe(real.text);
    compared += Number(hidden !== source);
  }
  expect(compared).toBeGreaterThan(10);
});

test.each([1, 2, 3])(
  'no edit makes the service throw or point outside a file: seed %i',
  async (seed) => {
    expect(await robustnessRound(seed)).toEqual([]);
  },
);

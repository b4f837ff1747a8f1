import { expect, test } from 'vitest';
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

test.each([1, 2, 3])(
  'no edit makes the service throw or point outside a file: seed %i',
  async (seed) => {
    expect(await robustnessRound(seed)).toEqual([]);
  },
);

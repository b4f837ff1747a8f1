// These rules read rendered text line by line, and must find the same in files that Windows saved.
import { expect, test } from 'vitest';
import { losses } from './cases/losses';
import { unrendered } from './cases/unrendered';
import { check, labelsOf, parseFixture } from './fixture';

test.for([...losses, ...unrendered])('$name, with CRLF', ({ fixture }) => {
  const { texts, expected } = parseFixture(fixture);
  const saved = Object.fromEntries(
    Object.entries(texts).map(([name, text]) => [name, text.replaceAll('\n', '\r\n')]),
  );
  expect(labelsOf(check(saved), saved)).toEqual(expected);
});

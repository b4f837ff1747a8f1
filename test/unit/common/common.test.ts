import { expect, test, vi } from 'vitest';
import { mapInParallel } from '../../../client/src/util/concurrency';
import { Emitter } from '../../../client/src/util/events';
import { duration } from '../../../common/src/wording';

test('a listener that throws reaches neither the sender nor the other listeners', () => {
  const emitter = new Emitter<string>();
  const heard = vi.fn();
  emitter.subscribe(() => {
    throw new Error('Broken.');
  });
  emitter.subscribe(heard);
  const later = vi.spyOn(globalThis, 'queueMicrotask').mockImplementationOnce(() => {});
  emitter.fire('ended');
  const [[rethrow]] = later.mock.calls;
  later.mockRestore();
  expect(heard).toHaveBeenCalledWith('ended');
  expect(rethrow).toThrow('Broken.');
});

test('parallel work keeps its order, with twelve under way at most', async () => {
  const items = [...Array(50).keys()];
  let [busy, most] = [0, 0];
  const results = await mapInParallel(items, async (item) => {
    most = Math.max(most, ++busy);
    await new Promise((resolve) => setTimeout(resolve, item % 3));
    busy--;
    return item;
  });
  expect({ results, most }).toEqual({ results: items, most: 12 });
});

test.each([
  [45, '45s'],
  [125, '2m 05s'],
  [300, '5m'],
  [11_400, '3h 10m'],
  [86_400, '1d'],
  [187_200, '2d 4h'],
])('%i seconds read %s', (seconds, text) => expect(duration(seconds * 1000)).toBe(text));

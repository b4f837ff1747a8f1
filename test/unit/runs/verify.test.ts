import { expect, test } from 'vitest';
import { awaitRemoval } from '../../../client/src/run/removal/verify';
import { targetOf } from './world';

test('every object is asked for before any answer, so that a dead cluster costs one wait', async () => {
  const items = Array.from({ length: 100 }, (_, index) => ({
    ref: { apiVersion: 'v1', kind: 'Pod', name: `web-${index}` },
    role: 'owned',
  }));
  let fail;
  const silence = new Promise((resolve) => (fail = resolve));
  let asked = 0;
  const find = () => {
    asked++;
    return silence;
  };
  const deadServers = { seconds: 0, signal: new AbortController().signal, waiting() {} };
  const leftovers = awaitRemoval({ objects: { find } }, targetOf('web'), items, deadServers);
  expect(asked).toBe(100);
  fail({ kind: 'unchecked', forbidden: false, reason: 'No answer.' });
  expect((await leftovers).map(({ cause }) => cause)).toEqual(items.map(() => 'unchecked'));
});

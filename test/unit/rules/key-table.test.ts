import { expect, test } from 'vitest';
import { isWithin } from '../../../common/src/capabilities';
import { describeShape, keyAt, recordAt, shapeAt } from '../../../server/src/state/schema';

test.each([
  [['releases'], 'a list of maps'],
  [['releases', 3, 'hooks', 0, 'showlogs'], 'true or false'],
  [['templates', 'any name', 'timeout'], 'a whole number'],
  [['releases', 0, 'inherit', 'except'], 'a list of strings'],
  [['releases', 0, 'inherit', 0, 'except'], 'a list of strings'],
  [['helmfiles', 0], 'a string or a map'],
  [['releases', 0, 'values', 0, 'image', 'tag'], 'any value'],
])('the shape at %j is %s', (path, description) => {
  expect(describeShape(shapeAt(path))).toBe(description);
});

test.each([
  [['nothing']],
  [['releases', 'name']],
  [['helmDefaults', 0]],
  [['namespace', 'a']],
  [['constructor']],
])('nothing may stand at %j', (path) => expect(shapeAt(path)).toBeUndefined());

test('a key has its meaning, default and choices', () => {
  expect(keyAt(['helmDefaults', 'cascade'])).toMatchObject({
    default: 'background',
    shape: { values: ['background', 'foreground', 'orphan'] },
  });
  expect(keyAt(['commonLabels', 'name'])).toBeUndefined();
  expect(recordAt(['helmfiles', 0]).keys.has('selectors')).toBe(true);
});

test.each([
  ['1.5.2', '1.5.10', true],
  ['v1.10.0', '1.5.4', false],
  ['1.0.0-rc.5', '1.0.0', false],
  ['0.171.0', '1.0.0', true],
  ['0.0.0-dev', '1.0.0', false],
  ['nightly', '1.0.0', false],
  [undefined, '1.0.0', false],
])('%s is older than %s: %s', (version, other, expected) => {
  expect(isWithin(version, { until: other })).toBe(expected);
});

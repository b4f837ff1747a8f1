import { posix, win32 } from 'node:path';
import { expect, test } from 'vitest';
import { isInside, nativePath, normalizePath } from '../../../server/src/text/paths';

test.each([
  ['C:\\Users\\Zoë\\my stack\\helmfile.yaml', 'c:/Users/Zoë/my stack/helmfile.yaml'],
  ['c:/a\\b/..\\c\\', 'c:/a/c'],
  ['D:\\', 'd:/'],
  ['\\\\server\\share\\a.yaml', '//server/share/a.yaml'],
])('on Windows, %s has one spelling', (given, normalized) => {
  expect(normalizePath(given, win32)).toBe(normalized);
  expect(normalizePath(nativePath(normalized, win32), win32)).toBe(normalized);
  expect(nativePath(normalized, win32)).not.toContain('/');
});

test('elsewhere, a backslash is part of a name', () => {
  expect(normalizePath('/a\\b/./c/', posix)).toBe('/a\\b/c');
});

test('a folder is not inside one whose name it starts with', () => {
  expect([
    isInside('/work-2/a', '/work'),
    isInside('/work/a', '/work'),
    isInside('c:/a', 'c:/'),
  ]).toEqual([false, true, true]);
});

import { posix, win32 } from 'node:path';
import { expect, test } from 'vitest';
import { Uris } from '../../../server/src/lsp/convert';

test.each([
  ['file:///c%3A/My%20Work/helmfile.yaml', 'c:/My Work/helmfile.yaml', win32],
  ['file:///C:/My%20Work/helmfile.yaml', 'c:/My Work/helmfile.yaml', win32],
  ['file://server/share/helmfile.yaml', '//server/share/helmfile.yaml', win32],
  ['file:///home/zo%C3%AB/%23one/helmfile.yaml', '/home/zoë/#one/helmfile.yaml', posix],
])('%s is one file in both directions', (uri, file, platform) => {
  const uris = new Uris(platform);
  expect(uris.toFile(uri)).toBe(file);
  expect(uris.toFile(uris.fromFile(file))).toBe(file);
  uris.remember(file, uri);
  expect(uris.fromFile(file)).toBe(uri);
});

import { expect, test } from 'vitest';
import { ManifestText } from '../../../client/src/preview/masked-yaml';
import { createMask } from '../../../client/src/programs/mask';

const mask = createMask({ env: {}, args: [] }, ['hunter2 with words', 'hunter2']);
const masked = (text: string, revealed = false) => new ManifestText(text).masked(mask, revealed);

test.each([
  ['kind: Secret\ndata:\n  a: b\n  c: ""', 'kind: Secret\ndata:\n  a: <hidden>\n  c: ""'],
  ['kind: Secret\ndata: { a: b, c: 1 }', 'kind: Secret\ndata: { a: <hidden>, c: <hidden> }'],
  [
    'kind: Secret\nstringData:\n  a: |\n    one\n\n    two\ntype: Opaque',
    'kind: Secret\nstringData:\n  a: |\n    <hidden>\n\n    <hidden>\ntype: Opaque',
  ],
  [
    'kind: Secret\ndata:\n  a: b\ndata:\n  c: d',
    'kind: Secret\ndata:\n  a: <hidden>\ndata:\n  c: <hidden>',
  ],
  [
    'env:\n- name: DB_PASSWORD\n  value: x\n- name: MODE\n  value: x',
    'env:\n- name: DB_PASSWORD\n  value: <hidden>\n- name: MODE\n  value: x',
  ],
  ['spec:\n  token: a\n  token: ""', 'spec:\n  token: <hidden>\n  token: ""'],
  ['spec:\n  a: b\n  <unknown>\n  token: c', 'spec:\n  a: b\n  <unknown>\n  token: <hidden>'],
  ['args: [--cookie-secret, x]', 'args: [--cookie-secret, <hidden>]'],
  ['url: https://u:pw@host # hunter2', 'url: "https://u:***@host" # ***'],
  ['hunter2: a', '***: a'],
  ['a: |\n  one\n    two hunter2\nb: c', 'a: |\n  one\n    two ***\nb: c'],
  ['a: so hunter2 with\n  words\nb: c', 'a: <hidden>\n  <hidden>\nb: c'],
  ['kind: Secret\ndata:\n  a: b\n c: [d', 'kind: Secret\ndata:\n  a: <hidden>\n c: <hidden>'],
])('masks %j and keeps its lines', (text, expected) => {
  expect(masked(text)).toBe(expected);
});

test.each([
  '# Only a comment',
  'spec:\n  automountServiceAccountToken: true\n  secretKeyRef:\n    name: a\n    key: b',
  'a: 0x10\na: 1e3\nb: &b [1]\nc: *b',
])('leaves %j as it is written', (text) => {
  expect(masked(text)).toBe(text);
});

test("revealing shows all but a Secret's data", () => {
  expect(masked('kind: Secret\nnote: hunter2\nspec: { password: x }\ndata:\n  a: b', true)).toBe(
    'kind: Secret\nnote: hunter2\nspec: { password: x }\ndata:\n  a: <hidden>',
  );
});

import { expect, test } from 'vitest';
import { parse } from 'yaml';
import {
  liveText,
  LogText,
  manifestText,
  objectSides,
  valuesSides,
  valuesText,
} from '../../../client/src/preview/texts';

const secret = (data: object) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name: 'db' },
  data,
});

test.each([
  'password: hunter2',
  'db: {rootPassword: hunter2}',
  'apiKeys: [hunter2]',
  'credentials: {user: {value: hunter2}}',
  'env: [{name: DB_PASSWORD, value: hunter2}]',
  'url: "postgres://app:hunter2@db/shop"',
  'config: "user: app\\npassword: hunter2\\n"',
  'args: ["--password=hunter2"]',
  'args: [--cookie-secret, hunter2]',
  'config: "client_secret = hunter2"',
  'extraObjects: [{kind: Secret, stringData: {url: hunter2}}]',
  'volumes: [{csi: {volumeAttributes: {password: hunter2}}}]',
  'passwordRef: hunter2',
  'tls: {key: hunter2}',
])('%s is masked until the user asks', (text) => {
  expect(valuesText(parse(text), false)).not.toContain('hunter2');
  expect(parse(valuesText(parse(text), true))).toEqual(parse(text));
});

test.each([
  'env: [{name: DB_PASSWORD, valueFrom: {secretKeyRef: {name: db, key: password}}}, {name: HOST, value: db}]',
  'imagePullSecrets: [{name: registry}]',
  'volumes: [{name: tls, secret: {secretName: tls}}]',
  'tolerations: [{key: dedicated}]',
  'affinity: {topologyKey: zone, matchExpressions: [{key: app}]}',
  'auth: {enabled: true, password: ""}',
  'existingSecret: db',
])('%s holds no secret', (text) => {
  expect(parse(valuesText(parse(text), false))).toEqual(parse(text));
});

test('a Secret’s data is never shown, also not in the copy that kubectl keeps', () => {
  const annotations = {
    'kubectl.kubernetes.io/last-applied-configuration': '{"data":{"url":"aHVudGVyMg=="}}',
  };
  const live = {
    ...secret({ url: 'aHVudGVyMg==' }),
    stringData: { other: 'hunter2' },
    metadata: { name: 'db', annotations },
  };
  for (const text of [liveText(live, true), manifestText([live], true)]) {
    expect(text).toContain('url: <hidden>');
    expect(text).not.toMatch(/hunter2|aHVudGVyMg/);
  }
});

test('a comparison shows which hidden keys changed', () => {
  const { before, after } = objectSides(
    {
      before: secret({ same: 'YQ==', other: 'Yg==', old: 'Yw==' }),
      after: secret({ same: 'YQ==', other: 'ZA==', new: 'ZQ==' }),
    },
    false,
  );
  expect(parse(before!).data).toEqual({ same: '<hidden>', other: '<hidden>', old: '<hidden>' });
  expect(parse(after!).data).toEqual({
    same: '<hidden>',
    other: '<hidden, changed>',
    new: '<hidden>',
  });
});

test('a change inside a masked text shows, and an inserted item changes no other', () => {
  const token = { name: 'TOKEN', value: 'one' };
  const { after } = valuesSides(
    { url: 'db://a:one@db', env: [token] },
    { url: 'db://a:two@db', env: [{ name: 'PASSWORD', value: 'two' }, token] },
    false,
  );
  expect(parse(after!)).toEqual({
    url: 'db://a:***@db <hidden, changed>',
    env: [
      { name: 'PASSWORD', value: '<hidden>' },
      { name: 'TOKEN', value: '<hidden>' },
    ],
  });
});

test('a log is masked across pieces, loses its colours, and keeps only its end', () => {
  const log = new LogText();
  for (const piece of ['\u001b[31mpass', 'word=hun', 'ter2\u001b[0m done\nlast']) log.append(piece);
  log.end('Ended.');
  expect(log.text).toBe('password=*** done\nlast\n--- Ended.\n');
  for (let round = 0; round < 30; round++)
    log.append(`line ${round} ${'. '.repeat(500)}\n`.repeat(100));
  expect(log.text.length).toBeLessThan(1_000_000);
  expect(log.text).toMatch(/^line 2\d [^]*line 29 [. ]+\n$/);
});

// From files, through the server, to a mask: what is hidden by its origin, and what stays readable.
import fc from 'fast-check';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { payloadOf } from '../../../client/src/cluster/releases/payload';
import { valuesText } from '../../../client/src/preview/texts';
import { KnownSecrets } from '../../../client/src/programs/known-secrets';
import { createMask } from '../../../client/src/programs/mask';
import { createService } from '../../../server/src/service';
import { writeFiles } from '../../rig/files';

const encrypted = (...keys: string[]) =>
  `${keys.map((key) => `${key}: ENC[AES256_GCM,data:eA==,type:str]\n`).join('')}sops: {version: 3.13.1}\n`;

/** One release, whose values are this template. */
function load(template: string, fields: object = {}, variables: Record<string, string> = {}) {
  const release = { name: 'web', namespace: 'shopfront', chart: 'a/b', values: ['v.yaml.gotmpl'] };
  const environments = {
    default: {
      secrets: ['env.yaml'],
      values: [{ db: { password: 'from-state-1', host: 'db.internal' } }],
    },
  };
  const cwd = writeFiles({
    'helmfile.yaml': `${stringify({ environments })}---\n${stringify({ releases: [{ ...release, ...fields }] })}`,
    'env.yaml': encrypted('sealed'),
    'own.yaml': encrypted('greeting'),
    'v.yaml.gotmpl': template,
  });
  const service = createService({
    folders: [cwd],
    variables,
    onDiagnostics() {},
    onChanged() {},
    onError: expect.unreachable,
  });
  const entry = join(cwd, 'helmfile.yaml');
  const [plain, deployment] = [false, true].map((withSecrets) =>
    service.deployment({ entry, withSecrets }),
  );
  service.dispose();
  const secrets = new KnownSecrets({ env: {}, args: [] }, deployment);
  return { cwd, plain, deployment, secrets, release: deployment.releases[0] };
}

describe('a secret under a harmless key', () => {
  test.each<[string, string, object?]>([
    ['a: ref+vault://x#/y', 'a: Planted77'],
    ['a: "x=ref+vault://x#/y+;z"', 'a: x=Planted77;z'],
    ['a: {{ fetchSecretValue "ref+vault://x" | quote }}', 'a: Planted77'],
    ['a: {{ .Values.sealed | upper }}', 'a: Planted77'],
    ['a: {{ cat (exec "git" (list)) .Values.sealed | sha1sum }}', 'a: Planted77'],
    [
      'a: |\n  one = {{ .Values.sealed }}\n  two = readable',
      'a: |\n  one = Planted77\n  two = readable',
    ],
    ['a: [--x, {{ .Values.sealed }}, readable]', 'a: [--new, --x, Planted77, readable]'],
    [
      'a: [{name: A, value: {{ .Values.sealed }} }, {name: B, value: readable}]',
      'a: [{name: B, value: readable}, {name: A, value: Planted77}]',
    ],
    ['a:\n{{ toYaml .Values.sealed | indent 2 }}', 'a: {b: [Planted77]}'],
    [
      '{{ if .Values.sealed }}\na: {{ .Values.sealed }}\nb: readable\n{{ else }}\na: none\n{{ end }}',
      'a: Planted77\nb: readable',
    ],
    [
      '{{ if exec "x" (list) }}\na: {b: "ref+vault://x", c: readable}\n{{ end }}',
      'a: {b: Planted77, c: readable}',
    ],
    [
      'a:\n- readable\n{{ if exec "x" (list) }}\n- b\n{{ end }}\n- -x={{ .Values.sealed }}',
      'a: [readable, Planted77]',
    ],
    ['', 'greeting: Planted77', { secrets: ['own.yaml'] }],
    ['', 'a: {b: Planted77}', { set: [{ name: 'a.b', value: 'ref+vault://x' }] }],
    ['', 'a: {b: Planted77}', { values: ['v.yaml.gotmpl', 'ref+vault://x'] }],
    ['a: {{ env "ROTATED" }}', 'a: Planted77'],
    ['a: {{ env "ONLY_IN_PIPELINE" }}\nb: readable', 'a: Planted77\nb: readable'],
    ['a: x-{{ requiredEnv "ONLY_IN_PIPELINE" }}', 'a: x-Planted77'],
    ['a: {{ .Values.db.password }}', 'a: Planted77'],
  ])('%j is found in %j', (template, installed, fields) => {
    const { secrets, release } = load(`plain: ordinary-text\n${template}`, fields, {
      ROTATED: 'since-changed-1',
    });
    const config = parse(`plain: ordinary-text\n${installed}`);
    secrets.learnFromRecord(payloadOf({ config }), release);
    expect(secrets.mask('Planted77 ordinary-text readable')).toBe('*** ordinary-text readable');

    // One that is too short to be masked in a text is still hidden where it stands.
    const short = parse(installed.replace('Planted77', 'Z9'));
    expect(
      valuesText(short, false, { mask: secrets.mask, places: release.secretPlaces }),
    ).not.toContain('Z9');
  });
});

test('variables are secret unless they say where to deploy, and only a request for secrets looks', () => {
  const variables = {
    LICENCE: 'Xk29-planted',
    DB_PASSWORD: 'abcd',
    UNREAD: 'never-read-1',
    TARGET: 'shopfront',
    TIER: 'production',
    IMAGE_TAG: '4f9c2ab1',
    CHART: '1.22.3',
    REPLICAS: '3',
    DEBUG: 'true',
  };
  const reads = Object.keys(variables)
    .filter((name) => name !== 'UNREAD')
    .map((name, index) => `v${index}: {{ env "${name}" }}`);
  const more = [
    'host: api.{{ env "TIER" | upper }}.test',
    'sum: {{ env "LICENCE" | adler32sum }}',
    'db: {{ toJson .Values.db }}',
  ];
  const { plain, deployment } = load([...reads, ...more].join('\n'), {}, variables);
  expect(deployment.secrets?.toSorted()).toEqual([
    expect.stringMatching(/^\d{8,}$/),
    'Xk29-planted',
    'abcd',
    'from-state-1',
  ]);
  expect(plain.secrets).toEqual([]);
  expect(plain.releases[0].secretPlaces).toBeUndefined();
});

test('a call of Helm teaches its files and settings, whatever is wrong with the others', () => {
  const { secrets, release, cwd } = load('a: ref+echo://x\nb: {c: [ref+echo://x]}');
  writeFiles(
    {
      one: 'a: overridden\npin: {password: 12345678901234567890}',
      two: 'a: first-1',
      loop: '&a {b: *a}',
      bad: 'a: [',
      cert: 'third-3',
    },
    cwd,
  );
  const args = [
    '--values',
    'one',
    '--values=two',
    '-f',
    'bad',
    '-f',
    'absent',
    '-f',
    '.',
    '--set',
    'b.c[0]=sec\\,ond-2,n=visible',
    '--set-file',
    'token=cert',
    '--set',
  ];
  secrets.learnFromHelmCall({ args: ['-f', 'loop', '--set', '__proto__.x=1'], cwd }, release);
  secrets.learnFromHelmCall({ args, cwd }, release);
  expect(secrets.mask('first-1 sec,ond-2 third-3 12345678901234567890 overridden visible')).toBe(
    '*** *** *** *** overridden visible',
  );
});

test('the data of Secrets is hidden, but for the ordinary words among it', () => {
  const { secrets, release } = load('');
  const stringData = {
    user: 'admin',
    port: '5432',
    host: 'web-db-0',
    ns: 'shopfront',
    password: 'test',
    ini: '[a]\npassword = Inner55\n',
  };
  const data = { generated: Buffer.from('x7Kq9pLm').toString('base64') };
  const manifest = [{ kind: 'Secret', metadata: { name: 'web-db-0' }, stringData }]
    .map((one) => stringify(one))
    .join('---\n');
  secrets.learnFromRecord(
    payloadOf({ manifest, hooks: [{ manifest: stringify({ kind: 'Secret', data }) }] }),
    release,
  );
  secrets.learnFromDecryptedFile('a: {b: [Sealed99, true, 12345678]}');
  expect(secrets.mask('x7Kq9pLm Inner55 test Sealed99 1.2345678e+07')).toBe('*** *** *** *** ***');
  const ordinary = 'admin 5432 web-db-0 shopfront latest true';
  expect(secrets.mask(ordinary)).toBe(ordinary);
});

test('a secret is hidden however it is escaped or encoded', () => {
  const quoted = (text: string) => JSON.stringify(text).slice(1, -1);
  fc.assert(
    fc.property(fc.string({ minLength: 8 }), fc.nat(5), (text, shift) => {
      const secret = `Q${text}Z`;
      const mask = createMask({ env: {}, args: [] }, [secret]);
      const go = quoted(secret)
        .replaceAll('<', '\\u003c')
        .replaceAll('>', '\\u003e')
        .replaceAll('&', '\\u0026');
      for (const form of [secret, quoted(secret), quoted(go), quoted(quoted(go)), btoa(secret)])
        expect(mask(`a ${form} b`)).toBe('a *** b');
      expect(mask(btoa(`${'u'.repeat(shift)}:${secret}:`))).toMatch(/^.{0,12}\*\*\*.{0,4}$/);
    }),
    { seed: 1 },
  );
});

test.each([
  [
    String.raw`value: "{\"data\":{\"a\":\"x}\\\"y\"},\"kind\":\"Secret\",\"stringData\":{\"b\":1}}": json`,
    String.raw`value: "{\"data\":{***},\"kind\":\"Secret\",\"stringData\":{***}}": json`,
  ],
  [
    String.raw`{\"DB_PASSWORD\":\"a\\u003cb\",\"n\":\"x\"}`,
    String.raw`{\"DB_PASSWORD\":\"***\",\"n\":\"x\"}`,
  ],
  [
    '.pin: expected string, got &value.valueUnstructured{Value:123}',
    '.pin: expected string, got &value.valueUnstructured{Value:***}',
  ],
  ["range can't iterate over two words", "range can't iterate over ***"],
  [
    "- at '/db/password': 'abc' does not match pattern '^x$'",
    "- at '/db/password': '***' does not match pattern '^x$'",
  ],
  [
    'error calling fromYaml: line 1, offending yaml: a: [b\nc: d',
    'error calling fromYaml: line 1, offending yaml: ***\n***',
  ],
  ['Admin password: abc', 'Admin password: ***'],
  [
    'line 1: cannot unmarshal !!str `abcdefg...` into map',
    'line 1: cannot unmarshal !!str `***` into map',
  ],
  ["- at '/host': 'abc' does not match pattern '^x$'", undefined],
  ['error getting token: connection refused', undefined],
  ['cannot patch "s" with kind Secret: secret "db" not found', undefined],
])('with no origin known, %s reads %s', (text, expected = text) => {
  expect(createMask({ env: {}, args: [] })(text)).toBe(expected);
});

test('a file that helmfile prints whole is hidden, in one text and line by line', () => {
  const { secrets } = load('');
  const lines = ['err 0: line 2', 'Offending YAML:', 'a: one', '', '  two', 'err 1: next'];
  expect(secrets.mask(lines.join('\n'))).toBe('err 0: line 2\nOffending YAML:\n***\nerr 1: next');
  expect(secrets.mask(lines.slice(0, -1).join('\n'))).toBe('err 0: line 2\nOffending YAML:\n***');
  expect(lines.map(secrets.streamMask())).toEqual([
    ...lines.slice(0, 2),
    '***',
    '',
    '***',
    lines[5],
  ]);
});

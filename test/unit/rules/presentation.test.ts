import { describe, expect, test, vi } from 'vitest';
import { isSecretKey } from '../../../common/src/secrets';
import { generate } from '../../../scripts/generators/rules';
import { explanationLink, rules, silencingFix } from '../../../server/src/rules';
import { gotmpl, web } from './cases/common';
import { applyFix, check, nameOf, parseFixture, type Settings } from './fixture';

const run = (fixture: string, settings?: Settings) => check(parseFixture(fixture).texts, settings);
const codes = (fixture: string, settings?: Settings) =>
  run(fixture, settings).map(({ code }) => code);

describe('silencing', () => {
  test.each([
    ['on the line', '    wiat: true # helmfile-ls: ignore unknown-key', []],
    ['on the line above', '    # helmfile-ls: ignore wrong-type, unknown-key\n    wiat: true', []],
    ['with no code', '    wiat: true # helmfile-ls: ignore', []],
    ['with a reason', '    wiat: true # helmfile-ls: ignore unknown-key -- our fork has it', []],
    ['of another code', '    wiat: true # helmfile-ls: ignore wrong-type', ['unknown-key']],
    [
      'at the end of the line above',
      '    wait: true # helmfile-ls: ignore\n    wiat: true',
      ['unknown-key'],
    ],
    ['two lines above', '    # helmfile-ls: ignore\n\n    wiat: true', ['unknown-key']],
  ])('a comment %s', (_, lines, expected) => {
    expect(codes(`${web}\n${lines}\n`)).toEqual(expected);
  });

  test.each([
    `${web}\r\n    wiat: true\r\n`,
    `${web}\n    wiat: true # helmfile-ls: ignore wrong-type\n`,
    `${gotmpl}\n${web}\n    namespace: {{ requiredEnv "A" -}}\n      -b\n`,
  ])('its fix silences the diagnostic and changes nothing else: %j', (fixture) => {
    const { texts } = parseFixture(fixture);
    const [diagnostic] = check(texts);
    const fix = silencingFix(diagnostic, texts[nameOf(diagnostic.span.file)]);
    expect(check(applyFix(texts, fix))).toEqual([]);
  });
});

test('a level changes a rule, or turns it off', () => {
  const fixture = `${web}\n    wiat: true\n    timeout: a\n`;
  const diagnostics = run(fixture, { levels: { 'unknown-key': 'hint', 'wrong-type': 'off' } });
  expect(diagnostics).toMatchObject([{ code: 'unknown-key', severity: 'hint' }]);
});

test('a fault names its environments only when it spares some', () => {
  const fixture = `${gotmpl}\nenvironments: { a: {}, b: {}, c: {} }\n---\n${web}\n    wiat: true
{{ if ne .Environment.Name "b" }}\n    atomc: true\n{{ end }}\n`;
  const [everywhere, some] = run(fixture);
  expect(everywhere.message).not.toContain('environment');
  expect(some.message).toContain('(In environments `a` and `c`.)');
});

test('a related place points to where a value is set too late', () => {
  const { texts } = parseFixture(
    `${gotmpl}\nvalues: [space: a]\n${web}\n    namespace: {{ .Values.space }}\n`,
  );
  const [{ span }] = check(texts)[0].related;
  expect(span).toMatchObject({ start: 'values: ['.length, end: 'values: [space'.length });
});

test('syntax errors of plain values are left to another YAML checker, but not those of templates', () => {
  const fixture = (name: string) => `${web}\n    values: [${name}]\n=== ${name}\na: b: c\n`;
  expect(codes(fixture('v.yaml'))).toEqual(['yaml-syntax']);
  expect(codes(fixture('v.yaml'), { otherYamlChecker: true })).toEqual([]);
  expect(codes(fixture('v.yaml.gotmpl'), { otherYamlChecker: true })).toEqual(['yaml-syntax']);
});

test('a rule that throws is reported, and spoils no other', () => {
  const failure = new Error('broken');
  const spy = vi.spyOn(rules[0], 'check').mockImplementation(() => {
    throw failure;
  });
  const onError = vi.fn();
  expect(codes(`${web}\n    wiat: true\n`, { onError })).toEqual(['unknown-key']);
  expect(onError).toHaveBeenCalledExactlyOnceWith(failure, rules[0].code);
  spy.mockRestore();
});

describe('secrets', () => {
  const secret = 'Hunter2_xyz';
  const values = `values:\n  - db: { password: ${secret} }\n    copy: {{ env "S" }}\n---\n`;
  const uses = ['env "S"', 'env "S" | upper', '.Values.db.password', '.Values.copy'].flatMap(
    (source) => [
      `releases:\n  - chart: ./chart\n    name: {{ ${source} }}\n`,
      `${web}\n    needs:\n      - a/{{ ${source} }}\n`,
      `${web}\n    values:\n      - {{ ${source} }}.yaml\n`,
      `${web}\n    {{ ${source} }}: 1\n`,
      `${web}\n    cascade: {{ ${source} }}\n`,
      `${web}\n    version: {{ ${source} | printf "bad %s" | fail }}\n`,
      `helmfiles:\n  - path: sub.yaml\n    selectors:\n      - a=b,{{ ${source} }}\n=== sub.yaml\n${web}\n`,
    ],
  );

  test.each(uses)('none shows in the messages for %j', (use) => {
    const diagnostics = run(`${gotmpl}\n${values}${use}`, { variables: { S: secret } });
    const shown = diagnostics.flatMap((each) => [each.message, each.related, each.fixes()]);
    expect(diagnostics).not.toEqual([]);
    expect(JSON.stringify(shown)).not.toMatch(/hunter2/i);
  });

  test('a name that is written out stays readable, though a password equals it', () => {
    const fixture = `values: [password: postgres]\n${web}\n    needs: [postgres]\n`;
    expect(run(fixture)[0].message).toContain('`postgres`');
  });

  test('keys that look secret', () => {
    const secrets = [
      'password',
      'adminPassword',
      'DB_PASS',
      'api-key',
      'apiKey',
      'tls.key',
      'clientSecret',
      'authToken',
    ];
    expect(secrets.filter((key) => !isSecretKey(key))).toEqual([]);
    expect(
      ['key', 'topologyKey', 'passthrough', 'path', 'author', 'keyring'].filter(isSecretKey),
    ).toEqual([]);
  });
});

test("a rule's link leads to the line of its heading", () => {
  const text = generate();
  for (const { code } of rules) {
    const [, line] = /#L(\d+)/.exec(explanationLink(code, { url: 'file:///rules.md', text }));
    expect(text.split('\n')[Number(line) - 1]).toBe(`### ${code}`);
  }
});

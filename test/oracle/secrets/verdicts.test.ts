// Files that the real sops encrypted: we give an error exactly where the real helmfile fails.
import { describe, test } from 'vitest';
import { writeFiles } from '../../rig/files';
import { helmfile } from '../../rig/helmfile';
import { startSops } from '../../rig/sops';
import { helmfileVersion } from '../../rig/tools';
import { CHART, check, type Texts } from '../../unit/rules/fixture';

const sops = await startSops();
const clear = 'db:\n  password: hunter22\n  port: 5432\n  none: null\nlist: [a]\n';
const asYaml = ['--input-type', 'yaml', '--output-type', 'yaml'];
const encrypt = (...flags: string[]) => sops.encrypt('s.yaml', clear, ...flags);
const whole = await encrypt();
const onlyPassword = await encrypt('--encrypted-regex', '^password$', '--mac-only-encrypted');
const files: Texts = {
  'clear.yaml': clear,
  'empty.yaml': '',
  'text.txt': 'hello\n',
  'sops.yaml': whole,
  'crlf.yaml': whole.replaceAll('\n', '\r\n'),
  'sops.json': await sops.encrypt('s.json', '{"db": {"password": "hunter22", "port": 5432}}'),
  'sops.env': await sops.encrypt('s.env', 'PASSWORD=hunter22\n'),
  'sops.ini': await sops.encrypt('s.ini', '[db]\npassword=hunter22\n'),
  'binary.yaml.gotmpl': await sops.encrypt('s.yaml.gotmpl', clear),
  'sops.yaml.gotmpl': await encrypt(...asYaml),
  'two-documents.yaml': await sops.encrypt('s.yaml', `${clear}---\nlater: x\n`),
  'encrypted-regex.yaml': `added: x\n${onlyPassword}`,
  'unencrypted-regex.yaml': await encrypt('--unencrypted-regex', '^po'),
  'encrypted-suffix.yaml': await encrypt('--encrypted-suffix', 'word'),
  'unencrypted-suffix.yaml': await encrypt('--unencrypted-suffix', 'port'),
  'comment-regex.yaml': await encrypt('--encrypted-comment-regex', 'hide'),
  'added.yaml': `added: hunter22\n${whole}`,
  'added-empty.yaml': `added: ""\n${whole}`,
  'added-under-regex.yaml': `password: hunter22\n${onlyPassword}`,
  'conflict.yaml': `<<<<<<< HEAD\n${whole}=======\n>>>>>>> other\n`,
  'own-sops-key.yaml': 'sops: {enabled: true}\npassword: hunter22\n',
};

const release = (fields: string) => `releases:\n  - {name: web, chart: ./chart, ${fields}}\n`;

/** Both outcomes, and our messages. The first file is the entry. */
async function outcomes(own: Texts, variables = {}) {
  const texts = { ...own, ...files, ...CHART };
  const entry = Object.keys(own)[0].replace(/^(helmfile\.d)\/.*/, '$1');
  const real = await helmfile(['-f', entry, 'template', '--skip-deps'], {
    cwd: writeFiles(texts),
    env: { ...sops.env, ...variables },
  });
  const diagnostics = check(texts, { helmfileVersion, variables });
  return {
    real: real.exitCode === 0 ? 'works' : 'fails',
    ours: diagnostics.some(({ severity }) => severity === 'error') ? 'fails' : 'works',
    messages: diagnostics.map(({ message }) => message).join('\n'),
    stderr: real.stderr,
  };
}

async function expectAlike(expect, own: Texts, says: string, variables = {}) {
  const { real, ours, messages, stderr } = await outcomes(own, variables);
  expect(ours, `${messages}\n${stderr}`).toBe(real);
  if (says) expect(messages).toContain(says);
  else expect(messages).toBe('');
  expect(messages).not.toMatch(/hunter22|ENC\[/);
}

describe.concurrent('a reference', () => {
  test.for([
    ['sops://sops.yaml#/db/password', ''],
    ['sops://crlf.yaml#db/password', ''],
    ['sops://sops.json#/db/password', ''],
    ['sops://encrypted-regex.yaml#/added', ''],
    ['sops://unencrypted-regex.yaml#/db/password', ''],
    ['sops://encrypted-suffix.yaml#/db/password', ''],
    ['sops://unencrypted-suffix.yaml#/db/password', ''],
    ['sops://sops.env', ''],
    ['sops://binary.yaml.gotmpl#/data', ''],
    ['sops://sops.yaml#/db/pasword', 'no key `pasword` under `db`. Did you mean `password`?'],
    ['sops://sops.yaml#/db.password', 'Did you mean `db/password`?'],
    ['sops://sops.yaml#/sops/version', 'no key `sops`. It has `db` and `list`.'],
    ['sops://sops.yaml#/db/password/x', '`db/password` is not a map'],
    ['sops://two-documents.yaml#/later', 'no key `later`'],
    ['sops://binary.yaml.gotmpl#/db', 'as one text'],
    ['sops://sops.env#/PASSWORD', 'dotenv'],
    ['sops://clear.yaml#/db/password', 'is not encrypted'],
    ['sops://added.yaml#/db/password', '`added` in clear'],
    ['sops://added-under-regex.yaml#/db/password', '`password` in clear'],
    ['sops://conflict.yaml#/db/password', 'not valid YAML'],
    ['sops://clera.yaml#/db/password', 'Did you mean `clear.yaml`?'],
    ['file://text.txt', ''],
    ['file://text.txt+ and ref+file://./clear.yaml#/db/password+.', ''],
    ['file://clear.yaml#/db/user', 'no key `user`'],
    ['file://text.txt#/a', 'not a YAML or JSON map'],
    ['file://sops.yaml#/db/password', 'ciphertext'],
    ['file://chart', 'is a folder'],
  ])('ref+%s', ([reference, says], { expect }) =>
    expectAlike(expect, { 'helmfile.yaml': release(`values: [{a: "ref+${reference}"}]`) }, says),
  );

  const wrong = 'ref+file://none.txt';
  const state = `values: [{a: "${wrong}"}]\n---\n`;
  test.for([
    ['in set', release(`set: [{name: a, value: "${wrong}"}]`), '', true],
    ['in a values template', release('values: [v/v.gotmpl]'), `a: ${wrong}`, true],
    ['in a comment', release('values: [v/v.gotmpl]'), `a: 1 # ${wrong}`, false],
    ['in state values that nothing reads', state + release(''), '', false],
    ['through state values', state + release('values: [v/v.gotmpl]'), 'b: {{ .Values.a }}', true],
    ['in a fetch', `${state}${release('')}# {{ fetchSecretValue .Values.a | len }}`, '', true],
    ['beside the values file', release('values: [v/v.gotmpl]'), 'a: ref+file://v.gotmpl', true],
  ] as const)('%s', ([, entry, values, isWrong], { expect }) =>
    expectAlike(
      expect,
      { 'helmfile.yaml.gotmpl': entry, 'v/v.gotmpl': values },
      isWrong ? 'does not exist' : '',
    ),
  );

  test('in place of a values file', ({ expect }) =>
    expectAlike(
      expect,
      { 'helmfile.yaml': release('values: ["ref+sops://sops.yaml"]') },
      'under `secrets`',
    ));

  test.for(['text.txt', '../text.txt'])('%s in a helmfile.d', async (path, { expect }) => {
    const stateOf = (name: string) =>
      `releases: [{name: ${name}, chart: ../chart, values: [a: "ref+file://${path}"]}]\n`;
    const own = { 'helmfile.d/a.yaml': stateOf('a'), 'helmfile.d/b.yaml': stateOf('b') };
    const { real, ours } = await outcomes(own);
    expect(ours).toBe(real);
  });
});

describe.runIf(sops.hasPlugin).concurrent('with helm-secrets', () => {
  test.for([
    ['sops.yaml', ''],
    ['crlf.yaml', ''],
    ['sops.json', ''],
    ['sops.yaml.gotmpl', ''],
    ['binary.yaml.gotmpl', ''],
    ['encrypted-regex.yaml', ''],
    ['comment-regex.yaml', ''],
    ['added-empty.yaml', ''],
    ['clear.yaml', 'is not encrypted'],
    ['empty.yaml', 'is not encrypted'],
    ['own-sops-key.yaml', 'is not encrypted'],
    ['added.yaml', '`added` in clear'],
    ['conflict.yaml', 'not valid YAML'],
    ['sops.env', 'dotenv'],
    ['sops.ini', 'ini format'],
  ])("a release's %s", ([file, says], { expect }) =>
    expectAlike(expect, { 'helmfile.yaml': release(`secrets: [${file}]`) }, says),
  );

  test('a file in clear under the backend that decrypts nothing', ({ expect }) =>
    expectAlike(expect, { 'helmfile.yaml': release('secrets: [clear.yaml]') }, '', {
      HELM_SECRETS_BACKEND: 'noop',
    }));

  test('a map in clear', ({ expect }) =>
    expectAlike(expect, { 'helmfile.yaml': release('secrets: [a: hunter22]') }, 'not encrypted'));

  test.for([
    ['sops.yaml', 'db.password', ''],
    ['sops.yaml', 'db.pasword', 'Did you mean `password`?'],
    ['sops.yaml', 'domian', 'Did you mean `domain`?'],
    ['sops.yaml', 'sops', 'no key `sops`'],
    ['sops.json', 'db.user', 'no key `user`'],
    ['encrypted-regex.yaml', 'added', ''],
    ['binary.yaml.gotmpl', 'db.password', ''],
    ['two-documents.yaml', 'later', 'no key `later`'],
  ])("an environment's %s, and .Values.%s", ([file, path, says], { expect }) => {
    const head = `environments: {default: {values: [domain: a], secrets: [${file}]}}\n---\n`;
    const own = { 'helmfile.yaml.gotmpl': `${head}${release('')}# {{ .Values.${path} | len }}\n` };
    return expectAlike(expect, own, says);
  });
});

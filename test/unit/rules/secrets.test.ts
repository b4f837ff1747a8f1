// The real programs judge these kinds of file in `test/oracle/secrets/`. Here are the places,
// severities and fixes, and the backends that those tests cannot run.
import { expect, test } from 'vitest';
import { gotmpl, web } from './cases/common';
import { applyFix, check, labelsOf, parseFixture, type Case } from './fixture';

const secret = 'ENC[AES256_GCM,data:eA==,type:str]';
const sops = (text: string) => `${text.replaceAll('*', secret)}\nsops:\n  mac: ${secret}\n`;
const listed = (path: string, text: string) =>
  `${web}\n    secrets: [${path}]\n=== s.yaml\n${text}\n`;
const [error, warning] = ['', 'warning '].map((level) => `‹${level}unencrypted-secrets|s.yaml›`);
const withReference = (reference: string) =>
  `${web}\n    values:\n      - a: ${reference}\n=== s.yaml\n${sops('db:\n  password: *')}`;
const environments = `${gotmpl}
environments:
  dev: { secrets: [dev.yaml] }
  prod: { secrets: [prod.yaml] }
---
${web}`;

test.each<Case>([
  { name: 'a file in clear', fixture: listed(error, 'a: hunter22'), says: '`sops -e -i`' },
  {
    name: "an environment's file in clear, whose keys count",
    fixture: `${gotmpl}\nenvironments:\n  dev: {}\n  prod: { secrets: [${error}] }\n---\n${web}\n=== s.yaml\na: hunter22`,
    says: '(In environment `prod`.)',
  },
  {
    name: 'a file in clear that no sync reads',
    fixture: `${web}\n    installed: false\n    secrets: [${warning}]\n=== s.yaml\na: hunter22`,
  },
  {
    name: 'a file in clear under an unknown condition',
    fixture: `${gotmpl}\n${web}\n    secrets:\n{{ if exec "true" (list) }}\n      - ${warning}\n{{ end }}\n=== s.yaml\na: hunter22`,
  },
  ...[
    'ref+vault://shop#/a',
    'https://me:ref+vault://shop#/a+@example.com',
    '!vault shop#a',
    '!gopass shop/a',
    'op://shop/a/b',
    '${A}',
  ].map((reference) => ({
    name: `only a reference, ${reference}`,
    fixture: listed('s.yaml', `db:\n  enabled: true\n  password: ${reference}`),
  })),
  {
    name: 'a reference in a comment',
    fixture: listed(error, '# ref+vault://shop#/a\na: hunter22'),
  },
  {
    name: 'a password beside a reference',
    fixture: listed(error, 'a: ref+vault://shop#/a\ndb: { password: hunter22 }'),
    says: '`db.password` in clear',
  },
  {
    name: 'a harmless key beside a reference',
    fixture: listed(warning, 'a: ref+vault://shop#/a\nlabelKey: hunter22'),
  },
  {
    name: 'the same where the backend is chosen',
    variables: { HELM_SECRETS_BACKEND: 'vals' },
    fixture: listed('s.yaml', 'a: ref+vault://shop#/a\nuser: hunter22'),
  },
  {
    name: "a file in clear under the user's own backend",
    variables: { HELM_SECRETS_BACKEND: './mine.sh' },
    fixture: listed(warning, 'a: hunter22'),
  },
  { name: 'a file that git-crypt has locked', fixture: listed('s.yaml', '\0GITCRYPT\0hunter22') },
  {
    name: "a key that only prod's secrets lack",
    fixture: `${environments}\n    namespace: {{ .Values.db.‹template-error|user› }}\n=== dev.yaml\n${sops('db:\n  user: *\n  password: *')}=== prod.yaml\n${sops('db:\n  password: *')}`,
    says: '(In environment `prod`.)',
  },
  {
    name: 'a condition that the secrets do not set',
    fixture: `${environments}\n    condition: ‹invalid-condition|wbe.enabled›\n=== dev.yaml\n${sops('web:\n  enabled: *')}=== prod.yaml\n${sops('web:\n  enabled: *')}`,
    fixed: 'web.enabled',
  },
  {
    name: 'a value in clear in a partly encrypted file stays unknown',
    fixture: `${gotmpl}\nenvironments: { default: { secrets: [s.yaml] } }\n---\n${web}\n    values: [{{ .Values.a_unencrypted }}]\n=== s.yaml\n${sops('a_unencrypted: hunter22')}`,
  },

  ...[
    ['1.2.3', 'warning '],
    ['1.5.2', ''],
    ['1.7.4', 'warning '],
  ].map(([helmfileVersion, level]) => ({
    name: `a misspelt key of a reference under ${helmfileVersion}`,
    helmfileVersion,
    fixture: withReference(`ref+sops://s.yaml#/db/‹${level}broken-reference|pasword›`),
    fixed: '#/db/password',
  })),
  {
    name: 'the same where helmfile is told to fail',
    variables: { HELMFILE_VALS_FAIL_ON_MISSING_KEY_IN_MAP: 'true' },
    fixture: withReference('ref+sops://s.yaml#/db/‹broken-reference|pasword›'),
  },
  { name: 'a reference to a map', fixture: withReference('ref+sops://s.yaml#/db') },
  {
    name: 'the same under a helmfile that gives nothing for it',
    helmfileVersion: '1.5.2',
    fixture: withReference('ref+sops://s.yaml#/‹warning broken-reference|db›'),
  },
  {
    name: 'a reference under a secret key of the state values is printed whole',
    fixture: `values: [password: "ref+sops://‹broken-reference|secrets/db.yaml›#/password"]\n${web}\n    values: [v.gotmpl]\n=== v.gotmpl\npassword: {{ .Values.password }}\n`,
    says: '`ref+sops://secrets/db.yaml#/password`: the file `secrets/db.yaml` does not exist.',
  },
  {
    name: 'a path from the values file',
    fixture: `${web}\n    values: [v/a.yaml]\n=== v/a.yaml\na: ref+file://‹broken-reference|b.txt›\n=== v/b.txt\n`,
    fixed: 'ref+file://v/b.txt',
  },
  {
    name: 'a file of the machine that deploys',
    fixture: withReference('ref+file://‹warning broken-reference|/run/secrets/a›'),
  },
  {
    name: 'a file that a hook may write',
    fixture: `hooks: [{ events: [prepare], command: 'true' }]\n${withReference('ref+file://‹warning broken-reference|a.txt›')}`,
  },
  { name: 'a reference in a reference', fixture: withReference('ref+file://ref+envsubst://$A+') },
  {
    name: 'a path that a program gives',
    fixture: `${gotmpl}\n${withReference('ref+file://{{ exec "pwd" (list) }}/a.txt')}`,
  },
])('$name', ({ fixture, says, fixed, ...settings }) => {
  const { texts, expected } = parseFixture(fixture);
  const diagnostics = check(texts, settings).filter(({ code }) => code !== 'runs-on-load');
  expect(labelsOf(diagnostics, texts)).toEqual(expected);
  expect(JSON.stringify(diagnostics)).not.toContain('hunter22');
  if (says) expect(diagnostics[0].message).toContain(says);
  if (!fixed) return;
  const after = applyFix(texts, diagnostics[0].fixes()[0]);
  expect(Object.values(after).join('\n')).toContain(fixed);
  expect(check(after, settings)).toEqual([]);
});

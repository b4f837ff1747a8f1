import { expect, test } from 'vitest';
import { lines, useWorkspaces } from './fixture';

const open = useWorkspaces();

const secrets = lines(
  'db:',
  '  password: ENC[AES256_GCM,data:eA==,type:str]',
  '  host_unencrypted: in-clear',
  'sops:',
  '  mac: ENC[AES256_GCM,data:eA==,type:str]',
);
const withValues = (text: string) => ({
  'helmfile.yaml.gotmpl': lines(
    'environments: { dev: { secrets: [secrets/dev.yaml] } }',
    '---',
    'releases: [{ name: web, chart: r/c, values: [values/web.yaml.gotmpl] }]',
  ),
  'values/web.yaml.gotmpl': `${text}\n`,
  'secrets/dev.yaml': secrets,
  'motto.txt': 'hello\n',
});

test.each([
  ['a: {{ .Values.$0 }}', ['db']],
  ['a: {{ .Values.db.$0 }}', ['host_unencrypted', 'password']],
])('%s completes the keys of secrets, and shows no value', async (text, expected) => {
  const answer = await (await open(withValues(text))).ask('completion');
  expect((answer.items ?? answer).map(({ label }) => label).sort()).toEqual(expected);
  expect(JSON.stringify(answer)).not.toMatch(/in-clear|ENC\[/);
});

test('a hover shows no value that sops has left in clear', async () => {
  for (const text of ['a: {{ .Values.db.host_un$0encrypted }}', 'a: {{ toJson .Values.d$0b }}']) {
    const hover = JSON.stringify(await (await open(withValues(text))).ask('hover'));
    expect(hover).toMatch(/unknown/i);
    expect(hover).not.toMatch(/in-clear|ENC\[/);
  }
});

test.each([
  ['a: {{ .Values.db.pass$0word }}', 'secrets/dev.yaml:2 password'],
  ['a: ref+sops://secrets/d$0ev.yaml#/db/password', 'secrets/dev.yaml:1'],
  ['a: ref+sops://secrets/dev.yaml#/d$0b/password', 'secrets/dev.yaml:1 db'],
  ['a: "ref+sops://secrets/dev.yaml#/db/pass$0word"\r', 'secrets/dev.yaml:2 password'],
  ['a: {{ fetchSecretValue "ref+sops://secrets/dev.yaml#/d$0b" }}', 'secrets/dev.yaml:1 db'],
  [
    'a: ref+sops://secrets/{{ .Environment.Name }}.yaml#/db/pass$0word',
    'secrets/dev.yaml:2 password',
  ],
])('the definition at %s', async (text, expected) => {
  const workspace = await open(withValues(text));
  expect((await workspace.ask('definition')).map(workspace.describe)).toEqual([expected]);
});

test('the paths of references are links, from the working folder', async () => {
  const workspace = await open(
    withValues(
      lines(
        '$0a: [ref+file://motto.txt, "ref+file://none.txt", ref+vault://motto.txt]',
        'b: ref+sops://secrets/{{ .Environment.Name }}.yaml#/db/password',
        "c: 'x ref+sops://./secrets/dev.yaml?format=yaml#/db/password+ y'",
      ),
    ),
  );
  const links = await workspace.ask('documentLink');
  expect(
    links.map(({ range, target }) => [workspace.textAt(range), workspace.nameOf(target)]),
  ).toEqual([
    ['motto.txt', 'motto.txt'],
    ['secrets/{{ .Environment.Name }}.yaml', 'secrets/dev.yaml'],
    ['./secrets/dev.yaml', 'secrets/dev.yaml'],
  ]);
});

import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { ProvisionalDiagnostics } from '../../../server/src/service/checking/provisional';
import { normalizePath } from '../../../server/src/text/paths';
import { writeFiles } from '../../rig/files';
import { serve, state } from './harness';

const typo = '    wiat: true\n';
const posix = test.runIf(process.platform !== 'win32');
const environments = {
  'helmfile.yaml.gotmpl': `environments:
  dev: {values: [dev.yaml]}
  prod: {values: [prod.yaml]}
---
${state('a', '    version: {{ .Values.version }}\n')}`,
  'dev.yaml': 'version: 1.0.0\n',
  'prod.yaml': 'other: 1\n',
};

test('unsaved text counts until the document is closed', async () => {
  const { service, path, type, codes } = serve({ 'helmfile.yaml': state('a') });
  type('helmfile.yaml', state('a', typo));
  expect(await codes()).toEqual(['helmfile.yaml unknown-key']);
  service.close(path('helmfile.yaml'));
  expect(await codes()).toEqual([]);
});

test('a file that is open but not yet on disk is found by a glob', async () => {
  const { type, codes, entries } = serve({
    'helmfile.yaml': 'helmfiles: [a/*.yaml]\n',
    'a/1.yaml': state('a'),
  });
  await codes();
  type('a/2.yaml', state('b', typo));
  expect(await codes()).toEqual(['a/2.yaml unknown-key']);
  expect(await entries()).toEqual(['helmfile.yaml']);
});

test('a missing values file is noticed when it appears and when it goes', async () => {
  const { save, codes } = serve({ 'helmfile.yaml': state('a', '    values: [v/a.yaml]\n') });
  expect(await codes()).toEqual(['helmfile.yaml missing-file']);
  save('v/a.yaml', 'a: 1\n');
  expect(await codes()).toEqual([]);
  save('v');
  expect(await codes()).toEqual(['helmfile.yaml missing-file']);
});

test('every environment is checked, and an edit of its values mends it', async () => {
  const { service, type, diagnostics } = serve(environments);
  expect(await diagnostics()).toMatchObject([
    { message: expect.stringMatching(/environment `prod`/) },
  ]);
  expect(await service.entries()).toMatchObject([{ environment: 'dev' }]);
  type('prod.yaml', 'version: 2.0.0\n');
  expect(await diagnostics()).toEqual([]);
});

test('picking an environment changes the deployment, and the client is told', async () => {
  const { service, path, changes, deployment } = serve(environments);
  await service.settled();
  changes.length = 0;
  service.setClientState({ environments: { [path('helmfile.yaml.gotmpl')]: 'prod' } });
  await service.settled();
  expect(changes).toEqual(['helmfile.yaml.gotmpl']);
  expect(deployment('helmfile.yaml.gotmpl').environment).toBe('prod');
});

test('an edit repeats the loads that read the file, and no others', async () => {
  const { service, path, type } = serve({ ...environments, 'b/helmfile.yaml': state('b') });
  const loads = () => {
    const entry = (name) => service.snapshot().entry(path(name));
    const main = entry('helmfile.yaml.gotmpl');
    return [main.load('dev'), main.load('prod'), entry('b/helmfile.yaml').load()];
  };
  await service.settled();
  const before = loads();
  type('prod.yaml', 'version: 2.0.0\n');
  expect(loads().map((load, index) => load === before[index])).toEqual([true, false, true]);
});

test('text that a newer edit has replaced is never reported on', async () => {
  const { type, history, codes } = serve({ 'helmfile.yaml': state('a') });
  type('helmfile.yaml', state('a', typo));
  type('helmfile.yaml', state('b'));
  await codes();
  expect(history).toEqual([[]]);
});

test('in a slow workspace the selected environment is published first, and requests get a turn', async () => {
  let clock = 0;
  const slowClock = vi.spyOn(performance, 'now').mockImplementation(() => (clock += 20));
  onTestFinished(() => slowClock.mockRestore());
  const { service, path, type, history, diagnostics } = serve(environments);
  await service.settled();
  history.length = 0;

  type('helmfile.yaml.gotmpl', `wiat: true\n${environments['helmfile.yaml.gotmpl']}`);
  while (history.length === 0) await setImmediate();
  expect(service.snapshot().entry(path('helmfile.yaml.gotmpl')).recorded('prod')).toBeUndefined();
  const first = history[0];
  expect(first.map(({ code }) => code)).toEqual(['unknown-key', 'template-error']);
  expect(await diagnostics()).toEqual(first);
});

test('a fault of our own in one entry is logged, and spoils no other', async () => {
  const { service, path, errors, entries } = serve({
    'a/helmfile.yaml': state('a'),
    'b/helmfile.yaml': state('b'),
  });
  const { files } = service.snapshot();
  const list = files.list.bind(files);
  files.list = (folder) => {
    if (folder === normalizePath(path('a'))) throw new Error('broken');
    return list(folder);
  };
  expect(await entries()).toEqual(['a/helmfile.yaml', 'b/helmfile.yaml']);
  expect(errors[0].message).toBe('broken');
});

test('a snapshot answers alike until a change, and then throws', async () => {
  const { service, path, type, save } = serve({ 'helmfile.yaml': state('a') });
  const file = normalizePath(path('helmfile.yaml'));
  const changes = [
    () => save('helmfile.yaml', state('b')),
    () => type('helmfile.yaml', state('c')),
    () => service.setClientState({ helmfileVersion: '1.0.0' }),
  ];
  for (const change of changes) {
    await service.settled();
    const snapshot = service.snapshot();
    const { files } = snapshot;
    const [entry] = snapshot.entriesOf(file);
    const questions = [() => snapshot.text(file), () => files.read(file), () => entry.load()];
    const answers = questions.map((ask) => ask());
    service.recheckDisk();
    await service.settled();
    questions.forEach((ask, index) => expect(ask()).toBe(answers[index]));

    change();
    await service.settled();
    for (const ask of questions) expect(ask).toThrow('stale');
  }
  expect(service.snapshot().text(file)).toBe(state('c'));
});

test('each file has a role', async () => {
  const { service, path } = serve({
    'helmfile.yaml.gotmpl': `bases: [base.yaml]\n${state('a', '    values: [a.yaml.gotmpl]\n')}`,
    ...{ 'base.yaml': 'helmDefaults: {wait: true}\n', 'a.yaml.gotmpl': 'a: 1\n' },
    ...{ '_helpers.tpl': '', 'other.yaml': 'a: 1\n' },
  });
  await service.settled();
  const roles = ['base.yaml', 'a.yaml.gotmpl', '_helpers.tpl', 'other.yaml'].map((name) =>
    service.snapshot().roleOf(normalizePath(path(name))),
  );
  expect(roles).toEqual(['state', 'values', 'partial', undefined]);
});

posix('unsaved text is seen through a link to its file', async () => {
  const folder = writeFiles({
    'helmfile.yaml': 'helmfiles: [link.yaml]\n',
    'real.yaml': state('a'),
  });
  symlinkSync('real.yaml', join(folder, 'link.yaml'));
  const { type, codes, entries } = serve(folder);
  await codes();
  type('real.yaml', state('a', typo));
  expect(await codes()).toEqual(['real.yaml unknown-key']);
  expect(await entries()).toEqual(['helmfile.yaml']);
});

posix('a workspace that is opened through a link keeps that spelling', async () => {
  const outer = writeFiles({
    'real/helmfile.yaml': 'helmfiles: [app/a.yaml]\n',
    'real/app/a.yaml': `bases: [../base.yaml]\n${state('a', '    values: [../v.yaml]\n')}`,
    ...{ 'real/base.yaml': 'wiat: 1\n', 'real/v.yaml': 'a: [\n' },
  });
  symlinkSync('real', join(outer, 'link'));
  for (const trusted of [true, false]) {
    const { codes } = serve(join(outer, 'link'), { client: { trusted } });
    expect(await codes()).toEqual(['base.yaml unknown-key', 'v.yaml yaml-syntax']);
  }
});

test('provisional diagnostics keep what only another environment had, and move it with the text', () => {
  const at = (start, code) => ({ span: { file: '/f', start, end: start + 2 }, code, related: [] });
  const of = (environment, ...diagnostics) => ({ entry: '/f', environment, diagnostics });
  const before = [
    of('dev', at(0, 'fixed'), at(5, 'dev')),
    of('prod', at(0, 'fixed'), at(8, 'prod')),
  ];
  let text = '0123456789';
  const provisional = new ProvisionalDiagnostics(() => text);
  provisional.note(before);
  text = '012ab3456789';
  const [, guess] = provisional.complete([of('dev', at(3, 'new'), at(7, 'dev'))], 'dev');
  expect(guess).toMatchObject(of('prod', at(3, 'new'), at(10, 'prod')));
});

describe('Restricted Mode', () => {
  function versionIn(expression, trusted) {
    const outer = writeFiles({ secret: 'outside', 'work/inside': 'inside' });
    const folder = join(outer, 'work');
    if (process.platform !== 'win32') {
      symlinkSync('../secret', join(folder, 'link'));
      symlinkSync('..', join(folder, 'up'));
      symlinkSync('../absent', join(folder, 'dangling'));
    }
    writeFiles(
      { 'helmfile.yaml.gotmpl': state('a', `    version: "{{ ${expression} }}"\n`) },
      folder,
    );
    const { deployment } = serve(folder, { client: { trusted }, variables: { TOKEN: 'outside' } });
    return deployment('helmfile.yaml.gotmpl').releases[0].version;
  }
  const hides = (expression, trusted) =>
    expect([versionIn(expression, true), versionIn(expression, false)]).toEqual([
      trusted,
      '<unknown>',
    ]);

  test.each([
    ['readFile "../secret"', 'outside'],
    ['isFile "../absent"', 'false'],
    ['env "TOKEN"', 'outside'],
    ['expandenv "$TOKEN"', 'outside'],
    ['readDir ".." | len', '1'],
  ])('hides %s', hides);

  posix.each([
    ['readFile "link"', 'outside'],
    ['readFile "up/secret"', 'outside'],
    ['isFile "dangling"', 'false'],
  ])('hides %s', hides);

  test('still reads inside the workspace', () => {
    expect(versionIn('readFile "../work/inside"', false)).toBe('inside');
  });
});

test('a template that ran away on a value gets all its steps back once that is mended', async () => {
  const { type, codes } = serve({
    'helmfile.yaml.gotmpl': `values: [v.yaml]\n---\n${state('a')}{{ range .Values.turns }}{{ end }}`,
    'v.yaml': 'turns: 2000000000\n',
  });
  expect(await codes()).toEqual(['helmfile.yaml.gotmpl limit-exceeded']);
  type('v.yaml', 'turns: 300000\n');
  expect(await codes()).toEqual([]);
});

test('of thousands of diagnostics in one file, the gravest 2,000 are published', async () => {
  const keys = Array.from({ length: 2500 }, (_, index) => `key${index}: 1\n`).join('');
  const { diagnostics } = serve(
    { 'helmfile.yaml': `${keys}${state('a', '    timeout: soon\n')}` },
    { client: { settings: { rules: { 'unknown-key': 'warning' } } } },
  );
  const shown = await diagnostics();
  expect(shown).toHaveLength(2000);
  expect(shown[0]).toMatchObject({ code: 'wrong-type', severity: 'error' });
});

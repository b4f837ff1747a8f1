import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { documentOf, referencesAt } from '../../../server/src/features';
import { normalizePath } from '../../../server/src/text/paths';
import { isHelmfileTemplate } from '../../../server/src/workspace';
import { writeFiles } from '../../rig/files';
import { release, serve, state } from './harness';

const typo = state('a', '    wiat: true\n');
const needsValue = state('"{{ .Values.name }}"');

test('files are found however they are saved, and however long they are', async () => {
  const { entries } = serve({
    'clusters/bom.yaml': `\uFEFF${state('a')}`,
    'clusters/crlf.yml': state('a').replaceAll('\n', '\r\n'),
    'clusters/long.yaml': `${'# A comment.\n'.repeat(3000)}${state('a')}`,
    '.deploy/hidden.gotmpl': state('a'),
    '.github/releases.yaml': state('a'),
    'node_modules/a/b.yaml': state('a'),
    'notes.txt': state('a'),
  });
  expect(await entries()).toEqual([
    '.deploy/hidden.gotmpl',
    'clusters/bom.yaml',
    'clusters/crlf.yml',
    'clusters/long.yaml',
  ]);
});

test.runIf(process.platform !== 'win32')('no pipe is read, and no link followed', async () => {
  const folder = writeFiles({ 'a.yaml': state('a') });
  execFileSync('mkfifo', [join(folder, 'pipe.yaml')]);
  symlinkSync(join(writeFiles({ 'b.yaml': state('b') }), 'b.yaml'), join(folder, 'link.yaml'));
  const { service, path, entries } = serve(folder);
  service.filesChanged([path('pipe.yaml'), path('link.yaml')]);
  expect(await entries()).toEqual(['a.yaml']);
});

test('a file becomes an entry when its content changes on disk, and ceases to be one', async () => {
  const { save, entries, codes } = serve({ 'prod.yaml': 'a: 1\n' });
  expect(await entries()).toEqual([]);
  save('prod.yaml', typo);
  expect(await codes()).toEqual(['prod.yaml unknown-key']);
  save('prod.yaml', 'a: 1\n');
  expect([await entries(), await codes()]).toEqual([[], []]);
});

test('it stays an entry while it is half-typed', async () => {
  const { type, entries } = serve({ 'prod.yaml': state('a') });
  await entries();
  type('prod.yaml', 'releases:\n  - na\n');
  expect(await entries()).toEqual(['prod.yaml']);
});

test.each([
  ['includes', 'helmfiles:\n  - path: a/app.yaml.gotmpl\n    values: [{name: a}]\n'],
  ['includes in CI only', 'helmfiles:\n{{ if env "CI" }}\n  - a/app.yaml.gotmpl\n{{ end }}\n'],
  ['includes by a variable', 'helmfiles:\n  - {{ requiredEnv "STACK" }}/app.yaml.gotmpl\n'],
  [
    'takes for a base',
    'values: [{name: a}]\n---\nbases: [a/app.yaml.gotmpl]\n---\nhelmfiles: []\n',
  ],
])('a file that another %s is no entry', async (_, text) => {
  const child = { 'a/app.yaml.gotmpl': needsValue };
  const named = serve({ 'helmfile.yaml.gotmpl': text, ...child });
  expect(await named.entries()).toEqual(['helmfile.yaml.gotmpl']);
  // This includer comes later in the search than the file that it includes.
  const later = text.replace(/a\/app|\{\{ req/, '../$&');
  expect(await serve({ 'z/all.yaml.gotmpl': later, ...child }).entries()).toEqual([
    'z/all.yaml.gotmpl',
  ]);
});

test("a file found by content takes the place of its sub-helmfiles, but not of the workspace's own", async () => {
  const { entries, codes } = serve({
    'clusters/prod.yaml':
      'helmfiles:\n  - path: ../app/helmfile.yaml.gotmpl\n    values: [{name: a}]\n',
    'app/helmfile.yaml.gotmpl': needsValue,
    'ci/wrapper.yaml': 'helmfiles: [../helmfile.yaml]\n',
    'helmfile.yaml': state('b'),
  });
  expect(await entries()).toEqual(['ci/wrapper.yaml', 'clusters/prod.yaml', 'helmfile.yaml']);
  expect(await codes()).toEqual([]);
});

test('the uses of a shared template are found in files that are not open', async () => {
  const base = 'templates:\n  shared:\n    chart: oci://example.com/c\n';
  const cluster =
    'bases: [../base.yaml]\n---\nreleases:\n  - name: a\n    inherit: [{template: shared}]\n';
  const { service, path } = serve({
    'base.yaml': base,
    'clusters/a.yaml': cluster,
    'clusters/b.yaml': cluster,
  });
  await service.searched();
  const document = documentOf(service.snapshot(), normalizePath(path('base.yaml')));
  const files = referencesAt(document, base.indexOf('shared')).uses.map(({ file }) => file);
  expect(files).toEqual(
    ['clusters/a.yaml', 'clusters/b.yaml'].map((name) => normalizePath(path(name))),
  );
});

test("helmfile's templates are told from other tools'", async () => {
  const values = (name, more = '') => release(name, `    values: [${name}.gotmpl]\n${more}`);
  const files = {
    'deploy/helmfile.yaml': `releases:\n${values('web')}${values('off', '    installed: false\n')}`,
    'deploy/web.gotmpl': 'a: 1\n',
    'deploy/off.gotmpl': 'a: 1\n',
    'deploy/_helpers.tpl': '',
    'deploy/README.md.gotmpl': '',
    'deploy/policy.tpl': '',
    'deploy/chart/templates/_helpers.tpl': '',
  };
  const { service, path } = serve(files);
  await service.searched();
  const ours = Object.keys(files).filter((name) =>
    isHelmfileTemplate(service.snapshot(), normalizePath(path(name))),
  );
  expect(ours).toEqual(['deploy/web.gotmpl', 'deploy/off.gotmpl', 'deploy/_helpers.tpl']);
});

const corpus = process.env.HELMFILE_CORPUS;

describe.runIf(corpus)('the corpus', () => {
  test('every file that helmfile was run on is an entry or part of one, and nothing else is an entry', async () => {
    const cases = JSON.parse(readFileSync(join(corpus, 'cases.json'), 'utf8'));
    const isCase = (file) =>
      cases.some((each) => join(corpus, each.dir, each.cwd, each.file) === file);
    for (const dir of new Set<string>(cases.map((each) => each.dir))) {
      const { service } = serve(join(corpus, dir));
      const entries = await service.entries();
      expect(entries.filter(({ file, orphan }) => orphan && !isCase(file))).toEqual([]);
      const snapshot = service.snapshot();
      // What was written for helmfile 0.x may be the base of a file that no longer loads.
      const missed = cases
        .filter(({ env }) => !env.HELMFILE_RENDER_YAML)
        .filter((each) => each.dir === dir && each.exit === 0 && each.file !== 'helmfile.d')
        .map(({ cwd, file }) => normalizePath(join(corpus, dir, cwd, file)))
        .filter((file) => snapshot.roleOf(file) !== 'state');
      expect.soft(missed).toEqual([]);
    }
  }, 60_000);
});

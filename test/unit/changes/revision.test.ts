import {
  chmodSync,
  existsSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { Git } from '../../../client/src/changes/git';
import { readRevision } from '../../../client/src/changes/revision';
import { tempFolder, writeFiles } from '../../rig/files';
import { commitAll, git, repositoryOf } from '../../rig/git';
import { homeEnv } from '../../rig/helmfile';
import { briefly, chart, compared, edit, since } from './fixture';

const stateReading = (path: string) =>
  `releases:\n  - { name: web, chart: ./chart, values: ["${path}"] }\n`;
const files = { ...chart, 'helmfile.yaml': stateReading('web.yaml'), 'web.yaml': 'word: one\n' };
const valuesSince = async (folder: string, base?: string) =>
  (await since(folder, base)).changes.flatMap(({ values }) =>
    values.map(({ before, after }) => `${before} ${after}`),
  );
const cloneOf = (folder: string, ...flags: string[]) => {
  const clone = tempFolder();
  git(clone, 'clone', '--quiet', ...flags, pathToFileURL(folder).href, '.');
  return clone;
};

test('staged, unstaged, untracked and unsaved text all count, and an ignored file is on both sides', async () => {
  const folder = repositoryOf({ ...files, '.gitignore': 'built.yaml\n' });
  edit(folder, { 'chart/templates/built.yaml': 'kind: Built' });
  expect(briefly(await since(folder))).toEqual([]);
  const revision = await readRevision(new Git(folder, homeEnv()), 'HEAD');
  const unsaved = new Map([[join(folder, 'web.yaml'), 'word: typed']]);
  expect(briefly(compared(folder, revision, {}, unsaved).report)).toEqual(['web changed']);

  edit(folder, {
    'chart/templates/new/é b.yaml': 'kind: New',
    'chart/templates/staged.yaml': 'kind: Staged',
  });
  git(folder, 'add', 'chart/templates/staged.yaml');
  edit(folder, { 'chart/templates/config.yaml': null });
  const [{ objects }] = (await since(folder)).changes;
  expect(objects.map(({ kind, change }) => `${kind} ${change}`).sort()).toEqual([
    'ConfigMap removed',
    'New added',
    'Staged added',
  ]);
});

test('a folder below the top reads files above it, and only its own entries', async () => {
  const folder = repositoryOf({
    ...files,
    'sub/helmfile.yaml': stateReading('../web.yaml')
      .replace('./chart', '../chart')
      .replace('web,', 'sub,'),
  });
  edit(folder, { 'web.yaml': 'word: two' });
  expect(briefly(await since(join(folder, 'sub')))).toEqual(['sub changed']);
});

test('a folder that poses as a repository is not believed', async () => {
  const folder = repositoryOf({
    'sub/HEAD': 'ref: refs/heads/main\n',
    'sub/config': '[core]\nrepositoryformatversion = 0\nbare = false\nworktree = ../..\n',
    'sub/objects/keep': '',
    'sub/refs/keep': '',
  });
  await expect(new Git(join(folder, 'sub'), homeEnv()).top()).rejects.toThrow(/bare repository/);
});

test('line ends that git converts are no change', async () => {
  const text = {
    ...files,
    'chart/a.txt': 'a\nb\n',
    'chart/templates/a.yaml': 'kind: A\nsum: {{ .Files.Get "a.txt" | sha1sum }}\n',
  };
  const folder = cloneOf(repositoryOf(text), '--config', 'core.autocrlf=true');
  expect(readFileSync(join(folder, 'chart/a.txt'), 'utf8')).toBe('a\r\nb\r\n');
  expect(briefly(await since(folder))).toEqual([]);
  edit(folder, { 'web.yaml': 'word: two\r\n' });
  expect(await valuesSince(folder)).toEqual(['one two']);
});

test('a submodule is read at the commit that the revision has', async () => {
  const folder = repositoryOf({ ...files, 'helmfile.yaml': stateReading('lib/web.yaml') });
  git(
    folder,
    '-c',
    'protocol.file.allow=always',
    'submodule',
    'add',
    repositoryOf({ 'web.yaml': 'word: one' }),
    'lib',
  );
  commitAll(folder);
  expect(briefly(await since(folder))).toEqual([]);
  edit(folder, { 'lib/web.yaml': 'word: two' });
  commitAll(join(folder, 'lib'));
  expect(await valuesSince(folder)).toEqual(['one two']);

  git(folder, 'update-index', '--cacheinfo', `160000,${'1'.repeat(40)},lib`);
  git(folder, 'commit', '--message', 'Point at a commit that is not here');
  expect(briefly(await since(folder))).toEqual(['web unknown']);
});

test('BRANCH... leaves out what the branch has gained since', async () => {
  const folder = repositoryOf(files);
  git(folder, 'branch', 'work');
  edit(folder, { 'web.yaml': 'word: two' });
  commitAll(folder);
  git(folder, 'switch', 'work');
  expect(await valuesSince(folder, 'main')).toEqual(['two one']);
  expect(await valuesSince(folder, 'main...')).toEqual([]);
  expect(await new Git(folder, homeEnv()).branches()).toEqual([
    { name: 'main', ref: 'refs/heads/main' },
  ]);
});

test('what cannot be read gets its cause and the next step, and nothing is fetched', async () => {
  const origin = repositoryOf(files);
  edit(origin, { 'web.yaml': 'word: two' });
  commitAll(origin);
  git(origin, 'config', 'uploadpack.allowFilter', 'true');
  for (const name of [
    'none',
    '',
    '--all',
    '--output=x',
    'HEAD:web.yaml',
    '^HEAD',
    'HEAD~1..HEAD',
    '--git-dir...',
  ])
    await expect(since(origin, name)).rejects.toThrow(
      /names no commit of this repository. Give a branch/,
    );
  await expect(since(cloneOf(origin, '--depth=1'), 'HEAD~1')).rejects.toThrow(
    /shallow: run "git fetch --unshallow"/,
  );
  await expect(since(cloneOf(origin, '--filter=blob:none'), 'HEAD~1')).rejects.toThrow(
    /partial clone/,
  );
  const plain = writeFiles(files);
  await expect(
    new Git(plain, { ...homeEnv(), GIT_CEILING_DIRECTORIES: join(plain, '..') }).top(),
  ).rejects.toThrow(/in no git repository/);
  git(plain, 'init');
  await expect(since(plain)).rejects.toThrow(/no commit yet/);
  await expect(new Git(plain, { PATH: '' }).top()).rejects.toThrow(/"git" was not found/);
});

describe.skipIf(process.platform === 'win32')('with links and programs', () => {
  const link = (folder: string, path: string, target: string) => {
    rmSync(join(folder, path), { force: true, recursive: true });
    symlinkSync(target, join(folder, path));
  };

  test('a link leads where it led in the revision', async () => {
    const folder = repositoryOf({
      ...files,
      'a/web.yaml': 'word: a',
      'b/web.yaml': 'word: b',
      'now/web.yaml': 'word: own',
    });
    link(folder, 'web.yaml', 'now/web.yaml');
    commitAll(folder);
    link(folder, 'now', 'a');
    expect(await valuesSince(folder)).toEqual(['own a']);
    commitAll(folder);
    expect(await valuesSince(folder)).toEqual([]);
    link(folder, 'now', 'b');
    edit(folder, { a: null });
    expect(await valuesSince(folder)).toEqual(['a b']);

    link(folder, 'now', 'now');
    commitAll(folder);
    link(folder, 'now', 'b');
    expect(briefly(await since(folder))).toEqual(['web changed']);
  });

  test('no file outside the repository, or in .git, is read', async () => {
    const outside = join(writeFiles({ 'own.yaml': 'word: private' }), 'own.yaml');
    const folder = repositoryOf(files);
    edit(folder, {
      '.git/own.yaml': 'word: private',
      'read.gotmpl': `{{ readFile "${outside}" }}`,
    });
    link(folder, 'link.yaml', outside);
    for (const path of [outside, '.git/own.yaml', 'link.yaml', 'read.gotmpl']) {
      edit(folder, { 'helmfile.yaml': stateReading(path) });
      const report = await since(folder);
      expect(briefly(report)).toEqual(['web unknown']);
      expect(JSON.stringify(report)).not.toContain('private');
    }
    commitAll(folder);
    expect(briefly(await since(folder))).toEqual([]);
  });

  test('no program of the repository runs, and the index stays as it is', async () => {
    const folder = repositoryOf({ ...files, '.gitattributes': 'web.yaml filter=x diff=x\n' });
    const [mark, program] = [join(folder, '.git/ran'), join(folder, '.git/program')];
    edit(folder, { '.git/program': `#!/bin/sh\ntouch ${mark}\ncat\n` });
    chmodSync(program, 0o755);
    symlinkSync(program, join(folder, '.git/hooks/post-index-change'));
    for (const key of [
      'filter.x.clean',
      'filter.x.smudge',
      'diff.x.textconv',
      'core.fsmonitor',
      'core.pager',
    ])
      git(folder, 'config', key, program);
    utimesSync(join(folder, 'helmfile.yaml'), 1, 1);
    const index = () => [
      readFileSync(join(folder, '.git/index')),
      statSync(join(folder, '.git/index')).mtimeMs,
    ];
    const before = index();
    expect(briefly(await since(folder))).toEqual([]);
    // What the filter would make of the revision's file cannot be told.
    edit(folder, { 'web.yaml': 'word: another' });
    expect(briefly(await since(folder))).toEqual(['web unknown']);
    expect([existsSync(mark), index()]).toEqual([false, before]);
    git(folder, 'hash-object', 'web.yaml');
    expect(existsSync(mark)).toBe(true);
  });
});

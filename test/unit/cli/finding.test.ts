import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeFiles } from '../../rig/files';
import { repositoryOf } from '../../rig/git';
import { helmfileLs } from '../../rig/helmfile';
import { state } from '../service/harness';

const run = (files, ...args) => helmfileLs(args, { cwd: writeFiles(files) });

describe.concurrent('what check finds', () => {
  test('a state file of any name', async () => {
    const files = { 'clusters/prod.yaml': state('a', '    wiat: true\n') };
    const { exitCode, stdout } = await run(files, 'check', '--require-entry');
    expect([exitCode, stdout]).toEqual([
      1,
      expect.stringMatching(/^clusters\/prod.yaml:4:5: error/),
    ]);
  });

  test.each([
    [[], 0, /No file under this folder/],
    [['--require-entry'], 1, /No file under this folder/],
    [['--require-entry', 'a.yaml'], 1, /nothing was checked/],
  ])('nothing, with %j', async (args, exitCode, says) => {
    const result = await run({ 'a.yaml': 'kind: Pod\n' }, 'check', '--output', 'json', ...args);
    expect(result).toEqual({ exitCode, stdout: '[]\n', stderr: expect.stringMatching(says) });
  });

  test('with -e, no entry in the values of another environment', async () => {
    const files = {
      'helmfile.yaml.gotmpl':
        'environments:\n  {{ .Environment.Name }}:\n    values: ["env/{{ .Environment.Name }}.yaml"]\n---\nreleases: []\n',
      'env/dev.yaml': 'a: 1\n',
      'env/prod.yaml': state('a', '    replicas: 2\n'),
    };
    expect((await run(files, 'check', '-e', 'dev')).stdout).toBe('No problems in 1 entry file.\n');
  });

  test('as changes does, also in the revision', async () => {
    const cwd = repositoryOf({ 'clusters/a.yaml': state('a'), 'clusters/b.yaml': state('b') });
    rmSync(join(cwd, 'clusters/b.yaml'));
    const { stdout } = await helmfileLs(['changes', '--base', 'HEAD', '--output', 'json'], { cwd });
    expect(JSON.parse(stdout)).toMatchObject([{ name: 'b', change: 'removed' }]);
  });

  const broken = {
    'helmfile.yaml.gotmpl': `environments:\n  pr-1: {}\n  dev: {values: [{name: a}]}\n---\n${state('{{ .Values.name }}')}`,
  };
  test.each([
    [[], 1],
    [['--unchecked-environment', 'pr-*'], 0],
    [['--unchecked-environment', '*'], 0],
    [['--unchecked-environment', 'pr-*', '-e', 'pr-1'], 1],
  ])('the errors of an environment, with %j', async (args, exitCode) => {
    expect(await run(broken, 'check', ...args)).toMatchObject({ exitCode, stderr: '' });
  });

  const below = {
    'helmfile.yaml': 'helmfiles: [shop.yaml]\n',
    'shop.yaml': `environments: {default: , live: }\n---\n${state('a')}`,
  };
  test('an environment that only a sub-helmfile defines', async () => {
    const { exitCode, stdout, stderr } = await run(below, 'check', '-e', 'live');
    expect([exitCode, stderr]).toEqual([0, '']);
    expect(stdout).toMatch(
      /^shop.yaml:1:\d+: warning: .*\[environment-skipped\][^]*in 1 entry file/,
    );
    expect(await run(below, 'outdated', '-e', 'live')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(/shop.yaml defines .* skips helmfile.yaml/),
    });
  });
});

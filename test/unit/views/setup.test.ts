import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import {
  contextFindings,
  helmfileFinding,
  helmFinding,
  pluginFinding,
  reportOf,
  secretsBackendOf,
} from '../../../client/src/commands/setup/findings';
import { ProgramFinder } from '../../../client/src/commands/setup/programs';
import { writeFiles } from '../../rig/files';

vi.mock('vscode', () => import('./editor-stand-in'));

afterEach(() => void vi.unstubAllEnvs());
const printed = (output) => ({ name: 'tool', path: '/bin/tool', output });

test.each([
  [helmfileFinding, 'helmfile version v1.5.2', 'ok', 'helmfile 1.5.2'],
  [helmfileFinding, 'helmfile version 1.2.3', 'warning', '--sequential-helmfiles'],
  [helmfileFinding, 'helmfile version v0.171.0', 'warning', 'renders every state file'],
  [helmfileFinding, 'No version is set for helmfile', 'problem', 'No version is set'],
  [helmfileFinding, 'helmfile version v0.144.0', 'warning', 'the oldest that'],
  [helmfileFinding, 'helmfile version 1.10.0', 'warning', 'the newest that'],
  [(helm) => helmFinding(helm, '1.1.9'), 'v4.2.0+g0646808', 'problem', '1.1.9 cannot use it'],
  [(helm) => helmFinding(helm, '1.1.9'), 'v3.19.0+g3d8990f', 'ok', 'Helm 3.19.0'],
  [(helm) => helmFinding(helm, '1.2.0'), 'v4.2.0+g0646808', 'ok', 'Helm 4.2.0'],
  [helmFinding, 'v4.2.0+g0646808', 'ok', 'Helm 4.2.0'],
  [helmFinding, 'Client: v2.17.0+ga690bad', 'problem', 'Tiller'],
])('a program that prints %#', (judge, output, level, words) => {
  const finding = judge(printed(output));
  expect(finding.level).toBe(level);
  expect(`${finding.text} ${finding.remedy}`).toContain(words);
});

test('plugins are looked up by their short name', () => {
  const listing =
    'NAME   \tVERSION\tDESCRIPTION\nsecrets\t4.6.0  \tSecrets\nhelm-git\t1.3.0\tGit\n';
  expect(pluginFinding('helm-secrets', listing).text).toBe('Helm plugin helm-secrets 4.6.0');
  expect(pluginFinding('git', listing).level).toBe('ok');
  expect(pluginFinding('diff', listing).level).toBe('problem');
  expect(pluginFinding('diff', undefined).level).toBe('unchecked');
});

test('the report counts what is wrong, and never calls the unchecked well', () => {
  const rights = [{ namespace: 'shop', denied: ['list', 'watch'] }];
  const findings = [
    ...contextFindings('a', { reachable: true, kubeVersion: 'v1.34.3', rights }),
    ...contextFindings('b', { reachable: false, reason: 'Expired.', loginFailed: true }),
    ...contextFindings('c', undefined),
  ];
  const report = reportOf([{ title: 'Contexts', findings }]);
  expect(report).toMatch(/^Helmfile setup: 1 problem, 1 warning, 1 not checked\n/);
  expect(report).toContain("! In namespace shop you may not list, watch Helm's records");
  expect(report).toContain('✗ b: Expired.\n      Log in as you do for kubectl');
});

test.runIf(process.platform === 'linux')('tells when only the shell finds a program', async () => {
  const home = writeFiles({
    '.profile': 'PATH="$HOME/tools:$PATH"; export PATH\n',
    'tools/only-in-shell': '#!/bin/sh\n',
  });
  chmodSync(join(home, 'tools/only-in-shell'), 0o755);
  vi.stubEnv('SHELL', '/bin/sh');
  const finder = new ProgramFinder({ HOME: home, PATH: '/usr/bin:/bin' }, home);

  expect(helmfileFinding(await finder.find('only-in-shell'))).toMatchObject({
    text: `Your shell finds only-in-shell at ${home}/tools/only-in-shell, but the editor does not`,
    remedy: expect.stringContaining('helmfileWorkspace.helmfilePath'),
  });
  expect(helmfileFinding(await finder.find('nowhere')).text).toBe('nowhere was not found');
  expect((await finder.find('./tools/only-in-shell')).path).toBe(`${home}/tools/only-in-shell`);
});

test.each([
  [{}, 'sops'],
  [{ HELM_SECRETS_SOPS_PATH: '/opt/sops' }, '/opt/sops'],
  [{ HELM_SECRETS_BACKEND: 'vals', HELM_SECRETS_SOPS_PATH: '/opt/sops' }, 'vals'],
  [{ HELM_SECRETS_BACKEND: 'noop' }, undefined],
])('under %o, helm-secrets runs %s', (env, name) => {
  expect(secretsBackendOf(env)?.name).toBe(name);
});

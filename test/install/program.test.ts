import { execa } from 'execa';
import { cpSync, existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { copyExample, root, tempFolder, writeFiles } from '../rig/files';
import { tool } from '../rig/tools';

// Without what `npm test` adds, so that nothing of this checkout is found by way of PATH.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(package|lifecycle|config_.*prefix)/.test(name),
  ),
);
env.PATH = env.PATH.split(':')
  .filter((folder) => !folder.includes('node_modules'))
  .join(':');
const run = execa({ env, extendEnv: false });
const install = ['install', '--prefer-offline', '--no-audit', '--no-fund'];
/** pre-commit calls npm with its own arguments, so ours go through variables. */
const npmSettings = {
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
};

// pre-commit installs as the manual does: `npm pack` in a clone, then `npm install --global` of the tarball.
test("pre-commit installs the hook from npm pack's tarball, and it runs with the checkout gone", async () => {
  const checkout = await committedCheckout();
  const rev = (await run('git', ['rev-parse', 'HEAD'], { cwd: checkout })).stdout;
  const hooks = [{ id: 'helmfile-ls', args: ['--helmfile-version', '1.5.2'] }];
  const state = 'releases:\n  - name: a\n    chart: oci://example.com/c\n';
  const cwd = writeFiles({
    '.pre-commit-config.yaml': JSON.stringify({ repos: [{ repo: checkout, rev, hooks }] }),
    'good/helmfile.yaml': state,
    'bad/helmfile.yaml': `${state}    wiat: true\n`,
  });
  await run('git', ['init'], { cwd });
  const home = tempFolder();
  const preCommit = async (file) =>
    run(await tool('pre-commit'), ['run', '--files', file], {
      cwd,
      env: { ...env, ...npmSettings, PRE_COMMIT_HOME: home },
      reject: false,
    });
  const good = await preCommit('good/helmfile.yaml');
  expect(good.stdout).toMatch(/helmfile-ls check\.+Passed/);
  rmSync(checkout, { recursive: true });
  const bad = await preCommit('bad/helmfile.yaml');
  expect([bad.exitCode, bad.stdout]).toEqual([
    1,
    expect.stringMatching(/bad\/helmfile\.yaml[^]*wiat/),
  ]);

  const clone = join(
    home,
    readdirSync(home).find((name) => name.startsWith('repo'))!,
  );
  const prefix = join(
    clone,
    readdirSync(clone).find((name) => name.startsWith('node_env'))!,
  );
  const installed = join(prefix, 'lib/node_modules', manifest.name);
  const files = readdirSync(installed, { recursive: true, encoding: 'utf8' }).filter(
    (path) => !/^node_modules|\.md$/.test(path) && statSync(join(installed, path)).isFile(),
  );
  const names = files.map((path) => path.replace(/server-\w+\.mjs$/, 'server-*.mjs'));
  expect([...new Set(names)].sort()).toEqual([
    'LICENSE',
    'dist/THIRD-PARTY-NOTICES.txt',
    'dist/helmfile-ls.js',
    'dist/server-*.mjs',
    'package.json',
    'schema/helmfile.schema.json',
  ]);
  await expectToWork(join(prefix, 'bin/helmfile-ls'));
});

test('installs from a git URL, and runs with the checkout gone', async () => {
  const checkout = await committedCheckout();
  const project = writeFiles({ 'package.json': '{}' });
  await run('npm', [...install, `git+${pathToFileURL(checkout)}`], { cwd: project });
  rmSync(checkout, { recursive: true });
  await expectToWork(join(project, 'node_modules/.bin/helmfile-ls'));
});

async function committedCheckout() {
  const listed = await run(
    'git',
    ['ls-files', '-z', '--cached', '--others', '--exclude-standard'],
    { cwd: root },
  );
  const folder = tempFolder();
  for (const path of listed.stdout.split('\0').filter(Boolean)) {
    if (existsSync(join(root, path))) cpSync(join(root, path), join(folder, path));
  }
  const git = (...args) =>
    run('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], {
      cwd: folder,
    });
  await git('init');
  await git('add', '.');
  await git('commit', '--no-gpg-sign', '--message', 'The working tree');
  return folder;
}

async function expectToWork(program) {
  const cwd = copyExample();
  expect((await run(program, ['--version'])).stdout).toContain(manifest.version);

  const listed = await run(program, ['list', '-e', 'dev', '-l', 'tier=data', '--output', 'json'], {
    cwd,
  });
  expect(JSON.parse(listed.stdout)).toMatchObject([{ name: 'postgres', namespace: 'data-dev' }]);

  writeFiles(
    { 'more/helmfile.yaml': 'releases:\n  - name: a\n    chart: r/c\n    wiat: true\n' },
    cwd,
  );
  const checked = await run(program, ['check', '--output', 'json'], { cwd, reject: false });
  expect(checked.exitCode).toBe(1);
  expect(JSON.parse(checked.stdout)).toContainEqual(
    expect.objectContaining({ file: 'more/helmfile.yaml', line: 4, code: 'unknown-key' }),
  );

  const params = { processId: null, rootUri: pathToFileURL(cwd).href, capabilities: {} };
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params });
  const server = run(program, ['--stdio'], { reject: false });
  let answer = '';
  server.stdout.on('data', (chunk) => (answer += chunk));
  server.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  await expect.poll(() => answer, { timeout: 60_000 }).toContain('"hoverProvider"');
  server.stdin.end();
  await server;
}

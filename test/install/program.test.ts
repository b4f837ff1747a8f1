import { execa } from 'execa';
import { cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { copyExample, root, tempFolder, writeFiles } from '../rig/files';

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

test("installs from npm pack's tarball, and runs with the checkout gone", async () => {
  const checkout = await copyCheckout();
  const prefix = tempFolder();
  const packed = await run('npm', ['pack', '--json', '--pack-destination', prefix], {
    cwd: checkout,
  });
  const [{ filename, files }] = JSON.parse(packed.stdout);
  expect(
    files
      .map(({ path }) => path)
      .filter((path) => !path.endsWith('.md'))
      .sort(),
  ).toEqual([
    'LICENSE',
    'dist/THIRD-PARTY-NOTICES.txt',
    'dist/helmfile-ls.js',
    'package.json',
    'schema/helmfile.schema.json',
  ]);
  rmSync(checkout, { recursive: true });

  await run('npm', [...install, '--global', '--prefix', prefix, join(prefix, filename)], {
    cwd: prefix,
  });
  await expectToWork(join(prefix, 'bin/helmfile-ls'));
});

test('installs from a git URL, and runs with the checkout gone', async () => {
  const checkout = await copyCheckout();
  const git = (...args) =>
    run('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], {
      cwd: checkout,
    });
  await git('init');
  await git('add', '.');
  await git('commit', '--no-gpg-sign', '--message', 'The working tree');

  const project = writeFiles({ 'package.json': '{}' });
  await run('npm', [...install, `git+${pathToFileURL(checkout)}`], { cwd: project });
  rmSync(checkout, { recursive: true });
  await expectToWork(join(project, 'node_modules/.bin/helmfile-ls'));
});

async function copyCheckout() {
  const listed = await run(
    'git',
    ['ls-files', '-z', '--cached', '--others', '--exclude-standard'],
    { cwd: root },
  );
  const folder = tempFolder();
  for (const path of listed.stdout.split('\0').filter(Boolean)) {
    if (existsSync(join(root, path))) cpSync(join(root, path), join(folder, path));
  }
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

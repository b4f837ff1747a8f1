import { runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import { chmodSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { builtExtension } from './build';
import { quietSettings, type CodeServerOptions } from './code-server';
import { root, writeFiles } from './files';

export interface InHostOptions extends Pick<CodeServerOptions, 'env' | 'settings'> {
  /** The path of a TypeScript file that uses `vscode` and mocha's global `describe` and `it`. */
  suite: string;
  folder: string;
}

/**
 * Runs a mocha suite inside the extension host, and rejects if it fails or holds no test.
 * HELMFILE_TEST_EDITOR=desktop downloads desktop VS Code for it; the default is code-server.
 */
export async function runInHost({ suite, folder, env, settings }: InHostOptions): Promise<void> {
  const work = writeFiles({
    'data/User/settings.json': JSON.stringify({ ...quietSettings, ...settings }),
  });
  const extensionTestsPath = join(work, 'suite.js');
  await bundleSuite(suite, extensionTestsPath);
  const desktop = process.env.HELMFILE_TEST_EDITOR === 'desktop';
  await runTests({
    vscodeExecutablePath: desktop ? undefined : writeLauncher(work),
    extensionDevelopmentPath: await builtExtension(),
    extensionTestsPath,
    launchArgs: [folder, `--user-data-dir=${join(work, 'data')}`],
    extensionTestsEnv: desktop
      ? { ...env, VSCODE_CLI: '1' }
      : { HELMFILE_TEST_LAUNCH: JSON.stringify({ env, settings }) },
  });
}

async function bundleSuite(suite: string, outfile: string): Promise<void> {
  const mocha = createRequire(import.meta.url).resolve('mocha');
  const contents = `
    exports.run = async () => {
      const { default: Mocha } = await import(${JSON.stringify(pathToFileURL(mocha).href)});
      const mocha = new Mocha({ timeout: 120000 });
      mocha.suite.emit('pre-require', globalThis, 'suite', mocha);
      require(${JSON.stringify(suite)});
      if (mocha.suite.total() === 0) throw new Error('The suite holds no test.');
      const failures = await new Promise((resolve) => mocha.run(resolve));
      if (failures > 0) throw new Error(failures + ' failed in the extension host.');
    };`;
  await build({
    stdin: { contents, resolveDir: root },
    outfile,
    bundle: true,
    platform: 'node',
    external: ['vscode', 'file:*'],
    sourcemap: 'inline',
  });
}

/** A program that takes desktop VS Code's arguments, and starts code-server and a browser. */
function writeLauncher(folder: string): string {
  const url = (path: string) => JSON.stringify(pathToFileURL(path).href);
  const tsx = createRequire(import.meta.url).resolve('tsx');
  const launcher = join(root, 'test/rig/in-host-launcher.ts');
  const text = `#!/usr/bin/env node\nawait import(${url(tsx)});\nawait import(${url(launcher)});\n`;
  const path = join(writeFiles({ 'launch.mjs': text }, folder), 'launch.mjs');
  chmodSync(path, 0o755);
  return path;
}

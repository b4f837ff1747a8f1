// Opens the extension on a copy of example/, against a control plane that is thrown away afterwards.
import { execa } from 'execa';
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { packagedExtension } from '../test/rig/build';
import { startCluster } from '../test/rig/cluster';
import { quietSettings, startCodeServer } from '../test/rig/code-server';
import { copyExample, writeFiles } from '../test/rig/files';
import { isolatedEnv, type Env } from '../test/rig/helmfile';
import { startDaemon, type Daemon } from '../test/rig/processes';
import { MissingTools, onPath, planeTools, programTools, tools } from '../test/rig/tools';

try {
  await main();
} catch (error) {
  console.error(error instanceof MissingTools ? error.message : error);
  process.exit(1);
}

async function main(): Promise<void> {
  // In a remote window's terminal, `code` only talks to that window, which has the user's cluster.
  const desktop = onPath('code').find((path) => !path.includes('remote-cli'));
  await tools([...programTools, ...planeTools, ...(desktop ? [] : ['code-server' as const])]);

  console.log('Building the extension and starting a control plane...');
  const [vsix, cluster] = await Promise.all([
    packagedExtension(),
    startCluster({ exclusive: true }),
  ]);
  const env = await isolatedEnv({ kubeconfig: cluster.kubeconfig });
  // As a setting too, since a shell profile could point KUBECONFIG back at the user's own.
  const settings = { 'helmfileWorkspace.kubeconfig': cluster.kubeconfig };
  const folder = copyExample();
  const editor = await (desktop
    ? openDesktop(desktop, { vsix, folder, env, settings })
    : openInBrowser({ vsix, folder, env, settings }));

  console.log(`  Workspace:   ${folder}`);
  console.log(`  Kubeconfig:  ${cluster.kubeconfig}`);
  console.log(
    '\nThe cluster has no node, so Pods stay Pending. Ctrl+C stops and removes everything.',
  );
  await editor.exited;
  console.log('The editor has ended.');
  process.exit(0);
}

interface Sandbox {
  vsix: string;
  folder: string;
  env: Env;
  settings: Record<string, unknown>;
}

async function openInBrowser({ vsix, folder, env, settings }: Sandbox): Promise<Daemon> {
  const password = randomBytes(12).toString('hex');
  const { url, daemon } = await startCodeServer({ env, settings, password, install: [vsix] });
  console.log(`\n  Address:     ${url}?folder=${encodeURIComponent(folder)}`);
  console.log(`  Password:    ${password}`);
  return daemon;
}

/** A profile of its own makes a new instance, which takes our variables and not the user's. */
async function openDesktop(
  code: string,
  { vsix, folder, env, settings }: Sandbox,
): Promise<Daemon> {
  const profile = writeFiles({
    'User/settings.json': JSON.stringify({ ...quietSettings, ...settings }),
  });
  const args = [`--user-data-dir=${profile}`, `--extensions-dir=${join(profile, 'extensions')}`];
  // The window needs the user's display and home, and nothing that could retarget Helm.
  const own = Object.entries(process.env).filter(([name]) => !/^(HELM|KUBE|VSCODE_)/.test(name));
  const { HOME, USERPROFILE } = process.env;
  const whole = { ...Object.fromEntries(own), ...env, HOME, USERPROFILE };
  await execa(code, [...args, '--install-extension', vsix], { env: whole, extendEnv: false });
  console.log('\nOpening VS Code.');
  // With --verbose the window stays in our process group, and so ends with us.
  return startDaemon(code, [...args, '--verbose', '--disable-workspace-trust', folder], whole);
}

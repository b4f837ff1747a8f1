import { execa } from 'execa';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { chromium, type Browser, type Page } from 'playwright-core';
import { writeFiles } from './files';
import { homeEnv, type Env } from './helmfile';
import { startDaemon, type Daemon } from './processes';
import { tool, type ToolName } from './tools';

export interface CodeServerOptions {
  /** The editor's environment, usually from `isolatedEnv`. */
  env?: Env;
  /** User settings. */
  settings?: Record<string, unknown>;
  /** False turns workspace trust on, so that a folder opens in Restricted Mode. */
  trusted?: boolean;
  /** Paths of .vsix files to install. */
  install?: string[];
  password?: string;
}

export interface CodeServer {
  url: string;
  /** Holds the user settings and, under logs/, the extension host's log. */
  dataFolder: string;
  extensionsFolder: string;
  daemon: Daemon;
}

/** Settings that keep an editor's own start-up pages and prompts out of the way. */
export const quietSettings = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'telemetry.telemetryLevel': 'off',
  'chat.disableAIFeatures': true,
  'files.autoSave': 'off',
  'git.enabled': false,
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
};

/** HELMFILE_TEST_EDITOR=oldest picks the oldest VS Code that the extension claims. */
export function editorTools(): [editor: ToolName, browser: ToolName] {
  const oldest = process.env.HELMFILE_TEST_EDITOR === 'oldest';
  return [oldest ? 'code-server-oldest' : 'code-server', 'chromium'];
}

/** Starts code-server on loopback, with a profile of its own and no marketplace. */
export async function startCodeServer(options: CodeServerOptions): Promise<CodeServer> {
  const { password, trusted = true } = options;
  const settings = {
    ...quietSettings,
    'security.workspace.trust.startupPrompt': 'never',
    ...options.settings,
  };
  const folder = writeFiles({
    'config.yaml': password ? `auth: password\npassword: "${password}"\n` : 'auth: none\n',
    'data/User/settings.json': JSON.stringify(settings, null, 2),
  });
  const dataFolder = join(folder, 'data');
  const extensionsFolder = join(folder, 'extensions');
  // Without VSCODE_CLI, the login shell's PATH replaces ours in the extension host.
  const env = { ...homeEnv(folder), ...options.env, VSCODE_CLI: '1', EXTENSIONS_GALLERY: '{}' };
  const [program, ...args] = [
    ...(await command()),
    `--config=${join(folder, 'config.yaml')}`,
    `--user-data-dir=${dataFolder}`,
    `--extensions-dir=${extensionsFolder}`,
  ] as const;

  const installs = (options.install ?? []).flatMap((vsix) => ['--install-extension', vsix]);
  if (installs.length > 0) await execa(program, [...args, ...installs], { env, extendEnv: false });

  const daemon = startDaemon(
    program,
    [
      ...args,
      '--bind-addr=127.0.0.1:0',
      '--disable-telemetry',
      '--disable-update-check',
      '--disable-proxy',
      '--ignore-last-opened',
      ...(trusted ? ['--disable-workspace-trust'] : []),
    ],
    env,
  );
  const url = await daemon.ready(() => /listening on (http:\S+)/.exec(daemon.output())?.[1]);
  return { url, dataFolder, extensionsFolder, daemon };
}

export async function openBrowser(): Promise<{ browser: Browser; page: Page }> {
  const browser = await chromium.launch({
    executablePath: await tool('chromium'),
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
  const context = await browser.newContext({
    viewport: { width: 1280, height: 800 },
    locale: 'en-US',
    reducedMotion: 'reduce',
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  context.setDefaultTimeout(90_000);
  return { browser, page: await context.newPage() };
}

/** conda-forge's wrapper takes whichever `node` is on PATH and splits arguments at spaces. */
async function command(): Promise<[string, ...string[]]> {
  const wrapper = await tool(editorTools()[0]);
  const entry = join(dirname(wrapper), '../share/code-server/out/node/entry.js');
  return existsSync(entry) ? [join(dirname(wrapper), 'node'), entry] : [wrapper];
}

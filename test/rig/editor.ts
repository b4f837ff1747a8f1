import { join } from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { packagedExtension } from './build';
import { openBrowser, startCodeServer, type CodeServerOptions } from './code-server';
import { root } from './files';

export type Theme = 'light' | 'dark' | 'high-contrast';

export interface EditorOptions extends Pick<CodeServerOptions, 'env' | 'settings' | 'trusted'> {
  folder: string;
  theme?: Theme;
  /** More .vsix files to install beside ours. */
  extensions?: string[];
}

export type Editor = Awaited<ReturnType<typeof startEditor>>;

const themes: Record<Theme, { name: string; label: string; selector: string }> = {
  light: { name: 'Default Light Modern', label: 'Light Modern', selector: '.vs' },
  dark: { name: 'Default Dark Modern', label: 'Dark Modern', selector: '.vs-dark' },
  'high-contrast': {
    name: 'Default High Contrast',
    label: 'Dark High Contrast',
    selector: '.hc-black',
  },
};

/** Opens a folder in a clean editor that has the packaged extension installed. */
export async function startEditor(options: EditorOptions) {
  const [server, { browser, page }] = await Promise.all([
    packagedExtension().then((vsix) =>
      startCodeServer({
        ...options,
        settings: {
          'workbench.colorTheme': themes[options.theme ?? 'dark'].name,
          'workbench.reduceMotion': 'on',
          'editor.cursorBlinking': 'solid',
          'editor.minimap.enabled': false,
          ...options.settings,
        },
        install: [vsix, ...(options.extensions ?? [])],
      }),
    ),
    openBrowser(),
  ]);

  /** Another folder in the same editor is much quicker than another editor. */
  async function openFolder(folder: string): Promise<void> {
    await page.goto(`${server.url}?folder=${encodeURIComponent(folder)}`);
    await page.locator('.monaco-workbench .statusbar').waitFor();
  }

  await openFolder(options.folder);
  return {
    page,
    dataFolder: server.dataFolder,
    extensionsFolder: server.extensionsFolder,
    openFolder,
    /** Runs a command by its whole title, such as `Helmfile: Sync`. Trailing dots may be left out. */
    palette: (title: string) => pick(page, `>${title}`, title),
    openFile: (path: string) => pick(page, path, path.split('/').at(-1) ?? path),
    /** A row of any tree, by its accessible name. */
    row: (name: string | RegExp): Locator => page.getByRole('treeitem', { name }),
    /** Shows a view container of the activity bar. */
    async showView(title = 'Helmfile'): Promise<void> {
      const item = page.locator('.activitybar .action-item', {
        has: page.locator(`a.action-label[aria-label^="${title}"]`),
      });
      if (!(await item.getAttribute('class'))?.includes('checked')) await item.click();
    },
    dialog: page.locator('.monaco-dialog-box'),
    async setTheme(theme: Theme): Promise<void> {
      const { label } = themes[theme];
      await pick(page, '>Preferences: Color Theme', 'Preferences: Color Theme');
      await page.getByPlaceholder(/^Select Color Theme/).fill(label);
      await page.locator('.quick-input-list .label-name', { hasText: label }).first().click();
      await page.locator(`.monaco-workbench${themes[theme].selector}`).waitFor();
    },
    /** Writes test-output/NAME.png, and returns its path. */
    async screenshot(name: string): Promise<string> {
      const path = join(root, 'test-output', `${name.replace(/[^\w.-]+/g, '-')}.png`);
      await page.screenshot({ path, animations: 'disabled' });
      return path;
    },
    async stop(): Promise<void> {
      await browser.close();
      await server.daemon.stop();
    },
  };
}

/** The list is made when the box opens, so it is opened again until a late command shows. */
async function pick(page: Page, query: string, label: string): Promise<void> {
  const input = page.locator('.quick-input-widget input[type=text]');
  const exactly = new RegExp(`^${label.replace(/[^\w ]/g, '\\$&')}(\\.\\.\\.|…)?$`);
  const row = page.locator('.quick-input-list .monaco-list-row .label-name', { hasText: exactly });
  for (let attempt = 1; ; attempt++) {
    try {
      await page.keyboard.press('F1');
      await input.fill(query, { timeout: 8000 });
      return await row.first().click({ timeout: 8000 });
    } catch (error) {
      if (attempt === 10) throw error;
      await page.keyboard.press('Escape');
    }
  }
}

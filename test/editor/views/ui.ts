import { afterEach } from 'vitest';
import type { Editor } from '../../rig/editor';
import { waitFor } from '../../rig/processes';

/** What the UI tests of the releases view do again and again. */
export function uiOf(current: () => Editor) {
  const page = () => current().page;
  const pane = (title) =>
    page().locator('.pane', { has: page().locator(`.pane-header[aria-label^="${title}"]`) });
  const row = (name) => pane('Releases').getByRole('treeitem', { name });
  const input = () => page().locator('.quick-input-widget input[type=text]');

  /** The editor passes no row to a command that is clicked while its tree is being redrawn. */
  async function stillRows() {
    const text = () => pane('Releases').innerText();
    await waitFor('the rows to stand still', async () => {
      const before = await text();
      await page().waitForTimeout(700);
      return before === (await text());
    });
  }

  afterEach(async ({ task }) => {
    if (task.result?.state !== 'fail') return;
    await current().screenshot(`failed-${task.name}`);
    await page().keyboard.press('Escape');
  });

  return {
    pane,
    row,
    input,
    stillRows,
    /** A release's row, once its accessible name starts with these words. */
    release: (name, status = '') => row(new RegExp(`^${name}, ${status}`)),
    choose: (label) =>
      page().locator('.quick-input-list .monaco-list-row', { hasText: label }).first().click(),
    press: (name) => current().dialog.getByRole('button', { name, exact: true }).click(),
    line: (text) => page().locator('.editor-instance .view-line', { hasText: text }).first(),
    lens: (text) => page().locator('.codelens-decoration a', { hasText: text }).first(),
    titleButton: (name) => page().locator('.editor-actions').getByRole('button', { name }),
    toast: (text) => page().locator('.notification-toast', { hasText: text }),
    /** These pictures are for people to look at. Changing the theme takes seconds, so it is done only on request. */
    async inEveryTheme(name) {
      if (!process.env.HELMFILE_TEST_THEMES)
        return void (await current().screenshot(`${name}-dark`));
      for (const theme of ['light', 'high-contrast', 'dark'] as const) {
        await current().setTheme(theme);
        await current().screenshot(`${name}-${theme}`);
      }
    },
    /** A click is lost if the row is drawn anew under it, or moves as another view opens. */
    expand: (target) =>
      waitFor('the row to open', async () => {
        await target.waitFor();
        await stillRows();
        if ((await target.getAttribute('aria-expanded')) === 'true') return true;
        await target.locator('.monaco-tl-twistie').click();
      }),
    /** The button shows only under the mouse, and rows may move after the hover. */
    inline: (target, title) =>
      waitFor(`the button ${title}`, async () => {
        await page().mouse.move(640, 400);
        await target.waitFor();
        await stillRows();
        await target.hover();
        const click = target.getByRole('button', { name: title }).click({ timeout: 10_000 });
        return click.then(
          () => true,
          () => false,
        );
      }),
  };
}

// The editor's own figure for loading the extension's code and running `activate` to its end.
import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { startEditor, type Editor } from '../rig/editor';
import { copyExample, tempFolder } from '../rig/files';
import { isolatedEnv } from '../rig/helmfile';
import { machineAtRest, median, milliseconds, type Row } from './measure';

const windows = 3;
const work = 'Activation, loading our code included';

export async function run(): Promise<Row[]> {
  const editor = await startEditor({ folder: tempFolder(), env: await isolatedEnv() });
  const settled: number[] = [];
  const starting: number[] = [];
  try {
    for (let count = 0; count < windows; count++) {
      // With no state file at its start, the window does not activate us until the view is shown.
      const folder = tempFolder();
      await editor.openFolder(folder);
      await editor.page.waitForTimeout(4000);
      await machineAtRest();
      cpSync(copyExample(), folder, { recursive: true });
      settled.push(await activationTime(editor));

      await editor.openFolder(copyExample());
      starting.push(await activationTime(editor));
    }
  } finally {
    await editor.stop();
  }
  const own = median(settled);
  return [
    {
      work: `${work}, in a window at rest`,
      ours: milliseconds(own),
      target: 'under 100 ms',
      met: own < 100,
    },
    {
      work: `${work}, while the window starts on the same cores`,
      ours: milliseconds(median(starting)),
    },
  ];
}

async function activationTime(editor: Editor): Promise<number> {
  await editor.showView();
  await editor.row(/^postgres, unknown/).waitFor();
  // "Show Running Extensions" leaves out what `activate` awaits, which is where the extension is loaded.
  await editor.palette('Developer: Startup Performance');
  const lines = editor.page.locator('.editor-instance .view-line');
  await lines.filter({ hasText: /System\sInfo/ }).click();
  await editor.page.keyboard.press('ControlOrMeta+f');
  await editor.page.keyboard.type('.helmfile-workspace');
  const shown = await lines
    .filter({ hasText: /^\|.*\.helmfile-workspace\s/ })
    .first()
    .innerText();
  // The columns are the name, "Eager", and then the three times.
  const time = shown
    .split('|')
    .slice(3, 6)
    .reduce((sum, cell) => sum + Number(cell.trim()), 0);
  assert.ok(time > 0, `The editor gave no activation time: ${shown}`);
  return time;
}

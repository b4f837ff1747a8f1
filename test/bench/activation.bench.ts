// The editor's own figure for loading the extension's code and calling `activate`.
import assert from 'node:assert/strict';
import { startEditor } from '../rig/editor';
import { copyExample } from '../rig/files';
import { isolatedEnv } from '../rig/helmfile';
import { median, milliseconds, type Row } from './measure';

const windows = 3;

export async function run(): Promise<Row[]> {
  const editor = await startEditor({ folder: copyExample(), env: await isolatedEnv() });
  const times: number[] = [];
  try {
    while (times.length < windows) {
      if (times.length > 0) await editor.openFolder(copyExample());
      await editor.showView();
      await editor.row(/^postgres, unknown/).waitFor();
      await editor.palette('Developer: Show Running Extensions');
      const ours = editor.page.locator('.runtime-extensions-editor .extension', {
        hasText: 'Helmfile Workspace',
      });
      const shown = await ours.locator('.activation-time').innerText();
      const time = Number(/(\d+)ms/.exec(shown)?.[1]);
      assert.ok(time > 0, `The editor gave no activation time: ${shown}`);
      times.push(time);
    }
  } finally {
    await editor.stop();
  }
  const time = median(times);
  const work = 'Activation of the packaged extension, loading its code included';
  return [{ work, ours: milliseconds(time), target: 'under 100 ms', met: time < 100 }];
}

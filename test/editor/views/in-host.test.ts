import { join } from 'node:path';
import { test } from 'vitest';
import { root, writeFiles } from '../../rig/files';
import { isolatedEnv } from '../../rig/helmfile';
import { runInHost } from '../../rig/in-host';

test('the extension, through the editor’s API', async () => {
  await runInHost({
    suite: join(root, 'test/editor/views/in-host.suite.ts'),
    folder: writeFiles({ '.github/workflows/helmfile-ci.yml': 'on: push\njobs: {}\n' }),
    env: await isolatedEnv(),
  });
});

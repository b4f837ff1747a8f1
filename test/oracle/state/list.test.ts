import { describe, test } from 'vitest';
import { writeFiles } from '../../rig/files';
import { isPinnedHelmfile } from '../../rig/tools';
import { cases } from './cases';
import { bothLists } from './compare';

describe.concurrent('list agrees with helmfile', () => {
  for (const [name, exit, files, flags] of cases) {
    test(name, async ({ expect }) => {
      const { ours, theirs, hint } = await bothLists(writeFiles(files), flags);
      if (isPinnedHelmfile) expect(theirs.exitCode, hint).toBe(exit);
      expect(ours, hint).toEqual(theirs);
    });
  }
});

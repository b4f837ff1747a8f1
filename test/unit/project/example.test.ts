// The README tells a newcomer to try these edits.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { copyExample } from '../../rig/files';
import { serve } from '../service/harness';

const file = 'values/service.yaml.gotmpl';

test.each([
  ['replica:', 'unused-value'],
  ['port: 80800\nreplicas:', 'values-schema'],
])('in the example, %j gets %s', async (typed, code) => {
  const { path, type, codes } = serve(copyExample());
  expect(await codes()).toEqual([]);
  type(file, readFileSync(path(file), 'utf8').replace('replicas:', typed));
  expect(await codes()).toEqual([`${file} ${code}`]);
});

// Public charts with their authors' own values, beside what Helm makes of them.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { unknownText } from '../../../common/src/protocol';
import { writeFiles } from '../../rig/files';
import { helm, isolatedEnv } from '../../rig/helmfile';
import { expectSame, ours } from './compare';

const charts = process.env.HELMFILE_CHARTS;
const kubeVersion = '1.34.3';

if (!charts) {
  test('public charts render as in Helm', ({ skip }) => {
    console.warn(
      'The test of public charts was skipped: set HELMFILE_CHARTS to the folder of cases.json.',
    );
    skip('HELMFILE_CHARTS is not set');
  });
} else {
  const cases = JSON.parse(readFileSync(join(charts, 'cases.json'), 'utf8'));
  describe.each([3, 4] as const)('as in Helm %i', (version) => {
    for (const { id, chart, values, repeatable } of cases) {
      test(id, async () => {
        const [archive, files] = [resolve(charts, chart), values ? [resolve(charts, values)] : []];
        const release = {
          name: 'app',
          namespace: 'ns',
          chart: archive,
          values: files,
          kubeVersion,
        };
        const folder = writeFiles({ 'helmfile.yaml': stringify({ releases: [release] }) });
        const env = await isolatedEnv({ helm: version });
        const flags = [
          '--namespace=ns',
          `--kube-version=${kubeVersion}`,
          ...files.map((file) => `--values=${file}`),
        ];
        const theirs = helm(['template', 'app', archive, ...flags], { env });
        const own = ours(folder, version, env);
        expectSame(own, await theirs);
        if (repeatable) expect(own.text).not.toContain(unknownText);
      });
    }
  });
}

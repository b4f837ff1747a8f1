import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createService } from '../../../server/src/service';
import { writeFiles } from '../../rig/files';

test.each([
  ["a release's secrets", 'secrets: [s.yaml]'],
  ["an environment's, through toYaml", 'values: [v.yaml.gotmpl]'],
])('a key that %s no longer have stays masked in an older revision', (_, fields) => {
  const folder = writeFiles({
    'helmfile.yaml': `environments: {default: {secrets: [s.yaml]}}\n---\nreleases: [{name: a, chart: r/c, ${fields}}]\n`,
    's.yaml': 'shop:\n  greeting: ENC[x]\nsops: {mac: x}\n',
    'v.yaml.gotmpl': 'shop: {{- toYaml .Values.shop | nindent 2 }}\n',
  });
  const service = createService({
    ...{ folders: [folder], variables: {}, onError: expect.unreachable },
    ...{ onDiagnostics() {}, onChanged() {} },
  });
  const { releases } = service.deployment({
    entry: join(folder, 'helmfile.yaml'),
    withSecrets: true,
  });
  service.dispose();
  expect(releases[0].secretPlaces).toEqual(
    expect.arrayContaining([
      { path: ['shop'], except: ['greeting'] },
      { path: ['shop', 'greeting'] },
    ]),
  );
});

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { systemTrust } from '../../../client/src/cluster/transport/authorities';
import { writeFiles } from '../../rig/files';

const own = '-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----';
const folder = writeFiles({ 'own.pem': own });
const store = { file: join(folder, 'own.pem'), folders: [folder] };
const debianBundle = '/etc/ssl/certs/ca-certificates.crt';

test.runIf(existsSync(debianBundle))(
  'the system’s bundle counts until a file replaces it',
  async () => {
    const bundle = readFileSync(debianBundle, 'utf8')
      .trim()
      .split(/\s+(?=-----BEGIN)/);
    expect((await systemTrust({ folders: [] }, 'linux')).ca).toEqual([...new Set(bundle)]);
    expect((await systemTrust({ file: store.file }, 'linux')).ca).toEqual(
      expect.arrayContaining([own, ...bundle]),
    );
    expect((await systemTrust(store, 'linux')).ca).toEqual([own]);
  },
);

test.each(['darwin', 'win32'] as const)('on %s the variables do not count', async (platform) => {
  expect((await systemTrust(store, platform)).ca ?? []).not.toContain(own);
});

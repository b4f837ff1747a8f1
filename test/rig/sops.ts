// The real sops, with an age key that is made for the run.
import { execa } from 'execa';
import { symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { tempFolder, writeFiles } from './files';
import { helm, homeEnv, isolatedEnv, type Env } from './helmfile';
import { tool } from './tools';

export async function startSops() {
  const folder = tempFolder();
  const key = join(folder, 'age.txt');
  const keygen = await tool('age-keygen');
  await execa(keygen, ['-o', key]);
  const { stdout: recipient } = await execa(keygen, ['-y', key]);
  symlinkSync(await tool('sops'), join(folder, 'sops'));

  const base = await isolatedEnv();
  // Otherwise sops would ask for its newest version, and helmfile a cloud's machine for a login.
  const offline = { SOPS_DISABLE_VERSION_CHECK: '1', AWS_EC2_METADATA_DISABLED: 'true' };
  const plugins = process.env.HELMFILE_TEST_HELM_PLUGINS;
  const withoutKey: Env = {
    ...base,
    ...offline,
    ...(plugins && { HELM_PLUGINS: plugins }),
    PATH: folder + delimiter + base.PATH,
  };
  const listing = plugins ? await helm(['plugin', 'list'], { env: withoutKey }) : undefined;
  return {
    env: { ...withoutKey, SOPS_AGE_KEY_FILE: key },
    withoutKey,
    /** Whether `HELMFILE_TEST_HELM_PLUGINS` has helm-secrets, which the tests do not fetch. */
    hasPlugin: /^secrets\s/m.test(listing?.stdout ?? ''),
    /** sops takes the format from the file's name, unless a flag says otherwise. */
    async encrypt(name: string, text: string, ...flags: string[]): Promise<string> {
      const cwd = writeFiles({ [name]: text });
      const args = ['--encrypt', '--age', recipient, ...flags, name];
      const options = { cwd, env: { ...homeEnv(), ...offline }, extendEnv: false };
      return `${(await execa(join(folder, 'sops'), args, options)).stdout}\n`;
    },
  };
}

// What the user is told when the real helmfile cannot decrypt.
import { join } from 'node:path';
import { describe, test } from 'vitest';
import { failureReason } from '../../../client/src/programs/failure';
import { runReadOnly } from '../../../client/src/programs/read-only';
import { adviceFor } from '../../../client/src/run/advice';
import { HelmfileOutput } from '../../../client/src/run/output/helmfile-output';
import { writeFiles } from '../../rig/files';
import { startSops } from '../../rig/sops';
import { CHART } from '../../unit/rules/fixture';

const sops = await startSops();
const encrypted = await sops.encrypt('s.yaml', 'word: hunter22\nlist: [hunter22]\n');
const release = (fields = '') => `releases: [{name: web, chart: ./chart, ${fields}}]\n`;
const ofEnvironment = `environments: {default: {secrets: [s.yaml]}}\n---\n${release()}`;
const ofRelease = release('secrets: [s.yaml]');
const noKey =
  'could not be decrypted: Failed to get the data key required to decrypt the SOPS file.';

async function fail(state: string, env: Record<string, string>, secrets = encrypted, flags = []) {
  const cwd = writeFiles({ 'helmfile.yaml': state, 's.yaml': secrets, ...CHART });
  const args = [...flags, 'template', '--skip-deps'];
  const result = await runReadOnly({ file: 'helmfile', args, cwd, env });
  return { ...result, reason: failureReason(result), file: join(cwd, 's.yaml') };
}

describe.concurrent('a reference', () => {
  const reading = (keys: string) => release(`values: [a: "ref+sops://s.yaml#/${keys}"]`);

  test('without the key', async ({ expect }) => {
    const { reason } = await fail(reading('word'), sops.withoutKey);
    expect(reason).toMatch(/s\.yaml.*Error getting data key/);
    expect(adviceFor(reason)?.sentence).toContain('SOPS_AGE_KEY_FILE');
  });

  test.for([
    ['word/more', encrypted],
    ['list/more', encrypted],
    ['word', `added: hunter22\n${encrypted}`],
  ])(
    'the error for %s does not show the secret that it quotes',
    async ([keys, text], { expect }) => {
      const { stderr } = await fail(reading(keys), sops.env, text);
      expect(stderr).toContain(`s.yaml#/${keys}`);
      expect(stderr).not.toContain('hunter22');
    },
  );
});

describe.runIf(sops.hasPlugin).concurrent('with helm-secrets', () => {
  test.for([ofEnvironment, ofRelease])('without the key: %s', async (state, { expect }) => {
    const { reason, file } = await fail(state, sops.withoutKey);
    expect(reason.split('\n')[0]).toBe(`${file} ${noKey}`);
    expect(reason).toContain('SOPS_AGE_KEY_FILE');
    expect(reason).not.toMatch(/not encrypted|plugin "secrets"/);
    expect(adviceFor(reason)?.sentence).toMatch(/^sops .* key/);
  });

  test.for([[], ['--log-level=debug']])('in a run %s', async (flags, { expect }) => {
    const { stderr, file } = await fail(ofRelease, sops.withoutKey, encrypted, flags);
    const output = new HelmfileOutput(flags.length > 0, { started() {}, ended() {} });
    for (const line of stderr.split('\n')) output.read('stderr', line);
    expect(output.reasonFor(output.failures.at(-1))).toContain(`${file} ${noKey}`);
  });

  test('without sops', async ({ expect }) => {
    const { reason } = await fail(ofEnvironment, {
      ...sops.env,
      HELM_SECRETS_SOPS_PATH: 'no-sops',
    });
    expect(reason).toMatch(/could not be decrypted: .*no-sops: (command )?not found/);
    expect(adviceFor(reason)?.help).toBe('check-setup');
  });

  test('a file in clear', async ({ expect }) => {
    const { reason, file } = await fail(ofEnvironment, sops.env, 'word: hunter22\n');
    expect(reason).toBe(`${file} is not encrypted.`);
  });
});

test('without the plugin', async ({ expect }) => {
  const { reason } = await fail(ofEnvironment, { ...sops.env, HELM_PLUGINS: writeFiles({}) });
  expect(reason).toMatch(/^The environment's secrets could not be loaded: .*secrets/);
});

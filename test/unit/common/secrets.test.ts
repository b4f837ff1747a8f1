import { describe, expect, test } from 'vitest';
import { Masker } from '../../../client/src/preview/masking';
import { createMask } from '../../../client/src/programs/mask';
import { isSecretPath, isSecretVariable } from '../../../common/src/secrets';

const secrets = `jwt salt creds authorization connectionString DB_PW privatekey s3Key password
  auth.password tls.key apiKeys credentials.admin secrets.0.value imagePullSecrets.0.password
  existingSecret.token`.split(/\s+/);

const harmless = `auth.enabled tlsSecretName imagePullSecrets.0.name automountServiceAccountToken
  auth.existingSecret auth.secretName secretKeyRef.key tolerations.0.key topologyKey passthrough
  author keyring replicas tokenFile`.split(/\s+/);

const table = [...secrets.map((key) => [key, true]), ...harmless.map((key) => [key, false])];

const stepsOf = (key) => key.split('.').map((step) => (/^\d+$/.test(step) ? Number(step) : step));

function valuesWith(key, value) {
  return stepsOf(key).reduceRight(
    (inner, step) => (typeof step === 'number' ? [inner] : { [step]: inner }),
    value,
  );
}

describe.each(table)('%s is a secret: %s', (key, isSecret) => {
  test('by its path', () => {
    expect(isSecretPath(stepsOf(key))).toBe(isSecret);
  });

  test('in installed values', () => {
    const shown = JSON.stringify(new Masker(false).values(valuesWith(key, 'planted')));
    expect(shown.includes('planted')).toBe(!isSecret);
  });

  test('in the output of a run that sets it', () => {
    const written = key.replace(/\.(\d+)/g, '[$1]');
    const mask = createMask({ env: {}, args: [`--state-values-set=${written}=planted`] });
    expect(mask('it said planted').includes('planted')).toBe(!isSecret);
  });
});

test.each([
  ['DB_PW', true],
  ['JWT', true],
  ['KEY', true],
  ['DB_PWD', true],
  ['PWD', false],
  ['OLDPWD', false],
  ['SSH_AUTH_SOCK', false],
  ['SOPS_AGE_KEY_FILE', false],
])('the variable %s is a secret: %s', (name, isSecret) => {
  expect(isSecretVariable(name)).toBe(isSecret);
  const mask = createMask({ env: { [name]: 'planted' }, args: [] });
  expect(mask('it said planted').includes('planted')).toBe(!isSecret);
});

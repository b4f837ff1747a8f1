import { describe, expect, test } from 'vitest';
import { Masker } from '../../../client/src/preview/masking';
import { createMask } from '../../../client/src/programs/mask';
import { isSecretPath, isSecretVariable, maskText } from '../../../common/src/secrets';
import { documentOf, effectiveValues, hoverAt } from '../../../server/src/features';
import { normalizePath } from '../../../server/src/text/paths';
import { serve, state } from '../service/harness';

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

/** The hover at the end of an expression, in a values template that sees these state values. */
async function hoverOn(expression, values) {
  const text = `shown: {{ ${expression} | toJson }}\n`;
  const { service, path } = serve(
    {
      'helmfile.yaml': `values: [state.yaml]\n${state('a', '    values: [a.yaml.gotmpl]\n')}`,
      'state.yaml': JSON.stringify(values),
      'a.yaml.gotmpl': text,
    },
    { variables: { FROM_OS: 'planted' } },
  );
  await service.settled();
  const document = documentOf(service.snapshot(), normalizePath(path('a.yaml.gotmpl')));
  return hoverAt(document, text.indexOf(' |') - 1).markdown;
}

function effectiveValuesOf(name, text, variables = {}) {
  const files = { 'helmfile.yaml': state('a', `    values: [${name}]\n`), [name]: text };
  const { service, deployment } = serve(files, { variables });
  const { entry, releases } = deployment();
  return effectiveValues(service.snapshot(), { entry, release: releases[0].key });
}

describe.each(table)('%s is a secret: %s', (key, isSecret) => {
  test('by its path', () => {
    expect(isSecretPath(stepsOf(key))).toBe(isSecret);
  });

  test('in installed values', () => {
    const shown = JSON.stringify(new Masker(false).values(valuesWith(key, 'planted')));
    expect(shown.includes('planted')).toBe(!isSecret);
  });

  test('in effective values', () => {
    const shown = effectiveValuesOf('a.yaml', JSON.stringify(valuesWith(key, 'planted')));
    expect(shown.includes('planted')).toBe(!isSecret);
  });

  test('in a hover', async () => {
    const shown = await hoverOn('.Values.all', { all: valuesWith(key, 'planted') });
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

test('a hover masks a value that only the key above it makes a secret', async () => {
  expect(await hoverOn('.Values.tls.key', { tls: { key: 'planted' } })).toContain(maskText);
});

test('a harmless key below a secret one does not show what comes from an OS variable', async () => {
  const text = 'auth:\n  existingSecret: {{ env "FROM_OS" }}\n';
  expect(effectiveValuesOf('a.yaml.gotmpl', text, { FROM_OS: 'planted' })).toContain(
    `existingSecret: ${maskText}`,
  );
  const made = '(dict "auth" (dict "existingSecret" (env "FROM_OS")))';
  const shown = await hoverOn(made, {});
  expect(shown).toContain(maskText);
  expect(shown).not.toContain('planted');
});

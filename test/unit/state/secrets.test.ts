import { expect, test } from 'vitest';
import { isSensitive } from '../../../server/src/state';
import { loadTree, releasesOf } from './memory';

const values = `
auth: { enabled: "yes", existingSecret: vault, tlsSecretName: inner, password: one, user: two }
tlsSecretName: outer
imagePullSecrets: [{ name: registry }]
automountServiceAccountToken: "no"
jwt: three
`;

test.each([
  ['.Values.auth.enabled', false],
  ['.Values.auth.existingSecret', false],
  ['.Values.auth.tlsSecretName', false],
  ['.Values.tlsSecretName', false],
  ['(first .Values.imagePullSecrets).name', false],
  ['.Values.automountServiceAccountToken', false],
  ['.Values.auth.password', true],
  ['.Values.auth.user', true],
  ['.Values.auth | toJson | b64enc', true],
  ['.Values.jwt', true],
])('the output of %s is sensitive: %s', (expression, expected) => {
  const loaded = loadTree({
    'helmfile.yaml.gotmpl': `values: [values.yaml]\n---\nreleases:\n- name: a\n  chart: {{ ${expression} }}\n`,
    'values.yaml': values,
  });
  expect(isSensitive(releasesOf(loaded)[0]!.chart.node!)).toBe(expected);
});

// What a server on loopback needs to speak TLS and to ask for a login.
import { parse, stringify } from 'yaml';
import { writeFiles } from './files';
import { helm } from './helmfile';

export interface Login {
  username: string;
  password: string;
}

/** Helm's own template functions make the certificate and the hashed password. */
export async function credentialsFor({
  username,
  password,
}: Login): Promise<Record<string, string>> {
  const chart = writeFiles({
    'Chart.yaml': 'apiVersion: v2\nname: credentials\nversion: 1.0.0\n',
    'values.yaml': stringify({ username, password }),
    'templates/files.yaml': `
{{- $pair := genSelfSignedCertWithKey "registry" (list "127.0.0.1") nil 2 (genPrivateKey "ecdsa") }}
cert.pem: {{ toJson $pair.Cert }}
key.pem: {{ toJson $pair.Key }}
htpasswd: {{ htpasswd .Values.username .Values.password | toJson }}`,
  });
  return parse((await helm(['template', chart])).stdout) as Record<string, string>;
}

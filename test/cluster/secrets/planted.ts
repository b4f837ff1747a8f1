// A workspace with a secret of each origin under a harmless key, and a chart that leaks them all.
import fc from 'fast-check';
import { createHash } from 'node:crypto';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { writeFiles } from '../../rig/files';

/** The keys of the release's values that hold a secret. All but the last look harmless. */
export const origins = [
  'variable',
  'stateFile',
  'derived',
  'ownFile',
  'echoed',
  'fetched',
  'set',
  'password',
] as const;
export type Origin = (typeof origins)[number];

/** Every secret has an id in it that no escaping changes, which is what a search looks for. */
export function plant(seed: number) {
  const signs = fc.sample(fc.constantFrom('<', '&', '"', "'", ' ', '$', '-'), {
    seed,
    numRuns: 16,
  });
  const id = (name: string) =>
    `K${createHash('sha256').update(`${seed} ${name}`).digest('hex').slice(0, 14)}`.toUpperCase();
  const odd = (name: string) => `${id(name)}${signs.pop()}x`;
  const secrets = {
    variable: odd('variable'),
    stateFile: odd('stateFile'),
    derived: id('derived'),
    ownFile: odd('ownFile'),
    echoed: id('echoed'),
    fetched: odd('fetched'),
    set: id('set'),
    password: odd('password'),
    inChart: odd('inChart'),
    pin: String(fc.sample(fc.integer({ min: 100_000, max: 999_999 }), { seed, numRuns: 9 })[8]),
  };
  const forms = Object.values(secrets).flatMap((secret) => [
    secret.slice(0, 15),
    btoa(secret).slice(0, 20),
  ]);
  return { secrets, leaksIn: (text: string) => forms.filter((form) => text.includes(form)) };
}

type Secrets = ReturnType<typeof plant>['secrets'];

/** `trouble` adds values that make the release fail. */
export function filesFor(secrets: Secrets, trouble: object = {}) {
  const release = {
    name: 'web',
    namespace: 'NS',
    chart: './leaky',
    values: ['values.yaml.gotmpl', trouble],
    secrets: ['own.secrets.yaml'],
    hooks: [
      {
        events: ['prepare', 'preuninstall'],
        showlogs: true,
        command: 'echo',
        args: ['hook got', '{{`{{ .Values.one }}`}}'],
      },
    ],
    set: [{ name: 'set', value: `ref+echo://${secrets.set}` }],
  };
  const environments = {
    default: { values: ['state.yaml.gotmpl'], secrets: ['state.secrets.yaml'] },
  };
  return {
    'helmfile.yaml.gotmpl': `${stringify({ environments })}---\n${stringify({ releases: [release] })}`,
    'state.yaml.gotmpl': 'tier: ordinary-tier\n',
    'state.secrets.yaml': encrypted({ one: secrets.stateFile, two: secrets.derived.toLowerCase() }),
    'own.secrets.yaml': encrypted({ ownFile: secrets.ownFile, pin: secrets.pin }),
    'fetched.txt': secrets.fetched,
    'values.yaml.gotmpl': `
tier: {{ .Values.tier }}
variable: {{ requiredEnv "LICENCE" | quote }}
stateFile: {{ .Values.one | quote }}
derived: {{ .Values.two | upper }}
echoed: ref+echo://${secrets.echoed}
fetched: ref+file://fetched.txt
password: ${JSON.stringify(secrets.password)}
`,
    'leaky/Chart.yaml': 'apiVersion: v2\nname: leaky\nversion: 1.0.0\n',
    'leaky/values.yaml': stringify({ inChart: secrets.inChart }),
    'leaky/values.schema.json': JSON.stringify({
      if: { required: ['strict'] },
      then: { properties: Object.fromEntries(origins.map((key) => [key, { pattern: '^x$' }])) },
    }),
    'leaky/templates/_all.tpl': `{{ define "all" }}${[...origins, 'inChart', 'tier'].map((key) => `{{ .Values.${key} }}`).join(' and ')}{{ end }}`,
    'leaky/templates/NOTES.txt':
      'Admin password: {{ .Values.echoed }}\nLog in with {{ include "all" . }}.\n',
    'leaky/templates/all.yaml': `
{{- with .Values.iterate }}{{ range get $.Values . }}{{ end }}{{ end }}
{{- if .Values.fail }}{{ fail (include "all" (dict "Values" (omit .Values "inChart"))) }}{{ end }}
apiVersion: v1
kind: Secret
metadata: {name: web}
data: {own: {{ .Values.inChart | b64enc }} }
stringData:
  DB_PASSWORD: {{ .Values.password | quote }}
  greeting: {{ .Values.ownFile | quote }}
  pin: {{ if .Values.unquoted }}{{ .Values.pin }}{{ else }}{{ .Values.pin | quote }}{{ end }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: web}
data:
  all: {{ include "all" . | quote }}
  json: {{ toJson .Values | quote }}
  encoded: {{ .Values.stateFile | b64enc }}
  app.cfg: {{ printf "client_secret = %s\\n" .Values.inChart | quote }}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: web}
template:
  spec:
    containers: [{name: main, image: app, args: [--cookie-secret, {{ .Values.inChart | quote }}] }]
`,
  };
}

/** In the format of sops, with hex for a cipher. */
function encrypted(values: Record<string, string>): string {
  const lines = Object.entries(values).map(
    ([key, value]) => `${key}: ENC[${Buffer.from(value).toString('hex')}]\n`,
  );
  return `${lines.join('')}sops: {version: 3.13.1}\n`;
}

/** The variables under which Helm has a plugin `secrets` that reads those files. */
export function secretsPlugin() {
  const folder = writeFiles({
    'secrets/plugin.yaml': 'name: secrets\nversion: 4.6.0\ncommand: $HELM_PLUGIN_DIR/run\n',
    'secrets/run': `#!/bin/sh\nexec "${process.execPath}" "$HELM_PLUGIN_DIR/decrypt.cjs" "$@"\n`,
    'secrets/decrypt.cjs': String.raw`
const text = require('node:fs').readFileSync(process.argv[3], 'utf8');
for (const [, key, hex] of text.matchAll(/^(\w+): ENC\[(\w+)\]/gm))
  console.log(key + ': ' + JSON.stringify(Buffer.from(hex, 'hex').toString()));
`,
  });
  chmodSync(join(folder, 'secrets/run'), 0o755);
  return { HELM_PLUGINS: folder };
}

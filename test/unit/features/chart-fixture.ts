// A chart with subcharts, as files and as an archive, for the tests of what the editor sees of charts.
import { create } from 'tar';
import { writeFiles } from '../../rig/files';

const lines = (...texts: string[]) => `${texts.join('\n')}\n`;

export const under = (folder: string, files: Record<string, string | Buffer>) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));

export function packed(files: Record<string, string | Buffer>): Buffer {
  const cwd = writeFiles(under('chart', files));
  return create({ cwd, gzip: true, sync: true }, ['chart']).read();
}

const store = {
  'Chart.yaml': lines('apiVersion: v2', 'name: store', 'version: 2.0.0'),
  'values.yaml': lines(
    'global:',
    '  # The class of every volume',
    '  storageClass: standard',
    '## @param size Size of the volume',
    '##',
    'size: 1Gi',
    'port: 5432',
    'exports:',
    '  shared:',
    '    # Where backups go',
    '    bucket: none',
  ),
  'templates/claim.yaml': lines(
    'apiVersion: v1',
    'kind: PersistentVolumeClaim',
    'metadata:',
    '  name: {{ .Chart.Name }}',
    'spec:',
    '  storageClassName: {{ .Values.global.storageClass }}',
    '  size: {{ .Values.size }}',
  ),
  ...under('charts/probe', {
    'Chart.yaml': lines('apiVersion: v2', 'name: probe', 'version: 0.1.0'),
    'values.yaml': lines('seconds: 10 # Between two probes'),
  }),
};

export const shop = {
  'Chart.yaml': lines(
    'apiVersion: v2',
    'name: shop',
    'version: 1.0.0',
    'dependencies:',
    '  - name: store',
    '    version: 2.x',
    '    alias: db',
    '    condition: db.enabled',
    '    import-values: [shared]',
  ),
  'values.yaml': lines(
    '# -- How many Pods run',
    'replicaCount: 1',
    'image:',
    '  repository: shop',
    '  tag: stable',
    'limit: 1000000',
    'password: ""',
    'db:',
    '  size: 8Gi',
    'app.ini:',
    '  mode: plain',
    'ports:',
    '  - name: http',
  ),
  'values.schema.json': JSON.stringify(
    {
      properties: {
        strategy: { description: 'How Pods are replaced', enum: ['Recreate', 'Rolling'] },
      },
    },
    null,
    '\t',
  ),
  'templates/deployment.yaml': lines(
    'apiVersion: apps/v1',
    'kind: Deployment',
    'metadata:',
    '  name: {{ .Values.nameOverride | default .Release.Name }}',
    '  labels:',
    '    kube: {{ .Capabilities.KubeVersion.Version }}',
    'spec:',
    '  replicas: {{ .Values.replicaCount }}',
    '  image: {{ .Values.image.repository }}:{{ required "Give a tag" .Values.image.tag }}',
    '  {{- if .Values.debug }}',
    '  debug:',
    '    level: {{ .Values.level | default 1 }}',
    '  {{- end }}',
  ),
  'templates/secret.yaml': lines(
    'apiVersion: v1',
    'kind: Secret',
    'metadata:',
    '  name: login',
    'data:',
    '  login: {{ .Values.password | b64enc | quote }}',
    '---',
    'apiVersion: v1',
    'kind: ConfigMap',
    'metadata:',
    '  name: motto',
    'data:',
    '  motto: {{ .Values.motto | default "none" | b64enc }}',
  ),
  'charts/store-2.0.0.tgz': packed(store),
};

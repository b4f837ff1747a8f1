// Generates a workspace of the shape that real ones have: many entry files that share a few others.
import { writeFiles } from '../rig/files';
import { range } from './workspaces';

export interface Shape {
  /** Entry files, of five releases each. */
  entries: number;
  environments: number;
  /** Of the one values template, which every release uses. */
  lines: number;
  /** Whether the template prints a password. */
  password?: boolean;
  /** Whether the releases' chart is at hand. Otherwise it is remote, and not fetched. */
  chart?: boolean;
  /** Whether that chart prints all its values. Otherwise it prints one section of them. */
  readsAll?: boolean;
}

export const environmentFile = 'environments/common.yaml';
export const valuesTemplate = 'values/app.yaml.gotmpl';
export const entryFile = (entry: number) => `apps/app-${entry}/helmfile.yaml.gotmpl`;

export function sharedWorkspace(shape: Shape): string {
  const definitions = range(shape.environments).map(
    (index) => `  env-${index}:
    values:
      - ../../${environmentFile}
      - zone: zone-${index}
`,
  );
  const sections = range(shape.lines / 10);
  const password = shape.password ? 'dbPassword: {{ .Values.db.password }}\n' : '';
  return writeFiles({
    'bases/environments.yaml': `environments:\n${definitions.join('')}`,
    [environmentFile]: 'domain: example.com\nreplicas: 2\ndb:\n  password: hunter2-hunter2\n',
    [valuesTemplate]:
      sections.map((index) => section(index, actions[index % 4])).join('') + password,
    ...Object.fromEntries(range(shape.entries).map((at) => [entryFile(at), entry(at, shape)])),
    ...(shape.chart && {
      'chart/Chart.yaml': 'apiVersion: v2\nname: service\nversion: 1.0.0\n',
      'chart/values.yaml': `${sections.map((index) => section(index, '""')).join('')}dbPassword: ""\n`,
      'chart/templates/config.yaml': `apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  part: {{ toYaml .Values${shape.readsAll ? '' : '.part1'} | quote }}
`,
    }),
  });
}

/** They read the release and the environment, so that no two renders give the same text. */
const actions = [
  '{{ .Values.domain }}',
  '{{ .Release.Name }}',
  '{{ .Values.zone | quote }}',
  '{{ .Values | get "replicas" 1 }}',
];

/** Ten lines, of which one has an action. */
function section(index: number, action: string): string {
  return `part${index}:
  enabled: true
  setting: ${action}
  image:
    repository: registry.example.com/part-${index}
    tag: "1.${index}.0"
  resources:
    cpu: ${100 + index}m
    memory: 128Mi
  ports: [80, 443]
`;
}

function entry(index: number, { chart }: Shape): string {
  const releases = range(5).map(
    (release) => `  - name: app-${index}-${release}
    namespace: team-${index}-{{ .Environment.Name }}
    chart: ${chart ? '../../chart' : 'charts/service'}
    values:
      - ../../${valuesTemplate}
`,
  );
  return `bases:
  - ../../bases/environments.yaml
---
repositories:
  - name: charts
    url: https://charts.example.com
releases:
${releases.join('')}`;
}

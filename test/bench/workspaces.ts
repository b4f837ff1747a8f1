// The generated workspaces that the server's benchmarks run on.
import { writeFiles } from '../rig/files';

export const environments = ['dev', 'test', 'staging', 'canary', 'prod'];

const repositories = 'repositories:\n  - name: charts\n    url: https://charts.example.com\n';

/** One `helmfile.yaml`, 14 or 16 lines a release. */
export function plainWorkspace(releases: number): string {
  const items = range(releases).map(
    (index) => `  - name: app-${index}
    namespace: team-${index % 20}
    chart: charts/service
    version: 1.${index % 10}.0
    wait: true
    labels:
      tier: ${['web', 'data', 'jobs'][index % 3]}
      team: team-${index % 20}
${index >= 20 ? `    needs:\n      - app-${index % 20}\n` : ''}    values:
      - replicas: ${(index % 5) + 1}
        image:
          tag: v${index}
        ingress:
          hosts: [app-${index}.example.com]
`,
  );
  return writeFiles({ 'helmfile.yaml': `${repositories}\nreleases:\n${items.join('')}` });
}

/** The same releases, where each merges a shared anchor, and has an anchor and a block scalar of its own. */
export function anchoredWorkspace(releases: number): string {
  const templates =
    'templates:\n  service: &service\n    chart: charts/service\n    atomic: true\n';
  const items = range(releases).map(
    (index) => `  - name: app-${index}
    <<: *service
    wait: true
    namespace: team-${index % 20}
    version: 1.${index % 10}.0
    labels: &labels-${index}
      team: team-${index % 20}
    values:
      - podLabels: *labels-${index}
        config: |
          listen ${8000 + index};
          server_name app-${index}.example.com;
`,
  );
  return writeFiles({ 'helmfile.yaml': `${repositories}${templates}releases:\n${items.join('')}` });
}

/** Templated sub-helmfiles of 20 releases, over a shared base and values for 5 environments. */
export function templatedWorkspace(files = 50): string {
  const definitions = environments.map(
    (name) =>
      `  ${name}:\n    values:\n      - ../values/common.yaml\n      - ../values/${name}.yaml\n`,
  );
  return writeFiles({
    'helmfile.yaml.gotmpl': `environments:
${environments.map((name) => `  ${name}: {}\n`).join('')}---
helmfiles:
  - teams/*.yaml.gotmpl
`,
    'bases/environments.yaml': `environments:\n${definitions.join('')}`,
    'values/common.yaml': 'domain: example.com\nreplicas: 1\nversions:\n  service: 1.2.0\n',
    'values/app.yaml.gotmpl':
      'fullnameOverride: {{ .Release.Name }}\nhost: {{ .Release.Name }}.{{ .Values.domain }}\n',
    ...Object.fromEntries(
      environments.map((name, index) => [
        `values/${name}.yaml`,
        `domain: ${name}.example.com\nreplicas: ${index + 1}\n`,
      ]),
    ),
    ...Object.fromEntries(
      range(files).map((team) => [`teams/team-${team}.yaml.gotmpl`, teamFile(team)]),
    ),
  });
}

function teamFile(team: number): string {
  const items = range(20).map(
    (index) => `  - name: app-${team}-${index}
    namespace: team-${team}-{{ .Environment.Name }}
    chart: charts/service
    version: {{ .Values.versions.service }}
    wait: true
    labels:
      team: team-${team}
${index > 0 ? `    needs:\n      - app-${team}-0\n` : ''}    values:
      - ../values/app.yaml.gotmpl
      - replicas: {{ .Values | get "replicas" 1 }}
        {{- if eq .Environment.Name "prod" }}
        priority: high
        {{- end }}
`,
  );
  return `bases:\n  - ../bases/environments.yaml\n---\n${repositories}\nreleases:\n${items.join('')}`;
}

export function range(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

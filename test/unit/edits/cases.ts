// Fixes that need care to be right. The unit tests ask the server for each, and the oracle tests give
// the result to the real helmfile.
import { lines } from '../features/fixture';

export interface FixCase {
  name: string;
  /** `$0` marks the diagnostic. */
  files: Record<string, string>;
  /** Stands in the files after the first fix. */
  fixed: string;
  /** What `web` then gets as its values, in the environment `dev`. */
  values?: object;
}

export const environments = lines('environments:', '  dev: {}', '  prod: {}', '---');
export const web = (...more: string[]) =>
  lines('releases:', '  - name: web', '    chart: ./chart', ...more.map((line) => `    ${line}`));
export const templated = (...body: string[]) => ({
  'helmfile.yaml.gotmpl': environments + body.join(''),
});
const plain = (...body: string[]) => ({ 'helmfile.yaml': environments + body.join('') });
const others = lines('  - { name: api, chart: ./chart }', '  - { name: settings, chart: ./chart }');
const postgres = (namespace: string) =>
  lines('  - name: postgres', '    chart: ./chart', `    namespace: ${namespace}`);

export const fixCases: FixCase[] = [
  {
    name: '.Release under values',
    files: templated(web('values:', '  - a: {{ .Rel$0ease.Name | quote }}', '    b: 1')),
    fixed: 'valuesTemplate:',
    values: { a: 'web', b: 1 },
  },
  {
    name: '.Release under values, beside a valuesTemplate',
    files: templated(
      web('valuesTemplate:', '  - b: 1', 'values:', '  - c: 2', '  - a: x-{{ .Rel$0ease.Name }}'),
    ),
    fixed: '      - b: 1\n      - a: x-',
    values: { a: 'x-web', b: 1, c: 2 },
  },
  {
    name: '.Release under values, in a loop',
    files: templated(
      lines('releases:', '{{ range $name := list "web" }}', '  - name: {{ $name }}'),
      lines('    chart: ./chart', '    values:', '      - a: {{ $name }}-{{ $.Rel$0ease.Name }}'),
      lines('{{ end }}'),
    ),
    fixed: 'valuesTemplate:',
    values: { a: 'web-web' },
  },
  {
    name: '.Release under set',
    files: templated(web('set:', '  - name: a', '    value: {{ .Rel$0ease.Name }}')),
    fixed: 'setTemplate:',
    values: { a: 'web' },
  },
  {
    name: 'a need in a templated namespace',
    files: templated(web('needs: [post$0gres]'), postgres('data-{{ .Environment.Name }}')),
    fixed: 'needs: [data-{{ .Environment.Name }}/postgres]',
  },
  {
    name: 'a need that suits one environment',
    files: templated(web('needs: [data-dev/post$0gres]'), postgres('data-{{ .Environment.Name }}')),
    fixed: 'needs: [data-{{ .Environment.Name }}/postgres]',
  },
  {
    name: 'a misspelt name in a templated need',
    files: templated(
      web('needs:', '  - "{{ .Environment.Name }}/post$0gress"'),
      postgres('{{ .Environment.Name | quote }}'),
    ),
    fixed: '- "{{ .Environment.Name }}/postgres"',
  },
  {
    name: 'a need inside a loop',
    files: templated(
      lines('releases:', '{{ range list "web" }}'),
      lines('  - { name: {{ . }}, chart: ./chart, needs: [post$0gres] }', '{{ end }}'),
      postgres('data-{{ .Environment.Name }}'),
    ),
    fixed: '[data-{{ $.Environment.Name }}/postgres]',
  },
  {
    name: 'a need whose namespace is a variable',
    files: templated(
      lines('{{ $data := print "data-" .Environment.Name }}'),
      web('needs: [post$0gres]'),
      postgres('{{ $data }}'),
    ),
    fixed: '[{{ $data }}/postgres]',
  },
  {
    name: 'a need whose namespace is chosen by an if',
    files: templated(
      web('needs:', '  - post$0gres'),
      postgres('{{ if eq .Environment.Name "dev" }}small{{ else }}large{{ end }}'),
    ),
    fixed: '{{ else }}large{{ end }}/postgres',
  },
  {
    name: 'a need in a plain file',
    files: plain(web('needs: [post$0gres]'), postgres('"{{ .Environment.Name }}"')),
    fixed: "['{{ .Environment.Name }}/postgres']",
  },
  {
    name: 'needs in one string',
    files: plain(web('needs: ap$0i, settings'), others),
    fixed: 'needs: [api, settings]',
  },
  {
    name: 'needs in one quoted string',
    files: plain(web('needs: "ap$0i settings"'), others),
    fixed: 'needs: ["api", "settings"]',
  },
  {
    name: 'needs in one item',
    files: plain(web('needs:', '  - ap$0i, settings'), others),
    fixed: '      - api\n      - settings\n',
  },
  {
    name: 'values files in one string',
    files: { ...plain(web('values: a.ya$0ml, b.yaml')), 'a.yaml': 'a: 1', 'b.yaml': 'b: 2' },
    fixed: '[a.yaml, b.yaml]',
    values: { a: 1, b: 2 },
  },
  {
    name: 'a selector, whose comma means "and"',
    files: {
      ...plain(lines('helmfiles:', '  - path: sub.yaml', '    selectors: na$0me=web,chart=chart')),
      'sub.yaml': environments + web(),
    },
    fixed: "['name=web,chart=chart']",
  },
  {
    name: "a template in plain values that hold others' actions",
    files: {
      ...plain(web('values: [v.yaml]')),
      'v.yaml': lines(
        'name: {{ .Rel$0ease.Name }}',
        'summary: "{{ $labels.instance }} is at {{ $value | humanize }}"',
        'legend: "{{pod}}"',
        'chart: \'{{ include "app.fullname" . }}.{{ .Values.global.domain }}\'',
        'text: |',
        '  {{ range .Alerts }}a: {{ .Labels.job }}{{ end }}',
      ),
    },
    fixed: '[v.yaml.gotmpl]',
    values: {
      name: 'web',
      summary: '{{ $labels.instance }} is at {{ $value | humanize }}',
      legend: '{{pod}}',
      chart: '{{ include "app.fullname" . }}.{{ .Values.global.domain }}',
      text: '{{ range .Alerts }}a: {{ .Labels.job }}{{ end }}\n',
    },
  },
  {
    name: "a template in a plain state that holds others' actions",
    files: plain(
      web('namespace: {{ .Envir$0onment.Name }}', 'values:', '  - a: "{{ $labels.instance }}"'),
    ),
    fixed: '"{{`{{ $labels.instance }}`}}"',
    values: { a: '{{ $labels.instance }}' },
  },
  {
    name: 'a misspelt folder',
    files: { ...plain(web('values: [val$0eus/web.yaml]')), 'values/web.yaml': 'a: 1' },
    fixed: '[values/web.yaml]',
    values: { a: 1 },
  },
  {
    name: 'a misspelt folder in a templated path',
    files: {
      ...templated(web('values:', '  - en$0vs/{{ .Environment.Name }}/web.yaml')),
      'environments/dev/web.yaml': 'a: 1',
      'environments/prod/web.yaml': 'a: 2',
    },
    fixed: '- environments/{{ .Environment.Name }}/web.yaml',
    values: { a: 1 },
  },
  {
    name: 'a misspelt folder before a glob',
    files: {
      ...plain(lines('helmfiles: [a$0ps/*.yaml]')),
      'apps/a.yaml': environments + web().replace('./', '../'),
    },
    fixed: '[apps/*.yaml]',
  },
];

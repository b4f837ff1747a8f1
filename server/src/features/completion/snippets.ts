// The snippets that completion offers: whole list items and template blocks.

interface Snippet {
  readonly label: string;
  readonly description: string;
  /**
   * The text, in the snippet syntax of LSP. Lines after the first are indented relative to the
   * first.
   */
  readonly body: string;
}

const snippet = (label: string, description: string, ...lines: string[]): Snippet => ({
  label,
  description,
  body: lines.join('\n'),
});

/** Snippets for whole items, by the key of the list that they go in. */
export const itemSnippets = new Map<string, Snippet>([
  [
    'releases',
    snippet(
      'release',
      'A release with its name, namespace and chart',
      '- name: ${1:name}',
      '  namespace: ${2:default}',
      '  chart: $0',
    ),
  ],
  [
    'repositories',
    snippet('repository', 'A chart repository', '- name: ${1:name}', '  url: ${2:https://}'),
  ],
  [
    'helmfiles',
    snippet(
      'sub-helmfile',
      'Another state file, with values for it',
      '- path: ${1:path}',
      '  values:',
      '    - $0',
    ),
  ],
  [
    'hooks',
    snippet(
      'hook',
      'A command that runs at an event',
      '- events: [${1:prepare}]',
      '  showlogs: true',
      '  command: ${2:echo}',
      '  args: [$0]',
    ),
  ],
  ['set', snippet('set', 'One chart value', '- name: ${1:key}', '  value: $0')],
  ['inherit', snippet('template', 'A release template to inherit', '- template: $0')],
]);

/** Snippets for template blocks, offered on a line of its own in a file that is rendered. */
export const blockSnippets: readonly Snippet[] = [
  snippet('if', 'Lines for some cases only', '{{- if ${1:condition} }}', '$0', '{{- end }}'),
  snippet(
    'if environment',
    'Lines for one environment only',
    '{{- if eq .Environment.Name "${1:production}" }}',
    '$0',
    '{{- end }}',
  ),
  snippet(
    'range',
    'Lines for each entry of a map or list',
    '{{- range \\$${1:name}, \\$${2:value} := ${3:.Values} }}',
    '$0',
    '{{- end }}',
  ),
  snippet(
    'with',
    'Lines for a value that is not empty',
    '{{- with ${1:value} }}',
    '$0',
    '{{- end }}',
  ),
];

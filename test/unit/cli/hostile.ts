// Files made to exhaust time or memory, and the one code that each should give. The test checks
// the codes, and a benchmark the time.
const release = 'releases:\n  - name: a\n    chart: oci://example.com/c\n';
const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join('');
const limit = (files: Record<string, string>) => ({ files, code: 'limit-exceeded' });
const template = (action: string) => ({
  'helmfile.yaml.gotmpl': `${release}    version: "${action}"\n`,
});
const values = (text: string) => ({
  'helmfile.yaml': `values: [v.yaml]\n---\n${release}`,
  'v.yaml': text,
});

export const hostile: Record<string, { files: Record<string, string>; code?: string }> = {
  'large-file': limit({ 'helmfile.yaml': release + '# padding\n'.repeat(900_000) }),
  'nested-brackets': limit({
    'helmfile.yaml': `${release}    values: ${'['.repeat(50_000)}${']'.repeat(50_000)}\n`,
  }),
  'nested-parentheses': limit(template(`{{ ${'('.repeat(50_000)}1${')'.repeat(50_000)} }}`)),
  'nested-blocks': limit(template('{{ if true }}'.repeat(50_000) + '{{ end }}'.repeat(50_000))),
  'alias-bomb': limit(
    values(`a0: &a0 [x]\n${lines(12, (n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]\n`)}`),
  ),
  'alias-bomb-in-fromYaml': limit({
    ...template('{{ readFile `v.yaml` | fromYaml | toYaml | len }}'),
    'v.yaml': `a0: &a0 [x]\n${lines(12, (n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]\n`)}`,
  }),
  'many-values': limit(values(`a:\n${'- [1,1,1,1,1,1,1,1,1]\n'.repeat(100_000)}`)),
  repeat: limit(template('{{ repeat 2000000000 `ab` }}')),
  until: limit(template('{{ until 2000000000 | len }}')),
  'long-loop': limit(template('{{ range 2000000000 }}{{ end }}')),
  'long-loop-in-many-environments': limit({
    'helmfile.yaml.gotmpl': `environments:\n${lines(10, (n) => `  e${n}: {}\n`)}---\n${release}{{ range 2000000000 }}{{ end }}`,
  }),
  'much-output': limit(template('{{ range 100000 }}{{ repeat 100000 `a` }}{{ end }}')),
  doubling: limit(template('{{ $a := `a` }}{{ range 60 }}{{ $a = print $a $a }}{{ end }}')),
  recursion: limit(template('{{ define `a` }}{{ include `a` . }}{{ end }}{{ include `a` . }}')),
  'includes-that-multiply': limit({
    'helmfile.yaml': 'helmfiles: [0.yaml]\n',
    ...Object.fromEntries(
      Array.from({ length: 30 }, (_, n) => [
        `${n}.yaml`,
        `helmfiles: [${n + 1}.yaml, ${n + 1}.yaml]\n`,
      ]),
    ),
    '30.yaml': 'releases: []\n',
  }),
  'mutual-includes': {
    files: { 'helmfile.yaml': 'helmfiles: [b.yaml]\n', 'b.yaml': 'helmfiles: [helmfile.yaml]\n' },
    code: 'include-cycle',
  },
  'many-open-brackets': {
    files: values(`${lines(50_000, (n) => `a${n}: [\n`)}]\n`),
    code: 'yaml-syntax',
  },
  'backtracking-pattern': {
    files: template('{{ regexMatch `^(a+)+$` (print (repeat 5000 `a`) `b`) | ternary 1 2 }}'),
  },
  'prototype-keys': {
    files: {
      'helmfile.yaml.gotmpl': `values: [{__proto__: {a: 1}, constructor: b}]\n---\n${release}    labels: {__proto__: "{{ .Values.__proto__.a }}", constructor: {{ .Values.constructor }}}\n`,
    },
  },
};

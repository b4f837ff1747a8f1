// The features that show evaluated values, and so must keep secrets.
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { FROM_OS, lines, useWorkspaces, withEnvironments, withValues } from './fixture';

const open = useWorkspaces();
const everything = { start: { line: 0, character: 0 }, end: { line: 999, character: 0 } };

/** Markdown with each link reduced to its text. */
const unlinked = (markdown) =>
  markdown?.replace(/\[([^\]]*)\]\(file:[^)]*\)/g, (_, text) => text.replaceAll('\\', ''));
const hover = async (files) => unlinked((await (await open(files)).ask('hover'))?.contents.value);

async function hints(files, state?) {
  const found = await (await open(files, state)).ask('inlayHint', { range: everything });
  return found.map(({ label }) => label);
}

describe('hover', () => {
  test('on a key gives its meaning and default', async () => {
    const text = await hover('helmDefaults:\n  history$0Max: {{ 1 }}');
    expect(text).toMatch(/^\*\*historyMax\*\*: a whole number\n\n.+\n\nDefault: `10`$/);
  });

  test('on a removed key says so', async () => {
    expect(await hover('cha$0rts: []\nreleases: []')).toContain('Use `releases`');
  });

  test('on an expression gives its value in each environment, and the file that set it', async () => {
    const text = await hover(withValues('- a: {{ .Values.repl$0icas }}'));
    expect(text).toContain('| `dev` | `1` | common.yaml:1 |\n| `prod` | `3` | prod.yaml:2 |');
  });

  test('says where an expression is not evaluated, fails or is unknown', async () => {
    const branch = '- a: {{ if eq .Environment.Name "prod" }}{{ .Values.dom$0ain }}{{ end }}';
    expect(await hover(withValues(branch))).toContain('| `dev` | not evaluated |');
    const files = { ...withValues('- a: {{ .Values.dom$0ain }}'), 'dev.yaml': 'other: 1' };
    expect(await hover(files)).toContain('| `dev` | fails |');
    expect(await hover(withValues('- a: {{ ex$0ec "git" (list) }}'))).toMatch(/`<unknown>`.*git/);
  });

  test('on a function gives its signature and what it returned', async () => {
    const text = await hover(withValues('- a: {{ .Values.domain | upp$0er }}'));
    expect(text).toMatch(/^```text\nupper /);
    expect(text).toContain('`DEV.EXAMPLE.COM`');
  });

  test('in a loop lists the values', async () => {
    const files = withValues('- a: x{{ range .Values.workers }}{{ .que$0ue }}{{ end }}');
    expect(await hover(files)).toContain('`orders`, `mail`');
  });

  test('on a map shows it, with its secrets masked', async () => {
    expect(await hover(withValues('- a: {{ len .Values.d$0b }}'))).toContain(
      'host: db.local\npassword: ********',
    );
  });

  test('in a field of the second pass, in plain YAML', async () => {
    const text = 'releases:\n  - { name: app, chart: r/c, namespace: "x-{{ .Release.Na$0me }}" }';
    expect(await hover({ 'helmfile.yaml': text })).toContain('| `default` | `app` |');
  });

  test('in an action that a template saves for the second pass', async () => {
    const text = lines(
      'templates:',
      '  t: &t',
      '    chart: r/{{`{{ .Release.Na$0me }}`}}',
      'releases:',
      '  - { name: a, <<: *t }',
      '  - { name: b, inherit: [{ template: t }] }',
    );
    expect(await hover(text)).toContain('| `default` | `a`, `b` |');
  });

  test('on a release gives its context, namespace and labels, each with its origin', async () => {
    const text = await hover({
      'helmfile.yaml': lines(
        'bases: [base.yaml]',
        'releases:',
        '  - name: a$0pp',
        '    inherit: [{ template: t }]',
        '    labels: { tier: web }',
      ),
      'base.yaml': lines(
        'helmDefaults: { kubeContext: blue }',
        'commonLabels: { team: shop }',
        'templates:',
        '  t: { namespace: ns, chart: r/c }',
      ),
    });
    for (const row of [
      'Context | `blue` | base.yaml:1',
      'Namespace | `ns` | base.yaml:4',
      'Label `tier` | `web` | helmfile.yaml:5',
      'Label `team` | `shop` | base.yaml:2',
    ]) {
      expect(text).toContain(row);
    }
  });

  test('on a need shows the release that it finds', async () => {
    const text =
      'releases:\n  - { name: db, chart: r/pg }\n  - { name: a, chart: r/c, needs: ["d$0b"] }';
    expect(await hover(text)).toContain('Chart | `r/pg`');
  });

  test('on a selector lists what it matches', async () => {
    const text = await hover({
      'helmfile.yaml': 'helmfiles:\n  - path: sub.yaml\n    selectors: [name!$0=b]',
      'sub.yaml':
        'releases:\n  - { name: a, namespace: n, chart: r/c }\n  - { name: b, chart: r/c }',
    });
    expect(text).toBe('Matches 1 of 2 releases in the environment `default`.\n\n- `n/a`');
  });

  test("keeps the user's text as text", async () => {
    const text = await hover(
      lines(
        'releases:',
        '  - name: "[x$0](command:y)"',
        '    chart: r/c',
        '    labels: { a: "`|<b>\\n# c" }',
      ),
    );
    expect(text).toContain('**\\[x\\]\\(command\\:y\\)**');
    expect(text).toContain('| `` `\\|<b> # c `` |');
  });
});

describe('inlay hints', () => {
  test('show what each action prints, in the selected environment', async () => {
    const workspace = await open(
      withValues('- a: {{ .Values.domain }}:{{ add 79 .Values.replicas }}'),
    );
    const ask = () => workspace.ask('inlayHint', { range: everything });
    expect(await ask()).toMatchObject([
      { label: 'dev.example.com', position: { line: 10, character: 31 } },
      { label: '80' },
    ]);
    await workspace.select('prod');
    expect(await ask()).toMatchObject([{ label: 'example.com' }, { label: '82' }]);
  });

  test.each([
    ['x{{ range .Values.workers }}{{ .queue }}{{ end }}', ['orders, mail']],
    ['{{ exec "git" (list) }}', ['<unknown>']],
    ['{{ repeat 99 "a" }}', [`${'a'.repeat(39)}…`]],
    ['x{{ if false }}{{ add 1 1 }}{{ end }}{{ $a := 1 }}{{`b`}}', []],
    ['{{ .Values.absent }} {{ add 1 1 }} {{ .Values.', ['2']],
  ])('%s', async (action, expected) =>
    expect(await hints(withValues(`- a: ${action}`))).toEqual(expected),
  );

  test('in a values template cover its releases', async () => {
    const state =
      'releases:\n  - { name: a, chart: r/c, values: [v.gotmpl] }\n  - { name: b, chart: r/c, values: [v.gotmpl] }';
    expect(await hints({ 'v.gotmpl': 'n: {{ .Release.Name }}', 'helmfile.yaml': state })).toEqual([
      'a, b',
    ]);
  });

  test('can be turned off', async () => {
    expect(
      await hints(withValues('- a: {{ add 1 1 }}'), { settings: { inlayHints: false } }),
    ).toEqual([]);
  });
});

describe('no feature shows a secret', () => {
  test.each([
    'a: {{ .Values.db.password }}',
    'a: {{ $p := .Values.db.password }}{{ $p | lower }}',
    'a: {{ .Values | get "db.password" | quote }}',
    'a: {{ toJson .Values.db | quote }}',
    'a: {{ .Values.db | quote }}',
    'a: x{{ range .Values.db }}{{ . }}{{ end }}',
    'a: {{ values .Values.db | join "" }}',
    'a: {{ tpl "{{ .Values.db.password }}" . }}',
    'a: {{ toYaml .Values.db | nindent 10 }}',
    'token: {{ print "hun" "ter2" }}',
    'a: {{ env "FROM_OS" }}',
    'a: {{ $e := dict "k" (requiredEnv "FROM_OS") }}{{ $e.k }}',
  ])('%s', async (line) => {
    const { client, file, text, entry } = await open(withValues(`- ${line}`));
    const { releases } = await client.request('helmfile/deployment', { entry });
    const offsets = [...line].map((_, index) => text.indexOf(line) + index);
    const answers = await Promise.all([
      client.at('inlayHint', file, 0, { range: everything }),
      client.request('helmfile/renderedState', { file }),
      client.request('helmfile/effectiveValues', { entry, release: releases[0].key }),
      ...offsets.map((offset) => client.at('hover', file, offset)),
      ...offsets
        .filter((offset) => /[.$"]/.test(text[offset - 1]))
        .map((offset) => client.at('completion', file, offset)),
    ]);
    expect(JSON.stringify(answers)).toContain('********');
    expect(JSON.stringify(answers)).not.toMatch(new RegExp(`hunter2|${FROM_OS}`));
  });

  test.each([
    '- a: {{ .Release.$0 }}',
    '- a: {{ (first .Values.env).val$0ue }}',
    '- a: {{ toJ$0son .Release }}',
  ])('in a values template: %s', async (line) => {
    const { ask } = await open({
      'helmfile.yaml.gotmpl': lines(
        'values: [{ env: [{ name: DB_PASSWORD, value: hunter2 }] }]',
        'releases:',
        '  - { name: a, chart: r/c, namespace: {{ env "FROM_OS" }}, values: [v.gotmpl] }',
      ),
      'v.gotmpl': `list:\n${line}`,
    });
    const answers = JSON.stringify([
      await ask('completion'),
      await ask('hover'),
      await ask('inlayHint', { range: everything }),
    ]);
    expect(answers).toContain('********');
    expect(answers).not.toMatch(new RegExp(`hunter2|${FROM_OS}`));
  });

  test("in a release's own fields", async () => {
    const text = lines(
      'releases:',
      '  - name: a$0pp',
      '    chart: r/c',
      '    namespace: {{ env "FROM_OS" }}',
      '    kubeContext: {{ env "FROM_OS" }}',
      '    version: {{`"{{ env \'FROM_OS\' }}"` | replace "\'" "`" }}',
      '    labels: { token: hunter2 }',
      '    values: [v.gotmpl]',
    );
    const { client, ask, entry } = await open({
      'helmfile.yaml.gotmpl': text,
      'v.gotmpl': 'a: {{ .Release.Namespace }}',
    });
    const { releases } = await client.request('helmfile/deployment', { entry });
    const answers = [
      await ask('hover'),
      await client.request('workspace/symbol', { query: '' }),
      await client.request('helmfile/explainSelector', {
        entry,
        selectors: ['token=a,namespace=b'],
      }),
      await client.request('helmfile/effectiveValues', { entry, release: releases[0].key }),
    ];
    for (const answer of answers.map((one) => JSON.stringify(one))) {
      expect(answer).toContain('********');
      expect(answer).not.toMatch(new RegExp(`hunter2|${FROM_OS}`));
    }
  });
});

describe('inactive branches', () => {
  const inactive = async ({ client, file, textAt }) =>
    (await client.request('helmfile/inactiveRanges', { file })).map(textAt);

  test('follow the environment, and can be turned off', async () => {
    const files = withValues(
      '{{ if eq .Environment.Name "dev" }}',
      '- a: dev',
      '{{ else }}',
      '- a: other',
      '{{ end }}',
    );
    const workspace = await open(files);
    expect(await inactive(workspace)).toEqual(['- a: other']);
    await workspace.select('prod');
    expect(await inactive(workspace)).toEqual(['- a: dev']);
    expect(await inactive(await open(files, { settings: { dimInactiveBranches: false } }))).toEqual(
      [],
    );
  });

  test.each([
    ['{{ if false }}a{{ else if true }}b{{ else }}c{{ end }}', ['a', 'c']],
    ['{{ range list }}a{{ else }}b{{ end }}', ['a']],
    ['{{ range list true false }}{{ if . }}a{{ else }}b{{ end }}{{ end }}', []],
    ['{{ if exec "x" (list) }}a{{ else }}b{{ end }}', []],
    ['{{ if .Values.absent }}a{{ else }}b{{ end }}', []],
  ])('%s', async (text, expected) =>
    expect(await inactive(await open(withValues(`- a: ${text}`)))).toEqual(expected),
  );

  test('leave alone what any release takes', async () => {
    const files = {
      'v.gotmpl':
        'a: {{ if eq .Release.Name "a" }}1{{ else if eq .Release.Name "b" }}2{{ else }}3{{ end }}',
      'helmfile.yaml':
        'releases:\n  - { name: a, chart: r/c, values: [v.gotmpl] }\n  - { name: b, chart: r/c, values: [v.gotmpl] }',
    };
    expect(await inactive(await open(files))).toEqual(['3']);
  });
});

test('the rendered state holds every part, maps back to its source and follows edits', async () => {
  const { client, file, textAt } = await open(
    withEnvironments(
      'releases:',
      '{{- range .Values.workers }}',
      '  - name: {{ .queue }}',
      '    chart: {{ exec "x" (list) }}',
      '{{- end }}',
    ),
  );
  const { text, mappings } = await client.request('helmfile/renderedState', { file });
  expect(text.split('---\n')[1]).toBe(
    lines(
      'releases:',
      '  - name: orders',
      '    chart: <unknown>',
      '  - name: mail',
      '    chart: <unknown>',
    ),
  );
  const sourceOf = (word) =>
    textAt(mappings.find(({ end }) => end > text.indexOf(word)).source.range);
  expect([sourceOf('mail'), sourceOf('prod:')]).toEqual(['{{ .queue }}', '  prod:\n']);
  await client.replace(file, 'namespace: {{ upper "a" }}');
  expect((await client.request('helmfile/renderedState', { file })).text).toBe('namespace: A');
});

test('the rendered state keeps the keys of the secrets that it masks', async () => {
  const { client, file } = await open(withValues('- {{ toYaml .Values.db | nindent 8 }}'));
  const { text } = await client.request('helmfile/renderedState', { file });
  expect(text).toContain('host: db.local\n        password: ********\n');
});

test('Explain Selector gives a reason for every release', async () => {
  const { client, entry } = await open({
    'helmfile.yaml': lines(
      'helmfiles:',
      '  - { path: sub.yaml, selectors: [] }',
      'releases:',
      '  - { name: db, chart: r/c, labels: { tier: data } }',
      '  - { name: api, chart: r/c, labels: { tier: web } }',
    ),
    'sub.yaml': 'releases:\n  - { name: far, chart: r/c }',
  });
  const explain = (...selectors) =>
    client.request('helmfile/explainSelector', { entry, selectors });
  expect((await explain('tier=web,team!=x')).split('\n\n').slice(1)).toEqual([
    '1 of 3 releases matches. helmfile would act on 2: see below.',
    lines(
      'far does not match (sub.yaml:2)',
      '  ✗ tier=web: it has no label "tier"',
      '  ✓ team!=x: it has no label "team", which counts as different',
      '  ! helmfile acts on it all the same: the helmfiles entry at helmfile.yaml:2 selects everything, in place of yours.',
    ).trimEnd(),
    expect.stringMatching(/^api matches \(helmfile.yaml:5\)\n {2}✓ tier=web: its tier is "web"/),
    expect.stringMatching(
      /^db does not match \(helmfile.yaml:4\)\n {2}✗ tier=web: its tier is "data"/,
    ),
  ]);
  expect(await explain('tier')).toContain('"tier" has no "="');
});

test('Show Effective Values gives the merged values, each with its origin', async () => {
  const { client, entry } = await open({
    'helmfile.yaml': lines(
      'releases:',
      '  - name: app',
      '    chart: r/c',
      '    values:',
      '      - v.yaml.gotmpl',
      '      - image: { tag: "1.10" }',
      '    set:',
      '      - { name: replicas, value: 3 }',
    ),
    'v.yaml.gotmpl': lines(
      'image:',
      '  name: {{ .Release.Name }}',
      '  tag: old',
      'replicas: 1',
      'ports:',
      '  - { port: 80, note: "a\\nb" }',
    ),
  });
  const { releases } = await client.request('helmfile/deployment', { entry });
  const values = (release) => client.request('helmfile/effectiveValues', { entry, release });
  const text = await values(releases[0].key);
  expect(parse(text)).toEqual({
    image: { name: 'app', tag: '1.10' },
    replicas: 3,
    ports: [{ port: 80, note: 'a\nb' }],
  });
  expect(text).toMatch(
    /name: app +# v.yaml.gotmpl:2\n {2}tag: "1.10" +# helmfile.yaml:6\nreplicas: 3 +# helmfile.yaml:8/,
  );
  await expect(values('gone')).rejects.toThrow('not declared');
});

test('the last of many releases that share a values template still counts', async () => {
  const { client, file } = await open({
    'v.yaml.gotmpl':
      '{{ if eq .Release.Name "app-49" }}\nlast: true\n{{ end }}\n{{ if false }}a{{ end }}',
    'helmfile.yaml.gotmpl': lines(
      'releases:',
      '{{- range until 50 }}',
      '  - { name: app-{{ . }}, chart: r/c, values: [v.yaml.gotmpl] }',
      '{{- end }}',
    ),
  });
  expect(await client.request('helmfile/inactiveRanges', { file })).toMatchObject([
    { start: { line: 3 } },
  ]);
  const { text } = await client.request('helmfile/renderedState', { file });
  expect(text).toMatch(/release app-49\s+last: true/);
});

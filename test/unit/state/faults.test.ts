import { describe, expect, test } from 'vitest';
import { placeOf, releaseValues, type LoadOptions } from '../../../server/src/state';
import { loadTree, releasesOf, textAt, type Tree } from './memory';

/** Each fault's kind, and the text that it points at. */
function faultsIn(tree: Tree, options?: Partial<LoadOptions>): string[] {
  return loadTree(tree, options).faults.map(
    ({ kind, origin }) => `${kind}: ${textAt(tree, origin)}`,
  );
}
const plain = (text: string, more: Tree = {}) => ({ 'helmfile.yaml': text, ...more });
const templated = (text: string, more: Tree = {}) => ({ 'helmfile.yaml.gotmpl': text, ...more });
const needy = '- {name: z, chart: c, needs: [a]}\n';

test('all mistakes come at once', () => {
  const tree = plain(
    `helmfiles: [{path: b.yaml, selectors: ['a=b,c']}, gone.yaml]
releases:
- {name: a, chart: c, needs: [b], wiat: true}
- {name: b, chart: c, needs: [a, nothing], condition: x}
- {name: c}
- {name: d, inherit: [{template: t}]}
`,
    { 'b.yaml': 'releases:\n- {name: e, chart: c}\n- {name: e, chart: d}\n' },
  );
  expect(faultsIn(tree).sort()).toEqual([
    'duplicate-release: e',
    'invalid-condition: x',
    'missing-chart: c',
    'missing-file: gone.yaml',
    'need-cycle: a',
    'schema: wiat',
    'selector-syntax: c',
    'undefined-need: nothing',
    'unknown-template: t',
  ]);
});

describe('one mistake gives one fault', () => {
  test.each<[string, Tree, string]>([
    ['a misspelt chart', plain('releases:\n- {name: a, chrat: c}\n'), 'schema: chrat'],
    ['a misspelt name', plain(`releases:\n- {nmae: a, chart: c}\n${needy}`), 'schema: nmae'],
    [
      'a misspelt inherit',
      plain('templates: {t: {chart: c}}\nreleases:\n- {name: a, inherits: [{template: t}]}\n'),
      'schema: inherits',
    ],
    [
      'misspelt templates',
      plain('template: {t: {chart: c}}\nreleases:\n- {name: a, inherit: [{template: t}]}\n'),
      'schema: template',
    ],
    [
      'misspelt environments',
      templated(
        'enviroments: {default: {values: [{x: a}]}}\n---\nreleases:\n- name: {{ .Values.x }}\n  chart: c\n',
      ),
      'schema: enviroments',
    ],
    ['a chart that is a list', plain('releases:\n- {name: a, chart: [c]}\n'), 'schema: [c]'],
    [
      'a missing values file',
      templated(
        'values: [v.yaml]\n---\nreleases:\n- name: {{ .Values.x.y }}\n  chart: c\n  condition: x.enabled\n',
      ),
      'missing-file: v.yaml',
    ],
    [
      'a missing base',
      plain(`bases: [b.yaml]\nreleases:\n- {name: b, inherit: [{template: t}]}\n${needy}`),
      'missing-file: b.yaml',
    ],
    [
      'a missing key',
      templated(`releases:\n- name: {{ .Values.x }}\n  chart: c\n${needy}`),
      'template: x',
    ],
    [
      'a missing key in a loop',
      templated(
        'releases:\n{{ range until 3 }}\n- name: a{{ . }}\n  chart: {{ $.Values.x }}\n{{ end }}\n',
      ),
      'template: x',
    ],
    [
      'a typo in a loop',
      templated(
        'releases:\n{{ range until 3 }}\n- {name: a{{ . }}, chart: c, wiat: true}\n{{ end }}\n',
      ),
      'schema: wiat',
    ],
    [
      'a fault in a shared template',
      plain(
        "templates: {t: {chart: '{{ .Values.x }}'}}\ndefaultInherit: t\nreleases: [{name: a}, {name: b}]\n",
      ),
      'template: x',
    ],
    [
      'a fault in an escaped field',
      templated(
        'releases:\n- name: a\n  chart: c\n  values:\n  - v/{{`{{ .Release.Nmae }}`}}.yaml\n',
      ),
      'template: Nmae',
    ],
    [
      'an action in plain YAML',
      plain('releases:\n- name: {{ .Values.x }}\n  chart: {{ .Values.y }}\n'),
      'template-in-plain-yaml: {{ .Values.x }}',
    ],
    [
      'a loop in plain YAML',
      plain('releases:\n{{ range .Values.x }}\n- name: a\n  chart: c\n{{ end }}\n'),
      'template-in-plain-yaml: {{ range .Values.x }}',
    ],
    [
      'an action with quotes in plain YAML',
      plain('releases:\n- name: "{{ env "A" }}"\n  chart: c\n'),
      'template-in-plain-yaml: {{ env "A" }}',
    ],
  ])('%s', (_, tree, expected) => {
    expect(faultsIn(tree)).toEqual([expected]);
  });

  test('broken syntax spoils neither other releases nor other parts', () => {
    const tree = plain(
      `helmDefaults: {wiat: true}\n---\nreleases:\n- {name: y}\n- name: a\n  nee\n${needy}- {name: x, chart: c, wiat: true}\n`,
    );
    expect(
      loadTree(tree)
        .faults.map(({ kind }) => kind)
        .sort(),
    ).toEqual(['missing-chart', 'schema', 'schema', 'yaml']);
  });
});

test('overrides that lose are noted with their winners', () => {
  const tree = plain(`helmDefaults: {wait: true}
repositories: [{name: first}]
---
helmDefaults: {wait: no}
repositories: [{name: second}]
commonLabels: {team: common}
templates: {t: {timeout: 5}}
releases:
- {name: a, chart: c, timeout: 0, labels: {team: own, name: other}, inherit: [{template: t}]}
`);
  const { lostOverrides } = loadTree(tree).visits[0]!.state;
  expect(
    lostOverrides
      .map(
        ({ kind, origin, winner }) => `${kind}: ${textAt(tree, origin)} < ${textAt(tree, winner)}`,
      )
      .sort(),
  ).toEqual([
    'label: other < a',
    'label: own < common',
    'replaced-list: repositories < repositories',
    'zero-value: 0 < 5',
    'zero-value: no < true',
  ]);
});

describe('origins', () => {
  test('each effective field and value knows where it is written', () => {
    const tree = plain(
      'bases: [b.yaml]\nenvironments: {default: {kubeContext: env, values: [v.yaml]}}\n---\nreleases:\n- {name: a, inherit: [{template: t}]}\n',
      {
        'b.yaml': 'templates: {t: {chart: r/c}}\nvalues: [{db: {host: low, port: 1}}]\n',
        'v.yaml': '# é😀\r\ndb:\r\n  host: high\r\n',
      },
    );
    const { state } = loadTree(tree).visits[0]!;
    const [release] = state.releases;
    const db = state.values.get('db') as Map<string, never>;
    const origins = [
      release!.chart,
      release!.kubeContext,
      placeOf(db, 'host'),
      placeOf(db, 'port'),
    ];
    expect(origins.map((each) => textAt(tree, each?.origin))).toEqual(['r/c', 'env', 'high', '1']);
  });

  test('a release whose name a partial supplies is declared at its own item', () => {
    const tree = templated('releases:\n- name: {{ include "n" . }}\n  chart: c\n', {
      '_n.tpl': '{{ define "n" }}a{{ end }}',
    });
    expect(releasesOf(loadTree(tree))[0]!.declaration.file).toBe('/w/helmfile.yaml.gotmpl');
  });

  test('what derives from an OS variable stays sensitive through values and .Release', () => {
    const tree = templated(
      'values: [{v: {{ env "A" }} }]\n---\nreleases:\n- name: a\n  chart: c\n  namespace: {{ env "B" }}\n  values: [v.gotmpl]\n',
      {
        'v.gotmpl': 'a: {{ .Values.v }}\nb: {{ .Release.Namespace }}\nc: {{ .Release.Name }}\n',
      },
    );
    const loaded = loadTree(tree, { variables: { A: 'first', B: 'second' } });
    const { values } = releaseValues(loaded, loaded.visits[0]!.state, releasesOf(loaded)[0]!);
    expect([...values.keys()].map((key) => placeOf(values, key)?.sensitive)).toEqual([
      true,
      true,
      false,
    ]);
  });
});

describe('other versions of helmfile, as their source reads', () => {
  const old = plain(
    'environments: {default: {values: [{x: a}]}}\ncontext: k\nreleases:\n- name: {{ .Values.x }}\n  chart: c\n',
  );

  test('a 0.x renders plain YAML twice, and what 1.x refuses stops nothing', () => {
    const loaded = loadTree(old, { helmfileVersion: '0.171.0' });
    expect(releasesOf(loaded).map(({ id }) => id)).toEqual(['k//a']);
    expect(loaded.faults.map(({ kind, stops }) => `${kind} ${stops}`)).toEqual([
      'environments-with-releases nothing',
      'template-in-plain-yaml nothing',
      'schema nothing',
    ]);
  });

  test('1.7 has conditionTemplate, and hands on what `inherits` names', () => {
    const loaded = loadTree(
      plain(
        'environments: {default: {values: [{x: a}]}}\ntemplates: {t: {chart: c}}\ncommonLabels: {k: v}\nhelmfiles: [{path: b.yaml, inherits: [templates, environments]}]\n',
        {
          'b.yaml':
            "releases:\n- {name: '{{ .Values.x }}', conditionTemplate: '{{ false }}', inherit: [{template: t}]}\n",
        },
      ),
    );
    expect(loaded.faults).toEqual([]);
    expect(releasesOf(loaded)).toMatchObject([{ id: 'a', enabled: false }]);
    expect(releasesOf(loaded)[0]!.labels.has('k')).toBe(false);
  });
});

test('keys such as __proto__ are ordinary data', () => {
  const loaded = loadTree(
    plain(
      'values: [{__proto__: {constructor: a}}]\ntemplates: {__proto__: {chart: c}}\nreleases:\n- {name: \'{{ .Values.__proto__.constructor }}{{ env "toString" }}\', labels: {__proto__: x}, inherit: [{template: __proto__}]}\n',
    ),
  );
  expect(loaded.faults).toEqual([]);
  expect(releasesOf(loaded)[0]!.labels.get('__proto__')?.value).toBe('x');
  expect(releasesOf(loaded)[0]!.id).toBe('a');
});

describe('limits', () => {
  const kindsIn = (tree: Tree) => loadTree(tree).faults.map(({ kind }) => kind);
  const numbered = (count: number, text: (index: number) => string) =>
    Object.fromEntries(Array.from({ length: count }, (_, index) => [`${index}.yaml`, text(index)]));

  test('files that include each other', () => {
    const loaded = loadTree(
      plain('helmfiles: [b.yaml]\n', { 'b.yaml': 'helmfiles: [helmfile.yaml]\n' }),
    );
    expect(loaded.faults).toMatchObject([
      { kind: 'include-cycle', files: ['/w/helmfile.yaml', '/w/b.yaml', '/w/helmfile.yaml'] },
    ]);
  });

  test('recursion whose values never repeat', () => {
    const next = (file: string) =>
      `helmfiles: [{path: ${file}, values: [{n: {{ .Values | get "n" 0 | add1 }} }]}]\n`;
    expect(
      kindsIn(templated(next('b.gotmpl'), { 'b.gotmpl': next('helmfile.yaml.gotmpl') })),
    ).toEqual(['limit']);
  });

  test('includes that double at each level', () => {
    const levels = numbered(30, (index) =>
      index < 29 ? `helmfiles: [${index + 1}.yaml, ${index + 1}.yaml]\n` : 'releases: []\n',
    );
    expect(kindsIn(plain('helmfiles: [0.yaml]\n', levels))).toEqual(['limit']);
  });

  test('templates that double at each level', () => {
    const templates = Array.from(
      { length: 40 },
      (_, index) => `  t${index + 1}: {inherit: [{template: t${index}}, {template: t${index}}]}\n`,
    );
    expect(
      kindsIn(
        plain(
          `templates:\n  t0: {needs: []}\n${templates.join('')}releases:\n- {name: a, chart: c, inherit: [{template: t40}]}\n`,
        ),
      ),
    ).toEqual(['limit']);
  });

  test('a base that is named again and again', () => {
    const base = `releases:\n${'- {}\n'.repeat(1000)}`;
    expect(kindsIn(plain(`bases:\n${'- b.yaml\n'.repeat(1000)}`, { 'b.yaml': base }))).toEqual([
      'limit',
    ]);
  });

  test('too many parts', () => {
    expect(kindsIn(plain('helmDefaults: {}\n---\n'.repeat(3000)))).toEqual(['limit']);
  });

  test('a long chain of needs is no trouble', () => {
    const releases = Array.from(
      { length: 12_000 },
      (_, index) => `- {name: r${index}, chart: c, needs: [r${(index + 1) % 12_000}]}\n`,
    );
    expect(kindsIn(plain(`releases:\n${releases.join('')}`))).toEqual(['need-cycle']);
  });

  test('a glob with many stars is no trouble', () => {
    expect(
      kindsIn(plain(`helmfiles: ['${'*a'.repeat(40)}b']\n`, { ['a'.repeat(200)]: '' })),
    ).toEqual(['missing-file']);
  });
});

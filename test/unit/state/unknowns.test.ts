import { describe, expect, test } from 'vitest';
import { listReleases, load, releaseValues, selectReleases } from '../../../server/src/state';
import { Unknown } from '../../../server/src/template';
import { loadTree, memoryFiles, releasesOf, type Tree } from './memory';

const exec = 'exec "git" (list)';
const templated = (text: string, more: Tree = {}) =>
  loadTree({ 'helmfile.yaml.gotmpl': text, ...more });
const unknownFields = (loaded) =>
  Object.fromEntries(
    releasesOf(loaded).map(({ name, unknowns }) => [
      name.value,
      unknowns.map(({ field }) => field),
    ]),
  );
const faultsOf = (loaded) => loaded.faults.map(({ kind, stops }) => `${kind} ${stops}`);
/** A last part with one label for each of the expressions. */
const show = (...expressions: string[]) =>
  `---\nreleases:\n- name: a\n  chart: c\n  labels:\n${expressions.map((each, index) => `    l${index}: {{ ${each} }}\n`).join('')}`;
const shown = (loaded) =>
  [...releasesOf(loaded)[0]!.labels]
    .filter(([key]) => /^l\d/.test(key))
    .map(([, { value }]) => value);

describe('an unknown silences only what depends on it', () => {
  test('a typo on the next line is still found', () => {
    const loaded = templated(
      `releases:\n- name: a\n  chart: c\n  version: v{{ ${exec} }}\n  wiat: true\n`,
    );
    expect(faultsOf(loaded)).toEqual(['schema list']);
    expect(unknownFields(loaded)).toEqual({ a: ['version'] });
  });

  test('list prints <unknown>, and says why', () => {
    const listing = listReleases(
      templated(
        `releases:\n- name: a\n  chart: c\n  version: v{{ ${exec} }}\n  installed: {{ ${exec} }}\n`,
      ),
      [],
    );
    expect(listing.rows).toMatchObject([
      { name: 'a', version: '<unknown>', installed: '<unknown>', enabled: true },
    ]);
    expect(listing.unknowns[0]?.reason).toContain('git');
  });

  test('in the second pass of a plain file', () => {
    const loaded = loadTree({
      'helmfile.yaml': `releases:\n- {name: a, chart: c, namespace: '{{ ${exec} }}', labels: {n: '{{ .Release.Namespace }}'}}\n`,
    });
    expect(unknownFields(loaded)).toEqual({ a: ['namespace', 'labels'] });
    expect(selectReleases(loaded, ['name=a']).reached).toHaveLength(1);
    expect(selectReleases(loaded, ['n=x'])).toMatchObject({
      reached: [],
      undecided: [{ id: '<unknown>/a' }],
    });
    expect(selectReleases(loaded, ['n=x,name=b']).undecided).toEqual([]);
  });

  test('a need is undefined unless an unknown may be its target', () => {
    const loaded = templated(
      `releases:\n- {name: a, chart: c, needs: [n/b, n/z]}\n- name: b\n  chart: c\n  namespace: {{ ${exec} }}\n`,
    );
    expect(loaded.faults).toMatchObject([{ kind: 'undefined-need', id: 'n/z' }]);
  });
});

test('needs still resolve in a context that is unknown but shared', () => {
  const loaded = templated(
    `helmDefaults:\n  kubeContext: {{ ${exec} }}\nreleases:\n- {name: a, chart: c}\n- {name: b, chart: c, needs: [a, typo]}\n`,
  );
  expect(releasesOf(loaded)[1]!.needs[0]!.targets).toEqual([releasesOf(loaded)[0]]);
  expect(loaded.faults).toMatchObject([{ kind: 'undefined-need', written: 'typo' }]);
});

test.each([
  [
    'inline values',
    `releases:\n- name: a\n  chart: c\n  values:\n  - {{ ${exec} | nindent 4 }}\n  - a: 1\n`,
  ],
  ['an anchor', `templates:\n{{ ${exec} }}\nreleases:\n- name: a\n  <<: *t\n`],
  ['a release', `releases:\n- {{ ${exec} | nindent 2 }}\n- name: a\n  chart: c\n`],
])('unknown lines may hold %s', (_, text) => {
  const loaded = templated(text);
  expect(loaded.faults).toEqual([]);
  expect(releaseValues(loaded, loaded.roots[0]!.state, releasesOf(loaded)[0]!).faults).toEqual([]);
});

describe('under an unknown condition', () => {
  test('releases may be present, and the two sides are no twins', () => {
    const loaded = templated(`releases:
{{ if ${exec} }}
- name: a
  chart: c
{{ else }}
- name: a
  chart: d
{{ end }}
- name: b
  chart: c
  needs: [a]
`);
    expect(releasesOf(loaded).map(({ unknowns }) => unknowns.map(({ field }) => field))).toEqual([
      ['presence'],
      ['presence'],
      [],
    ]);
    expect(loaded.faults).toEqual([]);
    expect(listReleases(loaded, []).exitCode).toBe(0);
  });

  test('a field is unknown, and the others are not', () => {
    const loaded = templated(`releases:
- name: a
  chart: c
{{ if ${exec} }}
  namespace: p
{{ else }}
  namespace: q
{{ end }}
  needs:
{{ if ${exec} }}
  - nothing
{{ end }}
`);
    expect(unknownFields(loaded)).toEqual({ a: ['namespace', 'needs'] });
    expect(faultsOf(loaded)).toEqual(['undefined-need nothing']);
  });

  test('a sub-helmfile may be present, and its faults stop nothing', () => {
    const loaded = templated(
      `helmfiles:\n{{ if ${exec} }}\n- b.yaml\n- missing.yaml\n{{ end }}\n`,
      { 'b.yaml': 'releases:\n- name: b\n' },
    );
    expect(unknownFields(loaded)).toEqual({ b: ['presence'] });
    expect(faultsOf(loaded)).toEqual(['missing-chart nothing', 'missing-file nothing']);
  });

  test('a release made from a key may be present', () => {
    const loaded = templated(
      `values:\n- apps:\n    a: 1\n{{ if ${exec} }}\n    b: 1\n{{ end }}\n---\nreleases:\n{{ range $name, $_ := .Values.apps }}\n- name: {{ $name }}\n  chart: c\n{{ end }}\n`,
    );
    expect(unknownFields(loaded)).toEqual({ a: [], b: ['presence'] });
  });

  test('a values file makes only its own keys unknown', () => {
    const loaded = templated(
      `values:\n- {a: 1, b: 1}\n{{ if ${exec} }}\n- v.yaml\n{{ end }}\n${show('.Values.a', '.Values.b')}`,
      { 'v.yaml': 'b: 2' },
    );
    expect(shown(loaded)).toEqual(['1', '<unknown>']);
  });
});

describe('a layer of values that cannot be read', () => {
  const layered = (layer: string, files: Tree = {}) =>
    templated(
      `environments:\n  default:\n    ${layer}\nvalues: [{a: 1, db: {host: h, password: p}}]\n${show('.Values.a', '.Values.db.host', '.Values.db.password', '.Values.db.other', '.Values.other.x')}`,
      files,
    );
  const unknown = '<unknown>';

  test.each([
    [
      'an opaque secrets file',
      'secrets: [s.yaml]',
      { 's.yaml': 'GITCRYPT' },
      Array(5).fill(unknown),
    ],
    [
      'HCL',
      'values: [v.hcl]',
      { 'v.hcl': 'locals {\n a = 2\n}\nvalues {\n db = { a = "}" }\n}' },
      ['1', unknown, unknown, unknown, unknown],
    ],
    ['a remote file', 'values: ["https://example.com/v.yaml"]', {}, Array(5).fill(unknown)],
  ])('%s has no missing keys, and hides what it may override', (_, layer, files, expected) => {
    const loaded = layered(layer, files);
    expect(loaded.faults).toEqual([]);
    expect(shown(loaded)).toEqual(expected);
  });

  test('it stays unknown when a parent hands its values on', () => {
    const loaded = templated(
      `environments: {default: {secrets: [s.yaml]}}\nvalues: [{a: 1}]\n---\nhelmfiles:\n- path: c.yaml.gotmpl\n  values:\n  - {{ toYaml .Values | nindent 4 }}\n`,
      {
        's.yaml': 'token: "ENC[x]"\nsops: {mac: x}',
        'c.yaml.gotmpl': `values: [{own: 2}]\n${show('.Values.a', '.Values.own', '.Values.token')}`,
      },
    );
    expect(loaded.faults).toEqual([]);
    expect(shown(loaded)).toEqual(['1', '2', unknown]);
  });

  test('a condition on it is undecided', () => {
    const loaded = loadTree({
      'helmfile.yaml':
        'values: ["s3://b/v.yaml"]\nreleases:\n- {name: a, chart: c, condition: a.enabled}\n',
    });
    expect(listReleases(loaded, []).rows).toMatchObject([{ enabled: '<unknown>' }]);
  });
});

test('a remote base is a gap that may hold environments, templates and releases', () => {
  const loaded = loadTree(
    {
      'helmfile.yaml':
        'bases: ["git::https://example.com/r.git@b.yaml"]\nreleases:\n- {name: a, inherit: [{template: t}], needs: [z]}\n',
    },
    { environment: 'prod' },
  );
  expect(loaded.faults).toEqual([]);
  expect(loaded.unknownContent).toHaveLength(1);
  expect(unknownFields(loaded).a).toContain('chart');
});

test('generated releases are a gap', () => {
  const loaded = templated(`releases:\n- {name: a, chart: c, needs: [z]}\n{{ ${exec} }}\n`);
  expect(loaded).toMatchObject({ faults: [], unknownContent: [{}] });
  expect(unknownFields(loaded)).toEqual({ a: [] });
});

test("a ref+ in a release's values is unknown", () => {
  const loaded = loadTree({
    'helmfile.yaml': 'releases:\n- {name: a, chart: c, values: [{s: "ref+vault://x", t: 1}]}\n',
  });
  const { values } = releaseValues(loaded, loaded.visits[0]!.state, releasesOf(loaded)[0]!);
  expect([...values.values()]).toEqual([expect.any(Unknown), 1n]);
});

test('in Restricted Mode, variables and outside files are unknown rather than missing', () => {
  const inside = memoryFiles({
    'helmfile.yaml.gotmpl': `helmfiles: [../x.yaml, '../*.yaml']\n${show('requiredEnv "A"', 'readFile "/etc/x"')}`,
  });
  const isOutside = (path: string) => !path.startsWith('/w');
  const files = {
    ...inside,
    stat: (path) => (isOutside(path) ? 'hidden' : inside.stat(path)),
    read: (path) => (isOutside(path) ? { problem: 'hidden' } : inside.read(path)),
  };
  const loaded = load({ files, cwd: '/w' });
  expect(loaded.faults).toEqual([]);
  expect(loaded.unknownContent).toHaveLength(2);
  expect(shown(loaded)).toEqual(['<unknown>', '<unknown>']);
});

import { describe, expect, test } from 'vitest';
import { lines } from '../features/fixture';
import { environments, web } from './cases';
import { chart, useEditing } from './fixture';

const open = useEditing();
const api = (...more: string[]) => web(...more).replace('web', 'a$0pi');
const byName = ['missingFileHandler: Warn', 'values: ["values/{{ .Release.Name }}.yaml"]'];

describe('renaming a release', () => {
  test('renames the files that it finds by its name, in every environment', async () => {
    const workspace = await open({
      'helmfile.yaml':
        environments +
        api(
          'missingFileHandler: Warn',
          'values:',
          '  - values/{{ .Release.Name }}.yaml',
          '  - "{{ .Environment.Name }}/{{ .Release.Name }}/*.yaml"',
        ) +
        lines('  - { name: job, chart: ./chart, values: [values/api.yaml] }'),
      'values/api.yaml': 'a: 1',
      'prod/api/big.yaml': 'b: 2',
      ...chart,
    });
    expect(await workspace.rename('gate')).toEqual({
      'helmfile.yaml': workspace.texts['helmfile.yaml'].replaceAll('api', 'gate'),
      'values/api.yaml': null,
      'values/gate.yaml': 'a: 1',
      'prod/api/big.yaml': null,
      'prod/gate/big.yaml': 'b: 2',
    });
    expect(workspace.messages()).toHaveLength(1);
  });

  test('renames a local chart that it finds by its name', async () => {
    const workspace = await open({
      'helmfile.yaml': api().replace('./chart', '"./charts/{{ .Release.Name }}"'),
      'charts/api/Chart.yaml': chart['chart/Chart.yaml'],
    });
    expect(Object.keys(await workspace.rename('gate'))).toContain('charts/gate');
  });

  test('reaches a name that is written in a template', async () => {
    const workspace = await open({
      'helmfile.yaml': lines(
        'templates:',
        '  t: { name: api, chart: ./chart }',
        'releases:',
        '  - inherit: [template: t]',
        '  - { name: web, chart: ./chart, needs: [a$0pi] }',
      ),
      ...chart,
    });
    expect(await workspace.rename('gate')).toEqual({
      'helmfile.yaml': workspace.texts['helmfile.yaml'].replaceAll('api', 'gate'),
    });
  });

  test('says which values and fields follow the name, and shows no value', async () => {
    const workspace = await open({
      'helmfile.yaml': api('namespace: "{{ .Release.Name }}"', 'values: [v.yaml.gotmpl]'),
      'v.yaml.gotmpl': 'db: { password: "hunter2-{{ .Release.Name }}" }\nport: 1',
      ...chart,
    });
    await workspace.rename('gate');
    expect(workspace.messages()[1]).toBe(
      'This also changes the namespace and the value db.password of "gate".',
    );
  });

  test('warns of the same name in another entry', async () => {
    const files = { 'a/helmfile.yaml': api(), 'b/helmfile.yaml': web() };
    const workspace = await open(files);
    await workspace.rename('web');
    expect(workspace.messages()[1]).toContain('b/helmfile.yaml:2 declares "web" too');
  });

  const two = { 'helmfile.yaml': 'helmfiles: [a.yaml, b.yaml]' };
  const needing = (name: string) =>
    lines('bases: [base.yaml]', '---', 'releases:') +
    lines(`  - { name: ${name}, chart: ./chart }`, '  - { name: web, inherit: [template: t] }');
  const base = { 'base.yaml': 'templates:\n  t: { chart: ./chart, needs: [api] }' };

  test.each([
    [
      'a need in a base that means a release of each sub-helmfile',
      { ...two, 'a.yaml': needing('a$0pi'), 'b.yaml': needing('api'), ...base },
      'gate',
      /"api" at base.yaml:2 means two releases, at [ab].yaml:4 and [ab].yaml:4/,
    ],
    [
      'the same, for two entries',
      {
        'a/helmfile.yaml': needing('a$0pi').replace('base.', '../base.'),
        'b/helmfile.yaml': needing('api').replace('base.', '../base.'),
        ...base,
      },
      'gate',
      /means two releases/,
    ],
    [
      'a name that another sub-helmfile has',
      { ...two, 'a.yaml': api(), 'b.yaml': web() },
      'web',
      /taken, at b.yaml:2/,
    ],
    ['null', { 'helmfile.yaml': api() }, 'null', /not read null as a string/],
    ['a number', { 'helmfile.yaml': api() }, '1e3', /as a string/],
    [
      'a name whose values file is there already',
      { 'helmfile.yaml': api(...byName), 'values/api.yaml': 'a: 1', 'values/gate.yaml': 'a: 2' },
      'gate',
      /would read values\/gate.yaml/,
    ],
    [
      'a file that a namesake finds by the name too',
      {
        ...two,
        'a.yaml': api(...byName),
        'b.yaml': api('namespace: b', ...byName).replace('$0', ''),
        'values/api.yaml': 'a: 1',
      },
      'gate',
      /"b\/api" would lose values\/api.yaml/,
    ],
    [
      'a name that state values are looked up by',
      {
        'helmfile.yaml': lines('values: [{ api: 1 }]', '---') + api('values: [v.yaml.gotmpl]'),
        'v.yaml.gotmpl': 'a: {{ .Values | get .Release.Name }}',
      },
      'gate',
      /would cause a problem in v.yaml.gotmpl/,
    ],
    [
      'a name that a selector would pick up',
      {
        'helmfile.yaml': 'helmfiles: [{ path: a.yaml, selectors: [name=gate, name=web] }]',
        'a.yaml': api() + lines('  - { name: web, chart: ./chart }'),
      },
      'gate',
      /whether "api" is deployed/,
    ],
    [
      "a name that the chart's is made from",
      { 'helmfile.yaml': api().replace('./chart', '"oci://example.com/{{ .Release.Name }}"') },
      'gate',
      /the chart of "api"/,
    ],
  ])('refuses %s', async (_, files, name, message) => {
    await expect((await open({ ...files, ...chart })).rename(name)).rejects.toThrow(message);
  });
});

test('renaming a template reaches an `inherit` without braces', async () => {
  const text = lines('templates:', '  o$0ld: { wait: true }') + web('inherit: [ template: old ]');
  const workspace = await open({ 'helmfile.yaml': text, ...chart });
  expect((await workspace.rename('new'))['helmfile.yaml']).not.toContain('old');
});

describe('in an editor that cannot rename files', () => {
  const openPlainly = useEditing({ initialize: { capabilities: {} } });

  test('a rename that needs it is refused', async () => {
    const workspace = await openPlainly({
      'helmfile.yaml': api(...byName),
      'values/api.yaml': '',
      ...chart,
    });
    await expect(workspace.rename('gate')).rejects.toThrow('values/api.yaml must be renamed too');
  });
});

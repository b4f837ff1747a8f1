import { describe, expect, test } from 'vitest';
import { itemsOf, preselected } from '../../../client/src/commands/choosing/environment-items';
import { clientStateOf } from '../../../server/src/lsp/configuration';
import { discoverEnvironments } from '../../../server/src/state';
import { memoryFiles } from '../state/memory';
import { serve, state } from './harness';

const entry = 'helmfile.yaml.gotmpl';
const needsValue = `---\n${state('"{{ .Values.name }}"')}`;
const named = '{values: [{name: a}]}';
const discover = (text, more = {}) =>
  discoverEnvironments({
    files: memoryFiles({ [entry]: text, ...more }),
    cwd: '/w',
    variables: {},
  });
const when = (name) => `if eq .Environment.Name "${name}"`;

test.each([
  [
    'an else',
    `environments:\n{{ ${when('default')} }}\n  default: ${named}\n{{ else }}\n  a:\n  b:\n{{ end }}\n`,
    ['default', 'a', 'b'],
  ],
  [
    'a chain',
    `environments:\n{{ ${when('a')} }}\n  a:\n{{ else ${when('b')} }}\n  b:\n{{ else }}\n  c:\n{{ end }}\n`,
    ['c', 'a', 'b'],
  ],
  [
    'a variable',
    `{{ $e := .Environment.Name }}\nenvironments:\n  a:\n{{ if eq $e "b" }}\n  b:\n{{ end }}\n`,
    ['a', 'b'],
  ],
  [
    'a whole block',
    `{{ if ne .Environment.Name "default" }}\nenvironments:\n  a:\n{{ end }}\nreleases: []\n`,
    ['a'],
  ],
  [
    'a list of names',
    `environments:\n{{ if has .Environment.Name (list "a" "b") }}\n  {{ .Environment.Name }}:\n{{ end }}\n`,
    ['a', 'b'],
  ],
  [
    'the choice of a base',
    `bases:\n{{ ${when('default')} }}\n  - none.yaml\n{{ else }}\n  - real.yaml\n{{ end }}\n`,
    ['a'],
  ],
  ['a branch that is never taken', 'environments:\n  a:\n{{ if false }}\n  b:\n{{ end }}\n', ['a']],
  [
    'a branch beside a key that takes any name',
    `environments:\n{{ ${when('a')} }}\n  a:\n{{ else }}\n  {{ .Environment.Name }}:\n    values: [{}]\n{{ end }}\n{{ ${when('b')} }}{{ end }}\n`,
    ['default', 'a'],
  ],
])('environments under %s', (_, text, checked) => {
  const bases = { 'none.yaml': 'helmDefaults: {}', 'real.yaml': 'environments: {a: }' };
  expect(discover(text, bases).checked).toEqual(checked);
});

describe('a placeholder', () => {
  const withContext = (context) =>
    `environments:\n  default: {kubeContext: "${context}"}\n  prod: ${named}\n  dev: ${named}\n`;
  const guard = `{{ ${when('default')} }}{{ fail "Give -e" }}{{ end }}\n`;

  test.each([
    'INVALID-ENVIRONMENT',
    'do-not-use',
    'none',
    'pleaseSpecifyAnEnvironment',
    'no_such_context',
    '-',
  ])('has the context %s', (context) =>
    expect(discover(withContext(context))).toMatchObject({
      checked: ['prod', 'dev'],
      start: 'dev',
    }),
  );

  test.each([
    'minikube',
    'default',
    'kind-dummy',
    'no-prod',
    'gke_shop_europe-west3_main',
    'k8s',
    '集群',
  ])('does not have the context %s', (context) =>
    expect(discover(withContext(context)).checked).toContain('default'),
  );

  test.each([
    ['a bogus context', withContext('INVALID'), '"INVALID"'],
    ['a call of fail', guard + withContext('minikube'), 'fail'],
  ])('with %s gets one notice, and its errors once it is selected', async (_, head, text) => {
    const { service, diagnostics, codes } = serve({ [entry]: head + needsValue });
    expect(await diagnostics()).toMatchObject([
      { code: 'placeholder-environment', severity: 'information', text },
    ]);
    expect(await service.entries()).toMatchObject([{ environment: 'dev', unused: ['default'] }]);
    service.setClientState({ environments: { [entry]: 'default' } });
    expect(await codes()).toContain(`${entry} template-error`);
  });

  test('is checked where it is the only environment, has values, or fails for more than its name', () => {
    const texts = [
      'environments:\n  default: {kubeContext: INVALID}\n',
      `environments:\n  default: {kubeContext: INVALID, values: [{}]}\n  dev:\n`,
      `{{ if env "CI" }}${guard}{{ end }}\n${withContext('minikube')}`,
    ];
    for (const text of texts) expect(discover(text).checked).toContain('default');
  });
});

describe('the environment to start in', () => {
  const file = (local, other = 'dev') =>
    `environments:\n  local: {values: [${local}]}\n  ${other}: ${named}\n${needsValue}`;
  const started = async (service) => (await service.entries())[0].environment;

  test('is one that loads, unless that is production', async () => {
    const { service } = serve({ [entry]: file('absent.yaml') });
    expect(await service.entries()).toMatchObject([{ environment: 'dev', failing: ['local'] }]);
    expect(await started(serve({ [entry]: file('absent.yaml', 'prod') }).service)).toBe('local');
  });

  test('does not change because of a mistake that is typed', async () => {
    const { service, type } = serve({ [entry]: file('{name: a}') });
    expect(await started(service)).toBe('local');
    type(entry, file('absent.yaml'));
    expect(await started(service)).toBe('local');
  });
});

describe('the setting environments.unchecked', () => {
  const files = { [entry]: `environments:\n  pr-1: {}\n  dev: ${named}\n${needsValue}` };
  const settings = {
    environments: { unchecked: ['pr-*'] },
    rules: { 'chart-not-fetched': 'off' },
  } as const;

  test('hides an environment until it is selected, and follows changes', async () => {
    const { service, codes } = serve(files);
    expect(await codes()).toEqual([`${entry} template-error`]);
    service.setClientState({ settings });
    expect(await codes()).toEqual([]);
    expect(await service.entries()).toMatchObject([
      { environment: 'dev', environments: ['pr-1', 'dev', 'default'] },
    ]);
    service.setClientState({ settings, environments: { [entry]: 'pr-1' } });
    expect(await codes()).toEqual([`${entry} template-error`]);
    service.setClientState({ settings });
    expect(await codes()).toEqual([]);
  });

  test("makes no entry of that environment's sub-helmfile", async () => {
    const parent = `environments: {pr-1: , dev: }\n---\nhelmfiles:\n{{ ${when('pr-1')} }}\n  - a/helmfile.yaml\n{{ end }}\n`;
    const { entries } = serve(
      { [entry]: parent, 'a/helmfile.yaml': state('a') },
      { client: { settings } },
    );
    expect(await entries()).toEqual([entry]);
  });

  test('is read from what a client sends, without items of the wrong type', () => {
    const { settings } = clientStateOf({ settings: { environments: { unchecked: ['a', 1] } } });
    expect(settings.environments).toEqual({ unchecked: ['a'] });
  });
});

test.each([
  ['the current one', 'qa', [], 'qa'],
  ['another where that does not load, and not production', 'qa', ['qa'], 'dev'],
  ['nothing that is not in use', 'qa', ['qa', 'dev', 'prod'], undefined],
])('the picker preselects %s', (_, environment, failing, expected) => {
  const environments = ['default', 'prod', 'qa', 'dev'];
  const summary = { file: 'a', cwd: '.', environments, environment, failing, unused: ['default'] };
  expect(preselected(itemsOf(summary), [summary])?.label).toBe(expected);
});

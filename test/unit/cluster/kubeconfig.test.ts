import { delimiter, join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createClusters } from '../../../client/src/cluster/clusters';
import { kubeconfigFiles } from '../../../client/src/cluster/config/files';
import { proxyFromVariables } from '../../../client/src/cluster/config/proxy';
import { runEnvironment } from '../../../client/src/programs/command';
import { writeFiles } from '../../rig/files';

const files = {
  first: `
current-context: dev
contexts:
  - {name: dev, context: {cluster: shared, namespace: team}}
  - {name: 2024, context: {cluster: bare}}
  - {name: lost, context: {cluster: nowhere}}
clusters:
  - {name: shared, cluster: {server: "https://first.example/"}}
  - {name: bare, cluster: {server: "bare.example:6443", insecure-skip-tls-verify: true}}`,
  second: `
current-context: prod
contexts:
  - {name: dev, context: {cluster: own, namespace: overruled}}
  - {name: prod, context: {cluster: own}}
clusters:
  - {name: shared, cluster: {server: "https://overruled.example"}}
  - {name: own, cluster: {server: "https://second.example"}}`,
  empty: '',
  broken: 'users:\n  - user: {token: "hunter2\n',
  '.kube/config':
    'current-context: home\ncontexts: [{name: home, context: {cluster: c}}]\nclusters: [{name: c, cluster: {server: "https://home.example"}}]',
};

function open(list: string[], env = {}) {
  const cwd = writeFiles(files);
  const clusters = createClusters({
    cwd,
    env: { HOME: cwd, KUBECONFIG: list.join(delimiter), ...env },
  });
  onTestFinished(() => clusters.dispose());
  const place = (kubeContext = '', namespace = '') => {
    const { target, problem } = clusters.resolve({ kubeContext, namespace, name: 'web' });
    return target ? `${target.context} ${target.server} ${target.namespace}` : problem;
  };
  return { cwd, clusters, place };
}

describe('where a release goes', () => {
  const both = ['absent', 'empty', '', 'first', 'second'];
  test.each([
    ['the first file wins', both, {}, '', '', 'dev https://first.example team'],
    ['its own context and namespace', both, {}, 'prod', 'own', 'prod https://second.example own'],
    ['a context without a namespace', both, {}, 'prod', '', 'prod https://second.example default'],
    [
      'HELM_KUBECONTEXT',
      both,
      { HELM_KUBECONTEXT: 'prod' },
      '',
      '',
      'prod https://second.example default',
    ],
    [
      'its own context, over HELM_KUBECONTEXT',
      both,
      { HELM_KUBECONTEXT: 'prod' },
      'dev',
      '',
      'dev https://first.example team',
    ],
    [
      'HELM_NAMESPACE',
      both,
      { HELM_NAMESPACE: 'given' },
      '',
      '',
      'dev https://first.example given',
    ],
    [
      'HELM_KUBEAPISERVER',
      both,
      { HELM_KUBEAPISERVER: 'https://given.example' },
      '',
      '',
      'dev https://given.example team',
    ],
    [
      'a numeric name, and a server without a scheme',
      both,
      {},
      '2024',
      '',
      '2024 https://bare.example:6443 default',
    ],
    ['the home folder, without KUBECONFIG', [], {}, '', '', 'home https://home.example default'],
  ])('%s', (_name, list, env, context, namespace, expected) => {
    expect(open(list, env).place(context, namespace)).toBe(expected);
  });

  test.each([
    [['first'], 'staging', 'has no context "staging"'],
    [['first'], 'lost', '"lost" names no cluster'],
    [['absent'], '', 'No kubeconfig with a context was found'],
    [['first', '.kube'], '', 'it is a folder'],
    [['first', 'broken'], '', 'is not valid YAML'],
  ])('%j with the context "%s" is refused', (list, context, expected) => {
    const problem = open(list).place(context);
    expect(problem).toContain(expected);
    expect(problem).not.toContain('hunter2');
  });

  test('follows the files and the settings, and tells of real changes only', () => {
    const { cwd, clusters, place } = open(['later', 'first']);
    let changes = 0;
    clusters.onDidChangeKubeconfig(() => changes++);
    expect(clusters.kubeconfig()).toMatchObject({
      currentContext: 'dev',
      files: [join(cwd, 'later'), join(cwd, 'first')],
    });
    clusters.reload();
    expect(changes).toBe(0);
    writeFiles({ later: files.second }, cwd);
    clusters.reload();
    expect([changes, place()]).toEqual([1, 'prod https://second.example default']);
    clusters.configure({ cwd, env: { KUBECONFIG: 'first' } });
    expect([changes, place()]).toEqual([2, 'dev https://first.example team']);
  });

  test.each([0, 60, 190])('a file of which %i characters are written is read again', (length) => {
    const { cwd, clusters, place } = open(['first']);
    const before = place('dev');
    writeFiles({ first: files.first.slice(0, length) }, cwd);
    // The writer goes on while the reader waits.
    const wait = vi.spyOn(Atomics, 'wait').mockImplementationOnce(() => {
      writeFiles({ first: files.first }, cwd);
      return 'timed-out';
    });
    onTestFinished(() => wait.mockRestore());
    clusters.reload();
    expect(place('dev')).toBe(before);

    writeFiles({ first: files.first.slice(0, length) }, cwd);
    clusters.reload();
    expect(place('dev')).not.toBe(before);
  });
});

describe('the home folder', () => {
  test.each([
    ['win32', ['bash/.kube/config', 'share/me/.kube/config', 'profile/.kube/config'], 'bash'],
    ['win32', ['bash/other', 'share/me/.kube/config', 'profile/.kube/config'], 'share/me'],
    ['win32', ['bash/other', 'share/me/other', 'profile/.kube/config'], 'profile'],
    ['win32', ['bash/other', 'share/me/other', 'profile/other'], 'bash'],
    ['win32', ['share/me/other', 'profile/other'], 'profile'],
    ['win32', [], 'bash'],
    ['linux', ['profile/.kube/config'], 'bash'],
  ] as const)('on %s, with %j, is %s', (platform, present, home) => {
    const root = writeFiles(Object.fromEntries(present.map((file) => [file, ''])));
    const env = {
      HOME: join(root, 'bash'),
      HOMEDRIVE: join(root, 'share'),
      HomePath: '/me',
      USERPROFILE: join(root, 'profile'),
    };
    expect(kubeconfigFiles(env, platform)).toEqual([join(root, home, '.kube', 'config')]);
  });

  test('yields to KUBECONFIG, whose case only Windows ignores', () => {
    const env = { HOME: writeFiles({}), KubeConfig: 'mine' };
    expect(kubeconfigFiles(env, 'win32')).toEqual(['mine']);
    expect(kubeconfigFiles(env, 'linux')).toEqual([join(env.HOME, '.kube', 'config')]);
  });

  test.each([{}, { KUBECONFIG: '' }])('is named to programs, given %j', (variables) => {
    const { cwd, clusters } = open([]);
    const env = { HOME: cwd, ...variables } as Record<string, string>;
    expect([runEnvironment({ helmfile: 'helmfile', env }).KUBECONFIG]).toEqual(
      clusters.kubeconfig().files,
    );
  });
});

test.each([
  ['https://api.example.com', '', true],
  ['http://api.example.com', '', false],
  ['https://localhost:6443', '', false],
  ['https://127.0.0.2', '', false],
  ['https://[::1]:6443', '', false],
  ['https://api.example.com', '*', false],
  ['https://api.example.com', 'other, example.com', false],
  ['https://example.com', '.example.com', true],
  ['https://api.example.com', '*.example.com', false],
  ['https://notexample.com', 'example.com', true],
  ['https://example.com', 'example.com:443', false],
  ['https://example.com:6443', 'example.com:443', true],
  ['https://10.1.2.3', '10.0.0.0/8', false],
  ['https://11.1.2.3', '10.0.0.0/8,10.0.0.0/99,a/b,2.3', true],
])('%s with NO_PROXY=%s uses HTTPS_PROXY: %s', (server, exceptions, proxied) => {
  const proxy = proxyFromVariables(new URL(server), {
    https_proxy: 'proxy.example:3128',
    NO_PROXY: exceptions,
  });
  expect(proxy).toBe(proxied ? 'http://proxy.example:3128' : undefined);
});

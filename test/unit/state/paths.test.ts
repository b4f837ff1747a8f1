import { expect, test } from 'vitest';
import { load, localChart, shortestNeed } from '../../../server/src/state';
import { resolvePath } from '../../../server/src/text/paths';
import { loadTree, memoryFiles, releasesOf } from './memory';

test.each([
  ['/w/a', '../b\\c', '/w/b\\c'],
  ['/w/a', '/x', '/x'],
  ['c:/w', '..\\x\\y', 'c:/x/y'],
  ['c:/w', '../../x', 'c:/x'],
  ['c:/w', 'D:\\x', 'd:/x'],
  ['//host/share/w', '../x', '//host/share/x'],
])('%s and %s give %s', (folder, path, expected) => {
  expect(resolvePath(folder, path)).toBe(expected);
});

test('backslashes and globs work under a drive letter, and the folder is no glob', () => {
  const tree = {
    'helmfile.yaml': 'helmfiles: [sub\\*.yaml]',
    'sub/é a.yaml': 'releases: [{name: a, chart: c}]',
  };
  const loaded = load({ files: memoryFiles(tree, 'c:/w[1]'), cwd: 'c:/w[1]' });
  expect(releasesOf(loaded).map(({ declaration }) => declaration.file)).toEqual([
    'c:/w[1]/sub/é a.yaml',
  ]);
});

test('.. leaves the target of a linked folder', () => {
  const inner = memoryFiles({
    'link/helmfile.yaml': 'values: [../v.yaml]',
    'v.yaml': 'a: near',
    'far/v.yaml': 'a: far',
  });
  const files = { ...inner, realPath: (path: string) => path.replace('/w/link', '/w/far/target') };
  expect(load({ files, cwd: '/w/link' }).visits[0]!.state.values.get('a')).toBe('far');
});

test('charts/app is local for a single file, and not among several', () => {
  const state =
    'releases: [{name: a, chart: charts/app}, {name: b, chart: gone}, {name: c, chart: oci://h/c}]';
  const tree = {
    'd/a.yaml': state,
    'd/b.yaml': 'releases: []',
    'd/charts/app/Chart.yaml': 'version: 1.10',
  };
  const charts = (file: string) => {
    const loaded = loadTree(tree, { file });
    return releasesOf(loaded).map((release) =>
      localChart(loaded, loaded.visits[0]!.state, release),
    );
  };
  const gone = { folder: '/w/d/gone', exists: false };
  expect(charts('d/a.yaml')).toEqual([
    { folder: '/w/d/charts/app', exists: true, version: '1.10' },
    gone,
    undefined,
  ]);
  expect(charts('d')).toEqual([undefined, gone, undefined]);
});

test('a need is written as briefly as it still resolves', () => {
  const [from, ...targets] = releasesOf(
    loadTree({
      'helmfile.yaml': `defaultInherit: t\ntemplates: {t: {chart: c}}
releases: [{name: a, namespace: n}, {name: b, namespace: n}, {name: c, namespace: m}, {name: d}, {name: e, kubeContext: k}]`,
    }),
  );
  expect(targets.map((target) => shortestNeed(from!, target))).toEqual(['b', 'm/c', '/d', 'k//e']);
});

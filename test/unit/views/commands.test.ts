import { delimiter, join, resolve } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { parseArguments, splitSelectors } from '../../../client/src/commands/choosing/arguments';
import {
  addedVariables,
  mergeVariables,
  programPath,
  withAbsoluteKubeconfig,
} from '../../../client/src/session/setting-values';
import { plainLabel, plainMessage } from '../../../client/src/ui/plain-text';
import { counterparts } from '../../../client/src/views/editor/source-links';
import { deployment, release } from './model';

vi.mock('vscode', () => import('./editor-stand-in'));

describe('arguments', () => {
  const [web, api] = [release('web'), release('api')];
  const load = deployment([web, api]);
  const row = (one) => ({ kind: 'release', deployment: load, release: one });
  const entry = (filtered) => ({ kind: 'entry', deployment: load, releases: [web], filtered });
  const keysOf = (...args) => parseArguments(args).choices.map(({ keys }) => keys);

  test('rows become releases, once each', () => {
    const clicked = row(web);
    expect(keysOf(clicked)).toEqual([['web']]);
    expect(keysOf(clicked, [clicked, row(api), row(web)])).toEqual([['web', 'api']]);
    expect(keysOf(clicked, [clicked, entry(false)])).toEqual([undefined]);
  });

  test('a filtered entry stands for the rows under it', () => {
    expect(keysOf(entry(true))).toEqual([['web']]);
  });

  test('a clicked row that is not among the selected ones stands alone', () => {
    const clicked = row(api);
    expect(keysOf(clicked, [row(web)])).toEqual([['api']]);
  });

  test.each([
    [{ selector: ['name=web'] }, 'no key "selector"'],
    [{ selectors: [''] }, '"selectors" must be'],
    [{ selectors: [1] }, '"selectors" must be'],
    [{ selectors: null }, '"selectors" must be'],
    [{ environment: '' }, '"environment" must be'],
    [{ file: 3 }, '"file" must be'],
    ['name=web', 'must be an object'],
    [{ kind: 'detail' }, 'choose a release'],
  ])('%j is refused, and never selects everything', (argument, problem) => {
    expect(parseArguments([argument])).toEqual({
      kind: 'invalid',
      problem: expect.stringContaining(problem),
    });
  });

  test('an empty argument asks nothing, and no argument asks', () => {
    expect(parseArguments([{}]).kind).toBe('argument');
    expect(parseArguments([]).kind).toBe('none');
  });
});

test.each([
  ['a=1 b=2', ['a=1', 'b=2']],
  ['a=1, b != 2', ['a=1,b!=2']],
  ['-l a=1 -l b=2', ['a=1', 'b=2']],
  ['  ', []],
])('the typed selector %j', (text, selectors) => {
  expect(splitSelectors(text)).toEqual(selectors);
});

test('text makes no link and no icon', () => {
  const hostile = '[x](command:workbench.action.quit) $(zap)\nnext';
  expect(plainMessage(hostile)).not.toMatch(/\]\(|\$\(/);
  expect(plainMessage(hostile).replaceAll('\u200b', '')).toBe(hostile);
  expect(plainLabel(hostile)).not.toMatch(/\$\(|\n/);
});

describe('settings', () => {
  const folders = { workspace: resolve('/work $& space'), home: resolve('/home') };

  test.each([
    ['helm', 'helm'],
    ['~/bin/helm', join(folders.home, 'bin/helm')],
    ['./bin/helm', join(folders.workspace, 'bin/helm')],
    ['${workspaceFolder}/helm', join(folders.workspace, 'helm')],
  ])('the program %s', (setting, path) => {
    expect(programPath(setting, folders)).toBe(path);
  });

  test('the kubeconfig setting wins, and each file in it is made absolute', () => {
    const settings = { env: { KUBECONFIG: 'x', N: 1, BAD: {} }, kubeconfig: `a${delimiter}~/b` };
    expect(addedVariables(settings, folders)).toEqual({
      KUBECONFIG: [join(folders.workspace, 'a'), join(folders.home, 'b')].join(delimiter),
      N: '1',
    });
  });

  test('a relative KUBECONFIG names the same file in every folder that helmfile works in', () => {
    const KUBECONFIG = ['kubeconfig', join(folders.home, 'b')].join(delimiter);
    expect(withAbsoluteKubeconfig({ KUBECONFIG }, folders)).toEqual({
      KUBECONFIG: [join(folders.workspace, 'kubeconfig'), join(folders.home, 'b')].join(delimiter),
    });
    expect(withAbsoluteKubeconfig({ N: '1' }, folders)).toEqual({ N: '1' });
  });

  test('names of variables ignore case on Windows only', () => {
    expect(mergeVariables({ Path: 'a' }, { PATH: 'b' }, 'win32')).toEqual({ PATH: 'b' });
    expect(mergeVariables({ Path: 'a' }, { PATH: 'b' }, 'linux')).toEqual({ Path: 'a', PATH: 'b' });
  });
});

describe('between a source and its rendering', () => {
  const at = (start, end) => ({ start, end });
  const links = [
    { source: at(0, 10), rendered: at(0, 10) },
    { source: at(20, 27), rendered: at(10, 13) },
    { source: at(20, 27), rendered: at(13, 18) },
  ];

  test.each([
    ['literal text, to the character', 'source', 4, [at(4, 4)]],
    ['an action in a loop, to each turn', 'source', 22, [at(10, 13), at(13, 18)]],
    ['output, to its action', 'rendered', 14, [at(20, 27)]],
    ['a boundary, to what starts there', 'rendered', 10, [at(20, 27)]],
    ['a branch not taken, to nothing', 'source', 15, []],
  ])('%s', (_name, from, offset, expected) => {
    expect(counterparts(links, from, offset)).toEqual(expected);
  });
});

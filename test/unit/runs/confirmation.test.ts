import { describe, expect, test } from 'vitest';
import { taskProblem } from '../../../client/src/commands/runs/task-keys';
import { bringsNews, confirmationOf } from '../../../client/src/plan/confirmation';
import { conflictsIn, describeConflicts } from '../../../client/src/plan/model/conflicts';
import type { Plan, RunOptions } from '../../../client/src/plan/model/plan';
import { hookWarnings } from '../../../client/src/plan/wording/hooks';
import { hideByShape } from '../../../client/src/programs/mask';
import { onOneLine } from '../../../common/src/wording';
import { planOf, planOrders, targetOf, type ReleaseSketch } from './world';

const prepared = (plan: Plan) => ({
  plan,
  programs: { helmfile: 'helmfile', env: {} },
  warnings: [],
  namesToType: [],
  signature: '',
  versions: Object.fromEntries(plan.subjects.map(({ id }) => [id, { installed: '3.1.2' }])),
});
const shown = (plan: Plan, whole = false) => confirmationOf(prepared(plan), { file: 'f', whole });
const names = ({ steps }: Plan) =>
  steps.map(({ changes }) => changes.map(({ subject }) => subject.target.name).join());
const hook = (name: string, ...events: string[]) => [{ name, events }];

describe('hooks', () => {
  const hooks = hook('backup', 'presync', 'preuninstall');
  const releases = ['east', 'west'].map((name) => ({ name, kubeContext: name, hooks }));

  test('a step that spans contexts is warned of, and steps that do not get their own', () => {
    expect(hookWarnings(planOf('sync', { releases }))).toEqual([
      expect.stringContaining('the contexts east and west, and all its hooks get east'),
    ]);
    const plain = releases.map((one) => ({ ...one, hooks: hook('unused', 'preapply') }));
    expect(hookWarnings(planOf('sync', { releases: plain }))).toEqual([]);
    const destroy = planOf('destroy', { releases });
    expect(hookWarnings(destroy)).toEqual([]);
    expect(shown(destroy).detail).toContain(
      'context west and namespace default:\n• backup (preuninstall): ns/west in west',
    );
  });

  test('a remedy is asked about again if it runs one, which Helm itself never does', () => {
    const uninstall = (hooks: boolean) =>
      planOrders({ releases }, [
        { target: targetOf('east', 'ns', 'east'), moves: [{ kind: 'uninstall', hooks }] },
      ]);
    expect([true, false].map((hooks) => bringsNews(prepared(uninstall(hooks))))).toEqual([
      true,
      false,
    ]);
  });
});

test('long lists are shortened, and still tell which versions change', () => {
  const releases = Array.from({ length: 40 }, (_, index) => ({
    name: `r${index}`,
    version: index === 39 ? '4.0.0' : '3.1.2',
    hooks: hook(`h${index}`, 'presync'),
  }));
  const plan = planOf('sync', { releases });
  expect(shown(plan).detail).toContain('\n• Chart 3.1.2 → 4.0.0: ns/r39\n');
  expect(shown(plan).detail).toContain('Show Plan lists 34 more hooks.');
  expect(shown(plan, true).detail).toContain('• h39 (presync): ns/r39');
  expect(shown(planOf('sync', { releases: releases.slice(0, 7) })).shortened).toBe(true);
  expect(shown(planOf('sync', { releases: releases.slice(0, 6) })).shortened).toBe(false);
});

test.each<[Partial<ReleaseSketch>, string]>([
  [{ version: '3.1.2' }, 'chart 3.1.2'],
  [{ version: '=4.0.0-rc.1' }, '3.1.2 → 4.0.0-rc.1'],
  [{ version: '4.0' }, '(the range 4.0 is declared)'],
  [{ version: '1.0.0 - 2.0.0' }, '(the range 1.0.0 - 2.0.0 is declared)'],
  [{ version: '9.9.9', localChart: { folder: '/c', version: '4.0.0' } }, '3.1.2 → 4.0.0'],
  [{ chart: 'oci://host:5000/app' }, 'the newest (no version is declared)'],
  [{ chart: 'oci://host/app:4.0.0' }, 'what its address holds (no version is declared)'],
  [{ version: '<unknown>', unknown: [{ field: 'version', reason: '' }] }, 'which is declared)'],
])('the version of %j', (fields, ending) => {
  const { detail } = shown(planOf('sync', { releases: [{ name: 'a', ...fields }] }));
  expect(detail.slice(-ending.length)).toBe(ending);
});

test.each<[string | undefined, Partial<RunOptions>, string | undefined]>([
  ['orphan', {}, '. What'],
  [undefined, { cascade: 'orphan' }, '. What'],
  [undefined, { args: { sync: [], destroy: ['--cascade', 'orphan'] } }, '. What'],
  ['orphan', { cascade: 'background' }, ', if s'],
  ['foreground', {}, undefined],
])('cascade %s with the options %j', (cascade, options, sequel) => {
  const { detail } = shown(planOf('destroy', { releases: [{ name: 'a', cascade }], options }));
  expect(/cascade: orphan for ns\/a(.{6})/.exec(detail)?.[1]).toBe(sequel);
});

describe('different Helm programs', () => {
  const states = [
    ...['a', 'b', 'c', 'd'].map((key) => ({
      key,
      parent: 'root',
      helmBinary: key === 'c' ? 'helm4' : undefined,
    })),
    { key: 'root', hooks: hook('login', 'prepare') },
  ];
  const releases = ['a', 'b', 'c', 'd'].map((name) => ({ name, state: name }));

  test('share no step, and keep the order of the files', () => {
    const sync = planOf('sync', { states, releases });
    expect(names(sync)).toEqual(['a,b', 'c', 'd']);
    expect(sync.steps.map(({ needs }) => needs.length)).toEqual([0, 1, 1]);
    expect(shown(sync).detail).toContain('• login (prepare): root.yaml (3 times)');
    expect(names(planOf('destroy', { states, releases }))).toEqual(['d', 'c', 'b,a']);
  });

  test('are refused where nothing parts their releases', () => {
    const bound = states.map((state) => ({ ...state, inheritsSections: true }));
    const alike = ['a', 'c'].map((key) => ({ key, name: 'web', state: key, kubeContext: key }));
    expect(() => planOf('sync', { states: bound, releases: alike })).toThrow(
      /different helmBinary/,
    );
  });
});

describe('field conflicts', () => {
  const error =
    'UPGRADE FAILED: conflict occurred while applying object ns/m /v1, Kind=ConfigMap: Apply failed with 3 conflicts: ' +
    'conflicts with "kubectl-patch" using v1:\n- .data.a\n- .data.b\nconflicts with "my op":\n- .data.c && ' +
    'conflict occurred while applying object /web apps/v1, Kind=Deployment: Apply failed with 1 conflict: ' +
    'conflict with "hpa" with subresource "scale" using apps/v1 at 2026-01-01T10:00:00Z: .spec.env[name="a b]"].value';

  test.each([error, onOneLine(error), `${error}: ${error}`])('are all named, once', (text) =>
    expect(describeConflicts(conflictsIn(text))).toBe(
      '.data.a and .data.b of ConfigMap m (managed by kubectl-patch), .data.c of ConfigMap m (managed by my op) and ' +
        '.spec.env[name="a b]"].value of Deployment web (managed by hpa)',
    ),
  );

  test('are still found in masked text', () => {
    const field = '.spec.env[name="DB_PASSWORD"].value';
    const text = `Apply failed with 1 conflict: conflict with "token-rotator" using v1: ${field}`;
    expect(conflictsIn(hideByShape(text))).toEqual([
      { object: '', field, manager: 'token-rotator' },
    ]);
  });

  test('are forced only for the releases that have them, in the order of their needs', () => {
    const releases = [
      { name: 'web', needs: ['api'] },
      { name: 'api', needs: ['db'] },
      { name: 'db' },
    ];
    const options = { args: { sync: ['--sync-args', '--no-hooks'], destroy: [] } };
    const plan = planOrders(
      { releases, options },
      releases.map(({ name }) => ({
        target: targetOf(name),
        moves: [{ kind: 'sync', takesBack: name === 'api' ? conflictsIn(error) : undefined }],
      })),
    );
    expect(names(plan)).toEqual(['db', 'api', 'web']);
    expect(plan.steps.map(({ needs }) => needs.length)).toEqual([0, 1, 1]);
    expect(plan.steps.map(({ action }) => 'flags' in action && action.flags.at(-1))).toEqual([
      '--no-hooks',
      '--sync-args=--no-hooks --force-conflicts',
      '--no-hooks',
    ]);
  });
});

describe('a task', () => {
  const definition = { type: 'helmfile', command: 'sync' };
  const problemOf = (more: object) =>
    taskProblem(definition, [null, { ...definition, label: 'ship', ...more }]);

  test.each([
    [{ selector: 'a=b' }, '"ship" has no key "selector". Did you mean "selectors"?'],
    [{ env: 'prod' }, 'Did you mean "environment"?'],
    [{ dependOn: [] }, 'Did you mean "dependsOn"?'],
    [{ args: ['-l', 'a=b'] }, 'has no key "args". It takes: command, file,'],
    [{ selectors: null }, 'has null for "selectors"'],
    [{ linux: { selectors: ['a=b'] } }, 'has "selectors" under "linux"'],
  ])('with %j is refused', (more, message) => expect(problemOf(more)).toContain(message));

  test('may have the editor’s keys, and is not blamed for another task', () => {
    expect(
      problemOf({ group: 'build', dependsOn: [], options: {}, presentation: {} }),
    ).toBeUndefined();
    expect(problemOf({ command: 'destroy', selector: 'a=b' })).toBeUndefined();
  });
});

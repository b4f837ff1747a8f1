import { describe, expect, test } from 'vitest';
import { confirmationOf } from '../../../client/src/plan/confirmation';
import { checkedArguments } from '../../../client/src/plan/guards/extra-arguments';
import { protectedNames } from '../../../client/src/plan/guards/guards';
import { serverWarnings, withServersOf } from '../../../client/src/plan/guards/known-servers';
import { readOptions } from '../../../client/src/plan/model/options';
import type { Plan } from '../../../client/src/plan/model/plan';
import { shellLine } from '../../../client/src/plan/shell-line';
import { commandOf } from '../../../client/src/plan/step-commands';
import { noGuards, planOf, planOrders, targetOf, type Sketch } from './world';

const prepared = (plan: Plan, env = {}) => ({
  plan,
  programs: { helmfile: 'helmfile', env },
  signature: '',
});
const names = (plan: Plan) =>
  plan.steps.map(({ changes }) => changes.map(({ subject }) => subject.target.name).join());

/** Each step's command line, without what all of them have. */
function lines(plan: Plan): string[] {
  const common = /^--(file=\/w\/root.yaml|environment|sequential|enable-live|concurrency)/;
  return plan.steps.map((step) => {
    const args = commandOf(prepared(plan), step, 1)?.args ?? [step.action.kind];
    return args.filter((argument) => !common.test(argument)).join(' ');
  });
}

const child = (selectors: string[], more = {}) => [
  { key: 'child', parent: 'root', selectors, ...more },
  { key: 'root' },
];

describe('addressing', () => {
  test.each<[string, 'sync' | 'destroy', Sketch, string[] | undefined, string[]]>([
    [
      'a whole file needs no selector',
      'sync',
      { releases: [{ name: 'a' }, { name: 'b' }] },
      undefined,
      ['sync'],
    ],
    [
      'a namesake in another namespace',
      'sync',
      { releases: [{ name: 'a' }, { name: 'a', key: 'other', namespace: 'x' }] },
      ['a'],
      ['--selector=name=a,namespace=ns sync'],
    ],
    [
      'a release with no namespace excludes its rivals',
      'sync',
      {
        releases: [
          { name: 'a', namespace: '' },
          { name: 'a', key: 'other', namespace: 'x' },
        ],
      },
      ['a'],
      ['--selector=name=a,namespace!=x sync'],
    ],
    [
      'a label parts two contexts',
      'sync',
      {
        releases: [
          { name: 'a', tags: { side: 'east' } },
          { name: 'a', key: 'other', kubeContext: 'west' },
        ],
      },
      ['a'],
      ['--selector=name=a,namespace=ns,side=east sync'],
    ],
    [
      'a twin that is disabled forces a selector',
      'destroy',
      { releases: [{ name: 'a' }, { name: 'a', key: 'off', enabled: false }] },
      ['a'],
      ['--selector=name=a,namespace=ns destroy --skip-charts'],
    ],
    [
      "a label that contradicts a sub-helmfile's selectors skips it",
      'sync',
      {
        states: child(['tier=data']),
        releases: [
          { name: 'db', state: 'child', tags: { tier: 'data' } },
          { name: 'a', tags: { tier: 'web' } },
        ],
      },
      ['a'],
      ['--selector=name=a,namespace=ns,tier=web sync'],
    ],
    [
      'a sub-helmfile with selectors is run by itself',
      'destroy',
      {
        states: child([]),
        releases: [
          { name: 'db', state: 'child' },
          { name: 'cache', state: 'child' },
        ],
      },
      ['db'],
      ['--file=/w/child.yaml --selector=name=db,namespace=ns destroy --skip-charts'],
    ],
    [
      'Helm takes over where no selector will do',
      'destroy',
      {
        states: child([]),
        releases: [
          { name: 'db', state: 'child' },
          { name: 'a', cascade: 'orphan' },
        ],
      },
      ['a'],
      ['uninstall --cascade=orphan --kube-context=current --namespace=ns -- a'],
    ],
    [
      'Helm takes over where helmfile overlooks the status',
      'destroy',
      { releases: [{ name: 'a' }], statuses: { a: 'superseded' } },
      ['a'],
      ['uninstall --kube-context=current --namespace=ns -- a'],
    ],
  ])('%s', (_, operation, sketch, chosen, expected) => {
    expect(lines(planOf(operation, sketch, chosen))).toEqual(expected);
  });

  test("Helm does not take over where helmfile's hooks would be skipped", () => {
    const releases = [
      { name: 'db', state: 'child' },
      { name: 'a', hooks: [{ events: ['preuninstall'], name: 'sh' }] },
    ];
    expect(() => planOf('destroy', { states: child([]), releases }, ['a'])).toThrow(
      /would also act on ns\/db/,
    );
  });

  test.each([{ givenValues: { json: '{}', hasUnknown: true } }, { inheritsSections: true }])(
    'a sub-helmfile with %j is not run by itself',
    (traits) => {
      const states = child([], traits);
      const releases = [
        { name: 'db', state: 'child' },
        { name: 'cache', state: 'child' },
      ];
      expect(() => planOf('sync', { states, releases }, ['db'])).toThrow(
        /would also act on ns\/cache/,
      );
    },
  );

  test('chosen releases that selectors cannot part share a step, and the plan says so', () => {
    const plan = planOf('destroy', {
      releases: [{ name: 'a' }, { name: 'a', key: 'west', kubeContext: 'west' }, { name: 'b' }],
    });
    expect(names(plan)).toEqual(['b', 'a,a']);
    expect(plan.notes).toEqual([expect.stringContaining('selectors cannot part them')]);
  });
});

describe('what a plan covers', () => {
  const stack: Sketch = {
    releases: [
      { name: 'db', tags: { tier: 'data' } },
      { name: 'off', enabled: false },
      { name: 'old', installed: false },
      { name: 'api', needs: ['db', 'off', 'old'] },
      { name: 'web', needs: ['api'] },
    ],
  };

  test('order holds through a release that is not chosen, which is named as a dependent', () => {
    const plan = planOf('destroy', stack, ['db', 'web']);
    expect(names(plan)).toEqual(['web', 'db']);
    expect(plan.steps[1]!.needs).toEqual([plan.steps[0]]);
    expect(plan.dependents.map(({ target }) => target.name)).toEqual(['api']);
  });

  test('including needs neither installs a disabled release nor uninstalls another', () => {
    const plan = planOf('sync', { ...stack, options: { includeNeeds: true } }, ['web']);
    expect(names(plan)).toEqual(['db,api,web']);
    expect(plan.notes.join()).toMatch(/left alone: .*ns\/off.*ns\/old/);
  });

  test('a guarded release is left out of a destroy, and of a sync that would uninstall it', () => {
    const guards = { neverDestroy: ['tier=data', 'name=old'] };
    expect(names(planOf('destroy', { ...stack, guards }))).toEqual(['web', 'api']);
    expect(names(planOf('sync', { ...stack, guards }))).toEqual(['db,api,web']);
    expect(() => planOf('destroy', { ...stack, guards }, ['db'])).toThrow(/db is never destroyed/);
  });

  test('a guard on a namespace covers a release that lands there by default', () => {
    const sketch = {
      releases: [{ name: 'a', namespace: '' }],
      guards: { neverDestroy: ['namespace=default'] },
    };
    expect(() => planOf('destroy', sketch)).toThrow(/never destroyed/);
  });

  test.each<[string, Partial<Sketch>, RegExp]>([
    ['a malformed guard', { guards: { neverDestroy: ['tier = data'] } }, /is no selector/],
    [
      'a broken state',
      { deployment: { failures: [{ message: 'bad YAML' }] } },
      /Fix it first: bad YAML/,
    ],
    ['a gap', { deployment: { gaps: [{ reason: 'a remote base' }] } }, /a remote base/],
    [
      'an unknown context',
      { releases: [{ name: 'a', unknown: [{ field: 'kubeContext', reason: 'exec' }] }] },
      /is not known until/,
    ],
    [
      'a context in helmDefaults.args',
      { states: [{ key: 'root', helmArgs: ['--kube-context=prod'] }] },
      /elsewhere/,
    ],
    [
      'a joined namespace in helmDefaults.args',
      { states: [{ key: 'root', helmArgs: ['-nprod'] }] },
      /elsewhere/,
    ],
    [
      'a release in helmDefaults.args',
      { states: [{ key: 'root', helmArgs: ['--no-hooks db'] }] },
      /one more release/,
    ],
    [
      'a guard on a chart that is not known',
      {
        releases: [{ name: 'a', unknown: [{ field: 'chart', reason: 'It runs a command.' }] }],
        guards: { neverDestroy: ['chart=postgres'] },
      },
      /never destroyed/,
    ],
  ])('%s is refused', (_, sketch, message) => {
    expect(() => planOf('destroy', { releases: [{ name: 'a' }], ...sketch })).toThrow(message);
  });

  test('a sync is refused where helmDefaults.syncArgs name another context', () => {
    const states = [{ key: 'root', syncArgs: ['--kube-context', 'prod'] }];
    expect(() => planOf('sync', { releases: [{ name: 'a' }], states })).toThrow(
      /syncArgs.*elsewhere/,
    );
  });

  test('helmDefaults.args that keep to the plan pass', () => {
    const helmArgs = [
      '--timeout 5m',
      '--set',
      'a=b',
      '--namespace=ns',
      '--kube-context',
      'current',
    ];
    expect(
      names(planOf('destroy', { releases: [{ name: 'a' }], states: [{ key: 'root', helmArgs }] })),
    ).toEqual(['a']);
  });

  test('a guard holds through any declaration of a release, on every way to remove it', () => {
    const sketch: Sketch = {
      releases: [
        { name: 'db', installed: false, tags: { old: 'yes' } },
        { name: 'db', key: 'twin', enabled: false, tags: { tier: 'data' } },
      ],
      guards: { neverDestroy: ['tier=data'] },
    };
    expect(() => planOf('sync', sketch, ['db'])).toThrow(/never destroyed/);
    expect(() => planOf('destroy', sketch, ['db'])).toThrow(/never destroyed/);
    for (const move of [{ kind: 'forget' }, { kind: 'uninstall', hooks: true }] as const) {
      expect(() => planOrders(sketch, [{ target: targetOf('db'), moves: [move] }])).toThrow(
        /never destroyed/,
      );
    }
  });

  test('remedies uninstall dependents first, and sync once at the end', () => {
    const moves = [{ kind: 'uninstall', hooks: true }, { kind: 'sync' }] as const;
    const plan = planOrders(
      stack,
      ['db', 'web'].map((name) => ({ target: targetOf(name), moves: [...moves] })),
    );
    expect(names(plan)).toEqual(['web', 'db', 'db,web']);
    expect(plan.steps.map(({ needs }) => needs.length)).toEqual([0, 1, 2]);
  });

  test('the confirmation names the place, the limit and the releases, and uninstalls apart', () => {
    const plan = planOf('sync', { ...stack, statuses: { web: 'absent' } }, ['old', 'web']);
    expect(confirmationOf({ ...prepared(plan), warnings: [] }, { file: 'helmfile.yaml' })).toEqual({
      question: 'Sync 2 releases in dev?',
      accept: 'Sync',
      shortened: false,
      detail: [
        'Environment: dev (helmfile.yaml)\nContext: current (https://current.test)\nConcurrency: 2 at a time',
        'Install or upgrade:\n• ns/web: not installed, chart the newest (no version is declared)',
        'Uninstall (installed: false):\n• ns/old: deployed at revision 1',
        '⚠ Still installed, and in need of what is removed: ns/api.',
      ].join('\n\n'),
    });
  });
});

describe('guards', () => {
  const words = ['prod', 'production', 'prd'];
  const guards = {
    ...noGuards,
    protectedEnvironments: words,
    protectedContexts: [...words, 'live-*'],
  };

  test.each([
    'prod',
    'PROD',
    'eu-prod-1',
    'prod2',
    'euProd',
    'arn:aws:eks:eu:1:cluster/production',
    'gke_prd_x',
    'live-eu',
  ])('%s must be typed', (name) =>
    expect(protectedNames('dev', [targetOf('a', 'ns', name)], guards)).toEqual([name]),
  );

  test.each(['product', 'preprod', 'reproduction', 'staging'])('%s need not be', (name) => {
    expect(protectedNames(name, [targetOf('a', 'ns', name)], guards)).toEqual([]);
  });

  test.each([
    [['-l', 'name=a']],
    [['-qlname=a']],
    [['--selector=name=a']],
    [['--namespace', 'x']],
    [['--kube-context=x']],
    [['--include-needs']],
    [['--state-values-set=a=b']],
    [['--args', 'web']],
    [['--args=--atomic --namespace x']],
    [['--sync-args', '-nx']],
    [['--args=--no-hooks db']],
    [['--args=--timeout=5m db']],
    [['--skip-crds', 'web']],
    [['--set']],
    [['--detailed-exitcode']],
    [['--template-args', '--kube-context=prod']],
    [['--']],
  ])('the extra arguments %j are refused', (args) => {
    expect(() => checkedArguments('sync', args)).toThrow(/are refused/);
  });

  test('other extra arguments pass', () => {
    const args = [
      '--skip-crds',
      '--set',
      'a=b',
      '--sync-args=--no-hooks',
      '--description',
      '-l',
      '--server-side',
      'false',
      '--repo-retries',
      '2',
    ];
    expect(checkedArguments('sync', args)).toEqual(args);
  });

  test.each([
    { concurrency: -1 },
    { concurrency: 1.5 },
    { concurrency: '2' },
    { wait: 'yes' },
    { cascade: 'all' },
  ])('the option %j is a fault', (written) =>
    expect(readOptions(written).fault?.name).toBe(Object.keys(written)[0]),
  );

  test("an environment's server is remembered, and a change is warned of", () => {
    const on = (kubeContext: string) => planOf('sync', { releases: [{ name: 'a', kubeContext }] });
    expect(serverWarnings({}, on('east'))).toEqual([]);
    const known = withServersOf({}, on('east'));
    expect(serverWarnings(known, on('east'))).toEqual([]);
    expect(serverWarnings(known, on('west'))).toEqual([
      expect.stringMatching(/east\.test.*west\.test/),
    ]);
    expect(serverWarnings(withServersOf(known, on('west')), on('east'))).toHaveLength(1);
  });
});

describe('the copied command', () => {
  const plan = planOf('sync', {
    releases: [{ name: 'a' }],
    options: { args: { sync: ['--set', 'note=two words', '--set=a=b,c=d'], destroy: [] } },
    deployment: { cwd: "/it's here" },
  });
  const env = { HELMFILE_NAMESPACE: 'x', DB_PASSWORD: 'open-sesame', HOME: '/home' };
  const line = (dialect: 'posix' | 'powershell') =>
    shellLine(prepared(plan, env), { dialect, env: { HOME: '/home' } });

  test('for a POSIX shell', () => {
    expect(line('posix').split('\n')).toEqual([
      `cd '/it'\\''s here' &&`,
      'unset HELMFILE_NAMESPACE &&',
      "DB_PASSWORD='***' HELM_KUBECONTEXT=current helmfile --file=/w/root.yaml --environment=dev " +
        "--sequential-helmfiles sync --concurrency=2 --set 'note=***' '--set=a=***'",
    ]);
  });

  test('for PowerShell', () => {
    expect(line('powershell')).toContain("Set-Location -LiteralPath '/it''s here'");
    expect(line('powershell')).toContain(
      "$env:HELM_KUBECONTEXT = 'current'; & helmfile '--file=/w/root.yaml'",
    );
  });
});

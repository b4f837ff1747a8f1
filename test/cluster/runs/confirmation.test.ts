// What the confirmation says is held against what the real helmfile and Helm then do.
import { chmodSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { confirmationOf } from '../../../client/src/plan/confirmation';
import type { Intent } from '../../../client/src/plan/model/plan';
import { isStillCurrent, prepare } from '../../../client/src/plan/prepare';
import { firedHooks } from '../../../client/src/plan/steps/fired-hooks';
import { helmfileHas } from '../../../common/src/capabilities';
import { helmfileVersion } from '../../rig/tools';
import { useCluster } from './fixture';
import { helmVersions, hookAction, outcomes, release, type Stage } from './stage';

const plane = useCluster();
const events = 'prepare preapply presync preuninstall postuninstall postsync cleanup'.split(' ');
const hooks = (name: string) => [
  {
    name,
    events,
    command: 'sh',
    args: ['-c', `echo ${name}:${hookAction('.Event.Name')} >> fired`],
  },
];
const hooked = (name: string, fields = {}) => release(name, {}, { hooks: hooks(name), ...fields });
const install = (stage: Stage, ...names: string[]) =>
  Promise.all(names.map((name) => stage.helm('install', name, './chart')));

async function textOf(stage: Stage, intent: Intent) {
  const { detail } = confirmationOf(await prepare(stage.host, intent), { file: 'helmfile.yaml' });
  return detail.replaceAll(stage.namespace, 'NS');
}

/** The lines that hooks or programs have added to a file since it was last read. */
function drain(stage: Stage, name: string): string[] {
  const file = join(stage.folder, name);
  const lines = readFileSync(file, 'utf8').trim().split('\n');
  rmSync(file);
  return lines;
}

async function expectHooksAsPlanned(stage: Stage, intent: Intent) {
  const { plan } = await stage.execute(intent);
  const planned = plan.steps
    .flatMap((step) => firedHooks(plan.deployment, step))
    .flatMap((hook) => hook.events.map((event) => `${hook.name}:${event}`));
  expect(planned.sort()).toEqual(drain(stage, 'fired').sort());
}

describe.each(helmVersions)('under Helm %i', (version) => {
  test('the hooks that are listed are those that fire', async () => {
    const releases = [
      ...[hooked('web'), hooked('unchosen')],
      ...[hooked('old', { installed: false }), hooked('absent', { installed: false })],
    ];
    const stage = await plane.stage(version, {
      'helmfile.yaml': {
        hooks: hooks('root'),
        helmfiles: ['apps.yaml', { path: 'skipped.yaml', selectors: ['name=db'] }],
      },
      'apps.yaml': { hooks: hooks('apps'), releases },
      'skipped.yaml': { hooks: hooks('skipped'), releases: [hooked('db')] },
    });
    await install(stage, 'old');
    const chosen = ['web', 'old', 'absent'];
    expect(await textOf(stage, stage.intent('sync', chosen))).toContain(
      [
        `Hooks, run with context ${plane.cluster().context} and namespace default:`,
        '• apps (prepare, cleanup): apps.yaml',
        // Where the entry file would reach `db` too, apps.yaml is run by itself.
        ...(helmfileHas(helmfileVersion, 'skipsContradicted')
          ? ['• root (prepare, cleanup): helmfile.yaml']
          : []),
        '• web (prepare, presync, postsync, cleanup): NS/web',
        '• old (presync, preuninstall, postuninstall, postsync, cleanup): NS/old',
        '• absent (cleanup): NS/absent',
      ].join('\n'),
    );
    await expectHooksAsPlanned(stage, stage.intent('sync', chosen));
    await expectHooksAsPlanned(stage, stage.intent('destroy', ['web', 'unchosen', 'absent']));

    // With no hooks of the files' own, a destroy skips the charts.
    stage.write({ 'helmfile.yaml': { releases } });
    await install(stage, 'web');
    await expectHooksAsPlanned(stage, stage.intent('destroy', ['web', 'unchosen']));
  });

  test('chart versions and orphans are shown, and a preview fixes an open version', async () => {
    const remote = (name: string, fields = {}) => release(name, {}, { chart: 'x/app', ...fields });
    const stage = await plane.stage(version, {
      'helmfile.yaml': {
        helmDefaults: { cascade: 'orphan' },
        releases: [
          ...[release('local'), release('fresh'), release('old', {}, { installed: false })],
          ...[remote('pinned', { version: '4.0.0' }), remote('ranged', { version: '^1.2' })],
          remote('open'),
        ],
      },
    });
    await install(stage, 'local', 'old', 'pinned', 'ranged');
    stage.write({ 'chart/Chart.yaml': 'apiVersion: v2\nname: app\nversion: 2.0.0\n' });
    await stage.helm('upgrade', 'local', './chart', '--set=invalid=true');

    const text = await textOf(stage, stage.intent('sync'));
    expect(text.split('\n').filter((line) => /^[•⚠]/.test(line))).toEqual([
      '• NS/local: failed at revision 2, chart 1.0.0 → 2.0.0',
      '• NS/fresh: not installed, chart 2.0.0',
      '• NS/pinned: deployed at revision 1, chart 1.0.0 → 4.0.0',
      '• NS/ranged: deployed at revision 1, chart 1.0.0 → the newest match (the range ^1.2 is declared)',
      '• NS/open: not installed, chart the newest (no version is declared)',
      '• NS/old: deployed at revision 1, chart 1.0.0',
      expect.stringMatching(/^⚠ cascade: orphan for NS\/old\. .*Pods, is left running/),
    ]);

    stage.host.previewedVersion = () => '1.4.0';
    const prepared = await prepare(stage.host, stage.intent('sync'));
    const held = prepared.plan.subjects.filter(({ previewedVersion }) => previewedVersion);
    expect(held.map(({ target }) => target.name)).toEqual(['ranged', 'open']);
    expect(await textOf(stage, stage.intent('sync'))).toContain(
      'chart 1.0.0 → 1.4.0, as previewed (the range ^1.2 is declared)',
    );
    expect(await isStillCurrent(stage.host, prepared)).toBe(true);
    stage.host.previewedVersion = () => '1.5.0';
    expect(await isStillCurrent(stage.host, prepared)).toBe(false);
  });

  test('files that name different Helm programs are run apart, each with its own', async () => {
    const stage = await plane.stage(version, {
      'helmfile.yaml': { helmfiles: ['a.yaml', 'b.yaml', 'c.yaml'] },
      'a.yaml': { releases: [release('a')] },
      'b.yaml': { releases: [release('b')] },
    });
    const [program, log] = ['other-helm', 'calls'].map((name) => join(stage.folder, name));
    stage.write({
      'c.yaml': { helmBinary: program, releases: [release('c')] },
      'other-helm': `#!/bin/sh\n[ "$1" = upgrade ] && echo "$*" >> ${log}\nexec helm "$@"\n`,
    });
    chmodSync(program!, 0o755);
    const run = await stage.sync();
    expect(run.plan.steps.map(({ changes }) => changes.length)).toEqual([2, 1]);
    expect(Object.values(outcomes(run))).toEqual(Array(3).fill('deployed at revision 1'));
    expect(drain(stage, 'calls')).toEqual([expect.stringContaining('--install c ')]);

    const programs = { ...stage.host.programs(), helm: 'helm' };
    stage.host.programs = () => programs;
    expect((await stage.plan(stage.intent('sync'))).steps).toHaveLength(1);
  });
});

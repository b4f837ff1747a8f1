import { describe, expect, test } from 'vitest';
import { helmStatuses } from '../../../client/src/cluster/model/releases';
import {
  hasDrifted,
  needsAttention,
  releaseAppearance,
} from '../../../client/src/views/tree/release-appearance';
import { distinctionsAmong } from '../../../client/src/views/tree/siblings';
import { deployment, recorded, release, resolve } from './model';

const absent = { kind: 'not-installed' };
const unknown = { kind: 'unknown', reason: 'Not connected.', loading: false };
const forbidden = { kind: 'forbidden', reason: 'You may not list secrets.' };

function draw(status, fields = {}, context = {}) {
  const declared = release('web', fields);
  const row = { deployment: deployment([]), release: declared, status, ...resolve(declared) };
  const whole = { notes: [], chart: undefined, outdated: false, expandable: false, ...context };
  return { ...releaseAppearance(row, whole), attention: needsAttention(row, whole) };
}

test('a row starts with the version and the revision, and its accessible name has all', () => {
  expect(draw(recorded('deployed', 3))).toMatchObject({
    label: 'web',
    description: '1.0.0 · r3 · shop',
    accessibleName: 'web, deployed, namespace shop, chart version 1.0.0, revision 3',
    contextValue: 'release enabled recorded',
    tone: 'good',
    attention: false,
  });
});

test('every status has its own icon, and is named in its own word', () => {
  const statuses = [...helmStatuses.map((status) => recorded(status)), absent, forbidden, unknown];
  const looks = statuses.map((status) => draw(status));
  expect(new Set(looks.map((look) => look.icon)).size).toBe(statuses.length);
  expect(looks.map((look) => look.accessibleName.split(', ')[1])).toEqual([
    ...helmStatuses,
    'not installed',
    'forbidden',
    'unknown',
  ]);
  expect(looks.filter((look) => look.tone === 'good')).toHaveLength(1);
});

test.each(['failed', 'pending-install', 'pending-upgrade', 'uninstalling', 'uninstalled'])(
  '%s stands out as stuck, unless one of our runs is at work on it',
  (status) => {
    expect(draw(recorded(status))).toMatchObject({ mark: 'error', attention: true });
    expect(draw(recorded(status)).contextValue).toContain('stuck');
    const running = draw(recorded(status), {}, { notes: [{ kind: 'running', text: 'syncing' }] });
    expect(running).toMatchObject({ icon: 'sync~spin', mark: undefined });
    expect(running.contextValue).toBe('release enabled recorded running');
  },
);

test.each([
  ['disabled', absent, { enabled: false }, 'disabled · 1.0.0', false],
  ['installed: false', absent, { installed: false }, 'installed: false · 1.0.0', false],
  ['a release to be removed', recorded('deployed'), { installed: false }, 'still there', true],
  ['a wanted release that is absent', absent, {}, '1.0.0 · shop', true],
  ['a lost watch', recorded('deployed', 1, 'No answer.'), {}, 'stale · 1.0.0', false],
])('says so for %s', (_name, status, fields, words, attention) => {
  expect(draw(status, fields)).toMatchObject({
    description: expect.stringContaining(words),
    attention,
  });
});

test('a status keeps its word where the icon would not tell it', () => {
  expect(draw(recorded('pending-upgrade')).description).toMatch(/^pending-upgrade · 1/);
  expect(draw(forbidden).description).toMatch(/^forbidden · 1/);
});

test('good news yields to the version, and the icon says that a release is healthy', () => {
  const notes = [
    { kind: 'health', text: 'healthy' },
    { kind: 'upToDate', text: 'up to date' },
  ];
  expect(draw(recorded('deployed'), {}, { notes })).toMatchObject({
    description: '1.0.0 · r1 · up to date · shop',
    accessibleName: expect.stringContaining('deployed, up to date, healthy'),
    tooltip: expect.stringContaining('Health: healthy'),
  });
});

test.each([
  ['their namespace', [{}, { namespace: 'store' }], '', ['shop · 1.0.0', 'store · 1.0.0']],
  ['their context', [{}, { kubeContext: 'other' }], 'shop', ['main · 1.0.0', 'other · 1.0.0']],
])('rows of one name start with %s', (_what, twins, heading, expected) => {
  const rows = twins
    .map((fields) => release('web', fields))
    .map((one) => ({ release: one, ...resolve(one) }));
  const distinctionOf = distinctionsAmong(rows, String, heading);
  const looks = twins.map((fields, n) =>
    draw(absent, fields, { distinction: distinctionOf(rows[n]) }),
  );
  expect(looks.map(({ description }) => description)).toEqual(expected);
  expect(looks[0].accessibleName).not.toBe(looks[1].accessibleName);
});

test('a stale status does not look healthy', () => {
  expect(draw(recorded('deployed', 1, 'No answer.')).tone).toBe('quiet');
});

test('marks what is unknown and says why', () => {
  const look = draw(unknown, {
    unknown: [
      { field: 'presence', reason: 'exec runs a command' },
      { field: 'version', reason: 'a secret' },
    ],
  });
  expect(look.description).toContain('may be present · version unknown');
  expect(look.tooltip).toContain('may be present: exec runs a command');
  expect(look.tooltip).toContain('version unknown: a secret');
  expect(look.contextValue).toContain('unresolved');
});

test('bad health comes first', () => {
  const notes = [{ kind: 'health', text: 'CrashLoopBackOff', attention: true }];
  expect(draw(recorded('deployed'), {}, { notes })).toMatchObject({
    description: 'CrashLoopBackOff · 1.0.0 · r1 · shop',
    tone: 'warning',
    mark: 'warning',
    attention: true,
  });
});

describe('version drift', () => {
  test('shows both versions on the row', () => {
    const chart = { name: 'app', version: '0.9.0', appVersion: '' };
    expect(draw(recorded('deployed'), {}, { chart })).toMatchObject({
      description: '0.9.0 → 1.0.0 · r1 · shop',
      attention: true,
    });
  });

  test.each([
    ['1.2.3', '1.2.4', true],
    ['1.2.3', 'v1.2.3', false],
    ['v1.2.3', '1.2.3+build.7', false],
    ['1.10', '1.10.4', false],
    ['1.10', '1.1.0', true],
    ['~1.2.0', '1.2.9', false],
    ['^1.2.0', '2.0.0', true],
    ['>=1.0.0, <2.0.0', '1.5.0', false],
    ['>=1.0.0, <2.0.0', '2.5.0', true],
    ['>=1.0.0, !=1.5.0', '1.6.0', false],
    ['!=1.2.3', '1.2.3', true],
    ['!=1.2.3', '1.2.4', false],
    ['1.0.0-rc.2', '1.0.0-rc.1', true],
    ['', '4.0.0', false],
    ['latest', '4.0.0', false],
  ])('declared %j, installed %j: %s', (version, installed, drifted) => {
    expect(hasDrifted(release('web', { version }), installed)).toBe(drifted);
  });

  test('a local chart is compared by its Chart.yaml', () => {
    const local = (version) => release('web', { localChart: { folder: '/c', version } });
    expect(hasDrifted(local('0.2.0'), '0.2.0')).toBe(false);
    expect(hasDrifted(local('0.3.0'), '0.2.0')).toBe(true);
    expect(hasDrifted(local(undefined), '0.2.0')).toBe(false);
  });
});

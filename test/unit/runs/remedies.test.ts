import { expect, test } from 'vitest';
import {
  helmStatuses,
  type HelmStatus,
  type ReleaseRecord,
} from '../../../client/src/cluster/model/releases';
import { diagnose, goodRevisionOf, tell } from '../../../client/src/recovery/diagnosis';
import { remediesFor } from '../../../client/src/recovery/remedies';

function record(
  revision: number,
  status: HelmStatus,
  description = 'Upgrade complete',
): ReleaseRecord {
  const chart = { name: 'app', version: '1', appVersion: '' };
  const payload = { info: { description, notes: '' }, chart, manifest: '', config: {}, hooks: [] };
  return { revision, status, modifiedAt: 0, uid: '', resourceVersion: '', payload };
}

test.each(helmStatuses)(
  'for %s, a rollback is never first, and nothing impossible is offered',
  (status) => {
    for (const goodRevision of [undefined, 1]) {
      for (const syncable of [true, false]) {
        const remedies = remediesFor({ status, goodRevision, syncable });
        const moves = remedies.flatMap((remedy) => remedy.moves.map(({ kind }) => kind));
        expect(remedies.length === 0).toBe(status === 'deployed');
        expect(remedies[0]?.id).not.toBe('roll-back');
        if (!syncable) expect(moves).not.toContain('sync');
        if (!goodRevision) expect(moves).not.toContain('roll-back');
      }
    }
  },
);

test.each<[string, ReleaseRecord[], number | undefined]>([
  ['a first install that failed', [record(1, 'failed')], undefined],
  [
    'the deployed revision under two failures',
    [record(1, 'deployed'), record(2, 'failed'), record(3, 'failed')],
    1,
  ],
  [
    'a failure that was superseded',
    [record(1, 'superseded', 'Release "a" failed: x'), record(2, 'failed')],
    undefined,
  ],
  ['an uninstall of a deployed revision', [record(1, 'superseded'), record(2, 'uninstalling')], 2],
  ['an uninstall of a failed upgrade', [record(1, 'deployed'), record(2, 'uninstalling')], 1],
])('the good revision after %s', (_, history, expected) =>
  expect(goodRevisionOf(history)).toBe(expected),
);

test('a pending release is warned of only while it is younger than its timeout', () => {
  const at = (seconds: number) =>
    tell(record(2, 'pending-upgrade'), {
      goodRevision: 1,
      hook: undefined,
      timeout: 600,
      now: seconds * 1000,
    });
  expect(at(599).warning).toContain('9m 59s ago');
  expect(at(600).warning).toBeUndefined();
  expect(at(7200).story).toContain(' 2h ago');
});

test('an uninstall is as old as its start, and not as the label from its install', () => {
  const uninstalling = record(1, 'uninstalling');
  uninstalling.payload!.info.deleted = 9_000_000;
  const circumstances = { goodRevision: 1, hook: undefined, timeout: 300, now: 9_005_000 };
  expect(tell(uninstalling, circumstances).warning).toContain(' 5s ago');
});

test('a deployed revision that cannot be read is not taken for none', async () => {
  const history = [
    { ...record(1, 'deployed'), payload: undefined, problem: 'Damaged.' },
    record(2, 'failed'),
  ];
  const clusters = { records: { history: async () => history } };
  const { story, remedies } = await diagnose(clusters, {}, { enabled: true, installed: true });
  expect(story).toContain('An earlier revision may be running');
  expect(remedies.map(({ title }) => title)).toEqual(['Sync Again']);
});

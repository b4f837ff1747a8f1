// The remedies for a release that is stuck or failed, and which of them fit each status.
import type { HelmStatus } from '../cluster/model/releases';
import { conflictsIn, describeConflicts, type FieldConflict } from '../plan/model/conflicts';
import type { Move } from '../plan/model/plan';

export type RemedyId =
  | 'sync'
  | 'reinstall'
  | 'mark-failed'
  | 'roll-back'
  | 'uninstall'
  | 'finish-uninstall'
  | 'finish-without-hooks'
  | 'forget'
  | 'purge';

export interface Remedy {
  id: RemedyId;
  title: string;
  /** What it will change. */
  effect: string;
  /** The same, for several releases, where `effect` speaks of one release's history. */
  effectOnEach?: string;
  moves: Move[];
}

/** What a remedy depends on. */
interface Case {
  /** Of the newest revision. */
  status: HelmStatus;
  /** The revision that last ran well, if its record is still there. */
  goodRevision: number | undefined;
  /** An earlier revision may be serving, but its record cannot be read. */
  mayBeServing?: boolean;
  /** An enabled declaration installs it. */
  syncable: boolean;
  /** What Helm wrote in the newest record, which for a failure is its error. */
  description?: string;
}

/** Only what can work, safest first. A rollback is never first, since migrations may have run. */
export function remediesFor(found: Case): Remedy[] {
  const conflicts = conflictsIn(found.description ?? '');
  const remedies = remediesByStatus(found);
  return conflicts.length > 0 ? remedies.map((one) => takingBack(one, conflicts)) : remedies;
}

/** A plain sync or rollback would meet the same conflict, unless an uninstall comes before it. */
function takingBack(remedy: Remedy, takesBack: FieldConflict[]): Remedy {
  const [move] = remedy.moves;
  if (move?.kind !== 'sync' && move?.kind !== 'roll-back') return remedy;
  const { title, effect, effectOnEach = effect } = move.kind === 'sync' ? syncOverConflict : remedy;
  return {
    id: remedy.id,
    title: `${title} and Take Fields Back`,
    effect: `${effect} Overwrites ${describeConflicts(takesBack)}.`,
    effectOnEach: `${effectOnEach} Overwrites the fields in conflict.`,
    moves: [{ ...move, takesBack }],
  };
}

function remediesByStatus({ status, goodRevision, mayBeServing, syncable }: Case): Remedy[] {
  const ifSyncable = (remedy: Remedy) => (syncable ? [remedy] : []);
  const rollback = goodRevision === undefined ? [] : [rollBack(goodRevision)];
  switch (status) {
    case 'failed':
      if (!syncable) return [uninstall, ...rollback];
      return [syncAgain, ...(goodRevision === undefined && !mayBeServing ? [reinstall] : rollback)];
    case 'pending-install':
    case 'pending-upgrade':
    case 'pending-rollback':
      return [syncable ? markFailedAndSync : markFailed, ...rollback, uninstall];
    case 'uninstalling':
      return [finishUninstall, finishWithoutHooks, ...rollback, forget];
    case 'uninstalled':
      return [purge, ...ifSyncable(install)];
    case 'superseded':
    case 'unknown':
      return [syncable ? markFailedAndSync : markFailed, uninstall];
    case 'deployed':
      return [];
  }
}

const sync: Move = { kind: 'sync' };

const syncAgain: Remedy = {
  id: 'sync',
  title: 'Sync Again',
  effect: 'Upgrades it from the files as they are now. Mend the cause first.',
  moves: [sync],
};

const syncOverConflict: Remedy = {
  ...syncAgain,
  title: 'Sync',
  effect: 'Upgrades it from the files as they are now.',
};

const install: Remedy = {
  id: 'sync',
  title: 'Sync',
  effect: 'Installs it again from the files, and continues its history.',
  moves: [sync],
};

const reinstall: Remedy = {
  id: 'reinstall',
  title: 'Uninstall and Sync',
  effect: 'Deletes what the failed install made, with its history, and installs it afresh.',
  moves: [{ kind: 'uninstall', hooks: true }, sync],
};

const markFailed: Remedy = {
  id: 'mark-failed',
  title: 'Mark Failed',
  effect: "Changes only Helm's record, so that Helm accepts commands again.",
  moves: [{ kind: 'mark-failed' }],
};

const markFailedAndSync: Remedy = {
  id: 'mark-failed',
  title: 'Mark Failed and Sync',
  effect: "Sets Helm's record to failed, which touches no workload, and upgrades from the files.",
  moves: [{ kind: 'mark-failed' }, sync],
};

const uninstall: Remedy = {
  id: 'uninstall',
  title: 'Uninstall',
  effect: 'Deletes its objects and its history.',
  moves: [{ kind: 'uninstall', hooks: true }],
};

const finishUninstall: Remedy = {
  id: 'finish-uninstall',
  title: 'Finish Uninstall',
  effect: 'Runs its delete hooks again, then deletes its objects. A hook that hung may hang again.',
  moves: [{ kind: 'uninstall', hooks: true }],
};

const finishWithoutHooks: Remedy = {
  id: 'finish-without-hooks',
  title: 'Finish Without Hooks',
  effect:
    'Deletes its objects and its history. What its hooks would do, such as a backup, is skipped.',
  moves: [{ kind: 'uninstall', hooks: false }],
};

const forget: Remedy = {
  id: 'forget',
  title: 'Forget Record',
  effect: "Last resort: deletes only Helm's records. Its objects go on running, and are listed.",
  moves: [{ kind: 'forget' }],
};

const purge: Remedy = {
  id: 'purge',
  title: 'Purge',
  effect: 'Deletes its kept history. Its objects are gone already.',
  moves: [{ kind: 'uninstall', hooks: false }],
};

function rollBack(revision: number): Remedy {
  const effectOf = (which: string) =>
    `Puts back the objects of ${which}. Migrations that have run are not undone.`;
  return {
    id: 'roll-back',
    title: 'Roll Back',
    effect: effectOf(`revision ${revision}`),
    effectOnEach: effectOf('the last good revision of each'),
    moves: [{ kind: 'roll-back', revision }],
  };
}

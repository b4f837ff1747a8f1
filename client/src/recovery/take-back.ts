// Makes the request that repeats what failed on a field conflict, and this time takes the fields back.
import { targetKey } from '../cluster/model/types';
import { conflictsIn } from '../plan/model/conflicts';
import type { Intent, Move, ReleaseOrder } from '../plan/model/plan';
import type { Run } from '../run/run';

/** For the releases of a run that had such a conflict, and no others. Undefined if none had. */
export function takeBackOf(run: Run): Intent | undefined {
  const { intent, subjects } = run.plan;
  // The remedy is a sync, which is not what a test was asked to do.
  if (intent.operation === 'test') return undefined;
  const earlier = 'orders' in intent ? intent.orders : [];
  const orders = subjects.flatMap((subject): ReleaseOrder[] => {
    const { phase, detail } = run.progressOf(subject);
    const takesBack = phase === 'failed' ? conflictsIn(detail) : [];
    if (takesBack.length === 0) return [];
    const moves = earlier.find(({ target }) => targetKey(target) === subject.id)?.moves;
    const failed: Move = moves?.at(-1) ?? { kind: 'sync' };
    if (failed.kind !== 'sync' && failed.kind !== 'roll-back') return [];
    return [{ target: subject.target, moves: [{ ...failed, takesBack }] }];
  });
  if (orders.length === 0) return undefined;
  const { entry, environment, operation } = intent;
  const options = { ...intent.options, includeNeeds: false };
  return {
    operation: operation === 'rollback' ? operation : 'recover',
    entry,
    environment,
    options,
    orders,
  };
}

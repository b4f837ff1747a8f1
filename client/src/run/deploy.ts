// Takes a request through confirmation and the queue, and makes the request that retries a run.
import { targetKey } from '../cluster/model/types';
import type { RunHost } from '../plan/model/host';
import type { Intent, Subject } from '../plan/model/plan';
import type { ConfirmedPlan } from '../plan/prepare';
import type { RunQueue } from './queue';
import { Run } from './run';

interface Dialogue {
  /** Gives the plan that the user agreed to. `again` says that an earlier one went out of date. */
  confirm(intent: Intent, again: boolean): Promise<ConfirmedPlan | undefined>;
  queued?(run: Run): void;
}

/** Runs what the user confirms, and asks again if that changed before its turn came. */
export async function deploy(
  host: RunHost,
  queue: RunQueue,
  intent: Intent,
  dialogue: Dialogue,
): Promise<Run | undefined> {
  let prepared = await dialogue.confirm(intent, false);
  while (prepared) {
    const run = new Run(host, prepared);
    dialogue.queued?.(run);
    await queue.execute(run);
    if (run.state === 'ended') return run;
    prepared = await dialogue.confirm(prepared.plan.intent, true);
  }
  return undefined;
}

/** The same request, for exactly the releases that failed or did not start. */
export function retryOf(run: Run, concurrency = run.limit): Intent {
  const { intent } = run.plan;
  const open = unfinished(run);
  const options = { ...intent.options, concurrency, includeNeeds: false };
  if ('keys' in intent) {
    return { ...intent, options, keys: open.flatMap(({ release }) => release?.key ?? []) };
  }
  const orders = intent.orders.filter((order) =>
    open.some(({ id }) => id === targetKey(order.target)),
  );
  return { ...intent, options, orders };
}

export function unfinished(run: Run): Subject[] {
  return run.plan.subjects.filter((subject) => run.progressOf(subject).phase !== 'done');
}

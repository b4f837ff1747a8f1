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
  /** Called for each run that started, before the user is shown any new plan for the rest. */
  ended?(run: Run): void;
}

/**
 * Runs what the user confirms, and asks again if that changed before its turn came, or if a file
 * changed under releases that had not started. Gives the last run that started.
 */
export async function deploy(
  host: RunHost,
  queue: RunQueue,
  intent: Intent,
  dialogue: Dialogue,
): Promise<Run | undefined> {
  let last: Run | undefined;
  for (let prepared = await dialogue.confirm(intent, false); prepared;) {
    const run = new Run(host, prepared);
    dialogue.queued?.(run);
    await queue.execute(run);
    if (run.state === 'ended') {
      last = run;
      dialogue.ended?.(run);
    }
    const rest = run.state === 'outdated' ? prepared.plan.intent : await restOf(host, run);
    if (!rest) break;
    prepared = await dialogue.confirm(rest, true);
  }
  return last;
}

/** What is left to do after files changed during a run, as far as the new files still declare it. */
async function restOf(host: RunHost, run: Run): Promise<Intent | undefined> {
  const rest = retryOf(run);
  // A remedy was chosen for a record that the run may have changed.
  if (!run.filesChanged || !('keys' in rest)) return undefined;
  const { releases } = await host.load(rest.entry, rest.environment);
  const keys = rest.keys.filter((key) => releases.some((release) => release.key === key));
  return keys.length > 0 ? { ...rest, keys } : undefined;
}

/** The same request, for exactly the releases that failed or did not start. */
export function retryOf(run: Run, concurrency = run.limit): Intent {
  const { intent } = run.plan;
  const open = unfinished(run);
  const options = { ...intent.options, concurrency, includeNeeds: false };
  if (intent.operation === 'deps') return intent;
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

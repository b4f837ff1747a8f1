import type { Host } from './host';
import type { Intent } from './plan';
import type { Prepared } from './prepare';
import type { RunQueue } from './queue';
import { Run } from './run';

interface Dialogue {
  /** Gives the plan that the user agreed to. `again` says that an earlier one went out of date. */
  confirm(intent: Intent, again: boolean): Promise<Prepared | undefined>;
  queued?(run: Run): void;
}

/** Runs what the user confirms, and asks again if that changed before its turn came. */
export async function deploy(
  host: Host,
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

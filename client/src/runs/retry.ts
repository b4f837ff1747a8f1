import { targetKey } from '../cluster/keys';
import type { Intent, Subject } from './plan';
import type { Run } from './run';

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

// The health of a custom resource, from the conditions that controllers agree on.
import { fieldAt, numberAt, textAt } from '../../../util/untyped';
import type { KubeObject } from '../../model/objects';
import { because, condition, isOutdated, notYetSeen, type Health } from './status';

/** Matches reasons such as `InstallFailed`, `SecretSyncedError` and `ErrInitIssuer`. */
const failureReason = /[Ff]ail|[Ee]rror|Err[A-Z]|[Ii]nvalid|Expired|Denied/;

export function conditionHealth(object: KubeObject): Health {
  if (['suspend', 'paused'].some((key) => fieldAt(object, 'spec', key) === true))
    return { state: 'suspended', summary: 'Suspended' };
  const updating: Health = { state: 'progressing', summary: 'Updating', detail: notYetSeen };
  if (isOutdated(object, numberAt(object, 'status', 'observedGeneration'))) return updating;
  const isCurrent = (found: unknown) =>
    found !== undefined && !isOutdated(object, numberAt(found, 'observedGeneration'));

  const stalled = condition(object, 'Stalled', 'True');
  if (isCurrent(stalled)) return because(stalled, 'unhealthy', 'Stalled');
  // `Issuing` is what cert-manager says in place of `Reconciling`.
  for (const type of ['Reconciling', 'Issuing']) {
    const working = condition(object, type, 'True');
    if (working) return { ...because(working, 'progressing'), summary: type };
  }

  const ready = condition(object, 'Ready') ?? condition(object, 'Available');
  if (!ready) return stalled ? updating : { state: 'present', summary: '' };
  if (!isCurrent(ready)) return updating;
  const type = textAt(ready, 'type');
  const status = textAt(ready, 'status');
  if (status === 'True') return { ...because(ready, 'healthy'), summary: type };
  const summary = `Not ${type.toLowerCase()}`;
  if (status !== 'False')
    return because(ready, 'progressing', textAt(ready, 'reason') ? '' : `${summary} yet`);
  // Most controllers say "not ready" from the start, so only the reason tells of a failure.
  const failure = [condition(object, 'Issuing', 'False'), ready].find(
    (found) => isCurrent(found) && failureReason.test(textAt(found, 'reason')),
  );
  return because(failure ?? ready, failure ? 'unhealthy' : 'progressing', summary);
}

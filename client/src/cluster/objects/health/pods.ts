// The health of a Pod, with the reason of the container or the scheduler that holds it back.
import { counted } from '../../../../../common/src/wording';
import { fieldAt, listAt, numberAt, textAt, timeAt } from '../../../util/untyped';
import type { KubeObject } from '../../model/objects';
import { condition, type Health } from './status';

/** A new Pod often waits a moment for a volume, or for an old Pod's place. kstatus allows this long. */
const timeToSchedule = 15_000;

export function podHealth(pod: KubeObject, now: number): Health {
  const phase = textAt(pod, 'status', 'phase') || 'Pending';
  if (phase === 'Succeeded') return { state: 'healthy', summary: 'Completed' };
  const containers = listAt(pod, 'status', 'containerStatuses');
  const all = [...listAt(pod, 'status', 'initContainerStatuses'), ...containers];
  const trouble = all.map(containerTrouble).find(Boolean);
  if (trouble) return trouble;
  if (phase === 'Failed') {
    const summary = textAt(pod, 'status', 'reason') || phase;
    return { state: 'unhealthy', summary, detail: textAt(pod, 'status', 'message') || undefined };
  }
  const unscheduled = condition(pod, 'PodScheduled', 'False');
  if (unscheduled) return unscheduledHealth(pod, unscheduled, now);
  if (phase === 'Unknown')
    return { state: 'unknown', summary: 'unknown', detail: 'Its node does not report.' };
  if (phase !== 'Running') return { state: 'progressing', summary: phase };
  const restarts = containers.reduce<number>(
    (sum, item) => sum + (numberAt(item, 'restartCount') ?? 0),
    0,
  );
  const restarted = restarts > 0 ? `, ${counted(restarts, 'restart')}` : '';
  if (condition(pod, 'Ready', 'True')) return { state: 'healthy', summary: `Running${restarted}` };
  const detail = textAt(condition(pod, 'Ready', 'False'), 'message') || undefined;
  return { state: 'progressing', summary: `Not ready${restarted}`, detail };
}

function unscheduledHealth(pod: KubeObject, unscheduled: unknown, now: number): Health {
  const summary = textAt(unscheduled, 'reason') || 'Unschedulable';
  const detail = textAt(unscheduled, 'message') || undefined;
  if (summary !== 'Unschedulable') return { state: 'progressing', summary, detail };
  const until = (timeAt(pod, 'metadata', 'creationTimestamp') ?? 0) + timeToSchedule;
  return now < until
    ? { state: 'progressing', summary, detail, until }
    : { state: 'unhealthy', summary, detail };
}

function containerTrouble(container: unknown): Health | undefined {
  const waiting = textAt(container, 'state', 'waiting', 'reason');
  const exited = numberAt(container, 'state', 'terminated', 'exitCode');
  if (['', 'ContainerCreating', 'PodInitializing'].includes(waiting) && !exited) return undefined;
  const end = fieldAt(container, exited ? 'state' : 'lastState', 'terminated');
  const reason = textAt(end, 'reason') || 'Error';
  const parts = [
    textAt(container, 'state', 'waiting', 'message'),
    end ? `last ended with ${reason}, exit code ${numberAt(end, 'exitCode')}` : '',
  ];
  const detail = `Container ${textAt(container, 'name')}: ${parts.filter(Boolean).join('; ') || waiting}`;
  return { state: 'unhealthy', summary: exited ? reason : waiting, detail };
}

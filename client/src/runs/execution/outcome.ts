import type { Goal, Observation } from '../plan';

/** Whether the cluster shows what a step was for. An exit code has no say in this. */
export function hasReached(goal: Goal, before: Observation, { record }: Observation): boolean {
  switch (goal) {
    case 'deployed':
      return record?.status === 'deployed' && record.uid !== before.record?.uid;
    case 'gone':
      return record === undefined || record.status === 'uninstalled';
    case 'marked-failed':
      return record?.status === 'failed';
    case 'forgotten':
      return record === undefined;
  }
}

export function describeSuccess(goal: Goal, { record }: Observation): string {
  switch (goal) {
    case 'deployed':
      return `deployed at revision ${record?.revision}`;
    case 'gone':
      return record ? 'uninstalled; its history is kept' : 'destroyed';
    case 'marked-failed':
      return 'marked failed';
    case 'forgotten':
      return 'its records are deleted';
  }
}

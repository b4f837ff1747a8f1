// Decides what became of each release of a step, from the cluster's records.
import { listed } from '../../../../common/src/wording';
import { isStuck } from '../../cluster/model/releases';
import { describeRecord, isSameRecord, type Observed } from '../../plan/model/observe';
import {
  nameOf,
  type Change,
  type Goal,
  type Observation,
  type Step,
  type Subject,
} from '../../plan/model/plan';
import { mapInParallel } from '../../util/concurrency';
import type { Transcript } from '../output/transcript';
import type { RunContext } from './context';

/** What a step's process said of itself. It supplies reasons; the cluster supplies the result. */
export interface Attempt {
  transcript: Transcript;
  succeeded: boolean;
  /** Set where it failed without a word, as when it could not be started. */
  problem?: string;
  /** Its releases ran one at a time. */
  serial: boolean;
}

export const stoppedReason = 'the run was stopped';

/** Reports each release of an ended step that did not reach its goal, and gives those that did. */
export async function reportFailures(
  context: RunContext,
  step: Step,
  attempt: Attempt,
  observed: Observed,
): Promise<Change[]> {
  const { transcript, succeeded } = attempt;
  const problem = attempt.problem ?? transcript.problem;
  const before = ({ id, seen }: Subject) => context.expected.get(id) ?? seen;
  const isUnchanged = (subject: Subject) => isSameRecord(before(subject), observed(subject.target));
  const recorded = succeeded
    ? new Map<Subject, string>()
    : await recordedFailures(context, step, observed, isUnchanged);

  const reached: Change[] = [];
  const failed: Subject[] = [];
  const untouched: Subject[] = [];
  for (const change of step.changes) {
    const { subject, goal } = change;
    const now = observed(subject.target);
    if (now.problem) {
      const claim = succeeded ? 'The command reported success' : `The command failed (${problem})`;
      const detail = `${claim}, and the cluster could not be asked. ${now.problem}`;
      context.report(subject, { phase: 'unchecked', detail });
    } else if (!succeeded && before(subject).problem && now.record?.status === 'deployed') {
      // Nothing tells this revision from the one that was there before.
      const detail = `The command failed (${problem}). It is ${describeRecord(now)}, which may be as it was.`;
      context.report(subject, { phase: goal === 'deployed' ? 'unchecked' : 'failed', detail });
    } else if (hasReached(goal, before(subject), now) && !recorded.has(subject)) {
      reached.push(change);
    } else {
      const tried = succeeded || step.action.kind !== 'helmfile' || transcript.touched(subject);
      (tried || !isUnchanged(subject) ? failed : untouched).push(subject);
    }
  }

  const reasons = transcript.reasons(failed, recorded, attempt.serial);
  for (const subject of failed) {
    const now = observed(subject.target);
    const stuck = now.record && isStuck(now.record.status) ? now.record.status : undefined;
    const reason = succeeded
      ? `The command reported success, but in ${subject.target.context} it is ${describeRecord(now)}.`
      : context.interrupted.aborted && !recorded.has(subject)
        ? 'It was interrupted.'
        : (attempt.problem ?? reasons.get(subject) ?? problem);
    // A helm that is signalled as it starts has done nothing.
    const spared = context.stopped.aborted && isUnchanged(subject) && !transcript.hasErrors;
    if (spared && !succeeded) untouched.push(subject);
    else context.report(subject, { phase: 'failed', detail: reason, stuck });
  }

  const blocked = `helmfile stopped after ${listed(failed.map(nameOf), 3)} failed`;
  const why = context.stopped.aborted ? stoppedReason : failed.length > 0 ? blocked : problem;
  for (const subject of untouched) context.report(subject, { phase: 'not-started', detail: why });
  const unexplained = !succeeded && reached.length === step.changes.length;
  if (unexplained && !context.stopped.aborted) context.reportProblem(problem);
  return reached;
}

/** Helm writes its reason into the record, which unlike its output cannot be another release's. */
async function recordedFailures(
  { host }: RunContext,
  { action, changes }: Step,
  observed: Observed,
  isUnchanged: (subject: Subject) => boolean,
): Promise<Map<Subject, string>> {
  const written = changes.filter(
    ({ subject, goal }) => goal === 'deployed' && !isUnchanged(subject),
  );
  const found = await mapInParallel(written, async ({ subject }): Promise<[Subject, string][]> => {
    const { record } = observed(subject.target);
    const descriptionAt = async (revision: number) => {
      const read = await host.clusters.records
        .read(subject.target, revision)
        .catch(() => undefined);
      return read?.payload?.info.description;
    };
    const description = record && (await descriptionAt(record.revision));
    if (!description) return [];
    if (record.status === 'failed') return [[subject, description]];
    // With `atomic`, a failed upgrade ends as a deployed rollback.
    if (action.kind !== 'helmfile' || !description.startsWith('Rollback to')) return [];
    return [[subject, `It was rolled back. ${(await descriptionAt(record.revision - 1)) ?? ''}`]];
  });
  return new Map(found.flat());
}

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

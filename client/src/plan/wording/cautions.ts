// What the confirmation says of Pods that are left running, and of fields that are overwritten.
import { groupBy } from '../../../../common/src/collections';
import { listed } from '../../../../common/src/wording';
import { flagValues } from '../guards/extra-arguments';
import { describeConflicts } from '../model/conflicts';
import { isInstalled } from '../model/observe';
import { nameOf, takenBackBy, type Plan, type StepAction, type Subject } from '../model/plan';

/** Names the releases that are uninstalled with `cascade: orphan`, at most `most` in a sentence. */
export function orphanCautions({ steps }: Plan, most: number): string[] {
  const removals = steps.flatMap(({ action, changes }) =>
    changes
      .filter(
        ({ goal, subject }) => goal === 'gone' && (isInstalled(subject) || subject.seen.problem),
      )
      .map(({ subject }) => ({ subject, action })),
  );
  const byCondition = groupBy(removals, ({ subject, action }) => orphansIf(subject, action));
  return [...byCondition].flatMap(([condition, same]) => {
    if (condition === undefined) return [];
    const names = same.map(({ subject }) => nameOf(subject));
    return `cascade: orphan for ${listed(names, most)}${condition}. What the deleted objects own, such as ReplicaSets and Pods, is left running.`;
  });
}

/** Undefined if the uninstall orphans nothing, and empty if it certainly does. */
function orphansIf({ release }: Subject, action: StepAction): string | undefined {
  if (action.kind === 'helm')
    return action.verb === 'uninstall' && action.cascade === 'orphan' ? '' : undefined;
  const option = action.kind === 'helmfile' && flagValues(action.flags, '--cascade').at(-1);
  const declared = release?.cascade;
  if (declared !== 'orphan' && option !== 'orphan') return undefined;
  if (!declared || !option || declared === option) return '';
  // helmfile ranks the option between the release's own key and helmDefaults, which reach us as one.
  return declared === 'orphan'
    ? `, if set on the release (in helmDefaults, the option ${option} overrules it)`
    : `, unless the state's ${declared} is set on the release and not in helmDefaults`;
}

/** One warning for each release whose fields are taken back from other managers. */
export function takeBackWarnings({ intent }: Plan): string[] {
  return ('orders' in intent ? intent.orders : []).flatMap((order) => {
    const conflicts = takenBackBy(order.moves);
    if (conflicts.length === 0) return [];
    return `${nameOf(order)} takes back ${describeConflicts(conflicts, 8)}. Helm's --force-conflicts overwrites these, and any other field of the chart that has been changed since.`;
  });
}

// Plans the steps of remedies, rollbacks and uninstalls, which name their releases outright.
import { targetKey } from '../../cluster/model/types';
import { Needs } from '../model/needs';
import { describeRecord } from '../model/observe';
import {
  nameOf,
  PlanRefusal,
  takenBackBy,
  type StepAction,
  type Goal,
  type Move,
  type ReleaseOrder,
  type RunOptions,
  type Step,
  type Subject,
} from '../model/plan';
import {
  destroyAction,
  helmSuffices,
  rollbackAction,
  syncArgsOf,
  uninstallAction,
} from './actions';
import { Addresser } from './addressing';
import { overreach, stretchesOf, type Draft } from './draft';
import { idOf, subjectOf, syncedSubjectOf, type PlanInputs } from './inputs';
import { syncSteps } from './sync';

/** Each release's moves in turn, and then one sync of all that ask for it. */
export function draftOrders(
  inputs: PlanInputs,
  orders: ReleaseOrder[],
  options: RunOptions,
): Draft {
  const addresser = new Addresser(inputs.deployment);
  const chains = orders.map((order) => {
    const subject = subjectAt(inputs, order);
    const steps: Step[] = [];
    for (const move of order.moves) {
      const made = stepFor(move, subject, inputs, addresser, options);
      if (!made) continue;
      const [action, goal] = made;
      steps.push({ action, changes: [{ subject, goal }], needs: steps.slice(-1), after: [] });
    }
    return { subject, steps, sync: order.moves.find(({ kind }) => kind === 'sync') };
  });

  const ordered = dependentsFirst(inputs, chains);
  const syncing = chains.filter(({ sync }) => sync);
  const syncs = finalSyncs(inputs, addresser, syncing, options);
  syncs[0]?.needs.push(...syncing.flatMap(({ steps }) => steps.slice(-1)));
  return { steps: [...ordered.flatMap(({ steps }) => steps), ...syncs], notes: [] };
}

/** A flag holds for a whole step, so releases that take fields back share none with the others. */
function finalSyncs(
  inputs: PlanInputs,
  addresser: Addresser,
  chains: Chain[],
  options: RunOptions,
): Step[] {
  const { deployment } = inputs;
  const needs = new Needs(deployment);
  const wanted = chains.map(({ subject, sync }) => {
    const { release } = subject;
    if (!release?.enabled || !release.installed) {
      throw new PlanRefusal(`${nameOf(subject)} cannot be synced: no state file installs it.`);
    }
    const takesBack = sync && takenBackBy([sync]).length > 0;
    return {
      release,
      takesBack,
      // Releases can share a step only if Helm is to get the same flags for them.
      flags: takesBack ? `+${syncArgsOf(release, deployment, options)}` : '',
      file: deployment.states.findIndex(({ key }) => key === release.state),
      // A release has more needs, direct or not, than any that it needs.
      depth: needs.of([release]).size,
    };
  });
  wanted.sort((a, b) => a.file - b.file || a.depth - b.depth || a.flags.length - b.flags.length);
  const steps: Step[] = [];
  for (const stretch of stretchesOf(wanted, ({ flags }) => flags)) {
    const releases = stretch.map(({ release }) => release);
    const own = syncSteps(inputs, addresser, releases, options, stretch[0]?.takesBack);
    own[0]?.needs.push(...steps.slice(-1));
    steps.push(...own);
  }
  return steps;
}

function subjectAt(inputs: PlanInputs, { target, from, moves }: ReleaseOrder): Subject {
  const id = targetKey(target);
  const declared = inputs.deployment.releases.filter((release) => idOf(inputs, release) === id);
  const release = declared.find(({ enabled }) => enabled) ?? declared[0];
  const syncs = moves.some(({ kind }) => kind === 'sync');
  const subject = release
    ? (syncs ? syncedSubjectOf : subjectOf)(inputs, release)
    : { id, target, seen: inputs.observe(target) };
  const { record, problem } = subject.seen;
  if (problem) throw new PlanRefusal(`The state of ${nameOf(subject)} is not known. ${problem}`);
  if (from && record?.resourceVersion !== from.resourceVersion) {
    const now = describeRecord(subject.seen);
    throw new PlanRefusal(
      `${nameOf(subject)} has changed since this remedy was chosen, and is now ${now}. Nothing was done.`,
    );
  }
  return subject;
}

function stepFor(
  move: Move,
  subject: Subject,
  inputs: PlanInputs,
  addresser: Addresser,
  options: RunOptions,
): [StepAction, Goal] | undefined {
  const { deployment } = inputs;
  switch (move.kind) {
    case 'sync':
      return undefined;
    case 'mark-failed':
      return [{ kind: 'mark-failed' }, 'marked-failed'];
    case 'roll-back':
      return [rollbackAction(subject, options, move), 'deployed'];
    case 'forget':
      return [{ kind: 'forget' }, 'forgotten'];
    case 'uninstall': {
      const { release, seen } = subject;
      if (seen.record?.status === 'uninstalled') {
        return [uninstallAction(subject, options), 'forgotten'];
      }
      if (!move.hooks) return [uninstallAction(subject, options, false), 'gone'];
      if (!release?.enabled || helmSuffices(release, deployment)) {
        return [uninstallAction(subject, options), 'gone'];
      }
      const address = addresser.closest([release]);
      const extra = address.reached.filter((other) => other !== release);
      if (extra.length > 0) throw overreach(inputs, extra);
      return [destroyAction(address, deployment, options), 'gone'];
    }
  }
}

interface Chain {
  subject: Subject;
  steps: Step[];
  sync: Move | undefined;
}

/** As in a destroy, a release is uninstalled only once its dependents are. */
function dependentsFirst(inputs: PlanInputs, chains: Chain[]): Chain[] {
  const needs = new Needs(inputs.deployment);
  const removal = ({ steps }: Chain) => steps.find(({ changes }) => changes[0]?.goal === 'gone');
  const ranked = chains.map((chain) => {
    const dependents = needs.dependents(chain.subject.release ? [chain.subject.release] : []);
    const before = chains.filter(
      ({ subject }) => subject.release && dependents.has(subject.release),
    );
    removal(chain)?.needs.push(...before.flatMap((other) => removal(other) ?? []));
    return { chain, rank: dependents.size };
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ chain }) => chain);
}

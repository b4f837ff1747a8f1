// The arguments of each kind of step.
import { helmfileHas } from '../../../../common/src/capabilities';
import type { Deployment, Release } from '../../../../common/src/protocol';
import { checkedArguments, flagValues } from '../guards/extra-arguments';
import { hasHook } from '../model/hooks';
import {
  PlanRefusal,
  type Address,
  type Move,
  type RunOptions,
  type StepAction,
  type Subject,
} from '../model/plan';

/** How many revisions helmfile has Helm keep where the state does not say. */
const defaultHistoryMax = 10;

const forceConflicts = '--force-conflicts';

/**
 * `--include-needs` is never passed: it would install disabled releases and uninstall others. With
 * `takesBack`, Helm takes the releases' fields back from other managers.
 */
export function syncAction(
  address: Address,
  deployment: Deployment,
  options: RunOptions,
  takesBack = false,
): StepAction {
  const extra = checkedArguments('sync', options.args.sync);
  const timeout = Number(flagValues(extra, '--timeout').at(-1) ?? options.timeout);
  const passesTimeout = helmfileHas(deployment.helmfileVersion, 'syncTimeoutFlag');
  const forHelm = present([
    !passesTimeout && timeout > 0 && `--timeout=${timeout}s`,
    takesBack && forceConflicts,
  ]);
  const flags = present([
    options.wait && '--wait',
    passesTimeout && options.timeout > 0 && `--timeout=${options.timeout}`,
    options.cascade && `--cascade=${options.cascade}`,
    options.skipDeps && '--skip-deps',
    ...extra,
    forHelm.length > 0 && syncArgsFlag(forHelm, address, deployment, options),
  ]);
  return { kind: 'helmfile', verb: 'sync', address, flags };
}

/** The flags that the state or the settings add to Helm's upgrade of a release. */
export function syncArgsOf(release: Release, { states }: Deployment, options: RunOptions): string {
  const given = flagValues(options.args.sync, '--sync-args').at(-1);
  return given || (states.find(({ key }) => key === release.state)?.syncArgs ?? []).join(' ');
}

/** The last `--sync-args` replaces earlier ones and `helmDefaults.syncArgs`, so it repeats what was in force. */
function syncArgsFlag(
  added: string[],
  { reached }: Address,
  deployment: Deployment,
  options: RunOptions,
): string {
  const upgraded = reached.filter(({ installed }) => installed);
  const [inForce = '', ...others] = new Set(
    upgraded.map((release) => syncArgsOf(release, deployment, options)),
  );
  if (others.length === 0) return `--sync-args=${present([inForce, ...added]).join(' ')}`;
  throw new PlanRefusal(
    `This helmfile can give Helm ${added.join(' ')} only in place of helmDefaults.syncArgs, which differ among these releases. ` +
      'Sync each state file by itself, or set timeout in the state and not for the run.',
  );
}

/**
 * An apply takes the flags of a sync. helm-diff's output is not printed: it has lines of earlier
 * revisions and of the chart's defaults, whose secrets the run cannot know.
 */
export function asApply(action: StepAction): StepAction {
  if (action.kind !== 'helmfile') return action;
  return { ...action, verb: 'apply', flags: [...action.flags, '--suppress-diff'] };
}

export function testAction(address: Address, options: RunOptions): StepAction {
  const flags = present([
    options.timeout > 0 && `--timeout=${options.timeout}`,
    options.skipDeps && '--skip-deps',
  ]);
  return { kind: 'helmfile', verb: 'test', address, flags };
}

export function destroyAction(
  address: Address,
  deployment: Deployment,
  options: RunOptions,
): StepAction {
  const flags = present([
    // `--skip-charts` saves fetching charts, but it also skips the state's own hooks.
    hasStateHooks(deployment) ? options.skipDeps && '--skip-deps' : '--skip-charts',
    options.cascade && `--cascade=${options.cascade}`,
    ...checkedArguments('destroy', options.args.destroy),
  ]);
  return { kind: 'helmfile', verb: 'destroy', address, flags };
}

export function uninstallAction(subject: Subject, options: RunOptions, hooks = true): StepAction {
  const cascade = subject.release?.cascade || options.cascade;
  const start = ['uninstall', !hooks && '--no-hooks', cascade && `--cascade=${cascade}`];
  return {
    kind: 'helm',
    verb: 'uninstall',
    hooks,
    cascade,
    args: helmArguments(subject, options, start),
  };
}

export function rollbackAction(
  subject: Subject,
  options: RunOptions,
  { revision, takesBack }: Extract<Move, { kind: 'roll-back' }>,
): StepAction {
  // Helm would prune to ten revisions. Where no file says how many to keep, 0 keeps them all.
  const historyMax = subject.release ? (subject.release.historyMax ?? defaultHistoryMax) : 0;
  const start = [
    'rollback',
    `--history-max=${historyMax}`,
    options.wait && '--wait',
    !!takesBack?.length && forceConflicts,
  ];
  const args = [...helmArguments(subject, options, start), String(revision)];
  return { kind: 'helm', verb: 'rollback', revision, args };
}

/** Whether a state has hooks that must run once for the whole command. */
export function hasStateHooks({ states }: Deployment): boolean {
  return states.some((state) => hasHook(state, 'prepare', 'cleanup'));
}

/** Whether `helm uninstall` does all that `helmfile destroy` would do for this release. */
export function helmSuffices(release: Release, deployment: Deployment): boolean {
  const state = deployment.states.find(({ key }) => key === release.state);
  return (
    !hasStateHooks(deployment) &&
    !state?.helmArgs.length &&
    !hasHook(release, 'preuninstall', 'postuninstall')
  );
}

function helmArguments(
  { target, release }: Subject,
  options: RunOptions,
  start: (string | false)[],
): string[] {
  const timeout = options.timeout || release?.timeout || 0;
  return present([
    ...start,
    timeout > 0 && `--timeout=${timeout}s`,
    `--kube-context=${target.context}`,
    `--namespace=${target.namespace}`,
    '--',
    target.name,
  ]);
}

function present(items: (string | false)[]): string[] {
  return items.filter((item) => item !== false).filter((item) => item !== '');
}

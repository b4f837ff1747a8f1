// The arguments of each kind of step.
import type { Deployment, Release } from '../../../../common/src/protocol';
import { checkedArguments } from '../guards/extra-arguments';
import { hasHook } from '../model/hooks';
import type { Address, RunOptions, StepAction, Subject } from '../model/plan';

/** `--include-needs` is never passed: it would install disabled releases and uninstall others. */
export function syncAction(address: Address, options: RunOptions): StepAction {
  const flags = present([
    options.wait && '--wait',
    options.timeout > 0 && `--timeout=${options.timeout}`,
    options.cascade && `--cascade=${options.cascade}`,
    options.skipDeps && '--skip-deps',
    ...checkedArguments('sync', options.args.sync),
  ]);
  return { kind: 'helmfile', verb: 'sync', address, flags };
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
  return { kind: 'helm', verb: 'uninstall', hooks, args: helmArguments(subject, options, start) };
}

export function rollbackAction(
  subject: Subject,
  options: RunOptions,
  revision: number,
): StepAction {
  const start = ['rollback', options.wait && '--wait'];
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

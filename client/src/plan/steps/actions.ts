// The arguments of each kind of step.
import type { Deployment, Release } from '../../../../common/src/protocol';
import { checkedArguments } from '../guards/extra-arguments';
import type { StepAction, RunOptions, Subject } from '../model/plan';
import type { Address } from './addressing';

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
    // That flag also skips the state's hooks.
    hasStateHooks(deployment) ? options.skipDeps && '--skip-deps' : '--skip-charts',
    options.cascade && `--cascade=${options.cascade}`,
    ...checkedArguments('destroy', options.args.destroy),
  ]);
  return { kind: 'helmfile', verb: 'destroy', address, flags };
}

export function uninstallAction(
  subject: Subject,
  options: RunOptions,
  ...flags: string[]
): StepAction {
  const cascade = subject.release?.cascade || options.cascade;
  return helmAction(subject, options, ['uninstall', ...flags, cascade && `--cascade=${cascade}`]);
}

export function rollbackAction(
  subject: Subject,
  options: RunOptions,
  revision: number,
): StepAction {
  return helmAction(subject, options, ['rollback', options.wait && '--wait'], String(revision));
}

/** Whether a state has hooks that must run once for the whole command. */
export function hasStateHooks({ states }: Deployment): boolean {
  return states.some(({ hookEvents }) =>
    hookEvents.some((event) => /^(prepare|cleanup)$/.test(event)),
  );
}

/** Whether `helm uninstall` does all that `helmfile destroy` would do for this release. */
export function helmSuffices(release: Release, deployment: Deployment): boolean {
  const state = deployment.states.find(({ key }) => key === release.state);
  return (
    !hasStateHooks(deployment) &&
    !state?.helmArgs.length &&
    !release.hookEvents.some((event) => event.endsWith('uninstall'))
  );
}

function helmAction(
  { target, release }: Subject,
  options: RunOptions,
  start: (string | false)[],
  ...operands: string[]
): StepAction {
  const timeout = options.timeout || release?.timeout || 0;
  const args = present([
    ...start,
    timeout > 0 && `--timeout=${timeout}s`,
    `--kube-context=${target.context}`,
    `--namespace=${target.namespace}`,
    '--',
    target.name,
    ...operands,
  ]);
  return { kind: 'helm', args };
}

function present(items: (string | false)[]): string[] {
  return items.filter((item) => item !== false).filter((item) => item !== '');
}

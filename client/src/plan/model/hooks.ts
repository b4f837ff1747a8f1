// Which of helmfile's hooks a step runs, and which kubeconfig context they get.
import type { HookSummary } from '../../../../common/src/protocol';
import type { Plan, Step } from './plan';

export function hasHook(owner: { hooks: HookSummary[] } | undefined, ...events: string[]): boolean {
  return !!owner?.hooks.some((hook) => hook.events.some((event) => events.includes(event)));
}

/** The contexts of the releases that a step changes. */
export function contextsOf({ changes }: Step): string[] {
  return [...new Set(changes.map(({ subject }) => subject.target.context))];
}

/**
 * The current context of a step's process, and so of its hooks. One process has only one. If the
 * step spans contexts, it is the plan's default, which releases with no `kubeContext` depend on.
 */
export function hookContextOf({ context }: Plan, step: Step): string {
  const contexts = contextsOf(step);
  return contexts.includes(context) ? context : (contexts[0] ?? context);
}

// What the confirmation says of the hooks that a plan will run.
import { dirname, relative } from 'node:path';
import { groupBy } from '../../../../common/src/collections';
import { listed, onOneLine, shortened } from '../../../../common/src/wording';
import { contextsOf, hookContextOf } from '../model/hooks';
import { nameOf, type Plan } from '../model/plan';
import { firedHooks, type FiredHook } from '../steps/fired-hooks';

/** The hooks that get one context. Releases that have the same hook share its line. */
export interface HookSection {
  heading: string;
  hooks: { title: string; owners: string[] }[];
}

export function hookSections(plan: Plan): HookSection[] {
  const byContext = groupBy(plan.steps, (step) => hookContextOf(plan, step));
  return [...byContext].flatMap(([context, steps]) => {
    const fired = steps.flatMap((step) => firedHooks(plan.deployment, step));
    const hooks = [...groupBy(fired, titleOf)].map(([title, same]) => {
      const byOwner = groupBy(same, ({ owner }) => ('id' in owner ? owner.id : owner.file));
      const owners = [...byOwner.values()].flatMap(([first, ...again]) =>
        first ? ownerOf(plan, first) + (again[0] ? ` (${again.length + 1} times)` : '') : [],
      );
      return { title, owners };
    });
    const heading = `Hooks, run with context ${context} and namespace ${plan.defaultNamespaces[context]}:`;
    return hooks.length > 0 ? [{ heading, hooks }] : [];
  });
}

/** A process has one current context, so the hooks of a release in another get the wrong one. */
export function hookWarnings(plan: Plan): string[] {
  const warnings = plan.steps
    .filter((step) => contextsOf(step).length > 1 && firedHooks(plan.deployment, step).length > 0)
    .map(
      (step) =>
        `One helmfile process works in the contexts ${listed(contextsOf(step))}, and all its hooks get ${hookContextOf(plan, step)}. ` +
        'A hook that names no context acts there. To avoid that, choose the releases of one context at a time.',
    );
  return [...new Set(warnings)];
}

function titleOf({ name, events }: FiredHook): string {
  return `${shortened(onOneLine(name), 80)} (${events.join(', ')})`;
}

function ownerOf({ deployment, subjects }: Plan, { owner }: FiredHook): string {
  if (!('id' in owner)) return relative(dirname(deployment.entry), owner.file);
  const manyContexts = subjects.some(({ target }) => target.context !== owner.target.context);
  return nameOf(owner) + (manyContexts ? ` in ${owner.target.context}` : '');
}

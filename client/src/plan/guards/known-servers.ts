// Notices when an environment is about to run against another API server than last time.
import { listed } from '../../../../common/src/wording';
import type { KnownServers } from '../model/host';
import type { Plan, Subject } from '../model/plan';

/** A sentence for each server of the plan that is not where this environment ran before. */
export function serverWarnings(known: KnownServers, plan: Plan): string[] {
  const earlier = new Map(known[keyOf(plan)]);
  const warnings = plan.subjects.flatMap((subject) => {
    const own = earlier.get(declaredContext(subject) ?? '');
    const usual = subject.release && own ? [own] : [...new Set(earlier.values())];
    if (usual.length === 0 || usual.includes(subject.target.server)) return [];
    return (
      `The server has changed: ${plan.intent.environment} last ran against ${listed(usual)}, ` +
      `and this run goes to ${subject.target.server}.`
    );
  });
  return [...new Set(warnings)];
}

/** What to remember once the user has confirmed the plan. */
export function withServersOf(known: KnownServers, plan: Plan): KnownServers {
  const declared = new Set(plan.deployment.releases.map(({ kubeContext }) => kubeContext));
  const servers = new Map(known[keyOf(plan)]?.filter(([context]) => declared.has(context)));
  for (const subject of plan.subjects) {
    const context = declaredContext(subject);
    if (context !== undefined) servers.set(context, subject.target.server);
  }
  return { ...known, [keyOf(plan)]: [...servers] };
}

function keyOf({ intent }: Plan): string {
  return JSON.stringify([intent.entry, intent.environment]);
}

function declaredContext({ release }: Subject): string | undefined {
  return release?.kubeContext;
}

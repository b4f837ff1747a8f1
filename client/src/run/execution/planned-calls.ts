// Decides whether a call of Helm is one that the plan has.
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { satisfiesConstraint } from '../../../../common/src/version-ranges';
import type { Change, Goal, Plan, Subject } from '../../plan/model/plan';
import { chartVersionIn } from '../../programs/helm-values';
import type { ChangingCall, HelmCall, HelmVerb } from '../gate/helm-call';

type Match =
  | { change: Change; call: ChangingCall }
  | {
      /** What helmfile tried, to follow the words "tried to". */
      attempt: string;
      /** The planned change of a release with that name, which this call was probably meant for. */
      namesake?: Change;
    };

const verbsByGoal: Partial<Record<Goal, HelmVerb>> = { deployed: 'upgrade', tested: 'test' };

const verbsInWords: Record<HelmVerb, string> = {
  upgrade: 'install or upgrade',
  rollback: 'roll back',
  uninstall: 'uninstall',
  test: 'test',
};

/** A call that names no context or namespace means those that were the defaults when the user confirmed. */
export function matchCall(
  plan: Plan,
  changes: Change[],
  call: Exclude<HelmCall, { kind: 'harmless' }>,
): Match {
  if (call.kind === 'unclear')
    return { attempt: `run Helm in a way that cannot be checked (${call.problem})` };
  const context = call.context || plan.context;
  const namespace = call.namespace || new Map(Object.entries(plan.defaultNamespaces)).get(context);
  const namesakes = changes.filter(({ subject }) => subject.target.name === call.name);
  const change = namesakes.find(
    ({ subject: { target }, goal }) =>
      call.verb === (verbsByGoal[goal] ?? 'uninstall') &&
      target.context === context &&
      target.namespace === namespace &&
      target.server === (call.server || target.server),
  );
  if (change) return { change, call };
  const name = namespace ? `${namespace}/${call.name}` : call.name;
  const attempt = `${verbsInWords[call.verb]} ${name} in ${call.server || context || 'a cluster'}`;
  return { attempt, namesake: namesakes.length === 1 ? namesakes[0] : undefined };
}

/**
 * Holds an upgrade to the chart version that the user previewed. A string says why it cannot be:
 * helmfile has already fetched another, as it does for a chart from a registry.
 */
export function withPreviewedVersion(
  call: ChangingCall,
  { previewedVersion }: Subject,
  cwd: string,
): ChangingCall | string {
  if (previewedVersion === undefined || call.chart === undefined) return call;
  const chartFile = resolve(cwd, call.chart, 'Chart.yaml');
  // Of several `--version` flags, Helm takes the last.
  if (!existsSync(chartFile))
    return { ...call, rest: [...call.rest, `--version=${previewedVersion}`] };
  const fetched = chartVersionIn(readFileSync(chartFile, 'utf8')) ?? 'none';
  if (fetched === previewedVersion || satisfiesConstraint(previewedVersion, fetched)) return call;
  return `The preview showed version ${previewedVersion} of its chart, but helmfile now has ${fetched}. Preview it again.`;
}

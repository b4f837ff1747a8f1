// What `helmDefaults.args` must not do behind the plan's back.
import type { Deployment, Release } from '../../../../server/src/protocol';
import { PlanRefusal, type Subject } from '../plan';
import { namesRelease, redirectionsIn } from './helm-flags';

/** `helmDefaults.args` come last on Helm's command line, so they beat what the state shows. */
export function refuseRedirected({ release, target }: Subject, deployment: Deployment): void {
  const args = helmArgsOf(release, deployment);
  const shown: Record<string, string | undefined> = {
    '--kube-context': target.context,
    '--namespace': target.namespace,
    '-n': target.namespace,
    '--kube-apiserver': target.server,
    '--kubeconfig': undefined,
  };
  const { flag } = redirectionsIn(args).find((one) => one.value !== shown[one.flag]) ?? {};
  if (flag === undefined) return;
  throw new PlanRefusal(
    `helmDefaults.args has ${flag}, which would send ${target.name} elsewhere than the plan shows. ` +
      'Use the keys kubeContext and namespace, or the kubeconfig setting, in its place.',
  );
}

/** In `helmDefaults.args`, a word that no flag takes would be uninstalled along with the release. */
export function refuseStrayRelease({ release }: Subject, deployment: Deployment): void {
  if (!namesRelease(helmArgsOf(release, deployment))) return;
  throw new PlanRefusal(
    'helmDefaults.args has a word that Helm could take for one more release to uninstall. ' +
      'Write each item as --flag or --flag=value.',
  );
}

function helmArgsOf(release: Release | undefined, { states }: Deployment): string[] {
  return states.find(({ key }) => key === release?.state)?.helmArgs ?? [];
}

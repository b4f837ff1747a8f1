// What the arguments in `helmDefaults` must not do behind the plan's back.
import type { Deployment, Release, StateFile } from '../../../../common/src/protocol';
import { PlanRefusal, type Subject } from '../model/plan';
import { namesRelease, redirectionsIn } from './helm-flags';

/** These arguments come last on Helm's command line, so they beat what the state shows. */
export function refuseRedirected({ release, target }: Subject, deployment: Deployment): void {
  const state = stateOf(release, deployment);
  const shown: Record<string, string | undefined> = {
    '--kube-context': target.context,
    '--namespace': target.namespace,
    '-n': target.namespace,
    '--kube-apiserver': target.server,
    '--kubeconfig': undefined,
  };
  for (const [key, args = []] of Object.entries({
    args: state?.helmArgs,
    syncArgs: state?.syncArgs,
  })) {
    const { flag } = redirectionsIn(args).find((one) => one.value !== shown[one.flag]) ?? {};
    if (flag === undefined) continue;
    throw new PlanRefusal(
      `helmDefaults.${key} has ${flag}, which would send ${target.name} elsewhere than the plan shows. ` +
        'Use the keys kubeContext and namespace, or the kubeconfig setting, in its place.',
    );
  }
}

/** In `helmDefaults.args`, a word that no flag takes would be uninstalled along with the release. */
export function refuseStrayRelease({ release }: Subject, deployment: Deployment): void {
  if (!namesRelease(stateOf(release, deployment)?.helmArgs ?? [])) return;
  throw new PlanRefusal(
    'helmDefaults.args has a word that Helm could take for one more release to uninstall. ' +
      'Write each item as --flag or --flag=value.',
  );
}

function stateOf(release: Release | undefined, { states }: Deployment): StateFile | undefined {
  return states.find(({ key }) => key === release?.state);
}

import type { Deployment } from '../../../../common/src/protocol';
import type { GraphSection } from './messages';

/** The enabled releases of each state file, in the order in which helmfile syncs the files. */
export function sectionsOf(deployment: Deployment, nameOf: (file: string) => string) {
  return deployment.states.flatMap(({ key: state, file }): GraphSection[] => {
    const enabled = deployment.releases.filter((r) => r.state === state && r.enabled);
    const keys = new Set(enabled.map(({ key }) => key));
    const releases = enabled.map(({ key, name, namespace, needs }) => ({
      key,
      name,
      namespace,
      needs: needs.filter((need) => keys.has(need)),
    }));
    return releases.length > 0 ? [{ title: nameOf(file), releases }] : [];
  });
}

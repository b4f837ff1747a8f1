// Plans `helmfile deps`, which writes lock files and changes no release.
import type { Deployment, Release } from '../../../../common/src/protocol';
import { listed } from '../../../../common/src/wording';
import type { Intent, Plan, Step } from '../model/plan';
import { Addresser } from './addressing';

/**
 * The plan has no context and no subject, so its kubeconfig reaches no cluster and its gate lets no
 * change through. A load that fails does not hold it back, since a stale lock file is such a failure.
 */
export function planLockUpdate(intent: Intent, deployment: Deployment): Plan {
  // With a selector, helmfile would drop the other releases from the lock file.
  const address = new Addresser(deployment).whole();
  const step: Step = {
    action: { kind: 'helmfile', verb: 'deps', address, flags: [] },
    changes: [],
    needs: [],
    after: [],
  };
  const nothing = { context: '', defaultNamespaces: {}, subjects: [], dependents: [], notes: [] };
  return { intent, deployment, steps: [step], ...nothing };
}

/** `others` share a lock file with the deployment, and helmfile writes it from one environment alone. */
export function sharedLockWarnings(deployment: Deployment, others: Deployment[]): string[] {
  const files = new Set(deployment.states.map(({ file }) => file));
  const written = new Set(lockedCharts(deployment).map(({ id }) => id));
  const losses = others.flatMap((other) => {
    const missed = lockedCharts(other).filter(
      ({ id, file }) => files.has(file) && !written.has(id),
    );
    const charts = [...new Set(missed.map(({ text }) => text))];
    return charts.length > 0 ? `${other.environment} takes ${listed(charts, 4)}` : [];
  });
  if (losses.length === 0) return [];
  return [
    `The lock file is written for ${deployment.environment} alone, but ${listed(losses, 4)}. ` +
      'helmfile will fail where the lock lacks a version. To avoid that, give each environment its own lockFilePath.',
  ];
}

function lockedCharts({ releases, states }: Deployment) {
  const files = new Map(states.map(({ key, file }) => [key, file]));
  return releases.filter(isLocked).map(({ state, chart, version }) => {
    const [file = '', text] = [files.get(state), `${chart} ${version}`.trim()];
    return { id: `${file}\n${text}`, file, text };
  });
}

/** Only a chart that is named as `repository/chart` gets into a lock file. */
function isLocked({ enabled, localChart, chart }: Release): boolean {
  return enabled && !localChart && /^\w[^/:]*\//.test(chart);
}

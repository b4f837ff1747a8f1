// Deployments and clusters as plain data, for the parts of a run that are pure.
import type { HelmStatus } from '../../../client/src/cluster/model/releases';
import type { Guards } from '../../../client/src/plan/model/host';
import type { Intent, ReleaseOrder, Plan, RunOptions } from '../../../client/src/plan/model/plan';
import type { PlanInputs } from '../../../client/src/plan/steps/inputs';
import { makePlan } from '../../../client/src/plan/steps/planner';
import type { Deployment, Release, StateFile } from '../../../common/src/protocol';

export type ReleaseSketch = Partial<Release> & { name: string; tags?: Record<string, string> };

export interface Sketch {
  releases: ReleaseSketch[];
  /** In helmfile's order, so that `root` comes last. */
  states?: (Partial<StateFile> & { key: string })[];
  /** By name. A release that is not named is deployed. */
  statuses?: Record<string, HelmStatus | 'absent'>;
  /** By name, the chart version of the last preview. */
  previewed?: Record<string, string>;
  guards?: Partial<Guards>;
  options?: Partial<RunOptions>;
  deployment?: Partial<Deployment>;
}

export const noGuards: Guards = {
  readOnly: false,
  protectedEnvironments: [],
  protectedContexts: [],
  neverDestroy: [],
  extraContexts: [],
};

export const targetOf = (name: string, namespace = 'ns', context = 'current') => ({
  context,
  server: `https://${context}.test`,
  namespace,
  name,
});

export function worldOf(sketch: Sketch): PlanInputs {
  const states = (sketch.states ?? [{ key: 'root' }]).map((state): StateFile => ({
    file: `/w/${state.key}.yaml`,
    hooks: [],
    helmArgs: [],
    setsSelectors: !!state.selectors,
    ...state,
  }));
  const releases = sketch.releases.map(releaseOf);
  const deployment: Deployment = {
    ...{ entry: '/w/root.yaml', cwd: '/w', environment: 'dev', options: {}, states, releases },
    ...{ failures: [], gaps: [], inputs: [], fingerprint: '', requires: [] },
    ...sketch.deployment,
  };
  const place = ({ name, namespace, kubeContext }: Release) =>
    targetOf(name, namespace || 'default', kubeContext || 'current');
  return {
    deployment,
    context: 'current',
    defaultNamespaceOf: () => 'default',
    helmOf: ({ helmBinary }) => helmBinary ?? 'helm',
    previewedVersion: ({ name }) => sketch.previewed?.[name],
    guards: { ...noGuards, ...sketch.guards },
    targets: new Map(releases.map((release) => [release.key, { target: place(release) }])),
    observe({ name }) {
      const status = sketch.statuses?.[name] ?? 'deployed';
      if (status === 'absent') return {};
      return { record: { status, revision: 1, modifiedAt: 0, uid: name, resourceVersion: '1' } };
    },
  };
}

/** `chosen` are keys, which are the names unless the sketch gives others. By default all. */
export function planOf(operation: 'sync' | 'destroy', sketch: Sketch, chosen?: string[]): Plan {
  const world = worldOf(sketch);
  const keys = chosen ?? world.deployment.releases.map(({ key }) => key);
  return makePlan({ ...common(sketch), operation, keys }, world);
}

export function planOrders(sketch: Sketch, orders: ReleaseOrder[]): Plan {
  return makePlan({ ...common(sketch), operation: 'recover', orders }, worldOf(sketch));
}

function common(sketch: Sketch): Pick<Intent, 'entry' | 'environment' | 'options'> {
  const options: RunOptions = {
    ...{
      concurrency: 2,
      includeNeeds: false,
      wait: false,
      timeout: 0,
      cascade: '',
      skipDeps: false,
    },
    args: { sync: [], destroy: [] },
    ...sketch.options,
  };
  return { entry: '/w/root.yaml', environment: 'dev', options };
}

function releaseOf({ tags = {}, ...given }: ReleaseSketch): Release {
  const { name, namespace = 'ns', kubeContext = '' } = given;
  const start = { line: 0, character: 0 };
  return {
    key: name,
    id: [kubeContext, namespace, name].filter(Boolean).join('/'),
    ...{ namespace, kubeContext, chart: './app', version: '', enabled: true, installed: true },
    labels: Object.entries({ ...tags, name, namespace, chart: 'app' }),
    ...{ needs: [], hooks: [], state: 'root', unknown: [] },
    declaration: { file: '/w/root.yaml', range: { start, end: start } },
    ...given,
  };
}

// Holds everything that a run starts, hooks and templates too, to the contexts of its plan. The first
// kubeconfig file to define a name wins, so one small file before the user's own can fix the current
// context, pin those of the plan, and break all others. It holds no credential.
import { writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { accessTo } from '../../cluster/config/access';
import { loadKubeconfig, nameAt, type KubeconfigEntry } from '../../cluster/config/kubeconfig';
import type { ClusterSettings } from '../../cluster/model/types';
import type { Plan } from '../../plan/model/plan';
import { textAt } from '../../util/untyped';

/** kubectl and Helm fail on this missing file before any request, and print its path. */
export const outsidePlanPath =
  '/this-context-is-outside-the-plan/allow-it-in/helmfileWorkspace.guards.extraContexts';

const outsidePlan = 'outside-the-plan';

export class KubeconfigOverlay {
  private readonly content: object;
  private readonly userFiles: string[];
  /** The current context of a process that has none of its own, since it changes no release. */
  private readonly fallback: string;
  private written = 0;

  /** Throws if a context of the plan no longer names the server that the user confirmed. */
  constructor(
    private readonly folder: string,
    settings: ClusterSettings,
    plan: Plan,
    extraContexts: string[],
  ) {
    const kubeconfig = loadKubeconfig(settings);
    for (const { target } of plan.subjects) {
      if (accessTo(target.context, kubeconfig, settings).cluster.server === target.server) continue;
      throw new Error(
        `The context ${target.context} has changed in the kubeconfig since you confirmed.`,
      );
    }
    const namespaces = new Map(Object.entries(plan.defaultNamespaces));
    const isAllowed = (name: string) => namespaces.has(name) || extraContexts.includes(name);
    const contexts = [...kubeconfig.contexts].map(([name, { fields }]) => ({
      name,
      context: {
        cluster: isAllowed(name) ? nameAt(fields, 'cluster') : outsidePlan,
        user: isAllowed(name) ? nameAt(fields, 'user') : '',
        namespace: namespaces.get(name) ?? nameAt(fields, 'namespace'),
      },
    }));
    const used = new Set(contexts.map(({ context }) => context.cluster));
    const broken = { server: 'https://127.0.0.1:1', 'certificate-authority': outsidePlanPath };
    const clusters = [...kubeconfig.clusters].flatMap(([name, entry]) => {
      const cluster = used.has(name) ? pinned(entry) : broken;
      return cluster ? { name, cluster } : [];
    });
    this.userFiles = kubeconfig.files;
    this.fallback = isAllowed(kubeconfig.currentContext) ? kubeconfig.currentContext : outsidePlan;
    // With no current context at all, kubectl would try a cluster on this machine.
    const nowhere = { name: outsidePlan, context: { cluster: outsidePlan } };
    this.content = {
      contexts: [...contexts, nowhere],
      clusters: [...clusters, { name: outsidePlan, cluster: broken }],
    };
  }

  /** The variables for one process. Each gets its own file, since a hook's `use-context` writes to it. */
  variablesFor(wanted: string): Record<string, string> {
    const context = wanted || this.fallback;
    const file = join(this.folder, `kubeconfig-${++this.written}`);
    const overlay = {
      apiVersion: 'v1',
      kind: 'Config',
      'current-context': context,
      ...this.content,
    };
    writeFileSync(file, JSON.stringify(overlay), { mode: 0o600 });
    return { KUBECONFIG: [file, ...this.userFiles].join(delimiter), HELM_KUBECONTEXT: context };
  }
}

/** A copy of a cluster's entry, unless it may hold a credential. The gate still checks its server. */
function pinned({ fields, folder }: KubeconfigEntry): object | undefined {
  const hasPassword = ['server', 'proxy-url'].some((key) => textAt(fields, key).includes('@'));
  if (hasPassword || JSON.stringify(fields.extensions ?? '').includes('authentication'))
    return undefined;
  const authority = textAt(fields, 'certificate-authority');
  return { ...fields, 'certificate-authority': authority ? resolve(folder, authority) : undefined };
}

// Keeps one API connection for each context, and replaces it when the kubeconfig changes.
import { unwatchFile, watchFile } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { cached } from '../../../../common/src/collections';
import { Emitter } from '../../util/events';
import { accessTo, defaultContext, type ContextAccess } from '../config/access';
import { loadKubeconfig, type Kubeconfig } from '../config/kubeconfig';
import { ClusterError, hasCode } from '../model/errors';
import type { ClusterRef, ClusterSettings, KubeconfigSummary, Timings } from '../model/types';
import { ApiConnection } from '../transport/connection';

const mostLooks = 12;
const millisecondsBetweenLooks = 25;

/** The kubeconfig is read on first use, and its files are followed from then on. */
export class ConnectionPool {
  readonly kubeconfigChanged = new Emitter<void>();
  /** Names a context in which waiting watches should try again now; undefined for all. */
  readonly woken = new Emitter<string | undefined>();
  private loaded?: Kubeconfig;
  private readonly accesses = new Map<string, ContextAccess>();
  private readonly connections = new Map<string, ApiConnection>();

  constructor(
    private settings: ClusterSettings,
    readonly timings: Timings,
  ) {}

  configure(settings: ClusterSettings): void {
    if (isDeepStrictEqual(settings, this.settings)) return;
    this.settings = settings;
    if (this.loaded) this.replace(loadKubeconfig(settings));
  }

  readonly reload = (): void => {
    if (!this.loaded) return;
    let next = loadKubeconfig(this.settings);
    // kubectl empties the file before it writes it, even for `use-context`. A run must not fail for
    // having looked just then, so a loss is believed only if it lasts.
    for (let looks = 0; looks < mostLooks && lacksPartOf(next, this.loaded); looks++) {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, millisecondsBetweenLooks);
      next = loadKubeconfig(this.settings);
    }
    if (!isDeepStrictEqual(next, this.loaded)) this.replace(next);
  };

  summary(): KubeconfigSummary {
    const { files, contexts, problem } = this.kubeconfig();
    const currentContext = defaultContext(this.kubeconfig(), this.settings);
    return { files, currentContext, contexts: [...contexts.keys()], problem };
  }

  /** An empty name stands for Helm's default context. */
  access(context: string): ContextAccess {
    return cached(this.accesses, context, () => {
      const name = context || defaultContext(this.kubeconfig(), this.settings);
      return accessTo(name, this.kubeconfig(), this.settings);
    });
  }

  to({ context, server }: ClusterRef): ApiConnection {
    const access = this.access(context);
    if (access.cluster.server !== server) {
      throw new ClusterError(
        'moved',
        `The context "${context}" now names ${access.cluster.server}, no longer ${server}.`,
      );
    }
    const connection = this.connections.get(context) ?? new ApiConnection(access, this.timings);
    this.connections.set(context, connection);
    return connection;
  }

  retry(context?: string): void {
    for (const [name, connection] of this.connections) {
      if (context === undefined || name === context) connection.login.retry();
    }
    this.woken.fire(context);
  }

  dispose(): void {
    this.follow(undefined);
    for (const connection of this.connections.values()) connection.close();
    this.connections.clear();
  }

  private kubeconfig(): Kubeconfig {
    if (this.loaded) return this.loaded;
    const kubeconfig = loadKubeconfig(this.settings);
    this.follow(kubeconfig);
    return kubeconfig;
  }

  private replace(kubeconfig: Kubeconfig): void {
    this.follow(kubeconfig);
    this.accesses.clear();
    for (const [context, connection] of this.connections) {
      if (this.stillHolds(connection.access)) continue;
      this.connections.delete(context);
      connection.close();
    }
    this.woken.fire(undefined);
    this.kubeconfigChanged.fire();
  }

  private stillHolds(access: ContextAccess): boolean {
    try {
      const now = this.access(access.context);
      return isDeepStrictEqual({ ...now, namespace: '' }, { ...access, namespace: '' });
    } catch (error) {
      if (hasCode(error, 'configuration')) return false;
      throw error;
    }
  }

  /**
   * Follows the files by polling `stat`, which also sees a file that is created later, renamed into
   * place, or linked.
   */
  private follow(kubeconfig: Kubeconfig | undefined): void {
    const before = this.loaded?.files ?? [];
    const after = kubeconfig?.files ?? [];
    this.loaded = kubeconfig;
    for (const file of before.filter((file) => !after.includes(file)))
      unwatchFile(file, this.reload);
    for (const file of after.filter((file) => !before.includes(file))) {
      watchFile(file, { interval: 500, persistent: false }, this.reload);
    }
  }
}

function lacksPartOf(now: Kubeconfig, before: Kubeconfig): boolean {
  if (now.problem && !before.problem) return true;
  return (['contexts', 'clusters', 'users'] as const).some((kind) =>
    [...before[kind].keys()].some((name) => !now[kind].has(name)),
  );
}

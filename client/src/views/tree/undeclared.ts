// Finds the releases in a state's namespaces that no entry file declares in any environment.
import { groupBy } from '../../../../common/src/collections';
import type { Deployment, Release } from '../../../../common/src/protocol';
import type { Clusters } from '../../cluster/clusters';
import { namespaceKey, type NamespaceRef, type Target } from '../../cluster/model/types';
import type { LoadedEntry } from '../../session/deployments';
import type { Session } from '../../session/session';
import type { ReleaseRow, UndeclaredRow } from '../../ui/tree/nodes';

type Source = Pick<Session, 'deployments' | 'nameOf'>;

export class UndeclaredFinder {
  /**
   * The namespaces in which each deployment has had a release. They stay watched, so that deleting
   * a namespace's last declaration does not hide its release.
   */
  private readonly occupied = new Map<string, Map<string, NamespaceRef>>();
  private everywhere: { of: readonly LoadedEntry[]; declarations: Declarations } | undefined;
  private loading = false;

  constructor(
    private readonly session: Source,
    private readonly onLoaded: () => void,
  ) {}

  namespacesOf({ entry, environment }: Deployment, rows: ReleaseRow[]): NamespaceRef[] {
    const id = `${entry}\n${environment}`;
    const occupied = this.occupied.get(id) ?? new Map<string, NamespaceRef>();
    this.occupied.set(id, occupied);
    const namespaces = new Map(occupied);
    for (const { target, status } of rows) {
      if (!target) continue;
      namespaces.set(namespaceKey(target), target);
      if (status.kind === 'recorded') occupied.set(namespaceKey(target), target);
    }
    return [...namespaces.values()];
  }

  /**
   * Forgets the occupied namespaces, since after a change of the kubeconfig contexts may name other
   * servers.
   */
  forgetNamespaces(): void {
    this.occupied.clear();
  }

  /** One list for each of `entries`. A release is listed once, under the first that has its place. */
  find(
    entries: { entry: LoadedEntry; namespaces: NamespaceRef[] }[],
    clusters: Clusters,
  ): { rows: UndeclaredRow[][]; incompleteLoads: string[] } {
    // An entry that is not listed yet may declare any of them.
    if (entries.some(({ entry }) => entry.summary.provisional))
      return { rows: [], incompleteLoads: [] };
    const resolve = clusters.resolve.bind(clusters);
    const current = new Declarations(entries.map(({ entry }) => entry.shown));
    const seen = new Set<string>();
    const candidates = entries.map(({ entry, namespaces }) =>
      // While an entry's own declarations are incomplete, most of what is found would be a false
      // alarm.
      (isIncomplete(entry.latest) ? [] : namespaces)
        .filter(({ server, namespace }) => isFirst(seen, `${server}\n${namespace}`))
        .flatMap((namespace) => clusters.statuses.inNamespace(namespace))
        .filter(({ target }) => !current.mayDeclare(target, resolve))
        .map(({ target }) => ({
          deployment: entry.shown,
          target,
          status: clusters.statuses.get(target),
        })),
    );
    // Other environments are loaded only once there is something to look for in them.
    const everywhere = candidates.some((rows) => rows.length > 0) ? this.declarations() : undefined;
    if (!everywhere) return { rows: [], incompleteLoads: [] };
    return {
      rows: candidates.map((rows) =>
        rows
          .filter(({ target }) => !everywhere.mayDeclare(target, resolve))
          .sort((a, b) => a.target.name.localeCompare(b.target.name)),
      ),
      incompleteLoads: everywhere.incomplete.map(
        ({ entry, environment }) => `${this.session.nameOf(entry)} in ${environment}`,
      ),
    };
  }

  /**
   * The declarations of every environment. While a newer answer is on its way, this is the last
   * one.
   */
  private declarations(): Declarations | undefined {
    if (this.everywhere?.of !== this.session.deployments.entries && !this.loading) void this.load();
    return this.everywhere?.declarations;
  }

  private async load(): Promise<void> {
    const { deployments } = this.session;
    const { entries } = deployments;
    this.loading = true;
    const all: Deployment[] = [];
    for (const { summary, latest } of entries) {
      all.push(latest);
      for (const environment of new Set([...summary.environments, 'default'])) {
        if (environment === latest.environment) continue;
        const failures = [{ message: 'The language server did not answer.' }];
        const failed = { ...latest, environment, releases: [], failures };
        const load = await deployments.load(summary.file, environment).catch(() => failed);
        // `default` always exists, and fails in the many workspaces that never use it.
        if (environment !== 'default' || load.failures.length === 0) all.push(load);
      }
    }
    this.everywhere = { of: entries, declarations: new Declarations(all) };
    this.loading = false;
    this.onLoaded();
  }
}

function isFirst(seen: Set<string>, key: string): boolean {
  return !seen.has(key) && !!seen.add(key);
}

/** Every release that any entry file declares in any environment. */
class Declarations {
  private readonly byName: Map<string, Release[]>;
  /** The loads that may declare more than can be seen. */
  readonly incomplete: Deployment[];

  constructor(deployments: Deployment[]) {
    const releases = deployments.flatMap(({ releases }) => releases);
    this.byName = groupBy(releases, ({ name }) => name);
    this.incomplete = deployments.filter(isIncomplete);
  }

  /** Errs towards yes, since a release that is not declared is offered for uninstalling. */
  mayDeclare(target: Target, resolve: Clusters['resolve']): boolean {
    return (this.byName.get(target.name) ?? []).some((release) => {
      // A release with no context goes to whichever one is current when it is synced.
      const anywhere = release.kubeContext === '' || isUnknown(release, 'kubeContext');
      const here = { ...release, kubeContext: target.context };
      // A context that this kubeconfig lacks may be someone else's name for the same cluster.
      const place = (anywhere ? undefined : resolve(release).target) ?? resolve(here).target;
      if (!place) return true;
      const sameNamespace = place.namespace === target.namespace || isUnknown(release, 'namespace');
      return place.server === target.server && sameNamespace;
    });
  }
}

function isIncomplete({ failures, gaps, releases }: Deployment): boolean {
  return failures.length > 0 || gaps.length > 0 || releases.some((r) => isUnknown(r, 'name'));
}

function isUnknown(release: Release, field: Release['unknown'][number]['field']): boolean {
  return release.unknown.some((unknown) => unknown.field === field);
}

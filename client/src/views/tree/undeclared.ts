import type { Deployment } from '../../../../common/src/protocol';
import { namespaceKey } from '../../cluster/keys';
import type { Clusters, NamespaceRef } from '../../cluster/types';
import type { LoadedEntry, Session } from '../../session/session';
import { Declarations, isIncomplete } from './declarations';
import type { ReleaseRow, UndeclaredRow } from './model';

type Source = Pick<Session, 'deployments' | 'nameOf'>;

/** Finds the releases in a state's namespaces that no file declares. */
export class UndeclaredFinder {
  /** Where each deployment has had a release, since deleting the last entry must not hide it. */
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

  /** For when contexts may name other servers. */
  forgetNamespaces(): void {
    this.occupied.clear();
  }

  /** One list for each of `entries`. A release is listed once, under the first that has its place. */
  find(
    entries: { entry: LoadedEntry; namespaces: NamespaceRef[] }[],
    clusters: Clusters,
  ): { rows: UndeclaredRow[][]; doubts: string[] } {
    const resolve = clusters.resolve.bind(clusters);
    const current = new Declarations(entries.map(({ entry }) => entry.shown));
    const seen = new Set<string>();
    const candidates = entries.map(({ entry, namespaces }) =>
      // With its own declarations incomplete, most of what is left over would be a false alarm.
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
    if (!everywhere) return { rows: [], doubts: [] };
    return {
      rows: candidates.map((rows) =>
        rows
          .filter(({ target }) => !everywhere.mayDeclare(target, resolve))
          .sort((a, b) => a.target.name.localeCompare(b.target.name)),
      ),
      doubts: everywhere.incomplete.map(
        ({ entry, environment }) => `${this.session.nameOf(entry)} in ${environment}`,
      ),
    };
  }

  /** The last complete answer, while a newer one is on its way. */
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

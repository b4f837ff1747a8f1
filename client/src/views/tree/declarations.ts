import { groupBy } from '../../../../common/src/collections';
import type { Deployment, Release } from '../../../../common/src/protocol';
import type { Clusters, Target } from '../../cluster/types';

/** Every release that any entry file declares in any environment. */
export class Declarations {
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

export function isIncomplete({ failures, gaps, releases }: Deployment): boolean {
  return failures.length > 0 || gaps.length > 0 || releases.some((r) => isUnknown(r, 'name'));
}

function isUnknown(release: Release, field: string): boolean {
  return release.unknown.some((unknown) => unknown.field === field);
}

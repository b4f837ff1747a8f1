// Follows `needs` from release to release, in either direction.
import { cached } from '../../../../common/src/collections';
import type { Deployment, Release } from '../../../../common/src/protocol';

/** Everything that can be reached from `starts` in one move or more. */
export function closure<T>(starts: Iterable<T>, next: (item: T) => Iterable<T>): Set<T> {
  const found = new Set<T>();
  const pending = [...starts];
  for (const item of pending) {
    for (const other of next(item)) {
      if (!found.has(other)) pending.push(other);
      found.add(other);
    }
  }
  return found;
}

/** The `needs` of a deployment, in both directions. */
export class Needs {
  private readonly byKey: Map<string, Release>;
  private readonly neededBy = new Map<string, Release[]>();

  constructor({ releases }: Deployment) {
    this.byKey = new Map(releases.map((release) => [release.key, release]));
    for (const release of releases) {
      for (const key of release.needs) cached(this.neededBy, key, () => []).push(release);
    }
  }

  /** What these need, directly or not. */
  of(releases: Release[]): Set<Release> {
    return closure(releases, ({ needs }) => needs.flatMap((key) => this.byKey.get(key) ?? []));
  }

  /** What needs these, directly or not. The search does not go on past a release in `stops`. */
  dependents(releases: Release[], stops?: ReadonlySet<Release>): Set<Release> {
    return closure(releases, (release) =>
      stops?.has(release) && !releases.includes(release)
        ? []
        : (this.neededBy.get(release.key) ?? []),
    );
  }
}

// Finds the arguments that make helmfile act on given releases and on no others.
import { cached } from '../../../../common/src/collections';
import type { Deployment, Release, StateFile } from '../../../../common/src/protocol';
import {
  includeChains,
  reachableReleases,
  reachedReleases,
  type ReachableRelease,
} from '../../../../common/src/reach';
import {
  formatSelector,
  isExpressible,
  labelsOf,
  matchSelector,
  matchTerm,
  type SelectorTerm,
} from '../../../../common/src/selectors';
import type { Address } from '../model/plan';

interface Addressing {
  /** A sync runs these one after another in this order, and a destroy in the reverse. */
  addresses: Address[];
  /** Releases that were not asked for, and that the addresses reach all the same. */
  extra: Release[];
  /** Releases that were asked for, and that helmfile leaves out whatever it is given. */
  missed: Release[];
}

/** The file that a run starts from, with the releases that it loads. No `state` means the entry. */
interface StartingPoint {
  state?: StateFile;
  members: ReachableRelease[];
}

export class Addresser {
  private readonly chains: Map<string, StateFile[]>;
  private readonly startingPoints = new Map<StateFile | undefined, StartingPoint>();

  constructor(private readonly deployment: Deployment) {
    this.chains = includeChains(deployment);
  }

  whole(): Address {
    return { selectors: [], reached: reachedReleases(this.from(undefined).members, []) };
  }

  cover(releases: Release[]): Addressing {
    const wanted = new Set(releases);
    const together = this.closest(releases);
    const addresses = together.reached.every((release) => wanted.has(release))
      ? [together]
      : this.deployment.states
          .map(({ key }) => releases.filter(({ state }) => state === key))
          .filter((own) => own.length > 0)
          .map((own) => this.closest(own));
    const reached = addresses.flatMap((address) => address.reached);
    const distinct = new Set(reached);
    return {
      // No release may be synced twice, so addresses that overlap give way to the single one.
      addresses: distinct.size < reached.length ? [together] : addresses,
      extra: [...(distinct.size < reached.length ? together.reached : distinct)].filter(
        (release) => !wanted.has(release),
      ),
      missed: releases.filter((release) => !distinct.has(release)),
    };
  }

  /** The one address that reaches the fewest other releases. The entry is preferred. */
  closest(releases: Release[]): Address {
    const wanted = new Set(releases);
    const extraOf = ({ reached }: Address) => reached.filter((one) => !wanted.has(one)).length;
    let best = this.within(this.from(undefined), wanted);
    const found = best.reached.length - extraOf(best);
    for (const state of extraOf(best) > 0 ? this.commonStates(releases) : []) {
      if (state.file === this.deployment.entry || !standsAlone(state)) continue;
      const address = this.within(this.from(state), wanted);
      const complete = address.reached.length - extraOf(address) === found;
      if (complete && extraOf(address) < extraOf(best)) best = address;
    }
    return best;
  }

  private within({ state, members }: StartingPoint, wanted: Set<Release>): Address {
    const all = reachedReleases(members, []);
    const isAll = all.length === wanted.size && all.every((release) => wanted.has(release));
    if (isAll && !this.hasDisabledTwin(all)) return { state, selectors: [], reached: all };

    const others = members.filter(({ release }) => !wanted.has(release));
    const rivals = others
      .filter(({ overrides }) => overrides.length === 0)
      .map(({ release }) => release);
    const overriddenKeys = new Set(
      others.flatMap(({ overrides }) => overrides.flat(2).map(({ key }) => key)),
    );
    const filter = [...wanted].map((release) => termsFor(release, rivals, overriddenKeys));
    const selectors = [...new Set(filter.map(formatSelector))];
    return { state, selectors, reached: reachedReleases(members, filter) };
  }

  /** Without a selector, `list` fails on such a pair, and `destroy` deletes it several times. */
  private hasDisabledTwin(releases: Release[]): boolean {
    const disabled = this.deployment.releases.filter(({ enabled }) => !enabled);
    const ids = new Set(disabled.map(({ id }) => id));
    return releases.some(({ id }) => ids.has(id));
  }

  private from(state: StateFile | undefined): StartingPoint {
    const make = () => ({ state, members: reachableReleases(this.deployment, state) });
    return cached(this.startingPoints, state, make);
  }

  /** The files that lead to all of these releases, outermost first. */
  private commonStates(releases: Release[]): StateFile[] {
    const keys = new Set(releases.map(({ state }) => state));
    const [first = [], ...rest] = [...keys].map((key) => this.chains.get(key) ?? []);
    return first.filter((state) => rest.every((chain) => chain.includes(state)));
  }
}

/** Whether a file loads the same without its includer, once it is handed its entry's values. */
function standsAlone({ givenValues, inheritsSections }: StateFile): boolean {
  return !givenValues?.hasUnknown && !inheritsSections;
}

/**
 * The selector for one release: its name and namespace, then any label that tells it from a release
 * of the same name, or that makes helmfile skip a sub-helmfile with selectors of its own.
 */
function termsFor(
  release: Release,
  rivals: Release[],
  overriddenKeys: Set<string>,
): SelectorTerm[] {
  const own = release.labels
    .map(([key, value]) => ({ key, value, negated: false }))
    .filter(isExpressible);
  const keys = new Set(['name', 'namespace', ...overriddenKeys]);
  const terms = [...keys].flatMap((key) => own.filter((term) => term.key === key));
  // An empty selector is malformed, so a release with no usable label gets one that all match.
  if (terms.length === 0) terms.push({ key: 'name', value: '-', negated: true });
  for (const rival of rivals) {
    if (!matchSelector(terms, labelsOf(rival))) continue;
    const theirs = rival.labels
      .filter(([key, value]) => labelsOf(release).get(key)?.value !== value)
      .map(([key, value]) => ({ key, value, negated: true }))
      .filter(isExpressible);
    const parting = [...own, ...theirs].find((term) => !matchTerm(term, labelsOf(rival)));
    if (parting) terms.push(parting);
  }
  return terms;
}

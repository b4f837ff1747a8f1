// Finds the arguments that make helmfile act on given releases and on no others.
import type { Deployment, Release, StateFile } from '../../../../server/src/protocol';
import {
  contradicts,
  formatSelector,
  isExpressible,
  labelValue,
  matches,
  parseSelector,
  passes,
  type Filter,
  type Term,
} from './selectors';

export interface Address {
  /** Set where a file below the entry is run by itself, since the entry would reach too far. */
  state?: StateFile;
  selectors: string[];
  /** What helmfile will act on. */
  reached: Release[];
}

interface Addressing {
  /** To be run one after another, in this order for a sync. */
  addresses: Address[];
  /** Releases that were not asked for, and that the addresses reach all the same. */
  extra: Release[];
  /** Releases that were asked for, and that helmfile leaves out whatever it is given. */
  missed: Release[];
}

/** A run's starting point, with the releases that it loads. */
interface Scope {
  state?: StateFile;
  /** `overrides` are the selectors of the `helmfiles` entries on the way. The last replaces `-l`. */
  members: { release: Release; overrides: Filter[] }[];
}

export class Addresser {
  private readonly states: Map<string, StateFile>;
  private readonly scopes = new Map<StateFile | undefined, Scope>();

  constructor(private readonly deployment: Deployment) {
    this.states = new Map(deployment.states.map((state) => [state.key, state]));
  }

  whole(): Address {
    return { selectors: [], reached: reach(this.scope(undefined), []) };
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
    let best = this.within(this.scope(undefined), wanted);
    const found = best.reached.length - extraOf(best);
    for (const state of extraOf(best) > 0 ? this.commonStates(releases) : []) {
      if (state.file === this.deployment.entry || !standsAlone(state)) continue;
      const address = this.within(this.scope(state), wanted);
      const complete = address.reached.length - extraOf(address) === found;
      if (complete && extraOf(address) < extraOf(best)) best = address;
    }
    return best;
  }

  private within(scope: Scope, wanted: Set<Release>): Address {
    const { state, members } = scope;
    const all = reach(scope, []);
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
    return { state, selectors, reached: reach(scope, filter) };
  }

  /** Without a selector, `list` fails on such a pair, and `destroy` deletes it several times. */
  private hasDisabledTwin(releases: Release[]): boolean {
    const disabled = this.deployment.releases.filter(({ enabled }) => !enabled);
    const ids = new Set(disabled.map(({ id }) => id));
    return releases.some(({ id }) => ids.has(id));
  }

  private scope(state: StateFile | undefined): Scope {
    let scope = this.scopes.get(state);
    if (!scope) {
      const chains = this.deployment.states
        .map(({ key }) => [key, this.ancestry(key)] as const)
        .filter(([, chain]) => !state || chain.includes(state));
      const byState = new Map(chains.map(([key, chain]) => [key, overridesBelow(state, chain)]));
      const members = this.deployment.releases.flatMap((release) => {
        const overrides = byState.get(release.state);
        return release.enabled && overrides ? { release, overrides } : [];
      });
      scope = { state, members };
      this.scopes.set(state, scope);
    }
    return scope;
  }

  /** The files that lead to all of these releases, outermost first. */
  private commonStates(releases: Release[]): StateFile[] {
    const keys = new Set(releases.map(({ state }) => state));
    const [first = [], ...rest] = [...keys].map((key) => this.ancestry(key));
    return first.filter((state) => rest.every((chain) => chain.includes(state)));
  }

  private ancestry(key: string | undefined): StateFile[] {
    const state = key === undefined ? undefined : this.states.get(key);
    return state ? [...this.ancestry(state.parent), state] : [];
  }
}

/** What was set on the way to the starting point no longer applies when that is run alone. */
function overridesBelow(start: StateFile | undefined, chain: StateFile[]): Filter[] {
  return chain
    .slice(start ? chain.indexOf(start) + 1 : 0)
    .filter(({ setsSelectors }) => setsSelectors)
    .map(({ selectors = [] }) => selectors.map((text) => parseSelector(text) ?? []));
}

/** Whether a file loads the same without its includer, once it is handed its entry's values. */
function standsAlone({ givenValues, inheritsSections }: StateFile): boolean {
  return !givenValues?.hasUnknown && !inheritsSections;
}

function reach({ members }: Scope, filter: Filter): Release[] {
  return members
    .filter(({ overrides }) => !overrides.some((override) => contradicts(filter, override)))
    .filter(({ release, overrides }) => passes(overrides.at(-1) ?? filter, release.labels))
    .map(({ release }) => release);
}

/** Name and namespace, then whatever tells it from a namesake or skips a sub-helmfile. */
function termsFor({ labels }: Release, rivals: Release[], overriddenKeys: Set<string>): Term[] {
  const own = labels.map(([key, value]) => ({ key, value, negated: false })).filter(isExpressible);
  const keys = new Set(['name', 'namespace', ...overriddenKeys]);
  const terms = [...keys].flatMap((key) => own.filter((term) => term.key === key));
  // An empty selector is malformed, so a release with no usable label gets one that all match.
  if (terms.length === 0) terms.push({ key: 'name', value: '-', negated: true });
  for (const rival of rivals) {
    if (!matches(terms, rival.labels)) continue;
    const theirs = rival.labels
      .filter(([key, value]) => labelValue(labels, key) !== value)
      .map(([key, value]) => ({ key, value, negated: true }))
      .filter(isExpressible);
    const parting = [...own, ...theirs].find((term) => !matches([term], rival.labels));
    if (parting) terms.push(parting);
  }
  return terms;
}

// Works out which releases a command would act on, given its `-l` flags.
import { selectorsInForce, type SelectorOverride } from '../../../../common/src/reach';
import {
  matchSelectors,
  parseSelector,
  parseSelectors,
  type Selector,
  type SelectorMatch,
} from '../../../../common/src/selectors';
import { isUnknown, type Load, type LoadedRelease, type Visit } from '../model';

interface SelectedReleases {
  /** Set for a malformed selector. Nothing is selected then. */
  readonly error?: string;
  /** The enabled releases whose labels match. */
  readonly matched: readonly LoadedRelease[];
  /**
   * The releases that helmfile would act on. They differ from `matched` where a `helmfiles` entry
   * has `selectors`.
   */
  readonly reached: readonly LoadedRelease[];
  /** The releases for which an unknown leaves it open whether helmfile would act on them. */
  readonly undecided: readonly LoadedRelease[];
}

/** A state that a command comes to, and what selects its releases there. */
export interface ReachedState {
  readonly visit: Visit;
  /** The selectors in force there. It is undefined where one of them is unknown. */
  readonly selectors: readonly Selector[] | undefined;
  /** Set where the selectors are the command's own, and not those of a `helmfiles` entry. */
  readonly isCommand: boolean;
}

/** `texts` are alternatives, as with repeated `-l`. */
export function selectReleases(load: Load, texts: readonly string[]): SelectedReleases {
  const parsed = texts.map(parseSelector);
  const error = parsed.flatMap(({ errors }) => errors)[0]?.message;
  if (error !== undefined) return { error, matched: [], reached: [], undecided: [] };

  const selectors = parsed.map(({ terms }) => terms);
  const matched = load.visits
    .flatMap(({ state }) => state.releases)
    .filter((release) => matchRelease(release, selectors) === true);
  const reached: LoadedRelease[] = [];
  const undecided: LoadedRelease[] = [];
  for (const { visit, selectors: inForce } of statesReached(load, selectors)) {
    for (const release of visit.state.releases) {
      const match = matchRelease(release, inForce);
      if (match !== false) (match ? reached : undecided).push(release);
    }
  }
  return { matched, reached, undecided };
}

export function statesReached(load: Load, command: readonly Selector[]): ReachedState[] {
  const reached: ReachedState[] = [];
  const enter = (visit: Visit, above: readonly SelectorOverride[]) => {
    const own = visit.selectors;
    const isKnown = !own?.some(({ unknown }) => unknown);
    const overrides =
      own && isKnown && own !== visit.parent?.selectors
        ? [...above, parseSelectors(own.map(({ value }) => value))]
        : above;
    const selectors = selectorsInForce(command, overrides, load.options.helmfileVersion);
    if (!selectors) return;
    for (const child of visit.children) enter(child, overrides);
    reached.push({ visit, selectors: isKnown ? selectors : undefined, isCommand: !own });
  };
  for (const root of load.roots) enter(root, []);
  return reached;
}

export function matchRelease(
  release: LoadedRelease,
  selectors: readonly Selector[] | undefined,
): SelectorMatch {
  if (!release.enabled) return false;
  const match = selectors && matchSelectors(selectors, release.labels);
  return match && isUnknown(release, 'enabled', 'presence') ? undefined : match;
}

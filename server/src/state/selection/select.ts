// Which releases a command would act on, given its `-l` flags.
import { selectorsInForce, type SelectorOverride } from '../../../../common/src/reach';
import {
  matchSelectors,
  parseSelector,
  parseSelectors,
  type Selector,
  type SelectorMatch,
} from '../../../../common/src/selectors';
import { isUnknown, type Load, type Release, type Visit } from '../model';

interface SelectedReleases {
  /** Set for a malformed selector. Nothing is selected then. */
  readonly error?: string;
  /** The enabled releases whose labels match. */
  readonly matched: readonly Release[];
  /** Those that helmfile would act on, which the `selectors` of a `helmfiles` entry can change. */
  readonly reached: readonly Release[];
  /** Those for which an unknown leaves it open. */
  readonly undecided: readonly Release[];
}

/** A state that a command comes to, and what selects its releases there. */
export interface ReachedState {
  readonly visit: Visit;
  /** Undefined where one of them is unknown. */
  readonly selectors: readonly Selector[] | undefined;
  /** They are the command's own, and no entry's. */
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
  const reached: Release[] = [];
  const undecided: Release[] = [];
  for (const { visit, selectors: inForce } of statesReached(load, selectors)) {
    for (const release of visit.state.releases) {
      const verdict = matchRelease(release, inForce);
      if (verdict !== false) (verdict ? reached : undecided).push(release);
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
    const selectors = selectorsInForce(command, overrides);
    if (!selectors) return;
    for (const child of visit.children) enter(child, overrides);
    reached.push({
      visit,
      selectors: isKnown ? selectors : undefined,
      isCommand: own === undefined,
    });
  };
  for (const root of load.roots) enter(root, []);
  return reached;
}

export function matchRelease(
  release: Release,
  selectors: readonly Selector[] | undefined,
): SelectorMatch {
  if (!release.enabled) return false;
  const verdict = selectors && matchSelectors(selectors, release.labels);
  return verdict && isUnknown(release, 'enabled', 'presence') ? undefined : verdict;
}

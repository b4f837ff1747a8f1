// Which releases a command would act on, given its `-l` flags.
import type { Load, Release, Visit } from './model';
import {
  contradict,
  matchSelectors,
  parseSelector,
  type Selector,
  type Verdict,
} from './selectors';
import { isUnknown } from './unknowns';

export interface Selection {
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
export interface Reached {
  readonly visit: Visit;
  /** Undefined where one of them is unknown. */
  readonly selectors: readonly Selector[] | undefined;
  /** They are the command's own, and no entry's. */
  readonly isCommand: boolean;
}

/** `texts` are alternatives, as with repeated `-l`. */
export function selectReleases(load: Load, texts: readonly string[]): Selection {
  const parsed = texts.map(parseSelector);
  const error = parsed.flatMap(({ errors }) => errors)[0]?.message;
  if (error !== undefined) return { error, matched: [], reached: [], undecided: [] };

  const selectors = parsed.map(({ terms }) => terms);
  const matched = load.visits
    .flatMap(({ state }) => state.releases)
    .filter((release) => verdictOn(release, selectors) === true);
  const reached: Release[] = [];
  const undecided: Release[] = [];
  for (const { visit, selectors: inForce } of statesReached(load, selectors)) {
    for (const release of visit.state.releases) {
      const verdict = verdictOn(release, inForce);
      if (verdict !== false) (verdict ? reached : undecided).push(release);
    }
  }
  return { matched, reached, undecided };
}

export function statesReached(load: Load, command: readonly Selector[]): Reached[] {
  const reached: Reached[] = [];
  const enter = (visit: Visit) => {
    const own = visit.selectors;
    const selectors = own?.some(({ unknown }) => unknown)
      ? undefined
      : (own?.map(({ value }) => parseSelector(value).terms) ?? command);
    if (selectors && visit.include?.selectors && excludes(command, selectors)) return;
    visit.children.forEach(enter);
    reached.push({ visit, selectors, isCommand: own === undefined });
  };
  load.roots.forEach(enter);
  return reached;
}

export function verdictOn(release: Release, selectors: readonly Selector[] | undefined): Verdict {
  if (!release.enabled) return false;
  const verdict = selectors && matchSelectors(selectors, release.labels);
  return verdict && isUnknown(release, 'enabled', 'presence') ? undefined : verdict;
}

/** helmfile does not even load a sub-helmfile whose selectors rule out all of the command's. */
function excludes(command: readonly Selector[], entry: readonly Selector[]): boolean {
  if (command.length === 0 || entry.length === 0) return false;
  return command.every((one) => entry.every((other) => contradict(one, other)));
}

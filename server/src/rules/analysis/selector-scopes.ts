// Pairs each selector under `helmfiles` with the releases that it is tried on.
import { parseSelector, type ParsedTerm } from '../../../../common/src/selectors';
import type { Include, LoadedRelease, Visit, Written } from '../../state';
import type { RuleContext } from '../core/context';

/** A well-formed selector of a `helmfiles` item, with every release that it is tried on. */
export interface SelectorScope {
  readonly written: Written<string>;
  readonly terms: readonly ParsedTerm[];
  readonly releases: readonly LoadedRelease[];
  readonly labelKeys: ReadonlySet<string>;
}

/**
 * The selectors that can be judged. One is left out if its releases or their labels are not all
 * known, or if it has no release to try.
 */
export function selectorScopes(context: RuleContext): SelectorScope[] {
  return context.visits.flatMap(({ state, children }) =>
    state.includes.flatMap((include) => {
      if (!include.selectors?.length || include.reference.unknown) return [];
      const visits = children
        .filter((child) => child.include === include)
        .flatMap(inheritingVisits);
      const releases = visits.flatMap((visit) => visit.state.releases);
      if (releases.length === 0 || visits.some(hidesSomething)) return [];
      const labelKeys = new Set(releases.flatMap(({ labels }) => [...labels.keys()]));
      return wellFormed(include).map((selector) => ({ ...selector, releases, labelKeys }));
    }),
  );
}

/** The visit, and those below it that inherit its selectors. */
function inheritingVisits(visit: Visit): Visit[] {
  const heirs = visit.children.filter((child) => child.selectors === visit.selectors);
  return [visit, ...heirs.flatMap(inheritingVisits)];
}

function hidesSomething({ state }: Visit): boolean {
  return (
    state.incomplete ||
    state.includes.some(({ reference }) => reference.files.length === 0) ||
    state.releases.some(({ unknowns }) => unknowns.some(({ field }) => field === 'labels'))
  );
}

function wellFormed({ selectors = [] }: Include) {
  return selectors.flatMap((written) => {
    const { terms, errors } = parseSelector(written.value);
    return written.unknown || errors.length > 0 ? [] : [{ written, terms }];
  });
}

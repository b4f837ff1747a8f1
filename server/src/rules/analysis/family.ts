// Walks the tree of state files, and tells what a file is there for.
import type { State, Visit } from '../../state';
import type { RuleContext } from '../core/context';

/** Its sub-helmfiles at any depth, skipped ones too. */
export function visitsBelow({ children }: Visit): Visit[] {
  return children.flatMap((child) => [child, ...visitsBelow(child)]);
}

/** The files that include it, the nearest first. */
export function visitsAbove({ parent }: Visit): Visit[] {
  return parent ? [parent, ...visitsAbove(parent)] : [];
}

/** A file whose releases are all under an `if` has them in another environment. */
export function declaresReleases(
  context: RuleContext,
  { releases, incomplete, parts }: State,
): boolean {
  return (
    releases.length > 0 ||
    incomplete ||
    parts.some(({ span }) => /^releases:/m.test(context.textOf(span.file)))
  );
}

// Searches the declarations of the whole workspace by name.
import { distinctBy } from '../../../../common/src/collections';
import { placeKey, spanIn, type Span } from '../../text/spans';
import type { Snapshot } from '../../workspace';
import { documentOf } from '../documents/document';
import { unquoted } from '../documents/places';
import { isSecretField, shownField } from '../documents/secrets';
import { loadsOf, statesIn } from '../documents/usages';
import { declarationsIn, type OutlineKind } from './outline';

export interface WorkspaceSymbol {
  readonly name: string;
  readonly kind: OutlineKind;
  readonly container?: string;
  readonly span: Span;
}

const writtenKinds: OutlineKind[] = ['release', 'template', 'environment', 'repository', 'define'];

/**
 * Finds releases under their rendered names, and every other declaration under the name that is
 * written.
 */
export function workspaceSymbols(snapshot: Snapshot, query: string): WorkspaceSymbol[] {
  const loads = loadsOf(snapshot.entries(), 'selected');
  const releases = statesIn(loads)
    .flatMap(({ state }) => state.releases)
    .filter(({ name }) => name.value !== '' && !name.unknown && !isSecretField(name))
    .map((release) => ({
      name: release.name.value,
      kind: 'release' as const,
      container: shownField(release.namespace),
      span: unquoted(snapshot, release.declaration),
    }));
  const evaluated = new Set(releases.map(({ span }) => placeKey(span)));
  const written = [...new Set(loads.flatMap((load) => [...load.files]))]
    .filter((file) => snapshot.roleOf(file) !== 'values')
    .flatMap((file) => documentOf(snapshot, file) ?? [])
    .flatMap((document) =>
      declarationsIn(document)
        .flatMap((item) => [item, ...item.children])
        .filter(({ kind }) => writtenKinds.includes(kind))
        .map(({ name, kind, nameRange }) => ({ name, kind, span: spanIn(document, nameRange) })),
    )
    .filter(({ span }) => !evaluated.has(placeKey(span)));
  return distinctBy<WorkspaceSymbol>(
    [...releases, ...written].filter(({ name }) => hasLettersOf(name, query)),
    ({ name, container = '', span }) => `${name} ${container} ${placeKey(span)}`,
  );
}

/** The editor ranks the matches itself, so this only has to let through all that it would. */
function hasLettersOf(name: string, query: string): boolean {
  const lower = name.toLowerCase();
  let next = 0;
  return [...query.toLowerCase()].every((letter) => (next = lower.indexOf(letter, next) + 1) > 0);
}

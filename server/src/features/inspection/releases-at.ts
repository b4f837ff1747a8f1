// Says which releases a place in a file is about, for a command that is run from the editor.
import { cached } from '../../../../common/src/collections';
import type { ReleaseParams } from '../../../../common/src/protocol';
import type { Load } from '../../state';
import { lastNodeBefore } from '../../syntax';
import { nativePath } from '../../text/paths';
import type { EntryFile } from '../../workspace';
import { releasesReading, type ReleaseInState } from '../chart-values/charts';
import type { Document } from '../documents/document';
import { itemAround, nearestStates, releasesOfItem } from '../documents/usages';

/** Those that read a values file. In a state file, those of the item at the offset, or else all. */
export function releasesAt(document: Document, offset: number): ReleaseParams[] {
  const { snapshot, file, role } = document;
  const entries = new Map<Load, EntryFile | undefined>();
  const found = role === 'state' ? declaredAt(document, offset) : releasesReading(document);
  return found.flatMap(({ load, release }) => {
    const { environment } = load;
    const entry = cached(entries, load, () =>
      snapshot
        .entriesOf(file)
        .find((one) => one.environments().includes(environment) && one.load(environment) === load),
    );
    return entry ? { entry: nativePath(entry.file), environment, release: release.key } : [];
  });
}

function declaredAt(document: Document, offset: number): ReleaseInState[] {
  const item = itemAround(lastNodeBefore(document.syntax.parts, offset));
  return nearestStates(document).flatMap((loaded) => {
    const { state } = loaded;
    const releases = item ? releasesOfItem(state, document.file, item) : state.releases;
    return releases.map((release) => ({ ...loaded, release }));
  });
}

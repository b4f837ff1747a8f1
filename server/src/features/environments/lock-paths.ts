// Says where the states' lock files go, which a load only knows once a file is there.
import type { Load } from '../../state';
import { readString } from '../../state/schema';
import { folderOf, nameOf, nativePath, resolvePath } from '../../text/paths';

/** A relative path starts from the state's folder, or in an older helmfile from the working folder. */
export function lockPaths({ visits }: Load): string[] {
  return visits.flatMap(({ state }) => {
    const stem = nameOf(state.file).replace(/(\.ya?ml)?(\.gotmpl)?$/, '');
    const path = readString(state.fields.get('lockFilePath')?.value) || `${stem}.lock`;
    return [folderOf(state.file), state.cwd].map((start) => nativePath(resolvePath(start, path)));
  });
}

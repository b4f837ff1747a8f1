// Words for a path that leads nowhere because helmfile reads it otherwise than its author expects.
import { posix } from 'node:path';
import { secretReference } from '../../../../common/src/secrets';
import { resolveFrom, type PathReference, type Visit } from '../../state';
import { folderOf } from '../../text/paths';
import type { FaultOf, RuleContext } from '../core/context';
import { didYouMean, quote } from '../core/wording';
import { commentNote } from './templates';

/** For a file or folder that `readFile` or `readDir` does not find: where it looked. */
export function searchedFolderNote(
  context: RuleContext,
  fault: FaultOf<'template'>,
  visit: Visit | undefined,
): string {
  const { path = '', folder } = fault.fault.kind === 'missing-file' ? fault.fault : {};
  if (folder === undefined || posix.isAbsolute(path)) return commentNote(context, fault);
  const { files, cwd } = context.load.options;
  const meant = [visit?.state.folder ?? cwd, folderOf(fault.origin.file), cwd]
    .map((start) => resolveFrom(files, start, path))
    .find((other) => ['file', 'folder'].includes(files.stat(other)));
  const owner = fault.use.endsWith('-values') ? 'values file' : 'state file';
  const name = context.nameOf(folder);
  const where = name === '.' ? 'the working folder' : quote(name);
  const advice = didYouMean(meant && posix.relative(folder, meant));
  return ` The path starts from ${where}, where the ${owner} is.${advice}${commentNote(context, fault)}`;
}

/** The whole message for an address, such as `ref+file://a`, that stands where a path must. */
export function addressAsPath({ path, remote }: PathReference): string | undefined {
  if (remote || !/^[\w+.-]+:\/\//.test(path.value)) return undefined;
  // This provider's address is the secret itself.
  const shown = quote(path.value.replace(/(?<=ref\+echo:\/\/).*/s, '…'));
  const advice = secretReference.test(path.value)
    ? "A `ref+` is resolved only in a release's `values` and `set`, and by `fetchSecretValue`. Write the file's own path."
    : 'Write a path, or a remote address such as `git::https://…`.';
  return `helmfile takes ${shown} for the path of a file here, and there is no such file. ${advice}`;
}

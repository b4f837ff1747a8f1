// Reads the options of a release that decide how Helm writes its objects.
import type { WriteOptions } from '../../../../common/src/protocol';
import { readBool, readString } from '../../state/schema';
import type { YamlNode } from '../../yaml';

type Lookup = (key: string) => YamlNode | undefined;

export function writeOptionsOf(own: Lookup, defaults: Lookup): WriteOptions | undefined {
  const flag = (key: string) => readBool(own(key)) ?? readBool(defaults(key));
  // What is off by default stays unset, since `helmfile build` prints `false` for it either way.
  const options = {
    force: flag('force') || undefined,
    forceConflicts: flag('forceConflicts') || undefined,
    // helmfile lets no release turn this one off.
    takeOwnership:
      readBool(defaults('takeOwnership')) || readBool(own('takeOwnership')) || undefined,
    createNamespace: flag('createNamespace'),
    skipCRDs: readBool(defaults('skipCRDs')) || undefined,
    serverSide: readString(own('serverSide')) || readString(defaults('serverSide')) || undefined,
  };
  return Object.values(options).some((value) => value !== undefined) ? options : undefined;
}

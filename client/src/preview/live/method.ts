// Works out how Helm will write a release's objects, from its version, options and flags.
import type { Release, StateFile } from '../../../../common/src/protocol';
import type { ReleasePayload } from '../../cluster/model/releases';

export interface Method {
  serverSide: boolean;
  /** Helm first hands the fields of its earlier patches to its server-side self. */
  migrates: boolean;
  forceConflicts: boolean;
  replaces: boolean;
  takeOwnership: boolean;
}

/** The value of the last such flag among a state's arguments for Helm. A bare flag gives `true`. */
export function flagOf(state: StateFile | undefined, name: string): string | undefined {
  const words = [...(state?.helmArgs ?? []), ...(state?.syncArgs ?? [])].join(' ');
  const flags = words.matchAll(
    new RegExp(`(?<!\\S)--${name}(?:[= ](true|false|auto))?(?!\\S)`, 'g'),
  );
  return [...flags].map(([, value = 'true']) => value).at(-1);
}

/** `newest` is undefined for an install. */
export function methodOf(
  { writeOptions: options = {} }: Release,
  state: StateFile | undefined,
  helmMajor: number,
  newest: Pick<ReleasePayload, 'serverSide'> | undefined,
): Method {
  const isOn = (flag: string, option = false) => (flagOf(state, flag) ?? String(option)) === 'true';
  const mode = flagOf(state, 'server-side') ?? (options.serverSide || 'auto');
  const serverSide =
    helmMajor >= 4 && (mode === 'auto' ? !newest || !!newest.serverSide : mode === 'true');
  return {
    serverSide,
    migrates: serverSide && !!newest && !newest.serverSide,
    forceConflicts: isOn('force-conflicts', options.forceConflicts),
    replaces: isOn('force(?:-replace)?', options.force),
    takeOwnership: isOn('take-ownership', options.takeOwnership),
  };
}

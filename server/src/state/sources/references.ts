// Resolves a path as it is written to the files behind it, and reports those that are missing.
import type { Unknown } from '../../template';
import { resolvePath } from '../../text/paths';
import type { Origin } from '../../text/spans';
import {
  resolveFrom,
  type FileText,
  type PathReference,
  type PathRole,
  type Written,
} from '../model';
import { unknownAt } from '../model/marks';
import type { Settings } from '../model/options';
import { expandGlob, isGlob, mostGlobPaths } from './glob';
import type { LoadNotes } from './load-notes';
import { cacheLocation, parseRemote, type Remote } from './remote';

type Target = Pick<PathReference, 'target' | 'files' | 'unknown'>;

const lenientHandlers = ['Warn', 'Info', 'Debug'];

/**
 * Resolves a path. If it is missing, that is reported, and `missingFileHandler` decides whether the
 * fault stops helmfile.
 */
export function resolveReference(
  notes: LoadNotes,
  role: PathRole,
  path: Written<string>,
  handler?: Written<string>,
): PathReference {
  const remote = path.unknown ? undefined : parseRemote(path.value);
  const isOptional = isTolerated(role, handler, notes.reader.settings);
  const reference = {
    role,
    path,
    isOptional,
    remote: remote !== undefined,
    target: path.value,
    files: [],
  };
  const find = () => (remote ? findCached(notes, reference, remote) : findLocal(notes, role, path));
  const found: PathReference = {
    ...reference,
    ...(path.unknown ? { unknown: path.unknown } : find()),
  };
  notes.references.push(found);
  if (found.files.length === 0 && !found.unknown) {
    const stops = isOptional ? 'nothing' : 'list';
    notes.report(path.origin, { kind: 'missing-file', reference: found, handler }, stops);
  }
  return found;
}

/**
 * Why the content behind a path is unknown, where it led to no file. It is undefined if helmfile
 * may simply leave the file out.
 */
export function unknownContentOfPath(reference: PathReference): Unknown | undefined {
  if (reference.unknown || reference.files.length > 0) return reference.unknown;
  return reference.isOptional ? undefined : unknownAt('fault', reference.path.origin);
}

/** Reads a file. If it cannot be read, that is reported at the place that names it. */
export function readText(notes: LoadNotes, file: string, namedAt: Origin): FileText | Unknown {
  const content = notes.reader.read(file);
  if ('text' in content) return content;
  if (content.problem === 'hidden') return unknownAt('hidden', namedAt);
  notes.report(namedAt, { kind: 'unreadable-file', file, problem: content.problem });
  return unknownAt('fault', namedAt);
}

function isTolerated(
  role: PathRole,
  handler: Written<string> | undefined,
  { has }: Settings,
): boolean {
  if (!handler) return role === 'helmfile' && !has.topLevelHandler;
  if (role === 'helmfile') return handler.value !== 'Error';
  return handler.unknown !== undefined || lenientHandlers.includes(handler.value);
}

function findLocal(notes: LoadNotes, role: PathRole, path: Written<string>): Target {
  const { reader, folder } = notes;
  const target = resolveFrom(reader, folder, path.value);
  const unknownTarget = (reason: 'hidden' | 'fault') => ({
    target,
    files: [],
    unknown: unknownAt(reason, path.origin),
  });
  if (role === 'base' || role === 'set-file' || !isGlob(path.value)) {
    const kind = reader.stat(target);
    return kind === 'hidden'
      ? unknownTarget(kind)
      : { target, files: kind === 'missing' ? [] : [target] };
  }

  const files = expandGlob(reader, folder, path.value);
  if (Array.isArray(files)) return { target, files };
  if (files === 'hidden') return unknownTarget(files);
  notes.report(
    path.origin,
    files === 'malformed'
      ? { kind: 'bad-glob' }
      : { kind: 'limit', what: 'paths that one glob matches', limit: mostGlobPaths },
  );
  return unknownTarget('fault');
}

function findCached(notes: LoadNotes, { role, path }: PathReference, remote: Remote): Target {
  const { reader } = notes;
  const { cacheFolder, cwd, remoteDisabled } = reader.settings;
  const target = path.value;
  if (remoteDisabled) {
    notes.report(path.origin, { kind: 'remote-disabled' });
    return { target, files: [], unknown: unknownAt('fault', path.origin) };
  }
  const group = role === 'base' || role === 'helmfile' ? 'states' : 'values';
  const location = cacheLocation(remote, group);
  if (location && cacheFolder) {
    const inCache = (relative: string) => resolvePath(resolvePath(cwd, cacheFolder), relative);
    const exists = (file: string) => ['file', 'folder'].includes(reader.stat(file));
    const file = inCache(location.file);
    if (exists(inCache(location.download))) return { target, files: exists(file) ? [file] : [] };
  }
  return { target, files: [], unknown: unknownAt('remote', path.origin) };
}

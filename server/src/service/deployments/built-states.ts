// Puts the states that helmfile printed into their tree of sub-helmfiles, and pairs them with ours.
import { groupBy } from '../../../../common/src/collections';
import type { Deployment, StateFile } from '../../../../common/src/protocol';
import type { Files } from '../../state';
import { compareText } from '../../template';
import {
  folderOf,
  isInside,
  nameOf,
  nativePath,
  normalizePath,
  resolvePath,
} from '../../text/paths';
import type { BuiltInclude, BuiltState } from './build-output';

export interface ResolvedState {
  state: StateFile;
  built: BuiltState;
}

interface Branch {
  built: BuiltState;
  /** For each of its `includes`, the states that helmfile loaded for it. */
  below: Branch[][];
}

interface Disk {
  files: Files;
  /** The workspace's folders, in the editor's spelling. */
  folders: readonly string[];
}

/** The states in helmfile's order for a sync. Those that we loaded too keep their keys and paths. */
export function resolveStates(own: Deployment, printed: BuiltState[], disk: Disk): ResolvedState[] {
  const { files } = disk;
  const unpaired = groupBy(own.states, ({ file }) => identityOf(normalizePath(file), files));
  const keyFor = uniqueKeys(own.states);
  const states: ResolvedState[] = [];

  const visit = ({ built, below }: Branch, parent?: StateFile, include?: BuiltInclude) => {
    const candidates = unpaired.get(identityOf(built.file, files)) ?? [];
    const index = candidates.findIndex((candidate) => candidate.parent === parent?.key);
    const [ours] = candidates.splice(Math.max(index, 0), 1);
    const file = ours ? normalizePath(ours.file) : respelled(built.file, own.cwd, disk);
    const isEmptied = ours?.setsSelectors && ours.selectors?.length === 0;
    const setsSelectors = !!include && (include.selectors.length > 0 || !!isEmptied);
    // helmfile names the files of an entry's values, and does not print what they hold.
    const knownValues = own.failures.length === 0 ? ours?.givenValues : undefined;
    const state: StateFile = {
      key: ours?.key ?? keyFor(file),
      file: nativePath(file),
      parent: parent?.key,
      selectors: setsSelectors ? include.selectors : parent?.selectors,
      setsSelectors,
      inheritsSections: include?.inheritsSections ?? false,
      givenValues: include?.givesValues
        ? (knownValues ?? { json: '{}', hasUnknown: true })
        : undefined,
      inputs: ours?.inputs,
      ...built.settings,
    };
    for (const [position, branches] of below.entries()) {
      for (const branch of branches) visit(branch, state, built.includes[position]);
    }
    states.push({ state, built });
  };
  for (const root of treeOf(printed, normalizePath(own.entry), files)) visit(root);
  return states;
}

/** Makes keys as a load does, with `#2` and so on after a name that is taken. */
export function uniqueKeys(existing: readonly { key: string }[]): (name: string) => string {
  const taken = new Set(existing.map(({ key }) => key));
  return (name) => {
    let key = name;
    for (let count = 2; taken.has(key); count++) key = `${name}#${count}`;
    taken.add(key);
    return key;
  };
}

/**
 * helmfile prints a state after those that it includes. So this works from the end, where each
 * `helmfiles` entry claims the last unclaimed state of each file that it names.
 */
function treeOf(printed: BuiltState[], entry: string, files: Files): Branch[] {
  const unclaimed = groupBy(printed, ({ file }) => identityOf(file, files));
  const byFolder = groupBy([...unclaimed.keys()].sort(compareText), folderOf);
  const branches = new Map<BuiltState, Branch>();

  const claim = (path: string): Branch[] => {
    const named = byFolder.get(files.realPath(path)) ?? [identityOf(path, files)];
    const states = named.flatMap((identity) => unclaimed.get(identity)?.pop() ?? []);
    return fromTheEnd(states, grow);
  };
  const grow = (built: BuiltState): Branch => {
    const folder = files.realPath(folderOf(built.file));
    const below = fromTheEnd(built.includes, ({ path }) => claim(resolvePath(folder, path)));
    branches.set(built, { built, below });
    return { built, below };
  };
  const roots = claim(entry);

  // What is left lies in helmfile's cache, and belongs to the next state that has a remote entry.
  for (const [index, built] of [...printed.entries()].reverse()) {
    if (branches.has(built)) continue;
    const remote = printed.slice(index + 1).flatMap((later) =>
      later.includes
        .flatMap(({ path }, position) => {
          const siblings = branches.get(later)?.below[position];
          return siblings && path.includes('://') ? [siblings] : [];
        })
        .reverse(),
    );
    const isBeside = (siblings: Branch[]) =>
      siblings.every((sibling) => folderOf(sibling.built.file) === folderOf(built.file));
    const vacant = remote.find((siblings) => siblings.length === 0);
    const siblings = vacant ?? remote.find(isBeside) ?? roots;
    const same = unclaimed.get(identityOf(built.file, files));
    same?.splice(same.indexOf(built), 1);
    siblings.unshift(grow(built));
  }
  return roots;
}

function fromTheEnd<Item, Result>(items: Item[], convert: (item: Item) => Result): Result[] {
  return [...items].reverse().map(convert).reverse();
}

/**
 * What two spellings of one state have in common. Only its folder's links are resolved: a file that
 * is linked into another folder is another state, whose relative paths start there.
 */
function identityOf(file: string, files: Files): string {
  return resolvePath(files.realPath(folderOf(file)), nameOf(file));
}

/** A path that helmfile printed, by way of the links through which the editor has the workspace open. */
function respelled(file: string, cwd: string, { files, folders }: Disk): string {
  const real = identityOf(file, files);
  const folder = [normalizePath(cwd), ...folders].find((one) =>
    isInside(real, files.realPath(one)),
  );
  if (folder === undefined) return file;
  return resolvePath(folder, `./${real.slice(files.realPath(folder).length)}`);
}

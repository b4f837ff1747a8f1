// Reads a git revision as its differences from the files on disk. `git diff` and `git status` would
// run the repository's filters, so the files are compared here, by the ids of their content.
import { createHash } from 'node:crypto';
import { lstatSync, readFileSync, readlinkSync, realpathSync, type Stats } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Revision, RevisionFile } from '../../../common/src/changes-protocol';
import { cached } from '../../../common/src/collections';
import { GitError, type Git } from './git';

interface Entry {
  readonly path: string;
  readonly mode: string;
  readonly id: string;
}

interface IndexEntry extends Entry {
  /** A sparse checkout leaves it out of the working tree. */
  readonly isSkipped: boolean;
  /** The size and the time of the file when git last took it for this content. */
  readonly size: number;
  readonly seconds: number;
}

const modes = { link: '120000', submodule: '160000' };
/** No load reads a larger file, and few charts are larger. */
const largestFile = 8 * 1024 * 1024;

/** Throws a `GitError`. */
export async function readRevision(anywhere: Git, name: string): Promise<Revision> {
  const git = anywhere.at(realpathSync.native(await anywhere.top()));
  const commit = await git.commitOf(name);
  return { top: git.folder, commit, files: await differencesOf(git, commit) };
}

async function differencesOf(git: Git, commit: string): Promise<RevisionFile[]> {
  const [tree, index, untracked] = await Promise.all([
    treeOf(git, commit),
    indexOf(git),
    git.records(['ls-files', '-z', '--others', '--exclude-standard']),
  ]);
  // An ignored file, such as a chart's built dependency, is in no revision and counts for both sides.
  const files = [...index.keys(), ...untracked.map((path) => path.replace(/\/$/, ''))]
    .filter((path) => path && !tree.has(path))
    .map((path): RevisionFile => ({ path, kind: 'absent' }));

  const disk = new WorkingTree(git.folder);
  const differing: Entry[] = [];
  let count = 0;
  for (const entry of tree.values()) {
    // This runs in the editor's extension host, which must not be held up.
    if (++count % 200 === 0) await setImmediate(undefined, { signal: git.signal });
    const { path, mode, id } = entry;
    const staged = index.get(path);
    if (mode === modes.submodule) files.push(...(await submoduleFiles(git, disk, entry, staged)));
    else if (staged?.isSkipped && staged.id === id && !disk.statusOf(path)) continue;
    else if (mode === modes.link || !hasId(disk.bytesOf(path), id)) differing.push(entry);
  }

  const [blobs, conversions] = await Promise.all([
    blobsOf(git, differing),
    conversionsOf(git, differing),
  ]);
  for (const { path, mode, id } of differing) {
    const [blob, status, bytes] = [blobs.get(id), disk.statusOf(path), disk.bytesOf(path)];
    const [staged, conversion] = [index.get(path), conversions.get(path)];
    const isUntouched =
      staged?.id === id &&
      staged.size === status?.size &&
      staged.seconds === Math.floor(status.mtimeMs / 1000);
    if (blob && mode === modes.link) {
      // Where links are switched off, git checks one out as a file that holds its target.
      if (bytes?.equals(blob)) continue;
      const target = blob.toString();
      files.push({ path, kind: 'link', target, isSame: disk.targetOf(path) === target });
    } else if (!blob || conversion === 'filter') {
      if (!isUntouched) files.push({ path, kind: 'unknown' });
    } else {
      const content = conversion === 'line-ends' && bytes?.includes('\r\n') ? withCrlf(blob) : blob;
      if (!bytes || !(conversion ? withCrlf(bytes).equals(withCrlf(blob)) : bytes.equals(blob)))
        files.push({ path, kind: 'file', base64: content.toString('base64') });
    }
  }
  return files;
}

async function treeOf(git: Git, commit: string): Promise<Map<string, Entry>> {
  const tree = new Map<string, Entry>();
  for (const record of await git.records(['ls-tree', '-r', '-z', '--full-tree', commit])) {
    const [, mode = '', id = '', path] = /^(\d+) \w+ (\w+)\t(.+)$/s.exec(record) ?? [];
    // git refuses to check such a path out, but a commit can be made to hold one.
    if (path && !/(^|\/)(\.\.?|\.git)(\/|$)/i.test(path)) tree.set(path, { path, mode, id });
  }
  return tree;
}

async function indexOf(git: Git): Promise<Map<string, IndexEntry>> {
  const text = (await git.records(['ls-files', '-z', '-t', '--stage', '--debug'])).join('\0');
  const index = new Map<string, IndexEntry>();
  for (const match of text.matchAll(/(\S) (\d+) (\w+) \d\t([^\0]+)\0((?: .*\n)*)/g)) {
    const [, tag, mode = '', id = '', path = '', details = ''] = match;
    const detail = (name: string) => Number(new RegExp(`${name}: (\\d+)`).exec(details)?.[1]);
    const [size, seconds] = [detail('size'), detail('mtime')];
    index.set(path, { path, mode, id, isSkipped: tag === 'S', size, seconds });
  }
  return index;
}

async function submoduleFiles(
  outer: Git,
  disk: WorkingTree,
  { path, id }: Entry,
  staged: IndexEntry | undefined,
): Promise<RevisionFile[]> {
  if (!disk.statusOf(`${path}/.git`)) return staged?.id === id ? [] : [{ path, kind: 'unknown' }];
  const git = outer.at(join(outer.folder, path));
  if (!(await git.line('rev-parse', '--verify', '--quiet', `${id}^{commit}`)))
    return [{ path, kind: 'unknown' }];
  return (await differencesOf(git, id)).map((file) => ({ ...file, path: `${path}/${file.path}` }));
}

/** By id. One that is too large is left out. */
async function blobsOf(git: Git, entries: readonly Entry[]): Promise<Map<string, Buffer>> {
  const ask = async (flag: string, ids: string[]) => {
    const input = ids.map((id) => `${id}\n`).join('');
    const { output, failure } = await git.run(['cat-file', flag], input);
    if (failure === undefined && !(flag === '--batch-check' && output.includes('missing')))
      return output;
    throw new GitError(
      'git cannot read some files of the revision. If this is a partial clone, check the revision out once, or clone without --filter.',
    );
  };
  const headers = await ask('--batch-check', [...new Set(entries.map(({ id }) => id))]);
  const wanted = [...headers.toString().matchAll(/^(\w+) blob (\d+)\n/gm)].filter(
    ([, , size]) => Number(size) <= largestFile,
  );
  const output = await ask(
    '--batch',
    wanted.map(([, id = '']) => id),
  );
  let end = -1;
  return new Map(
    wanted.map(([header, id = '', size]) => {
      const start = end + 1 + header.length;
      return [id, output.subarray(start, (end = start + Number(size)))];
    }),
  );
}

/** What git does to each file between the repository and the working tree, if anything. */
async function conversionsOf(git: Git, entries: readonly Entry[]) {
  const names = ['filter', 'working-tree-encoding', 'ident', 'text', 'eol'];
  const input = entries.map(({ path }) => `${path}\0`).join('');
  const [fields, autocrlf = 'false', drivers = ''] = await Promise.all([
    git.records(['check-attr', '-z', '--stdin', ...names], input),
    git.line('config', '--get', 'core.autocrlf'),
    git.line('config', '--name-only', '--get-regexp', '^filter\\.'),
  ]);
  const isOn = (value = '') => !/^(unspecified|unset|false|no|off|0)$/i.test(value);
  return new Map(
    entries.map(({ path }, index) => {
      const [filter, encoding, ident, text, eol] = names.map(
        (_, column) => fields[(index * names.length + column) * 3 + 2],
      );
      // A filter that is not set up here has left the file as it is in the repository.
      if (drivers.includes(`filter.${filter}.`) || isOn(encoding) || isOn(ident))
        return [path, 'filter'] as const;
      const converts = text !== 'unset' && [text, eol, autocrlf].some(isOn);
      return [path, converts ? 'line-ends' : undefined] as const;
    }),
  );
}

function withCrlf(bytes: Buffer): Buffer {
  if (bytes.includes(0)) return bytes;
  return Buffer.from(bytes.toString('latin1').replace(/\r?\n/g, '\r\n'), 'latin1');
}

function hasId(bytes: Buffer | undefined, id: string): boolean {
  const hash = createHash(id.length === 40 ? 'sha1' : 'sha256');
  return !!bytes && hash.update(`blob ${bytes.length}\0`).update(bytes).digest('hex') === id;
}

/** Sees the working tree as git does, for which nothing lies behind a link. */
class WorkingTree {
  private readonly folders = new Map<string, boolean>([['.', true]]);

  constructor(private readonly top: string) {}

  statusOf(path: string): Stats | undefined {
    const folder = dirname(path);
    const isFolder = cached(this.folders, folder, () => !!this.statusOf(folder)?.isDirectory());
    return isFolder ? this.attempt(path, (file) => lstatSync(file)) : undefined;
  }

  bytesOf(path: string): Buffer | undefined {
    const status = this.statusOf(path);
    const isReadable = status?.isFile() && status.size <= largestFile;
    return isReadable ? this.attempt(path, (file) => readFileSync(file)) : undefined;
  }

  targetOf(path: string): string | undefined {
    return this.statusOf(path) && this.attempt(path, (file) => readlinkSync(file));
  }

  /** What cannot be read counts as different, and the load then says what is wrong with it. */
  private attempt<Result>(path: string, read: (file: string) => Result): Result | undefined {
    try {
      return read(join(this.top, path));
    } catch {
      return undefined;
    }
  }
}

// Searches the workspace folders for files whose names or contents make them likely entries.
import picomatch from 'picomatch';
import type { ServerSettings } from '../../../common/src/protocol';
import { headSize, isRuledOut, isStateFile, mayHoldState } from '../../../common/src/state-files';
import { defaultNames, type FileProblem, type FileText } from '../state';
import { folderOf, isInside, nameOf } from '../text/paths';
import { decode } from './encoding';
import { readBytes, readFolder, readHead, statusOf } from './file-system';

const skippedFolders = new Set(['node_modules', '.git']);

/**
 * The search goes breadth first and a slice at a time, so that a large repository blocks nothing.
 * Files are read only once every folder has been listed, so that reading delays no named entry.
 */
export class Discovery {
  /** The paths found so far that may be entries, judging by the path alone. */
  readonly found = new Set<string>();
  /** The other files that were seen to hold a state. They may have changed since. */
  readonly recognized = new Set<string>();
  private queue: string[];
  private readonly unread: string[] = [];
  private next = 0;
  private readonly includes: (relative: string) => boolean;
  private readonly excludes: (relative: string) => boolean;

  constructor(
    private readonly folders: readonly string[],
    globs: ServerSettings['files'],
  ) {
    this.includes = matcherOf(globs?.include);
    this.excludes = matcherOf(globs?.exclude);
    this.queue = [...folders];
  }

  get isDone(): boolean {
    return this.next === this.queue.length && this.unread.length === 0;
  }

  /** Continues the search for about that long, and returns whether it found anything new. */
  search(milliseconds = Infinity): boolean {
    const deadline = performance.now() + milliseconds;
    const { size } = this;
    while (!this.isDone) {
      const folder = this.queue[this.next];
      if (folder === undefined) this.recognize(this.unread.pop() ?? '');
      else {
        this.next++;
        this.visit(folder);
      }
      if (performance.now() > deadline) break;
    }
    if (this.isDone) [this.queue, this.next] = [[], 0];
    return this.size > size;
  }

  /**
   * Takes note of a path that changed on disk, and returns whether that revealed a new candidate.
   */
  notice(path: string): boolean {
    if (this.isExcluded(path) || this.relativePaths(path).length === 0) return false;
    // A folder that is moved into the workspace comes as one event, so its contents must be
    // searched.
    const { kind } = statusOf(path);
    if (kind === 'folder') this.queue.push(path);
    const { size } = this;
    if (kind === 'file' && this.isWorthReading(path)) this.unread.push(path);
    for (const each of [path, folderOf(path)]) {
      if (this.isProposed(each)) this.found.add(each);
    }
    return this.size > size;
  }

  /** Takes note of a file that is not on disk with this content, such as one of a git revision. */
  consider(file: string, content: FileText | FileProblem): void {
    if ('text' in content && isStateFile(nameOf(file), content.text)) this.recognized.add(file);
  }

  restart(): void {
    if (this.isDone) this.queue = [...this.folders];
  }

  /** Whether a path's name, or the `files.include` setting, proposes it as an entry. */
  isProposed(path: string): boolean {
    const isNamed = defaultNames.includes(nameOf(path));
    return (isNamed || this.relativePaths(path).some(this.includes)) && !this.isExcluded(path);
  }

  /** Whether a file that is not proposed may still be an entry, if its content says so. */
  isWorthReading(path: string): boolean {
    const isSearched = this.relativePaths(path).some(mayHoldState) && !this.isExcluded(path);
    return isSearched && !this.isProposed(path);
  }

  isExcluded(path: string): boolean {
    return this.relativePaths(path).some((relative) => {
      const names = relative.split('/');
      return names.some(
        (name, index) =>
          skippedFolders.has(name) || this.excludes(names.slice(0, index + 1).join('/')),
      );
    });
  }

  private get size(): number {
    return this.found.size + this.recognized.size;
  }

  private recognize(file: string): void {
    if (!this.recognized.has(file) && holdsState(file)) this.recognized.add(file);
  }

  private visit(folder: string): void {
    const prefix = folder.endsWith('/') ? folder : `${folder}/`;
    const relatives = this.relativePaths(prefix);
    // Links to folders are not followed, so no loop of them can hold the search up.
    for (const child of readFolder(folder) ?? []) {
      const { name } = child;
      const matches = (matcher: (relative: string) => boolean) =>
        relatives.some((relative) => matcher(relative + name));
      const isFolder = child.isDirectory();
      const isProposed = defaultNames.includes(name) || (!isFolder && matches(this.includes));
      const isWanted =
        isFolder || isProposed || (child.isFile() && mayHoldState(name) && matches(mayHoldState));
      if (!isWanted || skippedFolders.has(name) || matches(this.excludes)) continue;
      if (isProposed) this.found.add(prefix + name);
      else if (!isFolder) this.unread.push(prefix + name);
      if (isFolder) this.queue.push(prefix + name);
    }
  }

  /** The path relative to each workspace folder that holds it. */
  private relativePaths(path: string): string[] {
    return this.folders
      .filter((folder) => isInside(path, folder))
      .map((folder) => path.slice(folder.length).replace(/^\//, ''));
  }
}

const headBuffer = Buffer.allocUnsafe(headSize);

/** Nothing that is read here is kept, since most of a repository's YAML is of no interest. */
function holdsState(file: string): boolean {
  const head = readHead(file, headBuffer);
  const isLong = head?.length === headSize;
  if (!head || (isLong && isRuledOut(head.toString()))) return false;
  const bytes = isLong ? readBytes(file) : head;
  return !('problem' in bytes) && isStateFile(nameOf(file), decode(bytes).text);
}

function matcherOf(globs: readonly string[] | undefined): (relative: string) => boolean {
  const usable = (globs ?? []).map((glob) => glob.replace(/\/+$/, '')).filter(Boolean);
  if (usable.length === 0) return () => false;
  const matches = picomatch(usable, { dot: true });
  return (relative) => matches(relative);
}

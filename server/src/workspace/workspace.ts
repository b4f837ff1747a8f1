// The mutable state of the workspace: its folders, settings, open documents and entries. Each
// change comes in here, and drops the loads that it makes stale.
import { cached } from '../../../common/src/collections';
import type { ClientState, Place } from '../../../common/src/protocol';
import { ChartFinder, helmFoldersOf, newestHelm, type ChartFiles } from '../charts';
import { SharedCache, type FileProblem, type FileText } from '../state';
import { forgetRunaways } from '../template';
import { linesOf, type Lines } from '../text/lines';
import { folderOf, isInside, nativePath, normalizePath } from '../text/paths';
import type { Span } from '../text/spans';
import { findCandidates, isYamlLike, type EntryCandidate } from './candidates';
import { Discovery } from './discovery';
import { Disk } from './disk';
import { EntryLoader } from './entry-loader';
import { Overlay } from './overlay';
import { setUpEntry, type Invocation } from './setup';

/** The folders, the open documents, and the entries found in them. */
export class Workspace {
  readonly disk = new Disk();
  readonly overlay = new Overlay(this.disk);
  files: ChartFiles = this.overlay;
  charts: ChartFinder;
  folders: readonly string[] = [];
  client: ClientState = {};
  discovery = new Discovery([], undefined);
  /** The entries as of the last check, which may be from before the latest change. */
  knownEntries: readonly EntryLoader[] = [];
  /** Whether they come from a check of every environment, after the search had ended. */
  areEntriesCertain = false;
  /** Whether `knownEntries` takes in the latest change. */
  isChecked = false;
  /** Grows with every change, which is how a snapshot knows that it is stale. */
  version = 0;

  private loaders = new Map<string, EntryLoader>();
  private shared = new SharedCache();
  private readonly archivedTexts = new WeakMap<object, FileText>();
  private readonly indexes = new WeakMap<object, Lines>();

  constructor(private readonly invocation: Invocation) {
    this.charts = this.newFinder();
  }

  configure(folders: readonly string[], client: ClientState): void {
    const before = fingerprints(this.folders, this.client);
    this.folders = folders.map((folder) => normalizePath(folder));
    this.client = client;
    this.version++;
    const after = fingerprints(this.folders, client);
    if (before.search !== after.search) {
      this.discovery = new Discovery(this.folders, client.settings?.files);
    }
    if (before.loads !== after.loads) {
      this.files =
        client.trusted === false ? hideOutside(this.overlay, this.folders) : this.overlay;
      this.loaders = new Map();
      this.shared = new SharedCache();
      this.knownEntries = [];
      this.areEntriesCertain = false;
    }
    if (before.charts !== after.charts) this.charts = this.newFinder();
    this.isChecked = false;
  }

  /**
   * Opens or updates a document, or closes it if there is no text. It returns whether that may
   * change any result.
   */
  setText(file: string, text: string | undefined): boolean {
    const before = this.overlay.read(file);
    this.overlay.setText(file, text);
    this.version++;
    const paths = [file, this.overlay.realPath(file)];
    if (this.disk.stat(file) === 'missing') paths.push(folderOf(file));
    const hasDroppedLoad = this.overlay.read(file) !== before && this.invalidate(paths);
    if (isYamlLike(file)) this.isChecked = false;
    return hasDroppedLoad || isYamlLike(file);
  }

  /**
   * Looks for changes on disk, and returns whether they may change any result. `reported` are the
   * paths that a watcher named. With `only`, no other path is looked at.
   */
  refresh(reported: ReadonlySet<string>, only?: Iterable<string>): boolean {
    const changed = this.disk.refresh(reported, only);
    const finds = [...reported].filter((path) => this.discovery.notice(path));
    if (changed.size === 0 && finds.length === 0) return false;
    this.version++;
    this.overlay.relink();
    this.invalidate([...changed]);
    this.isChecked = false;
    return true;
  }

  /** Continues the search for about that long, and returns whether it found anything new. */
  search(milliseconds?: number): boolean {
    if (!this.discovery.search(milliseconds)) return false;
    this.version++;
    this.isChecked = false;
    return true;
  }

  /** Takes the result of a whole check, and forgets the loads of files that are candidates no more. */
  setEntries(entries: readonly EntryLoader[], candidates: readonly EntryCandidate[]): void {
    const wanted = new Set(candidates.map(({ file }) => file));
    this.loaders = new Map([...this.loaders].filter(([file]) => wanted.has(file)));
    this.knownEntries = entries;
    this.areEntriesCertain ||= this.discovery.isDone;
    this.isChecked = true;
  }

  /**
   * The loader for a path. It need not be an entry, since a key binding can name any state file.
   */
  entry(path: string): EntryLoader {
    const file = normalizePath(path);
    const kind = this.files.stat(file);
    if (kind === 'missing') throw new Error(`${nativePath(file)} does not exist.`);
    if (kind === 'hidden') {
      throw new Error(`${nativePath(file)} is outside the workspace, which is in Restricted Mode.`);
    }
    return this.loaders.get(file) ?? this.entryFor({ file, orphan: false });
  }

  /** A file in a chart's archive has a text too, under a path that goes on from the archive's. */
  text(file: string): string | undefined {
    const content = this.contentOf(file);
    return 'text' in content ? content.text : undefined;
  }

  lines(file: string): Lines {
    const content = this.contentOf(file);
    return cached(this.indexes, content, () => linesOf('text' in content ? content.text : ''));
  }

  place({ file, start, end }: Span): Place {
    const lines = this.lines(file);
    const range = { start: lines.positionAt(start), end: lines.positionAt(end) };
    return { file: nativePath(file), range };
  }

  private contentOf(file: string): FileText | FileProblem {
    const content = this.files.read(file);
    const archived = 'problem' in content && this.charts.archivedFile(file);
    if (!archived) return content;
    return cached(this.archivedTexts, archived, () => ({ text: archived.bytes.toString() }));
  }

  private newFinder(): ChartFinder {
    const { helmVersion = newestHelm, settings } = this.client;
    const folders = helmFoldersOf({ ...this.invocation.variables, ...settings?.env });
    return new ChartFinder(this.files, folders, helmVersion);
  }

  private invalidate(paths: readonly string[]): boolean {
    const concernsCharts = this.charts.files.forget(paths);
    const stale = [...this.loaders.values()].filter((entry) => entry.invalidate(paths));
    if (stale.length === 0 && !concernsCharts) return false;
    forgetRunaways();
    this.isChecked = false;
    return true;
  }

  findCandidates(): EntryCandidate[] {
    const given = this.invocation.flags?.entry;
    if (given) return [{ file: given.file, orphan: false }];
    return findCandidates(this.files, this.folders, this.discovery, this.overlay.openFiles());
  }

  entryFor({ file, orphan }: EntryCandidate): EntryLoader {
    const known = this.loaders.get(file);
    if (known?.orphan === orphan) return known;
    const entry = new EntryLoader(setUpEntry({ file, orphan }, this, this.invocation), this.shared);
    this.loaders.set(file, entry);
    return entry;
  }
}

/** What the search, the loads and the charts depend on, as text that can be compared. */
function fingerprints(folders: readonly string[], client: ClientState) {
  const { trusted, helmfileVersion, otherYamlChecker, settings } = client;
  const { entries, env, environments } = settings ?? {};
  const loading = [trusted, helmfileVersion, otherYamlChecker, entries, env, environments];
  return {
    search: JSON.stringify([folders, settings?.files]),
    loads: JSON.stringify([folders, loading]),
    charts: JSON.stringify([folders, trusted, client.helmVersion, settings?.env]),
  };
}

/**
 * The files as Restricted Mode sees them: whatever lies outside `folders`, or is linked to there,
 * is hidden.
 */
function hideOutside(files: ChartFiles, folders: readonly string[]): ChartFiles {
  const realFolders = folders.map((folder) => files.realPath(folder));
  const anyFolder = [...folders, ...realFolders];
  // The spelling is checked first, so that a path outside is never even looked up.
  const isVisible = (path: string) =>
    anyFolder.some((folder) => isInside(path, folder)) &&
    realFolders.some((folder) => isInside(files.realPath(path), folder));
  const hidden = { problem: 'hidden' } as const;
  return {
    read: (path) => (isVisible(path) ? files.read(path) : hidden),
    bytes: (path, limit) => (isVisible(path) ? files.bytes(path, limit) : hidden),
    stat: (path) => (isVisible(path) ? files.stat(path) : 'hidden'),
    list: (path) => (isVisible(path) ? files.list(path) : undefined),
    realPath: (path) => (isVisible(path) ? files.realPath(path) : path),
  };
}

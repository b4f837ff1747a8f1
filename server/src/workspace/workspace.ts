import type { ClientState, Place } from '../../../common/src/protocol';
import type { Files } from '../state';
import { forgetRunaways } from '../template';
import { linesOf, type Lines } from '../text/lines';
import { folderOf, isPartialName, nativePath, normalizePath } from '../text/paths';
import type { Span } from '../text/spans';
import { findCandidates, isYamlLike, type Candidate } from './candidates';
import { Discovery } from './discovery';
import { Disk } from './disk';
import { LoadedEntry } from './entry';
import { fence } from './fence';
import { Inclusion } from './inclusion';
import { Overlay } from './overlay';
import { setUpEntry, type Invocation } from './setup';
import type { Role, Snapshot } from './snapshot';

export interface WorkspaceOptions extends Invocation {
  /** Checks a load. The files that this reads, such as a release's values, belong to the entry too. */
  readonly check: (entry: LoadedEntry, environment: string) => void;
  readonly onError: (error: unknown) => void;
}

/** The folders, the open documents, and the entries found in them. */
export class Workspace implements Snapshot {
  readonly disk = new Disk();
  readonly overlay = new Overlay(this.disk);
  files: Files = this.overlay;
  folders: readonly string[] = [];
  client: ClientState = {};
  discovery = new Discovery([], undefined);
  /** As last resolved, which may be before the latest change. */
  knownEntries: readonly LoadedEntry[] = [];

  private isResolved = false;
  private candidates = new Map<string, LoadedEntry>();
  private readonly indexes = new WeakMap<object, Lines>();

  constructor(private readonly options: WorkspaceOptions) {}

  configure(folders: readonly string[], client: ClientState): void {
    const before = fingerprints(this.folders, this.client);
    this.folders = folders.map((folder) => normalizePath(folder));
    this.client = client;
    const after = fingerprints(this.folders, client);
    if (before.search !== after.search) {
      this.discovery = new Discovery(this.folders, client.settings?.files);
    }
    if (before.loads !== after.loads) {
      this.files = client.trusted === false ? fence(this.overlay, this.folders) : this.overlay;
      this.candidates = new Map();
      this.knownEntries = [];
    }
    this.isResolved = false;
  }

  /** Without a text, closes the document. Says whether that may change any result. */
  setText(file: string, text: string | undefined): boolean {
    const before = this.overlay.read(file);
    this.overlay.setText(file, text);
    const paths = [file, this.overlay.realPath(file)];
    if (this.disk.stat(file) === 'missing') paths.push(folderOf(file));
    const isRead = this.overlay.read(file) !== before && this.invalidate(paths);
    if (isYamlLike(file)) this.isResolved = false;
    return isRead || isYamlLike(file);
  }

  /** Takes in changes on disk. Says whether they may change any result. */
  refresh(reported: ReadonlySet<string>): boolean {
    const changed = this.disk.refresh(reported);
    const finds = [...reported].filter((path) => this.discovery.notice(path));
    if (changed.size === 0 && finds.length === 0) return false;
    this.overlay.relink();
    this.invalidate([...changed]);
    this.isResolved = false;
    return true;
  }

  /** Searches on for about that long. Says whether it found anything new. */
  search(milliseconds?: number): boolean {
    const hasFound = this.discovery.search(milliseconds);
    if (hasFound) this.isResolved = false;
    return hasFound;
  }

  /**
   * Loads and checks every candidate in every environment, and so finds which are entries. Yields
   * the entries so far after each load. After a change it must be dropped and started again, which
   * repeats only the stale loads.
   */
  *resolve(): Generator<readonly LoadedEntry[], void> {
    const inclusions = new Map<LoadedEntry, Inclusion>();
    const candidates = this.findCandidates();
    const includes = (inclusion: Inclusion, file: string) =>
      inclusion.has(file, this.files.realPath(file));
    for (const candidate of candidates) {
      if ([...inclusions.values()].some((other) => includes(other, candidate.file))) continue;
      const entry = this.entryFor(candidate);
      const inclusion = new Inclusion(entry);
      inclusions.set(entry, inclusion);
      try {
        for (const environment of entry.environments()) {
          const isFresh = entry.loaded(environment) === undefined;
          this.options.check(entry, environment);
          inclusion.add(entry.load(environment));
          if (isFresh) yield [...inclusions.keys()];
        }
      } catch (error) {
        this.options.onError(error);
      }
      entry.forgetFormerTexts();
      for (const other of inclusions.keys()) {
        // Opening a file must not take a real entry away.
        const mayReplace = other !== entry && (other.orphan || !entry.orphan);
        if (mayReplace && includes(inclusion, other.file)) inclusions.delete(other);
      }
    }
    const wanted = new Set(candidates.map(({ file }) => file));
    this.candidates = new Map([...this.candidates].filter(([file]) => wanted.has(file)));
    this.knownEntries = [...inclusions.keys()];
    this.isResolved = true;
  }

  entries(): readonly LoadedEntry[] {
    if (!this.isResolved) Array.from(this.resolve());
    return this.knownEntries;
  }

  /** Any state file can be asked for, such as one that a key binding names. */
  entry(path: string): LoadedEntry {
    const file = normalizePath(path);
    const kind = this.files.stat(file);
    if (kind === 'missing') throw new Error(`${nativePath(file)} does not exist.`);
    if (kind === 'hidden') {
      throw new Error(`${nativePath(file)} is outside the workspace, which is in Restricted Mode.`);
    }
    return this.candidates.get(file) ?? this.entryFor({ file, orphan: false });
  }

  entriesOf(file: string): readonly LoadedEntry[] {
    const isReader = (entry: LoadedEntry) => entry.file === file || entry.hasRead(file);
    // Hover must not wait for other environments just to learn what it knew before the keystroke.
    const readers = this.knownEntries.filter(isReader);
    return readers.length > 0 || !isYamlLike(file) ? readers : this.entries().filter(isReader);
  }

  roleOf(file: string): Role | undefined {
    const entries = this.entriesOf(file);
    if (entries.length === 0) return undefined;
    if (isPartialName(file)) return 'partial';
    return entries.some((entry) => entry.isState(file)) ? 'state' : 'values';
  }

  text(file: string): string | undefined {
    const content = this.files.read(file);
    return 'text' in content ? content.text : undefined;
  }

  lines(file: string): Lines {
    const content = this.files.read(file);
    let lines = this.indexes.get(content);
    if (!lines) this.indexes.set(content, (lines = linesOf('text' in content ? content.text : '')));
    return lines;
  }

  place({ file, start, end }: Span): Place {
    const lines = this.lines(file);
    const range = { start: lines.positionAt(start), end: lines.positionAt(end) };
    return { file: nativePath(file), range };
  }

  private invalidate(paths: readonly string[]): boolean {
    const stale = [...this.candidates.values()].filter((entry) => entry.invalidate(paths));
    if (stale.length === 0) return false;
    forgetRunaways();
    this.isResolved = false;
    return true;
  }

  private findCandidates(): Candidate[] {
    const given = this.options.flags?.entry;
    if (given) return [{ file: given.file, orphan: false }];
    const { files, folders, discovery } = this;
    return findCandidates({ files, folders, discovery, openFiles: this.overlay.openFiles() });
  }

  private entryFor({ file, orphan }: Candidate): LoadedEntry {
    const known = this.candidates.get(file);
    if (known?.orphan === orphan) return known;
    const entry = new LoadedEntry(setUpEntry({ file, orphan }, this, this.options));
    this.candidates.set(file, entry);
    return entry;
  }
}

/** What the search and the loads depend on, as text that can be compared. */
function fingerprints(folders: readonly string[], client: ClientState) {
  const { trusted, helmfileVersion, otherYamlChecker, settings } = client;
  const loading = [trusted, helmfileVersion, otherYamlChecker, settings?.entries, settings?.env];
  return {
    search: JSON.stringify([folders, settings?.files]),
    loads: JSON.stringify([folders, loading]),
  };
}

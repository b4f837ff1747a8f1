// Finds the archive of a chart from an HTTP repository among what Helm has fetched.
import type { ChartLocation, WantedChart } from '../../../../common/src/chart-protocol';
import { listIn, textIn } from '../loading/metadata';
import { chartLimits } from '../model/chart';
import type { FileCache } from './file-cache';
import { sha256, type HelmFolders } from './helm-folders';
import { RepositoryIndex, type IndexEntry } from './index-file';
import { plainValueIn } from './plain-yaml';
import { chosenFrom, newestFirst } from './versions';

type Repository = Pick<WantedChart, 'url' | 'alias'>;

/** The largest public indexes have about a quarter of this many bytes. */
const largestIndex = 128 * 1024 * 1024;

export class Repositories {
  constructor(
    private readonly files: FileCache,
    private readonly folders: HelmFolders,
  ) {}

  locate(wanted: WantedChart): ChartLocation {
    const { alias, name, version } = wanted;
    const entries = this.versionsOf(wanted);
    if (!entries)
      return {
        kind: 'no-index',
        reason: `Helm has not fetched the index of the repository ${alias}`,
      };
    const lacks = `the index that Helm last fetched for ${alias} has no`;
    if (entries.length === 0) return { kind: 'unknown-chart', reason: `${lacks} chart ${name}` };
    const entry = chosenFrom(entries, version);
    if (entry) return this.locateEntry(wanted, entry);
    const reason = `${lacks} version ${version || 'but prereleases'} of ${name}`;
    return { kind: 'unknown-version', reason };
  }

  /** Newest first. Undefined where Helm has not fetched the index. */
  versionsOf(wanted: Omit<WantedChart, 'version'>): IndexEntry[] | undefined {
    const indexName = this.indexNameOf(wanted);
    return this.files.get(`entries ${indexName}/${wanted.name}`, () => {
      const entries = this.indexAt(indexName)?.entriesOf(wanted.name);
      return entries && newestFirst(entries);
    });
  }

  chartNamesIn(repository: Repository): string[] {
    return this.indexAt(this.indexNameOf(repository))?.names() ?? [];
  }

  hasIndex(repository: Repository): boolean {
    return this.files.stat(this.indexPath(this.indexNameOf(repository))) === 'file';
  }

  /**
   * Helm's name for a repository. Another workspace may have given its alias to another address. One
   * that Helm does not list has the name that `helm dependency build` gives it.
   */
  indexNameOf({ alias, url }: Repository): string {
    const addresses = this.addresses();
    if (url === undefined ? addresses.has(alias) : addresses.get(alias) === url) return alias;
    const [other] = [...addresses].find(([, address]) => address === url) ?? [];
    return other ?? `helm-manager-${sha256(url ?? alias)}`;
  }

  /** By alias. The file holds passwords too, so nothing else of it is kept. */
  addresses(): ReadonlyMap<string, string> {
    return this.files.get('addresses', () => {
      const bytes = this.files.bytes(this.folders.repositories, largestIndex);
      const listed = listIn(
        plainValueIn('problem' in bytes ? '' : bytes.toString()),
        'repositories',
      );
      return new Map(
        listed.map((one) => [textIn(one, 'name'), withoutEndSlash(textIn(one, 'url'))]),
      );
    });
  }

  private locateEntry(wanted: WantedChart, entry: IndexEntry): ChartLocation {
    const { contentCache, repositoryCache, ownCache } = this.folders;
    const { version, digest, fileName } = entry;
    const shared = { digest, path: `${contentCache}/${digest.slice(0, 2)}/${digest}.chart` };
    const address = wanted.url ?? this.addresses().get(wanted.alias);
    const own = `${ownCache}/${sha256([address, wanted.name, version, digest].join('\n'))}.tgz`;
    // Helm 3 names the file without its repository, so another's chart may have taken its place.
    const named = `${repositoryCache}/${fileName}`;
    const isFile = (path: string) => this.files.stat(path) === 'file';
    if (digest && isFile(shared.path)) return { kind: 'cached', path: shared.path };
    if (digest && isFile(named) && digest === this.digestOf(named))
      return { kind: 'cached', path: named };
    // No digest vouches for these, so the repository may have replaced them.
    const path = (digest ? [own] : [own, named]).find(isFile);
    const download = { version, path: own, shared: digest ? shared : undefined };
    if (path) return { kind: 'cached', path, download };
    return { kind: 'absent', reason: `Helm has not fetched ${wanted.name} ${version}`, download };
  }

  private digestOf(path: string): string {
    return this.files.get(`digest ${path}`, () => {
      const bytes = this.files.bytes(path, chartLimits.size);
      return 'problem' in bytes ? '' : sha256(bytes);
    });
  }

  private indexAt(indexName: string): RepositoryIndex | undefined {
    return this.files.get(`index ${indexName}`, () => {
      const bytes = this.files.bytes(this.indexPath(indexName), largestIndex);
      return 'problem' in bytes ? undefined : RepositoryIndex.of(bytes);
    });
  }

  private indexPath(indexName: string): string {
    return `${this.folders.repositoryCache}/${indexName}-index.yaml`;
  }
}

export function withoutEndSlash(url: string): string {
  return url.replace(/\/$/, '');
}

// Finds the archive of a chart from an HTTP repository among what Helm has fetched.
import { createHash } from 'node:crypto';
import { satisfiesConstraint } from '../../../../common/src/version-ranges';
import { compareVersions, parseVersion } from '../../../../common/src/versions';
import type { Value } from '../../template';
import { nameOf } from '../../text/paths';
import { listIn, textIn } from '../loading/metadata';
import { chartLimits, UnknownChart } from '../model/chart';
import { readYaml, valueOf } from '../model/yaml';
import type { FileCache } from './file-cache';
import type { HelmFolders } from './helm-folders';

interface IndexEntry {
  readonly version: string;
  readonly digest: string;
  /** The last part of its address. */
  readonly fileName: string;
}

/** A chart as a state or a Chart.yaml asks for it. */
export interface WantedChart {
  /** Undefined where the state does not declare the repository, so that Helm's own alias counts. */
  readonly url: string | undefined;
  readonly alias: string;
  readonly name: string;
  /** A version or a range. Empty for the newest. */
  readonly version: string;
}

/** The largest public indexes have about a quarter of this many bytes. */
const largestIndex = 128 * 1024 * 1024;

export class Repositories {
  constructor(
    private readonly files: FileCache,
    private readonly folders: HelmFolders,
  ) {}

  /** The path of the archive. Throws an `UnknownChart` where Helm has not fetched it. */
  archiveOf(wanted: WantedChart): string {
    const { name, version } = wanted;
    const alias = this.aliasesOf(wanted).find((one) => this.indexOf(one));
    if (alias === undefined)
      throw new UnknownChart(`Helm has not fetched the index of the repository ${wanted.alias}`);
    const entries = this.files.get(`entries ${alias}/${name}`, () =>
      entriesIn(this.indexOf(alias), name),
    );
    const entry = chosenFrom(entries, version);
    if (!entry) {
      const what =
        entries.length > 0 ? `version ${version || 'but prereleases'} of ${name}` : `chart ${name}`;
      throw new UnknownChart(`the index that Helm last fetched for ${alias} has no ${what}`);
    }
    const { contentCache, repositoryCache } = this.folders;
    const { digest, fileName } = entry;
    const inContent = `${contentCache}/${digest.slice(0, 2)}/${digest}.chart`;
    if (digest && this.files.stat(inContent) === 'file') return inContent;
    // Helm 3 names the file without its repository, so another's chart may have taken its place.
    const named = `${repositoryCache}/${fileName}`;
    const bytes = this.files.bytes(named, chartLimits.size);
    if (
      !('problem' in bytes) &&
      [createHash('sha256').update(bytes).digest('hex'), ''].includes(digest)
    )
      return named;
    throw new UnknownChart(`Helm has not fetched ${name} ${entry.version}`);
  }

  /** Helm's names for the wanted repository. Another workspace may have given its alias to another address. */
  private aliasesOf({ alias, url }: WantedChart): string[] {
    const addresses = this.files.get('addresses', () => this.readAddresses());
    if (url === undefined) return addresses.has(alias) ? [alias] : [];
    const same = [...addresses].filter(([, address]) => address === trimmed(url));
    return same.map(([name]) => name).sort((a, b) => Number(b === alias) - Number(a === alias));
  }

  /** The file holds passwords too, so nothing else of it is kept. */
  private readAddresses(): Map<string, string> {
    const content = this.files.read(this.folders.repositories);
    const listed = listIn(firstValueIn('text' in content ? content.text : ''), 'repositories');
    return new Map(listed.map((one) => [textIn(one, 'name'), trimmed(textIn(one, 'url'))]));
  }

  private indexOf(alias: string): string {
    return this.files.get(`index ${alias}`, () => {
      const bytes = this.files.bytes(
        `${this.folders.repositoryCache}/${alias}-index.yaml`,
        largestIndex,
      );
      return 'problem' in bytes ? '' : bytes.toString();
    });
  }
}

/** Helm takes a version that is spelt just so, and else the newest in the range. */
function chosenFrom(entries: readonly IndexEntry[], wanted: string): IndexEntry | undefined {
  const exact = entries.find(({ version }) => version === wanted);
  const fitting = entries.flatMap((entry) => {
    const parsed = parseVersion(entry.version);
    return parsed && satisfiesConstraint(wanted || '*', entry.version) ? { entry, parsed } : [];
  });
  return exact ?? fitting.sort((a, b) => compareVersions(b.parsed, a.parsed))[0]?.entry;
}

function entriesIn(index: string, name: string): IndexEntry[] {
  const charts = firstValueIn(reducedTo(index, name));
  const listed = listIn((charts instanceof Map && charts.get('entries')) || null, name);
  return listed.map((entry) => {
    const [url] = listIn(entry, 'urls');
    const digest = /^(?:sha256:)?([\da-f]{64})$/.exec(textIn(entry, 'digest'))?.[1] ?? '';
    const fileName = nameOf(typeof url === 'string' ? url.replace(/\?.*/s, '') : '');
    return { version: textIn(entry, 'version'), digest, fileName };
  });
}

/**
 * An index can have a million lines. Where it is laid out as Helm writes it, all but one chart's
 * versions, digests and addresses is cut away before it is parsed.
 */
function reducedTo(index: string, name: string): string {
  if (!/^entries:\r?\n {2}[\w.-]+:\r?\n {2}- /m.test(index)) return index;
  const start = [`\n  ${name}:\n`, `\n  ${name}:\r\n`]
    .map((line) => index.indexOf(line))
    .find((at) => at >= 0);
  if (start === undefined) return '';
  const [section = ''] = index.slice(index.indexOf('\n', start + 1)).split(/\n(?: {2})?[^\s-]/, 1);
  const items = section
    .split('\n  - ')
    .slice(1)
    .map((item) => {
      const kept =
        `    ${item}`.match(/^ {4}(?:(?:version|digest): .*|urls:\r?\n {4}- .*)/gm) ?? [];
      return `  -\n${kept.join('\n')}\n`;
    });
  return `entries:\n  ${JSON.stringify(name)}:\n${items.join('')}`;
}

function firstValueIn(text: string): Value {
  const [document] = readYaml(text).documents;
  return document ? valueOf(document, (scalar) => scalar.text) : null;
}

function trimmed(url: string): string {
  return url.replace(/\/$/, '');
}

// Reads a repository's index. One can have a million lines, so it is not parsed as a whole, and
// only a few fields of each version are kept.
import { cached } from '../../../../common/src/collections';
import { listIn, textIn } from '../loading/metadata';
import { plainValueIn } from './plain-yaml';

export interface IndexEntry {
  readonly version: string;
  readonly appVersion: string;
  /** Empty where the index gives none. */
  readonly digest: string;
  /** The last part of its address. */
  readonly fileName: string;
}

type Fields = Partial<Record<'version' | 'appVersion' | 'digest' | 'urls', string>>;
type Charts = Map<string, Fields[]>;

export class RepositoryIndex {
  /** By chart, its entries as JSON, which takes far less memory than objects do. */
  private readonly packed = new Map<string, string>();

  /** Undefined for a file that is no index, such as one that Helm is still writing. */
  static of(bytes: Buffer): RepositoryIndex | undefined {
    const charts = scanned(bytes) ?? parsed(bytes.toString());
    return charts && new RepositoryIndex(charts);
  }

  private constructor(charts: Charts) {
    for (const [name, entries] of charts)
      if (entries.length > 0) this.packed.set(name, JSON.stringify(entries));
  }

  names(): string[] {
    return [...this.packed.keys()].sort();
  }

  entriesOf(name: string): IndexEntry[] {
    const entries = JSON.parse(this.packed.get(name) ?? '[]') as Fields[];
    return entries.map(({ version = '', appVersion = '', digest = '', urls = '' }) => ({
      version,
      appVersion,
      digest: /^(?:sha256:)?([\da-f]{64})$/.exec(digest)?.[1] ?? '',
      fileName: urls,
    }));
  }
}

const [space, hash, dash, carriageReturn] = Buffer.from(' #-\r');
const lineFeed = 0x0a;

/** Follows the indentation of block YAML. It gives up on any other form. */
function scanned(bytes: Buffer): Charts | undefined {
  let charts: Charts | undefined;
  let entries: Fields[] = [];
  let entry: Fields = {};
  let [nameIndent, itemIndent, keyIndent] = [0, 0, 0];
  let awaitsUrl = false;
  for (let start = 0, end; start < bytes.length; start = end + 1) {
    end = bytes.indexOf(lineFeed, start);
    if (end < 0) end = bytes.length;
    let indent = 0;
    while (bytes[start + indent] === space) indent++;
    const first = bytes[start + indent];
    if (start + indent === end || first === hash || first === carriageReturn) continue;
    if (keyIndent > 0 && indent > keyIndent && !awaitsUrl) continue;

    let line = bytes.toString('utf8', start + indent, end).trimEnd();
    if (indent === 0) {
      if (charts) break;
      if (line === 'entries:') charts = new Map();
    }
    if (!charts || indent === 0) continue;
    if (indent === (nameIndent ||= indent) && first !== dash) {
      const name = /^(["']?)([^"'{?][^"']*)\1:(?: \[\]| null)?$/.exec(line)?.[2];
      if (name === undefined) return undefined;
      entries = cached(charts, name, () => []);
      [itemIndent, keyIndent, awaitsUrl] = [0, 0, false];
      continue;
    }
    if (indent === (itemIndent ||= indent)) {
      const marker = /^- +(?=\w+:)/.exec(line)?.[0];
      if (!marker) return undefined;
      entries.push((entry = {}));
      keyIndent = indent + marker.length;
      line = line.slice(marker.length);
    }
    const address = awaitsUrl && first === dash ? /^- (.*)/.exec(line)?.[1] : undefined;
    const [, key = 'urls', written = address] =
      /^(version|appVersion|digest|urls): +(.*)/.exec(line) ?? [];
    awaitsUrl = line === 'urls:';
    if (written === undefined) continue;
    const text = scalarIn(written);
    // The other two are not worth parsing the whole file for.
    if (text === undefined && (key === 'version' || key === 'digest')) return undefined;
    if (text === undefined) continue;
    entry[key as keyof Fields] = key === 'urls' ? fileNameIn(text) : text;
  }
  return charts;
}

/** The text of a scalar on one line, or of the first item of a list in brackets. */
function scalarIn(written: string): string | undefined {
  const simple = /^(["']?)([^"'\\[{|>*&!#][^"'\\#]*|)\1$/.exec(written)?.[2];
  if (simple !== undefined || /^[|>*]/.test(written)) return simple;
  const value = plainValueIn(written);
  const [first = ''] = Array.isArray(value) ? value : [value];
  return typeof first === 'string' ? first : undefined;
}

function parsed(text: string): Charts | undefined {
  const whole = plainValueIn(text);
  const entries = whole instanceof Map ? whole.get('entries') : undefined;
  if (!(entries instanceof Map)) return undefined;
  return new Map(
    [...entries.keys()].map((name) => [
      name,
      listIn(entries, name).map((entry) => {
        const [url] = listIn(entry, 'urls');
        const [version, appVersion, digest] = ['version', 'appVersion', 'digest'].map((key) =>
          textIn(entry, key),
        );
        return {
          version,
          appVersion,
          digest,
          urls: typeof url === 'string' ? fileNameIn(url) : '',
        };
      }),
    ]),
  );
}

function fileNameIn(url: string): string {
  return url.replace(/\?.*/s, '').replace(/.*\//s, '');
}

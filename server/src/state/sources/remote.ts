// Recognises remote addresses, and finds their files in helmfile's cache. Nothing is ever fetched.
import { createHash } from 'node:crypto';
import { posix } from 'node:path';

export interface Remote {
  readonly url: URL;
  /**
   * Set where the address names its go-getter, as in `git::`, or has a scheme that only a getter
   * fetches.
   */
  readonly usesGetter: boolean;
}

export function parseRemote(path: string): Remote | undefined {
  const [, getter, address = ''] = /^(?:([\w-]+)::)?([a-z][a-z\d+.-]+:.*)$/is.exec(path) ?? [];
  const isPlain = /^(https?|s3):\/\//i.test(address);
  if (!getter && !isPlain && address.includes('://')) return undefined;
  return URL.canParse(address)
    ? { url: new URL(address), usesGetter: getter !== undefined || !isPlain }
    : undefined;
}

/**
 * Where helmfile keeps the download, and the file's path in it, both relative to its cache folder.
 * Undefined where the address tells helmfile to fetch it anew each time.
 */
export function cacheLocation(
  { url, usesGetter }: Remote,
  group: 'states' | 'values',
): { download: string; file: string } | undefined {
  if (url.searchParams.get('cache') === 'false') return undefined;
  const path = decodePath(url.pathname);
  const pieces = usesGetter ? path.split('@') : [];
  const [folder = '', name = ''] =
    pieces.length === 2 ? pieces : [posix.dirname(path).slice(1), posix.basename(path)];
  const site = `${url.protocol}//${url.host}`;
  if (!usesGetter) {
    const file = posix.join(cacheKey(site, url), folder, name);
    return { download: file, file };
  }
  const download = posix.join(group, cacheKey(`${site}/${folder}`, url));
  return { download, file: posix.join(download, name) };
}

function cacheKey(source: string, url: URL): string {
  const name = source.replace(/:|\/\/|[/.]/g, (piece) => (piece === ':' ? '' : '_'));
  const query = new URLSearchParams();
  for (const [key, value] of url.searchParams) {
    // This is helmfile's own test, which the name of its cache folder depends on.
    const isSecret = /token|password|secret|key|signature/i.test(key);
    const digest = () => createHash('sha256').update(value).digest('hex').slice(0, 8);
    if (key !== 'cache') query.append(key, isSecret ? digest() : value);
  }
  query.sort();
  // Go escapes `*` and leaves `~`, the other way round from the URL standard.
  const encoded = query.toString().replaceAll('*', '%2A').replaceAll('%7E', '~');
  return encoded ? `${name}.${encoded.replaceAll('&', '_')}` : name;
}

function decodePath(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

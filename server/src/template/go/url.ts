// Go's `net/url`, which differs from the URL class: it normalises little, and takes relative URLs.
import { spend } from '../budget';
import { fromBytes, toBytes } from './bytes';
import { hex } from './strconv';

interface Url {
  scheme: string;
  opaque: string;
  /** Escaped. */
  userinfo: string;
  host: string;
  path: string;
  query: string;
  fragment: string;
}

/** Percent-encodes all but letters, digits, `-_.~` and the characters in `kept`. */
export function escapeUrl(text: string, kept: string): string {
  spend(10 + text.length);
  return toBytes(text)
    .toString('latin1')
    .replace(/[^\w.~-]/g, (byte) =>
      kept.includes(byte) ? byte : `%${hex(byte.charCodeAt(0), 2).toUpperCase()}`,
    );
}

function unescapeUrl(text: string): string {
  spend(10 + text.length);
  const bytes = toBytes(text)
    .toString('latin1')
    .replace(/%(..)/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
  return fromBytes(Buffer.from(bytes, 'latin1'));
}

const urlPattern = /^(?:([A-Za-z][A-Za-z\d+.-]*):)?([^?#]*)(?:\?([^#]*))?(?:#([^]*))?$/;
const hostPattern =
  /^(?:\[[\da-fA-F:.]+(?:%25[\w.~-]*)?\](?::\d*)?|(?:[\w.~!$&'()*+,:;=<>"\]-]|[^\0-\x7f]|%25|%[89a-fA-F][\da-fA-F])*)$/;

export function parseUrl(text: string): Url | undefined {
  const [, scheme = '', rest = '', query = '', fragment = ''] = urlPattern.exec(text) ?? [];
  const url = {
    scheme: scheme.toLowerCase(),
    opaque: '',
    userinfo: '',
    host: '',
    path: '',
    query,
    fragment: unescapeUrl(fragment),
  };
  const isOpaque = scheme !== '' && !rest.startsWith('/');
  if (
    /[^ -~\x80-\uffff]/.test(rest + query) ||
    /%(?![\da-f]{2})/i.test(`${isOpaque ? '' : rest} ${fragment}`)
  )
    return undefined;
  if (isOpaque) return { ...url, opaque: rest };
  if (/^[^/]*:/.test(rest)) return undefined;
  const [, authority, path = rest] =
    (scheme || !rest.startsWith('///') ? /^\/\/([^/]*)([^]*)$/.exec(rest) : null) ?? [];
  const at = authority?.lastIndexOf('@') ?? -1;
  const host = authority?.slice(at + 1) ?? '';
  const userinfo = normalizeUserinfo(authority?.slice(0, Math.max(at, 0)) ?? '');
  if (!isValidHost(host, url.scheme) || userinfo === undefined) return undefined;
  return { ...url, userinfo, host: unescapeUrl(host), path: unescapeUrl(path) };
}

function isValidHost(host: string, scheme: string): boolean {
  if (!hostPattern.test(host)) return false;
  if (host.startsWith('[') || !host.includes(':')) return true;
  // The address of a database may list several hosts with their ports, and that of a web server may not.
  const colon = /^https?$/.test(scheme) ? host.indexOf(':') : host.lastIndexOf(':');
  return /^\d*$/.test(host.slice(colon + 1));
}

export function normalizeUserinfo(text: string): string | undefined {
  if (/[^\w.:~!$&'()*+,;=%@-]|%(?![\da-f]{2})/i.test(text)) return undefined;
  const colon = text.indexOf(':');
  const parts = colon < 0 ? [text] : [text.slice(0, colon), text.slice(colon + 1)];
  return parts.map((part) => escapeUrl(unescapeUrl(part), '$&+,;=')).join(':');
}

export function formatUrl({ scheme, opaque, userinfo, host, path, query, fragment }: Url): string {
  let text = scheme && `${scheme}:`;
  if (opaque) text += opaque;
  else {
    if (host || userinfo || (scheme && path)) text += '//';
    text += (userinfo && `${userinfo}@`) + escapeUrl(host, '!$&\'()*+,;=:[]<>"');
    if (host && path && !path.startsWith('/')) text += '/';
    if (text === '' && /^[^/]*:/.test(path)) text = './';
    text += path === '*' ? path : escapeUrl(path, '$&+,/:;=@');
  }
  return text + (query && `?${query}`) + (fragment && `#${escapeUrl(fragment, '$&+,/:;=?@!()*')}`);
}

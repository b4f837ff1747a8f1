// Picks a proxy from `proxy-url`, `HTTPS_PROXY` and `NO_PROXY` by Go's rules, so that we take
// Helm's route.
import { BlockList, isIP } from 'node:net';
import type { ClusterSettings } from '../model/types';

const defaultPorts: Partial<Record<string, number>> = {
  'https:': 443,
  'socks5:': 1080,
  'socks5h:': 1080,
};

/** Whether kubectl takes this for a `proxy-url`. */
export function isProxyUrl(address: string): boolean {
  return /^(https?|socks5):\/\/[^/]/i.test(address) && URL.canParse(address);
}

/** Names a server and its proxy in a message, without the proxy's password. */
export function routeName({ server, proxyUrl }: { server: string; proxyUrl?: string }): string {
  if (!proxyUrl) return server;
  const { protocol, host } = new URL(proxyUrl);
  return `${server} through the proxy ${protocol}//${host}`;
}

/** The name or address to connect to, which for IPv6 has no brackets. */
export function hostOf({ hostname }: URL): string {
  return hostname.replace(/^\[|\]$/g, '');
}

export function portOf({ port, protocol }: URL): number {
  return Number(port) || (defaultPorts[protocol] ?? 80);
}

/** The proxy that a Go program would pick. Unlike most libraries, Go reads ranges in `NO_PROXY`. */
export function proxyFromVariables(server: URL, env: ClusterSettings['env']): string | undefined {
  const secure = server.protocol === 'https:';
  const proxy = secure ? env.HTTPS_PROXY || env.https_proxy : env.HTTP_PROXY || env.http_proxy;
  if (!proxy) return undefined;
  const host = hostOf(server);
  const port = String(portOf(server));
  const exceptions = (env.NO_PROXY || env.no_proxy || '').toLowerCase().split(',');
  const direct =
    host === 'localhost' ||
    ['127.0.0.0/8', '::1', ...exceptions].some((item) => covers(item.trim(), host, port));
  const address = proxy.includes('://') ? proxy : `http://${proxy}`;
  // Go takes a variable that it cannot parse for one that is not set.
  return direct || !URL.canParse(address) ? undefined : address;
}

function covers(exception: string, host: string, port: string): boolean {
  if (exception === '*' || exception === host) return true;
  if (exception.includes('/')) return inRange(exception, host);
  const [, name, onlyPort] = /^\[?(.+?)\]?(?::(\d+))?$/.exec(exception) ?? [];
  if (!name || (onlyPort && onlyPort !== port)) return false;
  if (isIP(host)) return name === host;
  const domain = name.replace(/^\*\./, '.');
  return domain.startsWith('.') ? host.endsWith(domain) : `.${host}`.endsWith(`.${domain}`);
}

function inRange(range: string, host: string): boolean {
  const [network = '', bits = ''] = range.split('/');
  const version = isIP(network);
  if (!version || version !== isIP(host)) return false;
  if (!/^\d+$/.test(bits) || Number(bits) > (version === 4 ? 32 : 128)) return false;
  const family = version === 4 ? 'ipv4' : 'ipv6';
  const list = new BlockList();
  list.addSubnet(network, Number(bits), family);
  return list.check(host, family);
}

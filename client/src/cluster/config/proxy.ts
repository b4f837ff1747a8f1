// Picks a proxy from `HTTPS_PROXY` and `NO_PROXY` by Go's rules, so that we take Helm's route.
import { BlockList, isIP } from 'node:net';
import type { ClusterSettings } from '../model/types';

/** The proxy that a Go program would pick. Unlike most libraries, Go reads ranges in `NO_PROXY`. */
export function proxyFromVariables(server: URL, env: ClusterSettings['env']): string | undefined {
  const secure = server.protocol === 'https:';
  const proxy = secure ? env.HTTPS_PROXY || env.https_proxy : env.HTTP_PROXY || env.http_proxy;
  if (!proxy) return undefined;
  const host = server.hostname.replace(/^\[|\]$/g, '');
  const port = server.port || (secure ? '443' : '80');
  const exceptions = (env.NO_PROXY || env.no_proxy || '').toLowerCase().split(',');
  const direct =
    host === 'localhost' ||
    ['127.0.0.0/8', '::1', ...exceptions].some((item) => covers(item.trim(), host, port));
  if (direct) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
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

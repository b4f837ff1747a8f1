// Turns a context's user into headers and a way to connect. This file is a bundle of its own,
// loaded at the first request, so that activation does not parse client-node.
import { readFile } from 'node:fs/promises';
import type { OutgoingHttpHeaders } from 'node:http';
import type { RequestOptions } from 'node:https';
import type { ConnectionOptions } from 'node:tls';
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import { mapAt } from '../../util/untyped';
import type { ContextAccess } from '../config/access';
import { systemTrust } from './authorities';
import type { Dialer } from './channel';
import { runPlugin } from './plugin';
import { dialerFor } from './socket';

export interface Credential {
  headers: OutgoingHttpHeaders;
  /** What the dialer's connections are made with. While it stays the same, they stay usable. */
  tls: ConnectionOptions;
  dialer: Dialer;
  expiresAt: number;
}

/** How soon token and certificate files are read again, since other programs rotate them. */
const fileLifetime = 60_000;

export async function logIn(
  access: ContextAccess,
  timeout: number,
  signal: AbortSignal,
): Promise<Credential> {
  const user = { ...access.user };
  let expiresAt = Date.now() + fileLifetime;
  if (access.tokenFile) user.token = (await readFile(access.tokenFile, 'utf8')).trim();
  if (access.plugin) {
    const issued = await runPlugin(access.plugin, access.cluster, timeout, signal);
    user.token = issued.token;
    expiresAt = issued.expiresAt;
    if (issued.certificate) {
      user.certFile = user.keyFile = undefined;
      user.certData = Buffer.from(issued.certificate).toString('base64');
      user.keyData = Buffer.from(issued.key).toString('base64');
    }
  }

  const config = new KubeConfig();
  // client-node also makes an agent, which goes unused, and it refuses to make one for plain HTTP.
  const { cluster } = access;
  config.loadFromClusterAndUser(
    { ...cluster, server: 'https://unused', proxyUrl: undefined },
    user,
  );
  const options: RequestOptions = {};
  await config.applyToHTTPSOptions(options);
  const { ca, cert, key, servername, rejectUnauthorized = true, auth } = options;
  const headers = { ...mapAt(options.headers) } as OutgoingHttpHeaders;
  if (auth) headers.Authorization ??= `Basic ${Buffer.from(auth).toString('base64')}`;
  if (access.impersonateGroups.length > 0) headers['Impersonate-Group'] = access.impersonateGroups;

  // Go takes any certificate that it was given for an authority, and not only a self-signed one.
  const trust =
    ca || !rejectUnauthorized
      ? { ca, allowPartialTrustChain: true }
      : await systemTrust(access.certificateStore);
  const tls = { ...trust, cert, key, servername, rejectUnauthorized };
  const proxy = cluster.proxyUrl ? new URL(cluster.proxyUrl) : undefined;
  return {
    headers,
    tls,
    dialer: dialerFor({ server: new URL(cluster.server), proxy, tls }),
    expiresAt,
  };
}

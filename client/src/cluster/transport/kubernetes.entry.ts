// Turns a context's user into headers and TLS options. This file is a bundle of its own, loaded at
// the first request, so that activation does not parse client-node.
import { readFile } from 'node:fs/promises';
import type { OutgoingHttpHeaders } from 'node:http';
import type { RequestOptions } from 'node:https';
import type { ConnectionOptions } from 'node:tls';
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import { mapAt } from '../../util/untyped';
import type { ContextAccess } from '../config/access';
import { runPlugin } from './plugin';

export interface Credential {
  headers: OutgoingHttpHeaders;
  tls: Pick<ConnectionOptions, 'ca' | 'cert' | 'key' | 'servername' | 'rejectUnauthorized'>;
  /** Holds the same TLS options, and the proxy. */
  agent: RequestOptions['agent'];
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
  config.loadFromClusterAndUser(access.cluster, user);
  const options: RequestOptions = {};
  await config.applyToHTTPSOptions(options);
  const { ca, cert, key, servername, rejectUnauthorized = true, agent, auth } = options;
  const headers = { ...mapAt(options.headers) } as OutgoingHttpHeaders;
  if (auth) headers.Authorization ??= `Basic ${Buffer.from(auth).toString('base64')}`;
  if (access.impersonateGroups.length > 0) headers['Impersonate-Group'] = access.impersonateGroups;
  return { headers, tls: { ca, cert, key, servername, rejectUnauthorized }, agent, expiresAt };
}

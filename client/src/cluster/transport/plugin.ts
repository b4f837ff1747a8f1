// Runs a kubeconfig's credential plugin. client-node's runner has no time bound, ignores the
// variables that a run gets, and does not pass `KUBERNETES_EXEC_INFO`, which several plugins need.
import { readFile } from 'node:fs/promises';
import type { Cluster } from '@kubernetes/client-node';
import { findProgram } from '../../util/find-program';
import { mapAt, parseJson, textAt, timeAt } from '../../util/untyped';
import type { CredentialPlugin } from '../config/access';
import { ClusterError } from '../model/errors';

/** Gives the token, or the certificate and its key in PEM, that the plugin printed. */
export async function runPlugin(
  plugin: CredentialPlugin,
  cluster: Cluster,
  timeout: number,
  cancelSignal: AbortSignal,
) {
  const request = {
    apiVersion: plugin.apiVersion,
    kind: 'ExecCredential',
    spec: { interactive: false, cluster: await clusterInfo(plugin, cluster) },
  };
  const { execa } = await import('execa');
  const subprocess = execa(plugin.command, plugin.args, {
    cwd: plugin.cwd,
    env: { ...plugin.env, KUBERNETES_EXEC_INFO: JSON.stringify(request) },
    extendEnv: false,
    stdin: 'ignore',
    timeout,
    cancelSignal,
    reject: false,
  });
  // A browser that the plugin opened may hold its output open long after it has ended.
  subprocess.once('exit', () => {
    const release = () => [subprocess.stdout, subprocess.stderr].forEach((pipe) => pipe.destroy());
    setTimeout(() => setImmediate(release), 1000).unref();
  });
  const result = await subprocess;
  const failure = (what: string) =>
    new ClusterError('login', `The credential plugin ${plugin.command} ${what}`.trim());
  // On Windows a missing program fails like any other, so the exit does not tell.
  if (result.failed && !findProgram({ ...plugin, file: plugin.command }))
    throw failure(`was not found. ${plugin.installHint}`);
  if (result.timedOut) throw failure(`did not finish in ${timeout / 1000} seconds.`);
  if (result.failed) {
    const said = result.stderr?.trim().slice(-400);
    throw failure(`failed: ${said || result.code || `exit code ${result.exitCode}`}`);
  }
  const status = mapAt(parseJson(result.stdout), 'status');
  const credential = {
    token: textAt(status, 'token'),
    certificate: textAt(status, 'clientCertificateData'),
    key: textAt(status, 'clientKeyData'),
    // Without an expiry it holds until the server refuses it.
    expiresAt: timeAt(status, 'expirationTimestamp') ?? Infinity,
  };
  if (!credential.token && !credential.certificate) throw failure('printed no credential.');
  return credential;
}

async function clusterInfo(
  plugin: CredentialPlugin,
  cluster: Cluster,
): Promise<object | undefined> {
  if (!plugin.clusterInfo) return undefined;
  const authority = cluster.caFile ? await readFile(cluster.caFile, 'base64') : cluster.caData;
  return {
    server: cluster.server,
    'tls-server-name': cluster.tlsServerName || undefined,
    'insecure-skip-tls-verify': cluster.skipTLSVerify || undefined,
    'certificate-authority-data': authority || undefined,
    'proxy-url': cluster.proxyUrl,
    config: plugin.clusterInfo.config,
  };
}

// Works out the server and the credentials that Helm would use for a context.
import { resolve } from 'node:path';
import type { Cluster, User } from '@kubernetes/client-node';
import { fieldAt, listAt, mapAt, textAt, textsAt } from '../../util/untyped';
import { ClusterError } from '../model/errors';
import type { ClusterSettings } from '../model/types';
import { nameAt, type KubeconfigEntry, type Kubeconfig } from './kubeconfig';
import { isProxyUrl, proxyFromVariables } from './proxy';

/** How Helm would reach one context. Plain data: two are the same if their JSON is. */
export interface ContextAccess {
  context: string;
  /** The namespace of a release that names none. */
  namespace: string;
  /** `HELM_DRIVER`: where Helm keeps its records. */
  driver: string;
  cluster: Cluster;
  certificateStore: CertificateStore;
  user: User;
  tokenFile?: string;
  plugin?: CredentialPlugin;
  impersonateGroups: string[];
}

/** `SSL_CERT_FILE` and `SSL_CERT_DIR`, which count where the cluster names no authority. */
export interface CertificateStore {
  file?: string;
  folders?: string[];
}

export interface CredentialPlugin {
  apiVersion: string;
  command: string;
  args: string[];
  cwd: string;
  env: Record<string, string | undefined>;
  installHint: string;
  /** Given to a plugin that sets `provideClusterInfo`. */
  clusterInfo?: { config: unknown };
}

export function defaultContext(kubeconfig: Kubeconfig, { env }: ClusterSettings): string {
  return env.HELM_KUBECONTEXT || kubeconfig.currentContext;
}

/** Applies Helm's variables to a context. Throws a `configuration` error where Helm would fail. */
export function accessTo(
  name: string,
  kubeconfig: Kubeconfig,
  settings: ClusterSettings,
): ContextAccess {
  const { env } = settings;
  if (kubeconfig.problem) throw new ClusterError('configuration', kubeconfig.problem);
  const context = kubeconfig.contexts.get(name)?.fields;
  if (!context && (name || !env.HELM_KUBEAPISERVER)) throw noContext(name, kubeconfig);
  const none = { fields: {}, folder: settings.cwd };
  const clusterEntry = kubeconfig.clusters.get(nameAt(context, 'cluster')) ?? none;
  const userEntry = kubeconfig.users.get(nameAt(context, 'user')) ?? none;
  const cluster = clusterOf(name, clusterEntry, userEntry, settings);
  const access = {
    context: name,
    namespace: env.HELM_NAMESPACE || nameAt(context, 'namespace') || 'default',
    driver: env.HELM_DRIVER ?? '',
    cluster,
    certificateStore: certificateStoreOf(settings),
  };
  // kubectl sends no credentials in the clear.
  if (!cluster.server.startsWith('https:')) {
    return { ...access, user: { name: 'anonymous' }, impersonateGroups: [] };
  }
  const user = userOf(userEntry, settings);
  const tokenFile = env.HELM_KUBETOKEN ? undefined : pathAt(userEntry, 'tokenFile');
  // kubectl runs a plugin only for a user who has no other credential.
  const hasCertificate = (user.certData || user.certFile) && (user.keyData || user.keyFile);
  const hasCredential = user.token || tokenFile || user.username || hasCertificate;
  return {
    ...access,
    user,
    tokenFile,
    plugin: hasCredential ? undefined : pluginOf(userEntry, clusterEntry, settings),
    impersonateGroups: env.HELM_KUBEASGROUPS
      ? env.HELM_KUBEASGROUPS.split(',').filter(Boolean)
      : textsAt(userEntry.fields, 'as-groups'),
  };
}

function noContext(name: string, { contexts, files }: Kubeconfig): ClusterError {
  const where = files.join(', ');
  let message = `The kubeconfig (${where}) has no context "${name}".`;
  if (!name) {
    message = contexts.size
      ? 'The kubeconfig has no current context. Choose one with "kubectl config use-context".'
      : `No kubeconfig with a context was found (${where}).`;
  }
  return new ClusterError('configuration', message);
}

function clusterOf(
  context: string,
  entry: KubeconfigEntry,
  user: KubeconfigEntry,
  settings: ClusterSettings,
): Cluster {
  const { env, cwd } = settings;
  const { fields } = entry;
  const address = env.HELM_KUBEAPISERVER || textAt(fields, 'server');
  const skipTLSVerify =
    /^(1|t|true)$/i.test(env.HELM_KUBEINSECURE_SKIP_TLS_VERIFY ?? '') ||
    fields['insecure-skip-tls-verify'] === true;
  const caData = env.HELM_KUBECAFILE ? '' : textAt(fields, 'certificate-authority-data');
  const caFile = env.HELM_KUBECAFILE
    ? resolve(cwd, env.HELM_KUBECAFILE)
    : pathAt(entry, 'certificate-authority');
  const clientCertificate =
    user.fields['client-certificate'] ?? user.fields['client-certificate-data'];
  const scheme = skipTLSVerify || caData || caFile || clientCertificate ? 'https' : 'http';
  const server = (address.includes('://') ? address : `${scheme}://${address}`).replace(/\/+$/, '');
  if (!address || !/^https?:/.test(server) || !URL.canParse(server)) {
    throw new ClusterError(
      'configuration',
      `The context "${context}" names no cluster with a valid server address.`,
    );
  }
  const ownProxy = textAt(fields, 'proxy-url');
  if (ownProxy && !isProxyUrl(ownProxy)) {
    // The address is not quoted, since it may hold a password.
    throw new ClusterError(
      'configuration',
      `The proxy-url of the context "${context}" must be an address that starts with http://, https:// or socks5://.`,
    );
  }
  const proxyUrl = ownProxy || proxyFromVariables(new URL(server), env);
  const cluster = { name: 'cluster', server, proxyUrl };
  // kubectl reads no setting of TLS for a plain server, not even for its proxy.
  if (server.startsWith('http:')) return { ...cluster, skipTLSVerify: false };
  return {
    ...cluster,
    caData,
    caFile: caData ? undefined : caFile,
    skipTLSVerify,
    tlsServerName: env.HELM_KUBETLS_SERVER_NAME || textAt(fields, 'tls-server-name'),
  };
}

function certificateStoreOf({ env, cwd }: ClusterSettings): CertificateStore {
  const { SSL_CERT_FILE: file, SSL_CERT_DIR: folders } = env;
  return {
    file: file ? resolve(cwd, file) : undefined,
    folders: folders
      ? folders.split(':').flatMap((path) => (path ? resolve(cwd, path) : []))
      : undefined,
  };
}

function userOf(entry: KubeconfigEntry, { env }: ClusterSettings): User {
  const { fields } = entry;
  const certData = textAt(fields, 'client-certificate-data');
  const keyData = textAt(fields, 'client-key-data');
  return {
    name: 'user',
    certData,
    keyData,
    certFile: certData ? undefined : pathAt(entry, 'client-certificate'),
    keyFile: keyData ? undefined : pathAt(entry, 'client-key'),
    token:
      env.HELM_KUBETOKEN ||
      textAt(fields, 'token') ||
      // An OIDC token is used as it is. Refreshing it here would use up a refresh token that only
      // kubectl writes back.
      textAt(fields, 'auth-provider', 'config', 'id-token'),
    username: textAt(fields, 'username'),
    password: textAt(fields, 'password'),
    impersonateUser: env.HELM_KUBEASUSER || textAt(fields, 'as') || undefined,
  };
}

function pluginOf(
  user: KubeconfigEntry,
  cluster: KubeconfigEntry,
  { env, cwd }: ClusterSettings,
): CredentialPlugin | undefined {
  const exec = mapAt(user.fields, 'exec');
  const command = textAt(exec, 'command');
  if (!command) return undefined;
  const variables = listAt(exec, 'env').map(
    (item) => [textAt(item, 'name'), nameAt(item, 'value')] as const,
  );
  const extension = listAt(cluster.fields, 'extensions').find(
    (item) => textAt(item, 'name') === 'client.authentication.k8s.io/exec',
  );
  return {
    apiVersion: textAt(exec, 'apiVersion'),
    command: /[\\/]/.test(command) ? resolve(user.folder, command) : command,
    args: listAt(exec, 'args').map(String),
    cwd,
    env: { ...env, ...Object.fromEntries(variables) },
    installHint: textAt(exec, 'installHint'),
    clusterInfo: exec.provideClusterInfo ? { config: fieldAt(extension, 'extension') } : undefined,
  };
}

function pathAt({ fields, folder }: KubeconfigEntry, key: string): string | undefined {
  const path = textAt(fields, key);
  return path ? resolve(folder, path) : undefined;
}

// Finds the certificate authorities that kubectl trusts where a kubeconfig names none. Node's own
// list would leave out a company's authority, and it ignores the variables that a run gets.
import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import tls, { type SecureContextOptions } from 'node:tls';
import type { CertificateStore } from '../config/access';

/** Where the distributions of Linux keep their bundle. Only the first that exists counts. */
const bundles = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/pki/tls/cacert.pem',
  '/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem',
  '/etc/ssl/cert.pem',
];
const folders = ['/etc/ssl/certs', '/etc/pki/tls/certs'];

/** Each of the store's two variables replaces its own half of the system's store, as in Go. */
export async function systemTrust(
  store: CertificateStore,
  platform = process.platform,
): Promise<SecureContextOptions> {
  if (platform === 'darwin' || platform === 'win32') return nativeTrust();
  const [candidates, inFolders] = await Promise.all([
    Promise.all((store.file ? [store.file] : bundles).map(certificatesIn)),
    Promise.all((store.folders ?? folders).map(certificatesUnder)),
  ]);
  const ca = new Set([...(candidates.find(Boolean) ?? []), ...inFolders.flat()]);
  return { ca: [...ca], allowPartialTrustChain: true };
}

/**
 * On macOS and Windows, Go asks the system and reads neither variable. Node can list that store
 * from version 22.15 on. The list includes intermediate authorities, so a chain must be whole.
 */
function nativeTrust(): SecureContextOptions {
  const { getCACertificates } = tls as { getCACertificates?: (store: string) => string[] };
  if (!getCACertificates) return {};
  return { ca: [...getCACertificates('default'), ...getCACertificates('system')] };
}

async function certificatesUnder(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  const found = await Promise.all(names.map((name) => certificatesIn(join(folder, name))));
  return found.flatMap((certificates) => certificates ?? []);
}

/** Undefined if the file cannot be read. */
async function certificatesIn(file: string): Promise<string[] | undefined> {
  try {
    // Reading a pipe would never end.
    if (!(await stat(file)).isFile()) return undefined;
    const text = await readFile(file, 'utf8');
    return text.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
  } catch {
    return undefined;
  }
}

// The calls of Helm that fetch from one repository or registry. No password is on a command line.
import { mkdtemp, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  hostOf,
  isInRegistry,
  type ChartSource,
  type FetchPlan,
} from '../../../../common/src/chart-protocol';
import { onOneLine, shortened } from '../../../../common/src/wording';
import type { Command } from '../command';
import { createMask, type Mask } from '../mask';
import { runReadOnly } from '../read-only';

export interface HelmOptions {
  /** The program, with the folder and the variables that it is started with. */
  helm: Omit<Command, 'args'>;
  /** The bound on each call. */
  seconds: number;
  signal: AbortSignal;
}

/** Where Helm fails, its methods throw a sentence with no secret in it. */
export class SourceClient {
  private readonly mask: Mask;
  /** Where Helm finds the login for this source. */
  private readonly variables: Record<string, string>;

  /** `scratch` is a folder of its own, which only the user can enter. */
  constructor(
    private readonly source: ChartSource,
    private readonly plan: FetchPlan,
    private readonly scratch: string,
    private readonly options: HelmOptions,
  ) {
    const { url = '', access } = source;
    const inAddress = /\/\/([^/]*)@/.exec(url)?.[1]?.split(':') ?? [];
    this.mask = createMask({ ...options.helm, args: [] }, [
      access.login?.password ?? '',
      ...inAddress,
    ]);
    this.variables = {
      HELM_REPOSITORY_CONFIG: plan.repositories,
      HELM_REPOSITORY_CACHE: plan.repositoryCache,
      ...(access.registryConfig && { HELM_REGISTRY_CONFIG: access.registryConfig }),
    };
  }

  /**
   * `helm repo add` locks Helm's list for as long as it waits for a repository, and fails other calls
   * meanwhile. So this uses a list of its own, unless Helm's may have a login that the state lacks.
   */
  async updateIndex(): Promise<void> {
    const { url, indexName: name, isListed, access } = this.source;
    const { login, caFile, certFile, keyFile, skipTlsVerify } = access;
    const update = () => this.run(['repo', 'update', '--', name]);
    if (isListed && !login) {
      try {
        return await update();
      } catch (error) {
        // Helm's entry may lack the state's TLS options, or have paths that start from another folder.
        if (!caFile && !certFile && !skipTlsVerify) throw error;
      }
    }
    const entry = {
      ...{ name, url, ...login, caFile, certFile, keyFile },
      insecure_skip_tls_verify: skipTlsVerify,
      pass_credentials_all: access.passCredentials,
    };
    const list = (this.variables.HELM_REPOSITORY_CONFIG = join(this.scratch, 'list.yaml'));
    await writeFile(list, JSON.stringify({ repositories: [entry] }), { mode: 0o600 });
    await update();
  }

  async addToList(name: string): Promise<void> {
    const { url = '', access } = this.source;
    const flags = [
      '--force-update',
      ...this.tlsFlags('--insecure-skip-tls-verify'),
      ...(access.passCredentials ? ['--pass-credentials'] : []),
    ];
    await this.runWithLogin(['repo', 'add', ...flags], [name, url], {
      HELM_REPOSITORY_CONFIG: this.plan.repositories,
    });
  }

  /** The login is kept apart from the user's own, since two sources on one host may have two. */
  async logIn(): Promise<void> {
    const { url, access } = this.source;
    if (!access.login || access.registryConfig) return;
    const file = (this.variables.HELM_REGISTRY_CONFIG = join(this.scratch, 'logins.json'));
    // Given a file with no login at all, Helm would store this one in the system's keychain.
    await writeFile(file, JSON.stringify({ auths: { 'none.invalid': {} } }), { mode: 0o600 });
    const flags = access.plainHttp ? ['--plain-http'] : this.tlsFlags('--insecure');
    await this.runWithLogin(['registry', 'login', ...flags], [hostOf(url)]);
  }

  /** Gives the path of the archive, which lies in the scratch folder. */
  async pull(name: string, wanted: string): Promise<string> {
    const { url, indexName, access } = this.source;
    const [version = '', digest] = wanted.split('@');
    const chart = `${isInRegistry(this.source) ? url : indexName}/${name}`;
    const folder = await mkdtemp(join(this.scratch, 'chart-'));
    await this.run([
      ...['pull', `--destination=${folder}`],
      ...(version && !digest ? [`--version=${version}`] : []),
      ...(access.plainHttp && isInRegistry(this.source)
        ? ['--plain-http']
        : this.tlsFlags('--insecure-skip-tls-verify')),
      ...['--', digest ? `${chart}@${digest}` : chart],
    ]);
    const [archive] = await readdir(folder);
    if (!archive) throw new Error('Helm has left no archive.');
    return join(folder, archive);
  }

  private tlsFlags(insecureFlag: string): string[] {
    const { caFile, certFile, keyFile, skipTlsVerify } = this.source.access;
    return [
      ...(caFile ? [`--ca-file=${caFile}`] : []),
      ...(certFile ? [`--cert-file=${certFile}`, `--key-file=${keyFile}`] : []),
      ...(skipTlsVerify ? [insecureFlag] : []),
    ];
  }

  private runWithLogin(args: string[], operands: string[], variables = {}): Promise<void> {
    const { login } = this.source.access;
    const flags = login ? [`--username=${login.username}`, '--password-stdin'] : [];
    return this.run([...args, ...flags, '--', ...operands], variables, login?.password);
  }

  private async run(args: string[], variables = {}, input?: string): Promise<void> {
    const { helm, seconds, signal } = this.options;
    const { exitCode, stdout, stderr } = await runReadOnly(
      { ...helm, args, env: { ...helm.env, ...this.variables, ...variables } },
      { seconds, signal, input, mask: this.mask },
    );
    // `helm repo update` gives its reason on standard output, and an older Helm exits with 0 all the same.
    const notUpdated = /Unable to get an update .*\n\s*(.*)/.exec(stdout)?.[1];
    if (exitCode === 0 && !notUpdated) return;
    const said = notUpdated ? this.mask(notUpdated) : stderr.replace(/^[^]*?^Error: /m, '');
    const reason = shortened(onOneLine(said), 500) || `Helm exited with ${exitCode}`;
    throw new Error(reason.replace(/[.…]?$/, (end) => end || '.'));
  }
}

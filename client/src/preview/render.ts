// Renders the manifest of a release with helmfile, as the cluster would get it.
import type { Deployment, Release } from '../../../common/src/protocol';
import type { Capabilities } from '../cluster/model/types';
import { hasHook } from '../plan/model/hooks';
import { Addresser } from '../plan/steps/addressing';
import type { Programs } from '../programs/command';
import { failureReason } from '../programs/failure';
import { helmfileCommand } from '../programs/helmfile';
import { KnownSecrets } from '../programs/known-secrets';
import { runReadOnly, type ProgramResult } from '../programs/read-only';
import { Limiter } from '../util/concurrency';

interface RenderOptions {
  context: string;
  capabilities?: Capabilities;
  /** Sets `.Release.IsUpgrade`. */
  upgrade: boolean;
}

export interface Rendered {
  /** It holds secrets. */
  manifest: string;
  /** The chart's version, where the files leave it open. */
  version?: string;
}

/** The time bound is long because charts may have to be downloaded first. */
export const renderSeconds = 300;
const processesAtOnce = 3;

/** Windows allows a command line 32,767 characters, and Linux one argument 131,072. */
const longestApiList = process.platform === 'win32' ? 24_000 : 120_000;

/**
 * Runs `helmfile template` for one release at a time, since its output does not say where one
 * release ends and the next begins.
 */
export class ManifestRenderer {
  /** What the renders so far have taught. */
  readonly secrets: KnownSecrets;
  private readonly addresser: Addresser;
  /**
   * Charts are prepared one at a time, since that writes to their folders and to Helm's list of
   * repositories.
   */
  private readonly preparing = new Limiter(1);
  private readonly processes = new Limiter(processesAtOnce);
  private readonly prepared = new Set<string>();

  constructor(
    private readonly programs: Programs,
    private readonly deployment: Deployment,
    private readonly signal: AbortSignal,
  ) {
    this.addresser = new Addresser(deployment);
    this.secrets = new KnownSecrets({ env: programs.env, args: [] }, deployment);
  }

  /** Throws with helmfile's own reason. */
  async render(release: Release, options: RenderOptions): Promise<Rendered> {
    const address = this.addresser.closest([release]);
    const others = address.reached.filter((other) => other !== release && other.installed);
    if (!address.reached.includes(release)) {
      throw new Error('The selectors of its helmfiles entry leave it out, so no sync reaches it.');
    }
    if (others.length > 0) {
      const ids = others.map(({ id }) => id).join(', ');
      throw new Error(`No selector tells it from ${ids}. Give it a label of its own.`);
    }
    const { programs, deployment, signal } = this;
    const run = (...flags: string[]) => {
      const args = ['template', ...capabilityFlags(options), ...flags];
      const command = helmfileCommand(
        { programs, deployment, address, context: options.context },
        args,
      );
      return this.processes.run(() =>
        runReadOnly(command, { seconds: renderSeconds, signal, mask: this.secrets.mask }),
      );
    };
    const result = (await this.prepare(release, run)) ?? (await run('--skip-deps'));
    if (result.exitCode !== 0) throw new Error(failureReason(result));
    this.secrets.learnFromManifest(result.stdout);
    return { manifest: result.stdout };
  }

  /** Undefined where an earlier run has done all the preparing that this release needs. */
  private prepare(
    release: Release,
    run: () => Promise<ProgramResult>,
  ): Promise<ProgramResult | undefined> {
    const key = `${release.state}\n${release.localChart?.folder ?? ''}`;
    const state = this.deployment.states.find(({ key }) => key === release.state);
    const hasHooks = [release, state].some((owner) => hasHook(owner, 'prepare', 'cleanup'));
    return this.preparing.run(async () => {
      if (this.prepared.has(key) && !hasHooks) return undefined;
      const result = await run();
      if (result.exitCode === 0) this.prepared.add(key);
      return result;
    });
  }
}

export function capabilityFlags({
  capabilities,
  upgrade,
}: Omit<RenderOptions, 'context'>): string[] {
  const helmFlags = upgrade ? ['--is-upgrade'] : [];
  // helmfile splits `--args` at spaces, so text from a cluster must hold none.
  const apis = capabilities?.apiVersions.filter((api) => /^[\w./-]+$/.test(api)) ?? [];
  if (apis.length > 0) {
    helmFlags.push(
      `--api-versions=${`${apis.join(',')},`.slice(0, longestApiList).replace(/,[^,]*$/, '')}`,
    );
  }
  return [
    ...(capabilities?.kubeVersion ? [`--kube-version=${capabilities.kubeVersion}`] : []),
    ...(helmFlags.length > 0 ? [`--args=${helmFlags.join(' ')}`] : []),
  ];
}

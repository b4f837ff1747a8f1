// Renders the manifest of a release with helmfile, as the cluster would get it.
import type { Deployment, Release } from '../../../common/src/protocol';
import type { Capabilities } from '../cluster/model/types';
import { hasHook } from '../plan/model/hooks';
import { leavesVersionOpen } from '../plan/model/versions';
import { Addresser } from '../plan/steps/addressing';
import { idsOf, whyReached } from '../plan/steps/draft';
import { helmProgram, type Programs } from '../programs/command';
import { failureReason } from '../programs/failure';
import { helmfileCommand } from '../programs/helmfile';
import { KnownSecrets } from '../programs/known-secrets';
import { isUnheard, runAndLearn, unheardWarning } from '../programs/learning-run';
import { Limiter } from '../util/concurrency';
import { withFittingApis } from './api-list';
import { renderedVersion } from './chart-version';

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
  /** Sentences on what could not be told. */
  notes: string[];
}

/** The time bound is long because charts may have to be downloaded first. */
export const renderSeconds = 300;
const processesAtOnce = 3;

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
      throw new Error(
        `No selector tells it from ${idsOf(others)}. ${whyReached(this.deployment, others)}`,
      );
    }
    const { programs, deployment, signal, secrets } = this;
    const state = deployment.states.find(({ key }) => key === release.state);
    const run = async (...flags: string[]): Promise<Rendered> => {
      const args = ['template', ...capabilityFlags(options), ...flags];
      const invocation = { programs, deployment, address, context: options.context };
      const file = helmProgram(programs, deployment.helmfileVersion, state);
      const { command, notes } = withFittingApis(helmfileCommand(invocation, args), file);
      const releases = [release];
      const result = await this.processes.run(() =>
        runAndLearn(command, {
          programs,
          deployment,
          releases,
          secrets,
          seconds: renderSeconds,
          signal,
        }),
      );
      if (result.exitCode !== 0) throw new Error(failureReason(result));
      secrets.learnFromManifest(result.stdout);
      if (isUnheard(result, releases)) notes.push(unheardWarning);
      if (!leavesVersionOpen(release)) return { manifest: result.stdout, notes };
      const helm = { file, cwd: deployment.cwd, env: command.env };
      const version = await renderedVersion(release, result.calls, helm, signal);
      notes.push(
        version
          ? `${release.name} is shown with version ${version} of its chart.`
          : `Helm did not say which version of its chart ${release.name} is shown with, so a sync may take another.`,
      );
      return { manifest: result.stdout, version, notes };
    };

    const key = `${release.state}\n${release.localChart?.folder ?? ''}`;
    const hasHooks = [release, state].some((owner) => hasHook(owner, 'prepare', 'cleanup'));
    const inTurn = await this.preparing.run(async () => {
      // Preparing another release would renew the index from which this one's version is told.
      if (this.prepared.has(key) && !hasHooks)
        return leavesVersionOpen(release) && run('--skip-deps');
      const rendered = await run();
      this.prepared.add(key);
      return rendered;
    });
    return inTurn || run('--skip-deps');
  }
}

export function capabilityFlags({
  capabilities,
  upgrade,
}: Omit<RenderOptions, 'context'>): string[] {
  const helmFlags = upgrade ? ['--is-upgrade'] : [];
  // helmfile splits `--args` at spaces, so text from a cluster must hold none.
  const apis = capabilities?.apiVersions.filter((api) => /^[\w./-]+$/.test(api)) ?? [];
  if (apis.length > 0) helmFlags.push(`--api-versions=${apis.join(',')}`);
  return [
    ...(capabilities?.kubeVersion ? [`--kube-version=${capabilities.kubeVersion}`] : []),
    ...(helmFlags.length > 0 ? [`--args=${helmFlags.join(' ')}`] : []),
  ];
}

// Renders the manifests of releases with helmfile, as the cluster would get them.
import { cached, groupBy } from '../../../common/src/collections';
import { unknownText, type Deployment, type Release } from '../../../common/src/protocol';
import type { Capabilities } from '../cluster/model/types';
import { hasHook } from '../plan/model/hooks';
import type { Address } from '../plan/model/plan';
import { leavesVersionOpen } from '../plan/model/versions';
import { Addresser } from '../plan/steps/addressing';
import { idsOf, whyReached } from '../plan/steps/draft';
import { helmProgram, type Command, type Programs } from '../programs/command';
import { failureReason } from '../programs/failure';
import { helmfileCommand } from '../programs/helmfile';
import { KnownSecrets } from '../programs/known-secrets';
import {
  isUnheard,
  runAndLearn,
  runListening,
  unheardWarning,
  type LearntResult,
} from '../programs/learning-run';
import { runReadOnly, type ProgramResult } from '../programs/read-only';
import { Limiter, mapInParallel } from '../util/concurrency';
import { withFittingApis } from './api-list';
import { renderedVersion } from './chart-version';
import { markingHelm } from './marking-helm';

export interface RenderOptions {
  context: string;
  capabilities?: Capabilities;
  /** Sets `.Release.IsUpgrade`. */
  upgrade: boolean;
  /** Lets the chart's `lookup` read the cluster. It needs Helm 3.13, and Helm 4 then checks more. */
  lookups?: boolean;
}

export interface Rendered {
  /** With hooks and crds/. It holds secrets. */
  manifest: string;
  /** The chart's version, where it can be told. */
  version?: string;
  /** Sentences on what could not be told. */
  notes: string[];
}

/** The time bound is long because charts may have to be downloaded first. */
export const renderSeconds = 300;
const processesAtOnce = 3;

const progressMilliseconds = 200;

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
  private readonly versions = new Map<string, Promise<ProgramResult>>();

  constructor(
    private readonly programs: Programs,
    private readonly deployment: Deployment,
    private readonly signal: AbortSignal,
  ) {
    this.addresser = new Addresser(deployment);
    this.secrets = new KnownSecrets({ env: programs.env, args: [] }, deployment);
  }

  /**
   * Renders as many releases as it can in one process for each cluster, since starting helmfile
   * and preparing charts cost more than a render. What it leaves out, `render` must be asked for.
   */
  async renderTogether(
    wanted: Map<Release, RenderOptions>,
    onProgress: (count: number) => void = () => {},
  ): Promise<Map<Release, Rendered>> {
    const rendered = new Map<Release, Rendered>();
    const alike = groupBy(wanted, ([release, { context, upgrade }]) =>
      JSON.stringify([context, upgrade, this.helmOf(release)]),
    );
    for (const group of alike.values()) {
      const [first, ...rest] = group;
      if (!first || rest.length === 0) continue;
      const members = new Set(group.map(([release]) => release));
      for (const address of this.addresser.cover([...members]).addresses) {
        const releases = address.reached.filter(({ installed }) => installed);
        if (!releases.every((release) => members.has(release))) continue;
        const before = rendered.size;
        const report = (count: number) => onProgress(before + Math.min(count, releases.length));
        const results = await this.preparing.run(() =>
          this.runMarked(address, releases, first[1], report),
        );
        for (const [release, result] of results) rendered.set(release, result);
      }
    }
    return rendered;
  }

  /** Renders one release in a process of its own. Throws with helmfile's own reason. */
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
      const { command, notes } = this.commandFor(address, release, options, flags);
      const learning = { programs, deployment, secrets, signal, seconds: renderSeconds };
      const result = await this.processes.run(() =>
        runAndLearn(command, { ...learning, releases: [release] }),
      );
      if (result.exitCode !== 0) throw new Error(failureReason(result));
      return this.describe(release, result.stdout, result, command, notes);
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

  helmOf(release: Release): string {
    const state = this.deployment.states.find(({ key }) => key === release.state);
    return helmProgram(this.programs, this.deployment.helmfileVersion, state);
  }

  private async runMarked(
    address: Address,
    releases: Release[],
    options: RenderOptions,
    report: (count: number) => void,
  ): Promise<[Release, Rendered][]> {
    const [first] = releases;
    const helm = first && this.helmOf(first);
    const marking = helm && !helm.includes(unknownText) && markingHelm(helm);
    if (!first || !marking) return [];
    const timer = setInterval(() => report(marking.count()), progressMilliseconds);
    try {
      const { command, notes } = this.commandFor(address, first, options, []);
      const { secrets, signal } = this;
      const result = await runListening(
        { ...command, env: { ...command.env, ...marking.env } },
        { releases, secrets, signal, seconds: renderSeconds + 5 * releases.length },
        marking.file,
      );
      const manifestOf = marking.manifestOf(result.stdout);
      const described = await mapInParallel(
        releases,
        async (release): Promise<[Release, Rendered][]> => {
          const manifest = manifestOf(release);
          return manifest === undefined
            ? []
            : [[release, await this.describe(release, manifest, result, command, notes)]];
        },
      );
      return described.flat();
    } finally {
      clearInterval(timer);
      marking.dispose();
    }
  }

  private commandFor(address: Address, release: Release, options: RenderOptions, flags: string[]) {
    const { programs, deployment } = this;
    const args = ['template', '--include-crds', ...capabilityFlags(options), ...flags];
    const invocation = { programs, deployment, address, context: options.context };
    return withFittingApis(helmfileCommand(invocation, args), this.helmOf(release));
  }

  private async describe(
    release: Release,
    manifest: string,
    result: LearntResult,
    { cwd, env }: Command,
    commandNotes: string[],
  ): Promise<Rendered> {
    this.secrets.learnFromManifest(manifest);
    const notes = [...commandNotes, ...(isUnheard(result, [release]) ? [unheardWarning] : [])];
    const helm = { file: this.helmOf(release), cwd, env };
    const version = await renderedVersion(release, result.calls, (args) =>
      cached(this.versions, JSON.stringify([helm.file, args]), () =>
        this.processes.run(() => runReadOnly({ ...helm, args }, { signal: this.signal })),
      ),
    );
    if (leavesVersionOpen(release)) {
      notes.push(
        version
          ? `${release.name} is shown with version ${version} of its chart.`
          : `Helm did not say which version of its chart ${release.name} is shown with, so a sync may take another.`,
      );
    }
    return { manifest, version, notes };
  }
}

export function capabilityFlags({
  capabilities,
  upgrade,
  lookups,
}: Omit<RenderOptions, 'context'>): string[] {
  const helmFlags = upgrade ? ['--is-upgrade'] : [];
  if (lookups) helmFlags.push('--dry-run=server');
  // helmfile splits `--args` at spaces, so text from a cluster must hold none.
  const apis = capabilities?.apiVersions.filter((api) => /^[\w./-]+$/.test(api)) ?? [];
  if (apis.length > 0) helmFlags.push(`--api-versions=${apis.join(',')}`);
  return [
    ...(capabilities?.kubeVersion ? [`--kube-version=${capabilities.kubeVersion}`] : []),
    ...(helmFlags.length > 0 ? [`--args=${helmFlags.join(' ')}`] : []),
  ];
}

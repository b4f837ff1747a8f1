// What the steps of one run share, inside the keeper.
import { setMaxListeners } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { listed, shortened } from '../../../../common/src/wording';
import { createClusters, type Clusters } from '../../cluster/clusters';
import type { ClusterSettings, Target } from '../../cluster/model/types';
import type { Guards } from '../../plan/model/host';
import { observe, type Observed } from '../../plan/model/observe';
import type { Observation, Plan, Subject } from '../../plan/model/plan';
import type { PreparedPlan } from '../../plan/prepare';
import { commandOf } from '../../plan/step-commands';
import { runEnvironment } from '../../programs/command';
import { KnownSecrets } from '../../programs/known-secrets';
import { KubeconfigOverlay } from '../gate/kubeconfig-overlay';
import type { InstalledGate } from '../gate/script';
import { presentable, withoutControls } from '../output/lines';
import { InputFiles, type InputDigests } from './input-files';
import { hasEnded, stoppedReason, type Progress } from './progress';
import { RunStatus } from './status';
import type { Supervised } from './supervised';

/** What the window hands to the keeper. */
export interface RunOrder {
  prepared: PreparedPlan;
  digests: InputDigests;
  clusterSettings: ClusterSettings;
  /** The concurrency to start with, which the user may have changed while the run was queued. */
  limit: number;
  /** How long to wait for a destroyed release's objects to go, in seconds. */
  verifyTimeout: number;
}

/** What the keeper adds. */
export interface RunSurroundings {
  /** A temporary folder that only the user can read. It is removed when the run ends. */
  folder: string;
  /** Unset where no gate can be used safely, which is on Windows. */
  gate: InstalledGate | undefined;
  /** The user's guards as they are now, or as they last were if the window has closed. */
  guards(): Promise<Guards>;
}

const longestDetail = 4000;

export class RunContext {
  readonly plan: Plan;
  readonly status: RunStatus;
  readonly clusters: Clusters;
  readonly secrets: KnownSecrets;
  readonly files: InputFiles;
  /** By subject: what the user saw, or what an earlier step of this run left. */
  readonly expected: Map<string, Observation>;
  /** The servers that the run has given up on, with the reason. Nothing more starts there. */
  readonly abandoned = new Map<string, string>();
  readonly running = new Map<Supervised, Subject[]>();
  /** Why nothing more starts, once `stopped` has aborted. */
  stopReason = stoppedReason;

  private readonly stopping = new AbortController();
  private readonly interrupting = new AbortController();
  /** Aborts on Stop, and when helmfile leaves the plan: nothing more may start. */
  readonly stopped = this.stopping.signal;
  /** Aborts on Interrupt: nothing more is waited for. */
  readonly interrupted = this.interrupting.signal;
  private readonly unreachable = new Map<string, Observation>();
  private overlay: Promise<KubeconfigOverlay> | undefined;

  constructor(
    readonly order: RunOrder,
    readonly surroundings: RunSurroundings,
  ) {
    const { prepared, clusterSettings, digests } = order;
    const { plan, programs } = prepared;
    const args = plan.steps.flatMap((step) => commandOf(prepared, step, 0)?.args ?? []);
    this.plan = plan;
    this.status = new RunStatus(plan);
    this.status.limit = order.limit;
    this.clusters = createClusters(clusterSettings);
    this.secrets = new KnownSecrets({ env: runEnvironment(programs), args }, plan.deployment);
    this.files = new InputFiles(plan.deployment, digests);
    this.expected = new Map(plan.subjects.map(({ id, seen }) => [id, seen]));
    // Every step and every waiting call listens for these.
    setMaxListeners(0, this.stopped, this.interrupted);
  }

  stop(reason = stoppedReason): void {
    if (!this.stopped.aborted) this.stopReason = reason;
    this.stopping.abort();
  }

  interrupt(): void {
    this.interrupting.abort();
  }

  /** Reads the newest records now. A server that once gave no answer is not waited for again. */
  async observe(targets: Target[]): Promise<Observed> {
    const asked = targets.filter(({ server }) => !this.unreachable.has(server));
    const observed = await observe(this.clusters, asked);
    for (const target of asked) {
      if (observed(target).unreachable) this.unreachable.set(target.server, observed(target));
    }
    return (target) =>
      (asked.includes(target) ? undefined : this.unreachable.get(target.server)) ??
      observed(target);
  }

  /** Says why a target could not be read. If its server gave no answer, nothing more starts there. */
  giveUpIfUnreachable({ server }: Target, { problem, unreachable }: Observation): string {
    const reason = `The cluster could not be asked. ${problem}`;
    if (unreachable) this.abandoned.set(server, reason);
    return reason;
  }

  /** The variables that hold a process to the plan's contexts, with `context` as the current one. */
  async heldTo(context: string): Promise<Record<string, string>> {
    const { folder } = this.surroundings;
    this.overlay ??= this.surroundings
      .guards()
      .then(
        ({ extraContexts }) =>
          new KubeconfigOverlay(folder, this.order.clusterSettings, this.plan, extraContexts),
      );
    // helmfile writes values and decrypted secrets there, and cannot remove them if it is killed.
    return { ...(await this.overlay).variablesFor(context), TMPDIR: folder };
  }

  /** Masks the text, and keeps the times. */
  report(subject: Pick<Subject, 'id'>, next: Progress): void {
    const earlier = this.status.progressOf(subject);
    const now = Date.now();
    const begun = next.phase === 'running' ? now : undefined;
    const progress = {
      ...next,
      detail: this.shown(next.detail),
      startedAt: next.phase === 'not-started' ? undefined : (earlier.startedAt ?? begun),
      endedAt: hasEnded(next) ? (earlier.endedAt ?? now) : undefined,
    };
    if (!isDeepStrictEqual(progress, earlier))
      this.status.apply({ type: 'progress', id: subject.id, progress });
  }

  /** For trouble that belongs to no release. */
  reportProblem(problem: string): void {
    this.status.apply({ type: 'problem', text: this.shown(problem) });
  }

  /** Adds lines to the output. `subjects` are the releases that they concern. */
  print(subjects: Subject[], text: string, mask = this.secrets.streamMask()): void {
    const about = subjects.map(({ id }) => id);
    for (const line of text.split('\n'))
      this.status.apply({ type: 'line', line: { about, text: presentable(line, mask) } });
  }

  /** Shows a process in the status until it has ended. */
  async follow(process: Supervised, subjects: Subject[]) {
    const announce = () => {
      const processes = [...this.running].flatMap(([{ group }, subjects]) =>
        group === undefined ? [] : { group, subjects },
      );
      this.status.update({ processes });
    };
    this.running.set(process, subjects);
    announce();
    const exit = await process.exit;
    this.running.delete(process);
    announce();
    if (exit.survivors.length > 0)
      this.print(subjects, `Still running after the step: ${listed(exit.survivors)}.`);
    return exit;
  }

  private shown(text: string): string {
    const lines = text.trim().split('\n').map(withoutControls);
    return shortened(this.secrets.mask(lines.join('\n')), longestDetail);
  }
}

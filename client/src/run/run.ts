// A run as its window sees it. The window enforces the guards and starts the keeper, which does the
// rest, and whose events keep this copy of the run's status current.
import { untypedNameProblem } from '../plan/guards/guards';
import { withServersOf } from '../plan/guards/known-servers';
import type { RunHost } from '../plan/model/host';
import { isStillCurrent, type ConfirmedPlan } from '../plan/prepare';
import { messageOf } from '../util/untyped';
import { digestInputs } from './execution/input-files';
import { hasEnded, stoppedReason, wholeRun, type Progress } from './execution/progress';
import { RunStatus, type StopMode } from './execution/status';
import { attachKeeper, startKeeper, type Keeper } from './keeper/keeper';
import type { KeeperPlaces } from './keeper/messages';

const unstarted = "The run's process could not be started.";
const keeperLost =
  'The process that watches over this run has ended. Helm may still be at work, but nothing more starts.';

/** One confirmed plan, from its place in the queue to its result. */
export class Run extends RunStatus {
  private static count = 0;
  readonly id = ++Run.count;
  private keeper: Keeper | undefined;

  /** Takes up a run that an earlier window started. Undefined if its keeper has gone. */
  static async attach(host: RunHost, places: KeeperPlaces): Promise<Run | undefined> {
    const found = await attachKeeper(places);
    if (!found) return undefined;
    const run = new Run(host, { ...found.prepared, typedNames: [] });
    for (const event of found.events) run.apply(event);
    void run.follow(found.keeper);
    return run;
  }

  constructor(
    private readonly host: RunHost,
    readonly prepared: ConfirmedPlan,
  ) {
    super(prepared.plan);
  }

  /** Where a later window finds the run, once it has started. */
  get places(): KeeperPlaces | undefined {
    return this.keeper?.places;
  }

  /**
   * Enforces the guards, and has the plan carried out if it is still the one that the user saw. The
   * queue calls this once no earlier run is in the way. It never rejects.
   */
  async start(): Promise<void> {
    const { host, prepared, plan } = this;
    this.update({ state: 'running' });
    const untyped = untypedNameProblem(prepared.namesToType, prepared.typedNames);
    if (untyped) return this.conclude('not-started', untyped);
    // The keeper is started now, so that it is ready when the plan has been checked.
    const starting = startKeeper(host.keeperScript, host.storageFolder).catch(messageOf);
    // Taken before the check, so that no change of a file can fall between the two.
    const digests = digestInputs(plan.deployment);
    const isCurrent = await isStillCurrent(host, prepared);
    const keeper = await starting;
    if (typeof keeper === 'string') return this.conclude('not-started', `${unstarted} ${keeper}`);
    const guards = this.guards();
    if (this.ending || !isCurrent || typeof guards === 'string') {
      keeper.channel.close();
      return this.ending
        ? this.conclude('not-started', stoppedReason)
        : this.update({ state: 'outdated' });
    }

    if (plan.subjects.length > 0)
      void host.knownServers.set(withServersOf(host.knownServers.get(), plan));
    const order = {
      prepared,
      digests,
      limit: this.limit,
      clusterSettings: host.clusterSettings(),
      verifyTimeout: host.verifyTimeout(),
    };
    keeper.channel.send({ type: 'start', order, hasGate: host.hasGate, guards });
    await this.follow(keeper);
  }

  setLimit(limit: number): void {
    this.keeper?.channel.send({ type: 'limit', limit });
    this.update({ limit });
  }

  /** `Execution.end` says what each mode does. */
  end(ending: StopMode): void {
    if (this.isOver || ending === this.ending || (ending === 'wind-down' && this.ending)) return;
    this.keeper?.channel.send({ type: 'end', mode: ending });
    this.update({ ending });
    if (this.state === 'queued') this.conclude('not-started', stoppedReason);
  }

  private async follow(keeper: Keeper): Promise<void> {
    const { channel } = (this.keeper = keeper);
    this.update({});
    while (!this.isOver) {
      const message = await channel.receive();
      if (!message) return this.conclude('unchecked', keeperLost);
      if (message.type === 'unstarted')
        this.conclude('not-started', `${unstarted} ${message.reason}`);
      else if (message.type === 'guards') channel.send({ type: 'guards', guards: this.guards() });
      else
        for (const event of message.type === 'event' ? [message.event] : message.events)
          this.apply(event);
    }
    channel.send({ type: 'seen' });
    channel.close();
  }

  private guards() {
    try {
      return this.host.guards();
    } catch (error) {
      return messageOf(error);
    }
  }

  /** Ends the run without its keeper. Every release that has no result yet gets this one. */
  private conclude(phase: Progress['phase'], detail: string): void {
    const { subjects } = this.plan;
    for (const subject of subjects.length > 0 ? subjects : [wholeRun]) {
      if (!hasEnded(this.progressOf(subject)))
        this.apply({ type: 'progress', id: subject.id, progress: { phase, detail } });
    }
    this.update({ state: 'ended', processes: [] });
  }
}

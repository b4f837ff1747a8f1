// Lets the steps of a large destroy share helmfile processes. helmfile loads the whole state each
// time it starts, so a process for each release would cost the square of their number. A shared
// process asks for all its uninstalls at once, and the gate lets each go when its step starts.
import { setTimeout as delay } from 'node:timers/promises';
import { cached, groupBy } from '../../../../common/src/collections';
import type { Release } from '../../../../common/src/protocol';
import { hasHook, hookContextOf } from '../../plan/model/hooks';
import type { Plan, Step } from '../../plan/model/plan';
import { commandOf } from '../../plan/step-commands';
import { deferred, type Deferred } from '../../util/concurrency';
import type { ChangeRun } from './change-run';
import type { RunContext } from './context';
import { HelmfileProcess } from './helmfile-process';

/** Fewer steps than this are not worth sharing a process. */
const fewestSharing = 4;
/** Each waiting call is a process, so this bounds their memory. */
const mostSharing = 50;

interface Share {
  steps: Step[];
  process?: Promise<HelmfileProcess>;
  /** How many of its steps have yet to end. */
  open: number;
}

export class SharedDestroys {
  private readonly shares = new Map<Step, Share>();
  private readonly turns = new Map<Step, Deferred<ChangeRun | string>>();
  private readonly exits: Promise<unknown>[] = [];

  constructor(private readonly context: RunContext) {
    for (const steps of context.surroundings.gate ? sharingSteps(context.plan) : []) {
      const share = { steps, open: steps.length };
      for (const step of steps) this.shares.set(step, share);
    }
  }

  /**
   * Lets the step's call through, and resolves when Helm has ended. False if no shared process made
   * that call, so that the step needs a process of its own.
   */
  async run(step: Step, run: ChangeRun): Promise<boolean> {
    const share = this.shares.get(step);
    if (!share) return false;
    const process = await (share.process ??= this.start(share));
    this.turnOf(step).resolve(run);
    const hasExited = process.exit.then(() => true);
    // If helmfile orders the releases otherwise than we expect, it waits for us while we wait for it.
    for (let idleLooks = 0; !process.called.has(run.change);) {
      if (await Promise.race([hasExited, delay(200, false), run.helmEnded.then(() => false)]))
        break;
      if (this.context.stopped.aborted) break;
      idleLooks = process.waiting.size > 0 && (await process.isIdle()) ? idleLooks + 1 : 0;
      if (idleLooks >= 10 && process.busy === 0) await process.end();
    }
    if (process.called.has(run.change)) await Promise.race([run.helmEnded, hasExited]);
    return run.stage !== 'waiting';
  }

  /** To be called for every step once it has ended or been skipped. */
  release(step: Step): void {
    const share = this.shares.get(step);
    if (!share) return;
    this.turnOf(step).resolve('its step did not start');
    share.open--;
    // It may still be asking a dead cluster about releases that will never start.
    const isNeedless = (process: HelmfileProcess) =>
      process.busy === 0 && process.called.size < share.steps.length;
    if (share.open === 0)
      void share.process?.then(
        (process) => (isNeedless(process) ? process.end() : undefined),
        () => undefined,
      );
  }

  async ended(): Promise<void> {
    await Promise.all(this.exits);
  }

  private async start({ steps }: Share): Promise<HelmfileProcess> {
    const { context } = this;
    const [first] = steps as [Step & { action: { kind: 'helmfile' } }];
    const selectors = steps.flatMap(({ action }) =>
      action.kind === 'helmfile' ? action.address.selectors : [],
    );
    const action = { ...first.action, address: { ...first.action.address, selectors } };
    const command = commandOf(context.order.prepared, { ...first, action }, 0)!;
    const env = { ...command.env, ...(await context.heldTo(hookContextOf(context.plan, first))) };
    const stepOf = new Map(
      steps.flatMap((step) => step.changes.map((change) => [change, step] as const)),
    );
    const process = new HelmfileProcess(
      context,
      { ...command, env },
      [...stepOf.keys()],
      (change) => this.turnOf(stepOf.get(change)!).promise,
    );
    this.exits.push(process.exit);
    return process;
  }

  private turnOf(step: Step) {
    return cached(this.turns, step, () => deferred());
  }
}

/**
 * The sets of steps that can share a process. helmfile asks for the uninstalls of one file and one
 * depth of `needs` at once. A release with uninstall hooks is left out, as those would run too early.
 */
function sharingSteps({ steps, deployment, intent }: Plan): Step[][] {
  if (intent.operation !== 'destroy') return [];
  const byKey = new Map(deployment.releases.map((release) => [release.key, release]));
  const depths = new Map<Release, number>();
  const depthOf = (release: Release): number =>
    cached(depths, release, () => {
      // helmfile's own answer may have needs in a circle, which must not be followed for ever.
      depths.set(release, 0);
      const needs = release.needs.flatMap((key) => byKey.get(key) ?? []);
      return Math.max(0, ...needs.map((need) => depthOf(need) + 1));
    });
  const groups = groupBy(steps, (step) => {
    const { action, changes } = step;
    const [{ release, target, seen } = {}, another] = changes.map(({ subject }) => subject);
    const isPlain =
      action.kind === 'helmfile' &&
      action.address.reached.length === 1 &&
      action.address.selectors.length > 0;
    if (
      !isPlain ||
      !release ||
      another ||
      !seen?.record ||
      hasHook(release, 'preuninstall', 'postuninstall')
    )
      return step;
    return JSON.stringify([
      action.address.state?.key,
      release.state,
      depthOf(release),
      target?.context,
    ]);
  });
  return [...groups.values()]
    .flatMap((group) =>
      Array.from({ length: Math.ceil(group.length / mostSharing) }, (_, index) =>
        group.slice(index * mostSharing, (index + 1) * mostSharing),
      ),
    )
    .filter((group) => group.length >= fewestSharing);
}

// One helmfile process of a run, and the answers that its calls of Helm get at the gate.
import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { listed } from '../../../../common/src/wording';
import { hasHook } from '../../plan/model/hooks';
import type { Change, Subject } from '../../plan/model/plan';
import { describeCommand } from '../../plan/shell-line';
import { helmFor } from '../../plan/step-commands';
import type { Command } from '../../programs/command';
import { membersOf } from '../../programs/process-group';
import { deferred } from '../../util/concurrency';
import type { GateCall, GateQuestion } from '../gate/gate-call';
import {
  explicitArguments,
  readHelmCall,
  type ChangingCall,
  type HelmCall,
} from '../gate/helm-call';
import { throughGate } from '../gate/script';
import { HelmfileOutput, type Stream } from '../output/helmfile-output';
import { LineSplitter } from '../output/lines';
import type { ChangeRun } from './change-run';
import { compare } from './comparison';
import type { RunContext } from './context';
import { matchCall, withPreviewedVersion } from './planned-calls';
import { Supervised, type Exit } from './supervised';

/** Resolves when a planned call may be admitted, with its run. A string refuses the call, for that reason. */
export type TurnOf = (change: Change) => Promise<ChangeRun | string>;

const syncEvents = ['preuninstall', 'presync', 'postsync', 'cleanup'];

/** By helmfile's command, the hooks that it fires even for a release that the gate turns down. */
const laterEvents: [verb: string, events: string[]][] = [
  ['sync', syncEvents],
  ['apply', ['preapply', ...syncEvents]],
  ['destroy', ['preuninstall']],
];

/** The running processes, by the name under which their gates call. */
export const callers = new Map<string, HelmfileProcess>();

export class HelmfileProcess {
  readonly output: HelmfileOutput;
  /** Resolves when helmfile has ended, and every call of Helm that it made has its result. */
  readonly exit: Promise<Exit>;
  /** The changes for which helmfile has called Helm, whatever the answer was. */
  readonly called = new Set<Change>();
  /** Why a call was refused, by the planned change that it was probably meant for. */
  readonly strays = new Map<Change, string>();
  /** The gates that wait for an answer, by process id. */
  readonly waiting = new Set<number>();
  /** How many calls are being admitted, or are changing a release. */
  busy = 0;
  /** It was ended on purpose, so its exit code means nothing. */
  wasEnded = false;
  /** A diff has failed, and its release has the reason. helmfile's own report names no release. */
  hasFailedDiff = false;

  private readonly process: Supervised;
  private readonly conversations: Promise<void>[] = [];
  private readonly subjects: Subject[];
  private isHalting = false;
  private hasExited = false;
  private readonly exited = deferred();

  constructor(
    private readonly context: RunContext,
    private readonly command: Command,
    private readonly changes: Change[],
    private readonly turnOf: TurnOf,
    /** The releases that are compared before they are changed, which only an apply has. */
    private readonly compared: ChangeRun[] = [],
  ) {
    this.subjects = changes.map(({ subject }) => subject);
    const { gate } = context.surroundings;
    const owners = [
      ...context.plan.deployment.states,
      ...this.subjects.map(({ release }) => release),
    ];
    const isDebug = owners.some((owner) => owner?.hooks.length);
    this.output = new HelmfileOutput(isDebug, context.files.hooks);
    const splitters = { stdout: this.splitterFor('stdout'), stderr: this.splitterFor('stderr') };
    context.print(this.subjects, `$ ${describeCommand(command, context.secrets.mask)}`);

    const caller = randomUUID();
    const logged = {
      ...command,
      args: [...(isDebug ? ['--log-level=debug'] : []), ...command.args],
    };
    const helm = helmFor(context.order.prepared, this.subjects[0]);
    callers.set(caller, this);
    context.files.noteHandover();
    this.process = new Supervised(
      gate ? throughGate(logged, gate, helm, caller) : logged,
      (stream, text) => splitters[stream].push(text),
    );
    const onStop = () => void this.haltIfHooksRemain();
    if (gate) context.stopped.addEventListener('abort', onStop);
    this.exit = context.follow(this.process, this.subjects).then(async (exit) => {
      callers.delete(caller);
      context.stopped.removeEventListener('abort', onStop);
      this.hasExited = true;
      this.exited.resolve();
      splitters.stdout.end();
      splitters.stderr.end();
      await Promise.all(this.conversations);
      return exit;
    });
  }

  answer(gate: GateCall, question: GateQuestion): void {
    this.conversations.push(this.converse(gate, question).finally(() => gate.close()));
  }

  /** For a process that has nothing left to do, and no Helm at work. */
  async end(): Promise<void> {
    this.wasEnded = true;
    if (!this.hasExited) await this.process.kill();
  }

  /** What the process is busy with, where that is no change by Helm. */
  async describeChildren(): Promise<string> {
    const children = (await this.otherChildren()).map(({ name }) => name);
    return `${listed([...new Set(children)], 3) || 'helmfile'} to end`;
  }

  /** Whether helmfile runs no program at the moment, apart from gates that wait. */
  async isIdle(): Promise<boolean> {
    return this.busy === 0 && (await this.otherChildren()).length === 0 && this.busy === 0;
  }

  private async converse(gate: GateCall, question: GateQuestion): Promise<void> {
    const { context } = this;
    const { args, cwd } = question;
    const { pid } = gate;
    const call = readHelmCall(args);
    if (call.kind === 'harmless') {
      const comparison = await compare(context, this.compared, gate, question);
      if (comparison === 'failed') this.hasFailedDiff = true;
      if (comparison !== 'not-planned') return;
      const file = helmFor(context.order.prepared, this.subjects[0]);
      if (!call.printsSecrets) return gate.pass(file, args);
      const { stdout } = await gate.run('overhear', file, args);
      return context.secrets.learnFromDecryptedFile(stdout);
    }

    this.waiting.add(pid);
    const admitted = await this.admit(call, cwd);
    if (typeof admitted === 'string') {
      await this.holdWhileHalting();
      this.waiting.delete(pid);
      context.files.noteHandover();
      return gate.refuse(context.secrets.mask(admitted));
    }

    const { run, call: allowed } = admitted;
    const { target, release } = run.subject;
    context.secrets.learnFromHelmCall({ args, cwd }, release);
    const file = helmFor(context.order.prepared, run.subject);
    const finished = run.finish(await gate.run('go', file, explicitArguments(allowed, target)));
    this.busy--;
    // A release's own closing hooks must still run, even at the price of the next one's opening hooks.
    if (!hasHook(release, 'postsync', 'postuninstall', 'cleanup')) await this.holdWhileHalting();
    this.waiting.delete(pid);
    context.files.noteHandover();
    gate.close();
    await finished;
  }

  private async admit(
    call: Exclude<HelmCall, { kind: 'harmless' }>,
    cwd: string,
  ): Promise<{ run: ChangeRun; call: ChangingCall } | string> {
    const { context } = this;
    const match = matchCall(context.plan, this.changes, call);
    if ('attempt' in match) return this.refuseStray(match.attempt, match.namesake);
    const { change } = match;
    this.called.add(change);
    const run = await Promise.race([this.turnOf(change), this.exited.promise]);
    if (typeof run !== 'object') return run ?? 'helmfile has ended';

    const pinned = withPreviewedVersion(match.call, run.subject, cwd);
    if (typeof pinned === 'string') {
      run.leaveOut(pinned);
      return pinned;
    }
    this.busy++;
    const objection = await run.admit();
    if (objection) this.busy--;
    return objection ?? { run, call: pinned };
  }

  private refuseStray(attempt: string, namesake?: Change): string {
    const { context } = this;
    const problem = `helmfile tried to ${attempt}, which is not in the plan. That was refused.`;
    context.status.update({ leftPlan: true });
    context.reportProblem(problem);
    if (namesake) this.strays.set(namesake, problem);
    context.stop(`the run was stopped. ${problem}`);
    return problem;
  }

  /**
   * After a Stop the gate refuses every call, and helmfile runs through its remaining releases and
   * ends. But it would run their hooks on the way. If they have any, calls are left waiting instead,
   * and helmfile is ended once it has nothing else under way.
   */
  private async haltIfHooksRemain(): Promise<void> {
    const remaining = this.changes.filter((change) => !this.called.has(change));
    const events = laterEvents.find(([verb]) => this.command.args.includes(verb))?.[1] ?? [];
    this.isHalting = remaining.some(({ subject }) => hasHook(subject.release, ...events));
    for (let idleLooks = 0; this.isHalting && !this.hasExited; await delay(50)) {
      idleLooks = (await this.isIdle()) ? idleLooks + 1 : 0;
      if (idleLooks === 3) return this.end();
    }
  }

  private async holdWhileHalting(): Promise<void> {
    if (this.isHalting) await this.exited.promise;
  }

  /** What a hook left in the background is no child of helmfile's, and does not count. */
  private async otherChildren() {
    const { group } = this.process;
    const members = group === undefined ? [] : await membersOf(group).catch(() => []);
    return members.filter(({ pid, parent }) => parent === group && !this.waiting.has(pid));
  }

  private splitterFor(stream: Stream): LineSplitter {
    const mask = this.context.secrets.streamMask();
    return new LineSplitter((line) => {
      if (this.output.read(stream, line.replace(/\r$/, '')))
        this.context.print(this.subjects, line, mask);
    });
  }
}

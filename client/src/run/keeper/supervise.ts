// Runs one command inside the keeper process, and ends it when asked to.
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { execa } from 'execa';
import type { Command } from '../../programs/command';
import {
  groupLeader,
  hasSignals,
  killGroup,
  membersOf,
  signal,
  type GroupMember,
} from '../../programs/process-group';
import { faultIn, startFailure } from '../../programs/read-only';
import type { StopMode, Exit, ProcessEvent, Stream } from './messages';

/** How long processes other than helm get to follow their leader, in milliseconds. */
const grace = 1000;

/** One process and its group, followed until no helm is left in it. */
export class Supervised {
  private group: number | undefined;
  private leaderEnded = false;
  private interrupted = false;
  private readonly signalled = new Set<number>();

  /** Output is read no faster than `report` resolves. */
  constructor(private readonly report: (report: ProcessEvent) => Promise<void>) {}

  async run(command: Command): Promise<void> {
    const { file, args, cwd, env } = command;
    const fault = faultIn(command);
    if (fault) return this.report({ type: 'ended', exit: { problem: fault, survivors: [] } });

    const options = { ...groupLeader, cwd, env, buffer: false, reject: false, cleanup: false };
    const subprocess = execa(file, args, options);
    this.group = subprocess.pid;
    if (this.group === undefined) {
      const problem = startFailure(command, (await subprocess).code);
      return this.report({ type: 'ended', exit: { problem, survivors: [] } });
    }
    void this.report({ type: 'started', group: this.group });
    const streams = ['stdout', 'stderr'] as const;
    const relayed = Promise.all(streams.map((stream) => this.relay(stream, subprocess[stream])));
    await once(subprocess, 'exit');
    this.leaderEnded = true;
    const survivors = await this.outlast(this.group);
    // A survivor may hold the pipes open for good.
    await (survivors.length > 0 ? Promise.race([relayed, delay(grace)]) : this.drained(relayed));
    for (const stream of streams) subprocess[stream]?.destroy();

    const exit: Exit = { survivors: survivors.map(({ name, pid }) => `${name} (${pid})`) };
    if (subprocess.exitCode === null) exit.problem = `It was ended by ${subprocess.signalCode}.`;
    else exit.code = subprocess.exitCode;
    await this.report({ type: 'ended', exit });
  }

  async end(ending: StopMode): Promise<void> {
    if (this.group === undefined) return;
    if (ending === 'kill') return killGroup(this.group);
    if (!hasSignals) return;
    if (ending === 'wind-down') return this.windDown(this.group);
    await this.interrupt(this.group);
  }

  /**
   * helmfile has no way to finish its running releases and start no more. So it is paused until its
   * children have ended, and gets the signal only then.
   */
  private async windDown(group: number): Promise<void> {
    if (this.leaderEnded) return;
    signal(group, 'SIGSTOP');
    // What a hook left in the background is no child of helmfile's, and is not waited for.
    const isBusy = async () => (await membersOf(group)).some(({ parent }) => parent === group);
    do await delay(50);
    while (!this.interrupted && (await isBusy()));
    if (!this.interrupted) await this.interrupt(group);
  }

  private async interrupt(group: number): Promise<void> {
    this.interrupted = true;
    signal(-group, 'SIGINT');
    signal(group, 'SIGCONT');
    // On its way out helmfile can start the next helm, and crash without passing the signal on.
    for (let round = 0; !this.leaderEnded; round++) {
      this.interruptLatecomers(await membersOf(group));
      await delay(round < 200 ? 5 : 50);
    }
  }

  private interruptLatecomers(members: GroupMember[]): void {
    for (const { pid } of members.filter(isHelm)) {
      if (!this.signalled.has(pid)) signal(pid, 'SIGINT');
      this.signalled.add(pid);
    }
  }

  /** Waits for every helm in the group, and briefly for the rest. Gives those that remain. */
  private async outlast(group: number): Promise<GroupMember[]> {
    const deadline = Date.now() + grace;
    for (;;) {
      const members = await membersOf(group);
      if (this.interrupted) this.interruptLatecomers(members);
      if (members.length === 0 || (!members.some(isHelm) && Date.now() > deadline)) return members;
      await delay(Date.now() > deadline ? 200 : 10);
    }
  }

  /** The bound is for a daemon that left the group and took the pipes along. */
  private drained(relayed: Promise<unknown>): Promise<unknown> {
    return Promise.race([relayed, delay(10 * grace, undefined, { ref: false })]);
  }

  private async relay(stream: Stream, source: Readable | null): Promise<void> {
    try {
      for await (const text of source?.setEncoding('utf8') ?? []) {
        await this.report({ type: 'output', stream, text: String(text) });
      }
    } catch {
      // The stream was destroyed, because its step is over.
    }
  }
}

function isHelm({ name }: GroupMember): boolean {
  return /helm(?!file)/i.test(name);
}

// Runs one command that may change a cluster, and follows its process group until no Helm is left in it.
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
import { faultIn, startFailure } from '../../programs/start-faults';
import type { Stream } from '../output/helmfile-output';

export interface Exit {
  /** Undefined if it did not start, or was ended by a signal. */
  code?: number;
  /** Set where there is no code: a sentence that says why. */
  problem?: string;
  /** Processes of its group that are no helm and that go on, such as a hook's port-forward. */
  survivors: string[];
}

/** How long processes other than helm get to follow their leader, in milliseconds. */
const grace = 1000;

export class Supervised {
  /** Its process group, unless it could not be started. */
  group: number | undefined;
  /** Resolves when it and every helm that it started have ended. */
  readonly exit: Promise<Exit>;

  constructor(
    command: Command,
    private readonly onOutput: (stream: Stream, text: string) => void,
    private readonly platform = process.platform,
  ) {
    this.exit = this.run(command);
  }

  /** Windows has no signal that a program can handle, so there this does nothing. */
  interrupt(): void {
    if (hasSignals && this.group !== undefined) signal(-this.group, 'SIGINT');
  }

  async kill(): Promise<void> {
    if (this.group !== undefined) await killGroup(this.group);
  }

  private async run(command: Command): Promise<Exit> {
    const { file, args, cwd, env } = command;
    const fault = faultIn(command, this.platform);
    if (fault) return { problem: fault.reason, survivors: [] };

    const options = { ...groupLeader, cwd, env, buffer: false, reject: false, cleanup: false };
    const subprocess = execa(file, args, options);
    this.group = subprocess.pid;
    if (this.group === undefined)
      return { problem: startFailure(command, (await subprocess).code).reason, survivors: [] };
    const streams = ['stdout', 'stderr'] as const;
    const relayed = Promise.all(streams.map((stream) => this.relay(stream, subprocess[stream])));
    await once(subprocess, 'exit');
    const survivors = await outlast(this.group);
    // A survivor, or a daemon that has left the group, may hold the pipes open for good.
    await Promise.race([
      relayed,
      delay(survivors.length > 0 ? grace : 10 * grace, undefined, { ref: false }),
    ]);
    for (const stream of streams) subprocess[stream]?.destroy();

    const exit: Exit = { survivors: survivors.map(({ name, pid }) => `${name} (${pid})`) };
    if (subprocess.exitCode === null) exit.problem = `It was ended by ${subprocess.signalCode}.`;
    else exit.code = subprocess.exitCode;
    return exit;
  }

  private async relay(stream: Stream, source: Readable | null): Promise<void> {
    try {
      for await (const text of source?.setEncoding('utf8') ?? [])
        this.onOutput(stream, String(text));
    } catch {
      // The stream was destroyed, because its step is over.
    }
  }
}

/** Waits for every helm in the group, and briefly for the rest. Gives those that remain. */
async function outlast(group: number): Promise<GroupMember[]> {
  const deadline = Date.now() + grace;
  for (;;) {
    const members = await membersOf(group);
    const hasHelm = members.some(({ name }) => /helm(?!file)/i.test(name));
    if (members.length === 0 || (!hasHelm && Date.now() > deadline)) return members;
    await delay(Date.now() > deadline ? 200 : 10);
  }
}

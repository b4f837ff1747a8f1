// Starts the keeper process, and has it run commands. keeper.entry.ts says why there is one.
import { tmpdir } from 'node:os';
import type { ResultPromise } from 'execa';
import type { Command } from '../../programs/command';
import type { StopMode, Exit, FromKeeper, ProcessEvent, Stream, ToKeeper } from './messages';

/** A command that changes a cluster, while it runs. */
export interface KeptProcess {
  /** Its process group, once it has started. */
  group?: number;
  /** Resolves when it and every helm that it started have ended. It never rejects. */
  exit: Promise<Exit>;
  end(ending: StopMode): void;
}

interface ProcessListener {
  started(): void;
  output(stream: Stream, text: string): void;
}

/** The extension's end of a keeper process (keeper.entry.ts). Each run has one. */
export class Keeper {
  private readonly listeners = new Map<number, (report: ProcessEvent) => void>();
  private lastId = 0;
  private lost = false;

  /** `script` is the keeper's bundle. */
  static async start(script: string): Promise<Keeper> {
    const { execa } = await import('execa');
    return new Keeper(
      execa(process.execPath, [script], {
        cwd: tmpdir(),
        // In the desktop editor, `execPath` is Electron.
        env: { ELECTRON_RUN_AS_NODE: '1', NODE_OPTIONS: undefined },
        detached: true,
        cleanup: false,
        stdio: 'ignore',
        ipc: true,
        serialization: 'json',
        buffer: false,
        reject: false,
      }),
    );
  }

  private constructor(private readonly subprocess: ResultPromise) {
    subprocess.on('message', (message: FromKeeper) => this.listeners.get(message.id)?.(message));
    void subprocess.then(() => {
      this.lost = true;
      for (const listener of this.listeners.values()) listener(keeperLost);
    });
  }

  run(command: Command, listener: ProcessListener): KeptProcess {
    const id = ++this.lastId;
    const exit = new Promise<Exit>((resolve) => {
      this.listeners.set(id, (report) => {
        if (report.type === 'started') {
          kept.group = report.group;
          listener.started();
        } else if (report.type === 'output') {
          listener.output(report.stream, report.text);
        } else {
          this.listeners.delete(id);
          resolve(report.exit);
        }
      });
    });
    const kept: KeptProcess = { exit, end: (type) => this.send({ id, type }) };
    if (this.lost) this.listeners.get(id)?.(keeperLost);
    else this.send({ id, type: 'start', command });
    return kept;
  }

  /** Ends no command: the keeper stays until the running ones are over. */
  release(): void {
    if (this.subprocess.connected) this.subprocess.disconnect();
  }

  private send(message: ToKeeper): void {
    // A failure means that the keeper has ended, which the constructor's handler reports.
    if (this.subprocess.connected) this.subprocess.send(message, () => undefined);
  }
}

const keeperLost: ProcessEvent = {
  type: 'ended',
  exit: {
    problem: 'The process that watches over this run has ended. Helm may still be at work.',
    survivors: [],
  },
};

import { spawn } from 'node:child_process';
import { createServer, type AddressInfo } from 'node:net';
import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';

export interface Daemon {
  /** The end of what it has printed. */
  output(): string;
  signal(signal: NodeJS.Signals): void;
  /** Polls until `probe` gives a value. Fails with the daemon's output if it ends first. */
  ready<T>(probe: () => T | undefined | Promise<T | undefined>): Promise<T>;
  exited: Promise<void>;
  stop(): Promise<void>;
}

/** Starts a server in a process group of its own, which ends with this process at the latest. */
export function startDaemon(program: string, args: string[], env = process.env): Daemon {
  const child = spawn(program, args, { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  let ended = false;
  const keep = (chunk: unknown) => (output = (output + String(chunk)).slice(-20_000));
  child.stdout.on('data', keep);
  child.stderr.on('data', keep);
  const exited = new Promise<void>((resolve) => {
    child.on('error', (error) => (keep(error.message), resolve()));
    child.on('exit', () => resolve());
  }).then(() => void (ended = true));

  const signal = (name: NodeJS.Signals) => {
    try {
      if (child.pid) process.kill(-child.pid, name);
    } catch {
      // The group is gone already.
    }
  };
  const forget = atExit(() => signal('SIGKILL'));

  return {
    output: () => output,
    signal,
    exited,
    ready: (probe) =>
      waitFor(`${program} to start`, () => {
        if (ended) throw new Error(`${program} ended while starting:\n${output}`);
        return probe();
      }),
    async stop() {
      signal('SIGKILL');
      forget();
      await exited;
    },
  };
}

/** Polls until `probe` gives something other than `undefined` or `false`. */
export async function waitFor<T>(
  what: string,
  probe: () => T | undefined | false | Promise<T | undefined | false>,
  seconds = 180,
): Promise<T> {
  const deadline = Date.now() + seconds * 1000;
  for (;;) {
    const value = await probe();
    if (value !== undefined && value !== false) return value;
    if (Date.now() > deadline) throw new Error(`Waited ${seconds} s for ${what}.`);
    await sleep(100);
  }
}

export async function freePort(): Promise<number> {
  const server = createServer();
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

const cleanups = new Set<() => void>();
let listening = false;

/** Runs `cleanup` when this process ends, by a signal too. Returns a function that cancels it. */
export function atExit(cleanup: () => void): () => void {
  if (!listening) {
    listening = true;
    // Last in, first out: servers stop before their folders go.
    process.on('exit', () => [...cleanups].reverse().forEach((each) => each()));
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
      process.on(signal, () => process.exit(128 + constants.signals[signal]));
    }
  }
  cleanups.add(cleanup);
  return () => void cleanups.delete(cleanup);
}

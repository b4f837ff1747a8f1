// The keeper: the process that carries out one run. It outlives the window, so that closing the
// window cuts no uninstall short, and the gate goes on being answered. Windows attach to it to
// follow the run and to stop it.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { basename, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Guards } from '../../plan/model/host';
import { Channel } from '../../util/channel';
import { messageOf } from '../../util/untyped';
import { RunContext } from '../execution/context';
import { Execution } from '../execution/execution';
import { callers } from '../execution/helmfile-process';
import { summarize } from '../execution/summary';
import type { GateCall, GateQuestion } from '../gate/gate-call';
import { installGate } from '../gate/listener';
import {
  channelOf,
  messageFormat,
  unseenResultFile,
  type FromKeeper,
  type KeeperPlaces,
  type ToKeeper,
  type UnseenResult,
} from './messages';

type WindowChannel = Channel<ToKeeper, FromKeeper>;

/** How long a run that ended with no window waits for one, which then gets its output too. */
const lingerMilliseconds = 10 * 60_000;
/** How long a busy window gets to say what its guards are, before the last answer counts. */
const guardsMilliseconds = 5000;
/** Output is not sent to a window that is this many bytes behind. */
const longestBacklog = 8 * 1024 * 1024;

const [folder = '', storage = ''] = process.argv.slice(2);
const places: KeeperPlaces = { folder, storage };
const gateFolder = join(storage, basename(folder));
const windows = new Set<WindowChannel>();
const awaitingGuards: (() => void)[] = [];
let guards: Guards | string = 'The run has no guards.';
let run: { context: RunContext; execution: Execution } | undefined;

// A fault that ended the keeper would close the pipes of every running helmfile.
process.on('uncaughtException', (error) => {
  if (!run) process.exit(1);
  run.context.reportProblem(`The run met an internal error: ${messageOf(error)}`);
  run.context.stop();
});
process.on('exit', () => {
  for (const path of [folder, gateFolder].filter(existsSync))
    rmSync(path, { recursive: true, force: true });
});

createServer((socket) => void serve(new Channel(socket))).listen(channelOf(places), () =>
  process.stdout.end('ready'),
);
// The window that started it may have closed before it could hand over a run.
setTimeout(() => run ?? process.exit(), lingerMilliseconds);

async function serve(window: WindowChannel): Promise<void> {
  const first = await window.receive();
  if (first?.type === 'start' && !run) tryToStart(window, first);
  else if (!run) process.exit();
  else if (first?.type !== 'attach' || first.format !== messageFormat) return window.close();
  if (run)
    window.send({
      type: 'attached',
      prepared: run.context.order.prepared,
      events: run.context.status.replay(),
    });

  windows.add(window);
  for await (const message of window) obey(message);
  windows.delete(window);
  for (const answered of awaitingGuards.splice(0)) answered();
}

function obey(message: ToKeeper): void {
  if (message.type === 'end') run?.execution.end(message.mode);
  if (message.type === 'limit') run?.execution.setLimit(message.limit);
  if (message.type === 'guards') {
    guards = message.guards;
    awaitingGuards.shift()?.();
  }
  if (message.type === 'seen' && run?.context.status.isOver) {
    rmSync(unseenResultFile(places), { force: true });
    process.exit();
  }
}

type Start = Extract<ToKeeper, { type: 'start' }>;

function tryToStart(window: WindowChannel, message: Start): void {
  try {
    start(message);
  } catch (error) {
    window.send({ type: 'unstarted', reason: messageOf(error) });
    void window.closed.then(() => process.exit(1));
  }
}

function start({ order, hasGate, guards: first }: Start): void {
  guards = first;
  const gate = hasGate ? installGate({ pipes: folder, script: gateFolder }, answer) : undefined;
  const context = new RunContext(order, { folder, gate, guards: currentGuards });
  const execution = new Execution(context);
  run = { context, execution };
  context.status.onEvent((event) => {
    if (context.status.isOver && event.type === 'facts') keepResult(context);
    for (const window of windows) {
      if (event.type !== 'line' || window.backlog < longestBacklog)
        window.send({ type: 'event', event });
    }
  });
  void execution.run().finally(() => {
    context.clusters.dispose();
    setTimeout(() => process.exit(), lingerMilliseconds);
  });
}

function answer(call: GateCall, question: GateQuestion): void {
  const caller = callers.get(question.caller);
  if (caller) caller.answer(call, question);
  else call.close();
}

async function currentGuards(): Promise<Guards> {
  const window = [...windows].at(-1);
  window?.send({ type: 'guards' });
  const answer = window && new Promise<void>((resolve) => awaitingGuards.push(resolve));
  await Promise.race([answer, delay(guardsMilliseconds, undefined, { ref: false })]);
  if (typeof guards === 'string') throw new Error(guards);
  return guards;
}

function keepResult({ plan, status }: RunContext): void {
  const result: UnseenResult = {
    summary: summarize(status).text,
    entry: plan.intent.entry,
    environment: plan.intent.environment,
    leftovers: plan.subjects.flatMap(({ id, target, seen, release }) => {
      const { leftovers } = status.progressOf({ id });
      return leftovers
        ? { subject: { id, target, seen }, releaseKey: release?.key, leftovers }
        : [];
    }),
  };
  try {
    mkdirSync(storage, { recursive: true });
    writeFileSync(unseenResultFile(places), JSON.stringify(result), { mode: 0o600 });
  } catch {
    // A full disk must not keep the result from a window that is attached.
  }
}

// Sets up the gate of a run, and hears its calls.
import { execFileSync } from 'node:child_process';
import { constants, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { GateCall, type GateQuestion } from './gate-call';
import { gateScript, type InstalledGate } from './script';

interface GateFolders {
  /** Only the user can enter it, which is what guards the pipes. */
  pipes: string;
  /** It is not a temporary folder, from which many systems run no program. */
  script: string;
}

export function installGate(
  folders: GateFolders,
  onCall: (call: GateCall, question: GateQuestion) => void,
): InstalledGate {
  // A run waits for every process with "helm" in its name, and a gate may be waiting for the run.
  const gate = { script: join(folders.script, 'gate'), calls: join(folders.pipes, 'calls') };
  mkdirSync(folders.script, { recursive: true, mode: 0o700 });
  writeFileSync(gate.script, gateScript, { mode: 0o700 });
  execFileSync('mkfifo', [gate.calls], { env: { PATH: `${process.env.PATH}:/usr/bin:/bin` } });

  // As we are a writer too, the pipe does not end between two calls.
  const fd = openSync(gate.calls, constants.O_RDWR | constants.O_NONBLOCK);
  const calls = new Map<string, GateCall>();
  createInterface(new Socket({ fd, writable: false })).on('line', (line) => {
    const [pid = '', stage, status] = line.split(' ');
    const call = calls.get(pid);
    if (stage === 'started') {
      const forget = () => calls.get(pid) === started && calls.delete(pid);
      const started: GateCall = new GateCall(Number(pid), `${gate.calls}.${pid}`, forget);
      calls.set(pid, started);
    } else if (stage === 'asked' && call) onCall(call, call.readQuestion());
    else if (stage === 'ended') call?.noteStatus(Number(status));
  });
  return gate;
}

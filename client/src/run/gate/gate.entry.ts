// The gate: the program that helmfile takes for Helm. It decides nothing. It asks its run about the
// call, and starts the real Helm only if the run says so. It is started for every change, so it
// loads as little as it can.
import { spawn } from 'node:child_process';
import { Channel } from '../../util/channel';
import { gateVariables, longestOutput } from './messages';
import type { FromGate, GateAnswer, HelmResult } from './messages';

/** Something that Helm left running may hold its output open. It is waited for this long. */
const lingerMilliseconds = 10_000;

let isSignalled = false;
// An interrupt goes to the whole process group, so Helm gets its own. The gate stays to report.
for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => (isSignalled = true));
// If helmfile has crashed, nobody reads what is written to it.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

void main().then((code) => (process.exitCode = code));

async function main(): Promise<number> {
  const { [gateVariables.channel]: address = '', [gateVariables.caller]: caller = '' } =
    process.env;
  const run = await Channel.to<GateAnswer, FromGate>(address).catch(() => undefined);
  const args = process.argv.slice(2);
  run?.send({ type: 'call', caller, args, cwd: process.cwd(), pid: process.pid });
  const answer = await run?.receive();
  if (!run || !answer || answer.type === 'refuse') {
    const reason = answer?.type === 'refuse' ? answer.reason : 'its run could not be asked';
    process.stderr.write(`Helm was not started: ${reason}\n`);
    run?.close();
    return 1;
  }
  const result = await runHelm(answer);
  run.send({ type: 'result', result });
  await run.receive();
  if (result.problem) process.stderr.write(`Error: ${result.problem}\n`);
  return result.code ?? 1;
}

function runHelm({ type, file, args, variables }: Exclude<GateAnswer, { type: 'refuse' }>) {
  const result: HelmResult = { stdout: '', stderr: '' };
  if (isSignalled) return { ...result, problem: 'It was interrupted.' };
  const output = type === 'pass' ? 'inherit' : 'pipe';
  const env = { ...process.env, ...variables };
  const helm = spawn(file, args, { env, stdio: ['inherit', output, output] });
  for (const name of ['stdout', 'stderr'] as const) {
    helm[name]?.setEncoding('utf8').on('data', (text: string) => {
      result[name] += text.slice(0, longestOutput - result[name].length);
      if (type === 'overhear') process[name].write(text);
    });
  }
  helm.once('exit', () => {
    const letGo = () => [helm.stdout, helm.stderr].forEach((pipe) => pipe?.destroy());
    setTimeout(letGo, lingerMilliseconds).unref();
  });
  return new Promise<HelmResult>((resolve) => {
    helm.once('error', ({ code }: NodeJS.ErrnoException) =>
      resolve({ ...result, problem: `The program "${file}" could not be started (${code}).` }),
    );
    helm.once('close', (code, signal) =>
      resolve(
        code === null
          ? { ...result, problem: `Helm was ended by ${signal}.` }
          : { ...result, code },
      ),
    );
  });
}

import { Argument, InvalidArgumentError, program } from 'commander';
import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { runFolder } from '../rig/files';
import type { Finding } from './finding';

const MODES = ['robustness', 'comparison'];

program
  .name('npm run fuzz --')
  .description(
    'robustness: no exception, hang or stray range. comparison: the same answers as helmfile.',
  )
  .addArgument(new Argument('[mode]', 'by default both, one after the other').choices(MODES))
  .option('--minutes <number>', 'how long each mode runs; with 0, one round', amount, 1)
  .option('--seed <number>', 'that of the first round', amount, Date.now() % 1e9)
  .option('--deadServers <seconds>', 'after which a round counts as hanging', amount, 120)
  .parse();

const options = program.opts<{ minutes: number; seed: number; deadServers: number }>();
// The workers put their files in this process's folder, which it removes even if they are killed.
runFolder();
for (const mode of program.args.length > 0 ? program.args : MODES) await fuzz(mode);

async function fuzz(mode: string): Promise<void> {
  const end = Date.now() + options.minutes * 60_000;
  const kinds = new Set<string>();
  let worker: ChildProcess | undefined;
  let seed = options.seed;
  do {
    worker ??= await startWorker();
    worker.send({ mode, seed });
    let findings = await answerOf(worker);
    if (!findings) {
      worker.kill('SIGKILL');
      worker = undefined;
      findings = [
        { kind: `no answer to ${seed}`, detail: 'The round hung or crashed.', input: null },
      ];
    }
    for (const { kind, detail, input } of findings) {
      if (kinds.has(kind)) continue;
      kinds.add(kind);
      console.log(`\n## ${kind}\n${detail}\ninput: ${JSON.stringify(input)}`);
      console.log(`again: npm run fuzz -- ${mode} --seed ${seed} --minutes 0`);
      process.exitCode = 1;
    }
    seed++;
  } while (Date.now() < end);
  worker?.kill();
  console.log(
    `${mode}: ${seed - options.seed} rounds from seed ${options.seed}, ${kinds.size} kinds of finding`,
  );
}

async function startWorker(): Promise<ChildProcess> {
  const worker = fork(new URL('worker.ts', import.meta.url));
  if (!(await answerOf(worker))) throw new Error('The fuzzing process did not start.');
  return worker;
}

async function answerOf(worker: ChildProcess): Promise<Finding[] | undefined> {
  const stop = new AbortController();
  const giveUp = () => stop.abort();
  const timer = setTimeout(giveUp, options.deadServers * 1000);
  worker.once('exit', giveUp);
  const [findings] = await once(worker, 'message', { signal: stop.signal }).catch(() => []);
  worker.off('exit', giveUp);
  clearTimeout(timer);
  return findings;
}

function amount(text: string): number {
  if (text.trim() === '' || !(Number(text) >= 0))
    throw new InvalidArgumentError('It must be 0 or more.');
  return Number(text);
}

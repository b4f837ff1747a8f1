// Carries out `helmfile deps` behind the gate, and finds out which lock files it changed.
import { readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { listed } from '../../../../common/src/wording';
import type { Plan, Step } from '../../plan/model/plan';
import { commandOf, type HelmfileAction } from '../../plan/step-commands';
import { decryptionFailureIn } from '../../programs/decryption';
import { mapInParallel } from '../../util/concurrency';
import { messageOf } from '../../util/untyped';
import type { RunContext } from './context';
import { HelmfileProcess } from './helmfile-process';
import { checkListing, decrypts } from './listing';
import { wholeRun } from './progress';

/** Gives whether it succeeded, and never rejects. */
export async function updateLocks(context: RunContext, step: Step, action: HelmfileAction) {
  const { deployment } = context.plan;
  context.report(wholeRun, { phase: 'running', detail: '' });
  const before = await lockTexts(context.plan);
  const problem = await runDeps(context, step, action).catch(messageOf);
  // helmfile writes one lock after another, so a failure may follow some that were written.
  const changed = [...(await lockTexts(context.plan))]
    .filter(([file, text]) => before.get(file) !== text)
    .map(([file]) => relative(deployment.cwd, file));
  const detail = changed.length > 0 ? `${listed(changed, 4)} updated` : 'no lock file changed';
  if (problem !== undefined && !context.stopped.aborted) context.reportProblem(problem);
  context.report(wholeRun, { phase: problem === undefined ? 'done' : 'failed', detail });
  return problem === undefined;
}

/** Gives the reason where helmfile fails. */
async function runDeps(context: RunContext, step: Step, action: HelmfileAction) {
  const { prepared, limit } = context.order;
  const { stopped, secrets } = context;
  const held = await context.heldTo('');
  // Its verdict does not count: `list` fails on the very lock file that is to be mended.
  const listing = decrypts(context.plan.deployment)
    ? await checkListing(prepared, action, limit, { signal: stopped, secrets }, held)
    : undefined;
  const command = commandOf(prepared, step, limit);
  if (!command || stopped.aborted) return context.stopReason;

  const process = new HelmfileProcess(
    context,
    { ...command, env: { ...command.env, ...held } },
    [],
    () => Promise.resolve('no release is in the plan'),
  );
  // No release can be stranded, and no call waits at the gate, so Stop interrupts at once.
  stopped.addEventListener('abort', () => {
    for (const running of context.running.keys()) running.interrupt();
  });
  const { code, problem } = await process.exit;
  if (code === 0) return undefined;
  const undecrypted = decryptionFailureIn(listing?.output ?? '');
  return problem ?? undecrypted ?? process.output.reasonFor(process.output.failures.at(-1));
}

/** By path, the lock files of states and of local charts, without the time at which they were made. */
async function lockTexts({ intent, deployment }: Plan): Promise<Map<string, string>> {
  const candidates = new Set([
    ...('lockPaths' in intent ? intent.lockPaths : []),
    ...deployment.releases.flatMap(({ localChart }) =>
      localChart ? join(localChart.folder, 'Chart.lock') : [],
    ),
  ]);
  const texts = await mapInParallel([...candidates], async (file) => {
    const text = await readFile(file, 'utf8').catch(() => '');
    return text ? [[file, text.replace(/^generated: .*/m, '')] as const] : [];
  });
  return new Map(texts.flat());
}

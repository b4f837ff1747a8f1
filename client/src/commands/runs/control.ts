// The commands that act on a run: from its row in the Runs view, or from the palette.

import { listed } from '../../../../common/src/wording';
import { nameOf, pacesItself } from '../../plan/model/plan';
import { titleOf } from '../../plan/titles';
import { hasSignals } from '../../programs/process-group';
import { takeBackOf } from '../../recovery/take-back';
import { retryOf, unfinished } from '../../run/deploy';
import type { Run } from '../../run/run';
import type { Session } from '../../session/session';
import { commandButton, showInfo, Refusal } from '../../ui/notifications';
import { plainLabel } from '../../ui/plain-text';
import { pickOne, prompts } from '../../ui/prompts';
import { isMap } from '../../util/untyped';
import { canChangeLimit, describeRun, isRunsNode } from '../../views/runs/nodes';
import { showOutput } from '../../views/runs/output';

import { showStopping } from './notifications';
import { askForLimit, copyCommand } from './options';
import { recover } from './recover';
import { startRun } from './start';

export function registerRunControl(session: Session): void {
  const onRun = (name: string, applies: Filter, handler: (run: Run) => unknown) =>
    session.command(name, async (node) => handler(await runFrom(session, node, applies)));
  const active: Filter = { test: (run) => !run.isOver, none: 'No run is under way.' };
  const any: Filter = { test: () => true, none: 'Nothing has been run in this window yet.' };
  const failed: Filter = {
    test: (run) => run.isOver && unfinished(run).length > 0,
    none: 'No run has a release that failed or did not start.',
  };
  const limited = { test: canChangeLimit, none: 'No run of several releases is under way.' };

  onRun('stopRun', active, stop);
  onRun('interruptRun', active, interrupt);
  onRun('killRun', active, kill);
  onRun('changeLimit', limited, changeLimit);
  onRun('retryFailed', failed, (run) => retry(session, run, run.limit));
  onRun('retryFailedOneAtATime', failed, (run) => retry(session, run, 1));
  onRun('takeFieldsBack', failed, async (run) => {
    const intent = takeBackOf(run);
    if (!intent) throw new Refusal('No release of this run failed on a field conflict.');
    await startRun(session, intent);
  });
  onRun('copyCommand', any, (run) => copyCommand(run.prepared));
  session.command('showOutput', async (node) => {
    const subject = isRunsNode(node) && node.kind === 'runRelease' ? node.subject : undefined;
    await showOutput(session, await runFrom(session, node, any), subject);
  });
  session.command('clearRuns', () => session.runs.clearEnded());
}

interface Filter {
  test: (run: Run) => boolean;
  none: string;
}

async function runFrom(session: Session, node: unknown, { test, none }: Filter): Promise<Run> {
  if (isRunsNode(node)) return node.run;
  // A link in a notification can only pass the run's id.
  const linked = isMap(node) ? node.runId : undefined;
  const runs = session.runs.runs
    .filter((run) => test(run) && (linked ?? run.id) === run.id)
    .toReversed();
  if (!runs[0]) throw new Refusal(none);
  if (linked !== undefined) return runs[0];

  const items = runs.map((run) => ({
    label: plainLabel(titleOf(run.plan)),
    description: plainLabel(describeRun(session.runs, run)),
    run,
  }));
  return (await pickOne(items, { placeHolder: 'Choose a run' })).run;
}

/** The limits that runs were given while they were queued, and so were started with. */
const startingLimits = new WeakMap<Run, number>();

/** A sync's helmfile keeps the concurrency that it was started with. We can only hold its calls back. */
async function changeLimit(run: Run): Promise<void> {
  const { steps, intent } = run.plan;
  const syncs = steps.filter(pacesItself);
  const ceilingNow = () =>
    syncs.length > 0 && run.state !== 'queued'
      ? (startingLimits.get(run) ?? intent.options.concurrency)
      : 0;
  const limit = await askForLimit(run.limit, ceilingNow());
  if (limit === undefined) return;
  if (run.state === 'queued') startingLimits.set(run, limit);
  const ceiling = ceilingNow();
  const isAbove = ceiling > 0 && (limit === 0 || limit > ceiling);
  run.setLimit(isAbove && syncs.length === steps.length ? ceiling : limit);
  if (!isAbove) return;
  void showInfo(
    `This ${intent.operation === 'recover' ? 'sync' : intent.operation} was started with a concurrency of ${ceiling}, and cannot go above that. For more, stop it and start it again.`,
  );
}

function stop(run: Run): void {
  const wasEnding = run.ending !== undefined;
  run.end('wind-down');
  const endsAtOnce = hasSignals && run.plan.intent.operation === 'deps';
  if (!wasEnding && !run.isOver && run.processes.length > 0 && !endsAtOnce) showStopping(run);
}

async function interrupt(run: Run): Promise<void> {
  if (!hasSignals)
    throw new Refusal('Windows cannot interrupt a program. Stop the run, or kill it.');
  const risk =
    'An install or upgrade is then marked failed. An uninstall is left uninstalling, which blocks every sync until you recover it.';
  if (await agrees(run, 'Interrupt', risk)) run.end('interrupt');
}

async function kill(run: Run): Promise<void> {
  if (hasSignals && !run.isOver && run.ending !== 'interrupt' && run.ending !== 'kill') {
    throw new Refusal('Interrupt the run first, which lets Helm record what happened.', {
      'Interrupt…': commandButton('interruptRun', { kind: 'run', run }),
    });
  }
  const risk =
    'Helm gets no chance to record what happened. Its releases stay pending or uninstalling until you recover them.';
  if (await agrees(run, 'Kill', risk)) run.end('kill');
}

/** With no process running, or no release, there is nothing to strand, and so nothing to ask. */
async function agrees(run: Run, verb: string, risk: string): Promise<boolean> {
  if (run.processes.length === 0 || run.plan.subjects.length === 0) return true;
  const running = run.plan.subjects.filter(
    (subject) => run.progressOf(subject).phase === 'running',
  );
  const busy = running.length > 0 ? `Helm is working on ${listed(running.map(nameOf))}. ` : '';
  return (await prompts.ask(`${verb} "${titleOf(run.plan)}"?`, busy + risk, [verb])) === verb;
}

/** A remedy was chosen for a record that the failed attempt may have changed. */
async function retry(session: Session, run: Run, concurrency: number): Promise<void> {
  if (run.plan.intent.operation === 'recover') await recover(session, [{ kind: 'run', run }]);
  else await startRun(session, retryOf(run, concurrency));
}

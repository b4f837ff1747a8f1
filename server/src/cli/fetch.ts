// The `helmfile-ls fetch` command. It starts Helm, for which it borrows the client's code. The lint
// keeps every other part from reaching it.
import { constants } from 'node:os';
import { helmProgram, runEnvironment } from '../../../client/src/programs/command';
import { defaultBounds, fetchCharts, summaryOf } from '../../../client/src/programs/fetching/fetch';
import { findProgram } from '../../../client/src/util/find-program';
import { listed } from '../../../common/src/wording';
import { planFetch } from '../charts';
import { exitCodes, print, type FetchFlags } from './command-io';
import { printable } from './reports/human';
import { chosenReleases } from './whole-workspace';

export async function fetch(flags: FetchFlags): Promise<number> {
  const { workspace, loads, releases, exitCode } = await chosenReleases(flags);
  if (exitCode && releases.length === 0) return exitCode;
  const plan = planFetch(workspace.charts, { loads, releases, addsAll: !flags.selector });
  const say = (text: string) => console.error(printable(text));
  for (const { release, reason } of plan.leftOut)
    say(`${release}: It is left out, since ${reason}.`);

  const abort = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.once(signal, () => abort.abort(128 + constants.signals[signal]));
  // A state's `helmBinary` is the workspace's own program, so it is not asked for.
  const programs = {
    helmfile: '',
    helm: flags.helmBinary,
    env: process.env as Record<string, string>,
  };
  const file = helmProgram(programs, flags.helmfileVersion);
  const helm = { file, cwd: process.cwd(), env: runEnvironment(programs) };
  if (plan.sources.length > 0 && !findProgram(helm)) {
    say(`The program "${file}" was not found. Install Helm, or name it with --helm-binary.`);
    return exitCodes.failure;
  }
  if (plan.sources.length > 0) say(`Asking ${listed(plan.sources.map(({ alias }) => alias))}.`);
  try {
    const report = await fetchCharts(plan, {
      helm,
      limit: flags.concurrency ?? defaultBounds.limit,
      seconds: flags.timeout ?? defaultBounds.seconds,
      signal: abort.signal,
      locate(charts) {
        workspace.refresh(new Set());
        return charts.map((wanted) => workspace.charts.locate(wanted));
      },
      onChart: ({ chart, outcome, problem }, done, total) =>
        say(`[${done}/${total}] ${chart}: ${outcome}${problem ? `: ${problem}` : ''}`),
    });
    const told = new Set(report.charts.map(({ problem }) => problem));
    for (const { source, problem } of report.sources)
      if (!told.has(problem)) say(`${source} could not be brought up to date: ${problem}`);
    print(`${summaryOf(report)}\n`);
    return report.charts.some(({ problem }) => problem) ? exitCodes.failure : exitCode;
  } catch (error) {
    if (!abort.signal.aborted) throw error;
    say('Cancelled. What was fetched is kept.');
    return Number(abort.signal.reason);
  }
}

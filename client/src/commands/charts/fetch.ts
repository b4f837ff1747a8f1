// Fetches charts for the window, with progress and Cancel. The server plans, and Helm does the work.
import type { ChartTarget, ChartVersion, FetchPlan } from '../../../../common/src/chart-protocol';
import { helmProgram, runEnvironment } from '../../programs/command';
import type { FetchOptions, FetchReport } from '../../programs/fetching/fetch';
import type { Session } from '../../session/session';
import { folders, setting } from '../../session/settings';
import { commandButton, Refusal, showWarning, withProgress } from '../../ui/notifications';

/** Fetches a release's chart at these versions. Throws a `Refusal` with the reason where it cannot. */
export async function fetchVersions(
  session: Session,
  target: ChartTarget,
  versions: string[],
): Promise<void> {
  const plan = await planFor(session, target, versions);
  if (
    plan.sources.every(({ charts }) => charts.every(({ location }) => location.kind === 'cached'))
  )
    return;
  const { charts } = await fetchWithProgress(session, 'Fetching the chart', plan);
  const failed = charts.find(({ problem }) => problem);
  if (failed) throw new Refusal(`${failed.chart} could not be fetched: ${failed.problem}`, showLog);
}

/**
 * The versions of a release's chart, newest first, once its repository's index has been fetched again.
 * Of a registry, these are the newest and those that were fetched before. If the repository does not
 * answer, they are those that were known, and if there are none, it throws a `Refusal`.
 */
export async function listVersions(session: Session, target: ChartTarget): Promise<ChartVersion[]> {
  const plan = await planFor(session, target, []);
  const [failure] = (await fetchWithProgress(session, 'Looking for versions', plan)).sources;
  const versions = await session.server.request('helmfile/chartVersions', target);
  if (!failure) return versions;
  const message = `${failure.source} could not be asked for its versions: ${failure.problem}`;
  if (versions.length === 0) throw new Refusal(message, showLog);
  void showWarning(`${message} Those that were known before are listed.`, showLog);
  return versions;
}

export const showLog = { 'Show Log': commandButton('showLog') };

export function fetchWithProgress(
  session: Session,
  title: string,
  plan: FetchPlan,
): Promise<FetchReport> {
  return withProgress(title, (signal, report) =>
    carryOut(session, plan, { signal, onChart: (_result, done, total) => report(done, total) }),
  );
}

/** Logs each result. However it ends, the server then looks at the caches again. */
export async function carryOut(
  session: Session,
  plan: FetchPlan,
  options: Pick<FetchOptions, 'signal' | 'onChart'>,
): Promise<FetchReport> {
  const { log, server } = session;
  const programs = session.programs();
  const { fetchCharts, defaultBounds } = await import('../../programs/fetching/fetch');
  const bound = (name: string) => Math.max(0, Number(setting(`charts.${name}`)));
  const locate: FetchOptions['locate'] = (charts) =>
    server.request('helmfile/locateCharts', { charts });
  try {
    const report = await fetchCharts(plan, {
      ...options,
      // A state's `helmBinary` is the workspace's own program, so it is not asked for.
      helm: {
        file: helmProgram(programs, session.helmfile.version),
        cwd: folders().workspace,
        env: runEnvironment(programs),
      },
      limit: Math.floor(bound('concurrency')) || defaultBounds.limit,
      seconds: bound('timeout') || defaultBounds.seconds,
      locate,
    });
    for (const { source, problem } of report.sources) log.warn(`${source}: ${problem}`);
    for (const { chart, outcome, problem } of report.charts) {
      if (outcome === 'failed') log.warn(`${chart} could not be fetched: ${problem}`);
      else if (outcome === 'fetched') log.info(`Fetched ${chart}.`);
    }
    return report;
  } finally {
    await locate([]);
  }
}

async function planFor(session: Session, target: ChartTarget, versions: string[]) {
  session.requireTrust('Fetching a chart');
  const { entry, environment, release } = target;
  const plan = await session.server.request('helmfile/fetchPlan', {
    only: { entry, environment, release, versions },
  });
  const [leftOut] = plan.leftOut;
  if (leftOut)
    throw new Refusal(
      `The chart of ${leftOut.release} cannot be fetched, since ${leftOut.reason}.`,
    );
  return plan;
}

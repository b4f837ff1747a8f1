// "Fetch Charts", and the fetching that keeps up with version changes once the user has allowed it.
import { commands, ProgressLocation, window, workspace } from 'vscode';
import type { FetchPlan } from '../../../../common/src/chart-protocol';
import { counted, listed } from '../../../../common/src/wording';
import type { FetchReport } from '../../programs/fetching/fetch';
import { isMissing, KeepingUp } from '../../programs/fetching/keeping-up';
import type { Session } from '../../session/session';
import type { ChartFetching, Slot } from '../../session/stored-state';
import { unsavedInputs } from '../../session/unsaved';
import { commandButton, showInfo, showWarning } from '../../ui/notifications';
import { Limiter } from '../../util/concurrency';
import { messageOf } from '../../util/untyped';
import { carryOut, fetchWithProgress, showLog } from './fetch';

/** The files must have been left alone for this many milliseconds before anything is fetched unasked. */
const quietTime = 1500;

export function registerChartFetching(session: Session): void {
  const fetcher = new WorkspaceFetcher(session);
  session.command('fetchCharts', () => fetcher.fetchAll());
  session.command('startFetchingCharts', async () => {
    session.requireTrust('Fetching charts');
    await fetcher.choose('on');
    await fetcher.fetchAll();
  });
  session.command('stopFetchingCharts', () => fetcher.choose('off'));
  session.own(
    fetcher,
    session.deployments.onDidChange(fetcher.lookSoon),
    workspace.onDidSaveTextDocument(fetcher.lookSoon),
  );
}

class WorkspaceFetcher {
  private readonly choice: Slot<ChartFetching>;
  private readonly keepingUp = new KeepingUp();
  private readonly turns = new Limiter(1);
  private timer: ReturnType<typeof setTimeout> | undefined;
  /** Ends the fetch that the user did not ask for. */
  private background: AbortController | undefined;

  constructor(private readonly session: Session) {
    this.choice = session.stored.slot('charts.fetching');
    this.showChoice();
  }

  async choose(choice: ChartFetching): Promise<void> {
    if (choice !== 'on') this.background?.abort();
    await this.choice.set(choice);
    this.showChoice();
  }

  async fetchAll(): Promise<void> {
    this.session.requireTrust('Fetching charts');
    // Running the command answers the question, unless the user has said no.
    const isFirst = ['unasked', 'unanswered'].includes(this.choice.get());
    if (isFirst) await this.choose('on');
    this.background?.abort();
    await this.turns.run(async () => {
      const plan = await this.plan();
      for (const { release, reason } of plan.leftOut)
        this.session.log.warn(`The chart of ${release} is not fetched, since ${reason}.`);
      // What fails now is not to be tried again behind the user's back.
      this.keepingUp.next(plan, true);
      const report = await fetchWithProgress(this.session, 'Fetching charts', plan);
      await announce(plan, report, isFirst);
    });
  }

  readonly lookSoon = (): void => {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.turns
        .run(() => this.look())
        .catch((error) => this.session.log.warn(`Charts were not fetched: ${messageOf(error)}`));
    }, quietTime);
  };

  dispose(): void {
    clearTimeout(this.timer);
    this.background?.abort();
  }

  private async look(): Promise<void> {
    const { entries } = this.session.deployments;
    if (!workspace.isTrusted || entries.length === 0) return;
    if (!['unasked', 'on'].includes(this.choice.get())) return;
    const plan = await this.plan();
    const isSaved = entries.every(({ latest }) => unsavedInputs(latest).length === 0);
    if (this.choice.get() === 'on') await this.keepUp(this.keepingUp.next(plan, isSaved));
    else if (this.choice.get() === 'unasked' && isSaved) await this.ask(plan);
  }

  private async ask({ sources }: FetchPlan): Promise<void> {
    const missing = sources.flatMap(({ charts }) => charts.filter(isMissing));
    if (missing.length === 0) return;
    await this.choose('unanswered');
    const from = listed([...new Set(missing.map(({ wanted }) => wanted.alias))], 3);
    void showInfo(
      `Fetch ${counted(missing.length, 'chart')} from ${from}, to check and complete values? ` +
        'Helm will add the repositories as a sync does, and fetch again when a version changes.',
      {
        'Fetch Charts': commandButton('fetchCharts'),
        'Not in This Workspace': () => this.choose('off'),
      },
    );
  }

  /** It shows only in the status bar. Where it fails, the hint stays and the log says why. */
  private async keepUp(plan: FetchPlan): Promise<void> {
    if (plan.sources.length === 0) return;
    const { signal } = (this.background = new AbortController());
    await window.withProgress({ location: ProgressLocation.Window, title: 'Fetching charts' }, () =>
      carryOut(this.session, plan, { signal }),
    );
  }

  private showChoice(): void {
    const isOn = this.choice.get() === 'on';
    void commands.executeCommand('setContext', 'helmfileWorkspace.fetchesCharts', isOn);
  }

  private plan(): Promise<FetchPlan> {
    return this.session.server.request('helmfile/fetchPlan', {});
  }
}

async function announce(plan: FetchPlan, report: FetchReport, isFirst: boolean): Promise<void> {
  const { summaryOf } = await import('../../programs/fetching/fetch');
  const [trouble] = [
    ...report.charts.flatMap(({ chart, problem }) => (problem ? `${chart}: ${problem}` : [])),
    ...report.sources.map(({ source, problem }) => `${source}: ${problem}`),
    ...plan.leftOut.map(({ release, reason }) => `${release} is left out, since ${reason}.`),
  ];
  const message = [summaryOf(report), trouble, isFirst && 'Charts now follow version changes.'];
  void (trouble ? showWarning : showInfo)(message.filter(Boolean).join(' '), {
    ...(trouble && showLog),
    ...(isFirst && { 'Fetch Only When Asked': commandButton('stopFetchingCharts') }),
  });
}

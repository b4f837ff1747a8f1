// Carries out a plan of fetching, for the editor and for `helmfile-ls fetch`. It runs Helm alone,
// and writes only to Helm's own folders.
import { createHash, randomUUID } from 'node:crypto';
import { mkdir, mkdtemp, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import {
  isInRegistry,
  type ChartLocation,
  type ChartSource,
  type Download,
  type FetchPlan,
  type PlannedChart,
  type WantedChart,
} from '../../../../common/src/chart-protocol';
import { cached } from '../../../../common/src/collections';
import { counted } from '../../../../common/src/wording';
import { Limiter } from '../../util/concurrency';
import { messageOf } from '../../util/untyped';
import { SourceClient, type HelmOptions } from './helm';

export interface FetchOptions extends HelmOptions {
  /** How many calls of Helm run at once. */
  limit: number;
  /** Says where charts lie, once their index has been fetched. */
  locate(charts: WantedChart[]): Promise<ChartLocation[]> | ChartLocation[];
  /** Told of each chart once it is settled. */
  onChart?(result: ChartResult, done: number, total: number): void;
}

/** `chart` reads `repository/chart 1.2.3`, and `problem` is a sentence. */
export type ChartResult =
  | { chart: string; outcome: 'fetched' | 'cached'; problem?: undefined }
  | { chart: string; outcome: 'failed'; problem: string };

export interface FetchReport {
  charts: ChartResult[];
  /** What went wrong with a source as a whole. Its charts may be in the caches all the same. */
  sources: { source: string; problem: string }[];
}

export const defaultBounds = { limit: 4, seconds: 120 };

/** It rejects only when it is cancelled, once its processes have ended and its scratch files are gone. */
export async function fetchCharts(plan: FetchPlan, options: FetchOptions): Promise<FetchReport> {
  const scratch = await mkdtemp(join(tmpdir(), 'helmfile-charts-'));
  try {
    const fetching = new Fetching(plan, options, scratch);
    await Promise.all(plan.sources.map((source) => fetching.fetchFrom(source)));
    options.signal.throwIfAborted();
    return fetching.report;
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** A sentence such as `2 charts fetched, 1 already here, 1 failed.` */
export function summaryOf({ charts }: FetchReport): string {
  if (charts.length === 0) return 'No release needs a chart from a repository.';
  const count = (outcome: string) => charts.filter((one) => one.outcome === outcome).length;
  const others = Object.entries({ 'already here': count('cached'), failed: count('failed') })
    .filter(([, total]) => total > 0)
    .map(([words, total]) => `, ${total} ${words}`);
  return `${counted(count('fetched'), 'chart')} fetched${others.join('')}.`;
}

class Fetching {
  readonly report: FetchReport = { charts: [], sources: [] };
  private readonly total: number;
  private readonly calls: Limiter;
  /** Helm's list of repositories takes one writer at a time. */
  private readonly listing = new Limiter(1);
  /** A range and a version can come to the same archive. */
  private readonly downloads = new Map<string, Promise<void>>();

  constructor(
    private readonly plan: FetchPlan,
    private readonly options: FetchOptions,
    private readonly scratch: string,
  ) {
    this.calls = new Limiter(options.limit);
    this.total = plan.sources.flatMap(({ charts }) => charts).filter((one) => !one.isProbe).length;
  }

  async fetchFrom(source: ChartSource): Promise<void> {
    let { charts } = source;
    let helm: SourceClient;
    try {
      const folder = await mkdtemp(join(this.scratch, 'source-'));
      helm = new SourceClient(source, this.plan, folder, this.options);
      if (isInRegistry(source)) await this.calls.run(() => helm.logIn());
      else charts = await this.updateIndex(source, helm);
    } catch (error) {
      const problem = this.noteFailure(source, error);
      for (const chart of charts) this.settle(source, chart, 'cached', problem);
      return;
    }
    await Promise.all(charts.map((chart) => this.fetchChart(source, chart, helm)));
  }

  /** Gives the charts as the new index has them. */
  private async updateIndex(source: ChartSource, helm: SourceClient): Promise<PlannedChart[]> {
    const { addAs, charts } = source;
    await this.calls.run(() => helm.updateIndex());
    if (addAs !== undefined) {
      await this.listing
        .run(() => this.calls.run(() => helm.addToList(addAs)))
        .catch((error: unknown) => this.noteFailure(source, error));
    }
    const locations = await this.options.locate(charts.map(({ wanted }) => wanted));
    return charts.map((chart, index) => ({
      ...chart,
      location: locations[index] ?? chart.location,
    }));
  }

  private async fetchChart(source: ChartSource, chart: PlannedChart, helm: SourceClient) {
    const { wanted, location } = chart;
    const download = 'download' in location && location.download;
    if (!download) {
      const lacking = location.kind === 'unknown-chart' ? 'such chart' : 'version that fits';
      const problem =
        location.kind === 'no-index'
          ? 'Its index cannot be read.'
          : `Its repository has no ${lacking}.`;
      return this.settle(source, chart, 'cached', problem);
    }
    try {
      await cached(this.downloads, download.path, async () => {
        const archive = await this.calls.run(() => helm.pull(wanted.name, download.version));
        await store(archive, download, source);
      });
      this.settle(source, chart, 'fetched');
    } catch (error) {
      const isNews = chart.isProbe ? source.charts.length === 1 : location.kind === 'cached';
      const problem = isNews ? this.noteFailure(source, error) : problemOf(source, error);
      this.settle(source, chart, 'cached', problem);
    }
  }

  /** `problem` counts only for a chart that is not in the caches from before. */
  private settle(
    { alias }: ChartSource,
    { wanted, location, isProbe }: PlannedChart,
    outcome: 'fetched' | 'cached',
    problem?: string,
  ): void {
    if (isProbe || this.options.signal.aborted) return;
    const version = location.kind === 'absent' ? location.download.version : wanted.version;
    const chart = `${alias}/${wanted.name} ${version}`.trim();
    const result: ChartResult =
      problem && location.kind !== 'cached'
        ? { chart, outcome: 'failed', problem }
        : { chart, outcome };
    const done = this.report.charts.push(result);
    this.options.onChart?.(result, done, this.total);
  }

  private noteFailure(source: ChartSource, error: unknown): string {
    const problem = problemOf(source, error);
    this.report.sources.push({ source: source.alias, problem });
    return problem;
  }
}

function problemOf({ loginAdvice }: ChartSource, error: unknown): string {
  return [messageOf(error), loginAdvice].filter(Boolean).join(' ');
}

const gzipStart = '1f8b';

async function store(archive: string, { path, shared }: Download, source: ChartSource) {
  const bytes = await readFile(archive);
  // Helm saves whatever it is sent, such as a proxy's login page.
  if (bytes.toString('hex', 0, 2) !== gzipStart)
    throw new Error('What its repository sent is no archive.');
  // Helm 4 trusts its cache, so an index must not plant another archive under some chart's digest.
  const isGenuine = shared?.digest === createHash('sha256').update(bytes).digest('hex');
  // Helm's own name for the archive says which version a registry gave for a range.
  const named = isInRegistry(source) ? [join(dirname(path), basename(archive))] : [];
  for (const target of new Set([...named, shared && isGenuine ? shared.path : path])) {
    await mkdir(dirname(target), { recursive: true });
    // It is renamed into place, so that nobody reads half of it.
    const partial = join(dirname(target), `.${randomUUID()}`);
    await writeFile(partial, bytes);
    await rename(partial, target);
  }
}

// Reads from helmfile's own output what no call of Helm can tell: when hooks run, and why helmfile
// failed where Helm did not.
import { distinctBy } from '../../../../common/src/collections';
import { parseFailure, reportStart, type HelmfileFailure } from '../../programs/failure';

export type Stream = 'stdout' | 'stderr';

/** Bounds on what is remembered of a process that prints without end. */
const mostReports = 2000;
const longestReport = 64 * 1024;

/**
 * The lines that helmfile also prints at its usual log level. At the debug level, nothing else tells
 * them from the rest, which has whole files of values in it.
 */
const usualLine = new RegExp(
  '^(Adding repo|Updating|Logging in|Pulling|Fetching|Exporting|Building dependency|Decrypting secret|' +
    'Upgrading release=|Deleting |Listing releases|Tracking |skipping missing|warn: |WARNING: |hook\\[\\w+\\] logs \\|)',
);

/** What helmfile does after it has reported its errors at the debug level. */
const afterReport = /^(Failed to clean up |changing working directory|Removed )/;

export class HelmfileOutput {
  private readonly reports: string[] = [];
  private isInReport = false;
  private helmError = '';
  private isInHelmError = false;
  private lastLine = '';

  /**
   * `isDebug` says that helmfile runs at the debug level. Only there does it say when a hook starts
   * and ends, and report more than its first failure.
   */
  constructor(
    private readonly isDebug: boolean,
    private readonly hooks: { started(): void; ended(): void },
  ) {}

  /** Gives whether the line is for the user to see. */
  read(stream: Stream, line: string): boolean {
    if (stream === 'stdout') {
      this.readHelmError(line);
      return true;
    }
    if (line.trim()) this.lastLine = line;
    if (reportStart.test(line) && this.reports.length < mostReports) {
      this.reports.push(line);
      this.isInReport = true;
    } else if (afterReport.test(line)) {
      this.isInReport = false;
    } else if (this.isInReport) {
      this.reports.push(`${this.reports.pop()}\n${line}`.slice(0, longestReport));
    }
    const [, hook] = /^hook\[.*?\]: ?(.*)$/.exec(line) ?? [];
    if (hook?.startsWith('triggered by event "')) this.hooks.started();
    else if (hook !== undefined && !hook.startsWith('stateFilePath=')) this.hooks.ended();
    return !this.isDebug || usualLine.test(line);
  }

  /** Each failure that helmfile reported, once. Ask only where it exited with an error. */
  get failures(): HelmfileFailure[] {
    const all = this.reports.flatMap((report) => parseFailure(report) ?? []);
    const single = all.filter(({ summary }) => !/^\d+ errors$/.test(summary));
    return distinctBy(single, ({ release, summary }) => `${release}\n${summary}`);
  }

  /** Why helmfile failed, by one of its reports or else by its last words. */
  reasonFor(failure: HelmfileFailure | undefined): string {
    if (!failure) return this.helmError || this.lastLine;
    return (failure.culprit === 'helm' && (failure.said || this.helmError)) || failure.summary;
  }

  /** The output of a call that changes nothing comes here, and helmfile's report leaves it out. */
  private readHelmError(line: string): void {
    const starts = line.startsWith('Error: ');
    this.isInHelmError = starts || (this.isInHelmError && /^\s+\S/.test(line));
    if (starts) this.helmError = line.slice('Error: '.length);
    else if (this.isInHelmError)
      this.helmError = `${this.helmError}\n${line}`.slice(0, longestReport);
  }
}

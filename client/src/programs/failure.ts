// Reads the report that helmfile prints on stderr when it fails. Runs, previews and every other
// caller of helmfile get their reasons from here.
import { decryptionFailureIn } from './decryption';
import type { ProgramResult } from './read-only';

export interface HelmfileFailure {
  /** The report from its first line on, with the files that led to the failure. */
  report: string;
  /** What went wrong, in one line, without those files. For a hook, it ends with what the hook said. */
  summary: string;
  /** The release that helmfile blames. It names only the first that failed. */
  release?: string;
  /** Which of the programs that helmfile started has failed, if one has. */
  culprit?: 'helm' | 'hook';
  /** What that program printed on its stderr, where helmfile repeats it. */
  said?: string;
}

/** Matches the first line of the report. */
export const reportStart = /^(in \S.*?: |err(?: \d+)?: |unexpected error: |panic: )/m;

const blame = /^(?:failed processing release (\S+)|release "(\S+)" failed): /;
const exitRemark = /command "[^"]*" exited with non-zero status$/;
const longestReason = 2000;

/** Undefined where the text has no report, as for a flag that helmfile lacks. */
export function parseFailure(stderr: string): HelmfileFailure | undefined {
  const start = stderr.search(reportStart);
  if (start < 0) return undefined;
  const report = withoutStack(stderr.slice(start)).trim();
  const [firstLine = ''] = report.split('\n', 1);
  const headline = firstLine
    .replace(
      /^(in \S.*?: |unexpected error: \S+: |err(?: \d+)?: (?:release "\S+" in ".*?" failed: )?)+/,
      '',
    )
    .replace(/:\s*$/, '');
  const [, synced, destroyed] = blame.exec(headline) ?? [];
  const culprit = headline.includes('hook[')
    ? 'hook'
    : exitRemark.test(headline)
      ? 'helm'
      : undefined;
  const block = /^STDERR:\n([^]*?)(?:\n+COMBINED OUTPUT:|$(?![^]))/m.exec(report)?.[1];
  const undecrypted = culprit === 'hook' ? undefined : decryptionFailureIn(stderr);
  const said = undecrypted ?? (block && (helmErrorIn(block) || block.trim()));
  const cause = headline.replace(blame, '');
  const summary = culprit === 'hook' && said ? cause.replace(exitRemark, () => said) : cause;
  return {
    report,
    summary: summary.slice(0, longestReason),
    release: synced ?? destroyed,
    culprit,
    said,
  };
}

/** An older helmfile crashes where Helm does not give its version. Go indents the message of a crash. */
function withoutStack(report: string): string {
  if (!report.startsWith('panic: ')) return report;
  return report.replace(/\ngoroutine \d[^]*/, '').replace(/^\t/gm, '');
}

/**
 * Helm's error in what it wrote to stderr, without the warnings before it and the hint after it.
 * Helm 3 puts a count above even a single error, which would be all that a row has room for.
 */
export function helmErrorIn(stderr: string): string {
  const start = stderr.search(/^ *Error: /m);
  if (start < 0) return '';
  return stderr
    .slice(start)
    .trim()
    .slice('Error: '.length)
    .replace(/\n+\s*Use --debug flag[^]*/, '')
    .replace(/\b1 error occurred:\s+\* /, '');
}

/** The error of Helm or of a hook where there is one, and else what helmfile itself said. */
export function failureReason({ stderr, exitCode }: ProgramResult): string {
  const failure = parseFailure(stderr);
  const reason = failure?.said ?? failure?.report ?? stderr.trim().replace(/^Error: /, '');
  return reason.slice(0, longestReason) || `helmfile ended with code ${exitCode}.`;
}

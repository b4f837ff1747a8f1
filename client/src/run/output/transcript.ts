// Reads from the output of a step which releases it began, and why they failed.
import { onOneLine } from '../../../../common/src/wording';
import type { Subject } from '../../plan/model/plan';
import { parseFailure, reportStart } from '../../programs/failure';
import type { Stream } from '../keeper/messages';

/** A release as helmfile's output names it: never by context, and not always by namespace. */
interface Mention {
  name: string;
  namespace?: string;
}

/** Bounds on what is remembered of a process that prints without end. */
const most = 5000;
const longestError = 2000;
const longestReport = 64 * 1024;

/** What the output of one helmfile or helm process says of its releases. It is not masked. */
export class Transcript {
  private readonly started: Mention[] = [];
  /** Those that failed before Helm was started for them. */
  private readonly failed: Mention[] = [];
  private readonly errors: string[] = [];
  private errorStream: Stream | undefined;
  private isInFailedTable = false;
  /** helmfile's closing report, from its first line on. */
  private report = '';
  private lastLine = '';

  /** Gives the release that this line starts work on, if it does. */
  read(stream: Stream, line: string): Mention | undefined {
    if (line.trim() && stream === 'stderr') this.lastLine = line.trim().slice(0, longestError);
    if (stream === 'stderr' && (this.report || reportStart.test(line))) {
      if (this.report.length < longestReport) this.report += `${line}\n`;
      return undefined;
    }
    if (this.readError(stream, line) || stream === 'stdout') return undefined;
    this.readFailedTable(line);
    const [, upgraded, namespace] =
      /^Upgrading release=([^,]+), chart=.*?(?:, namespace=(\S*))?$/.exec(line) ?? [];
    const name = upgraded ?? /^Deleting (\S+)$/.exec(line)?.[1];
    if (name === undefined || this.started.length >= most) return undefined;
    this.started.push({ name, namespace });
    return this.started.at(-1);
  }

  /** Whether helmfile got as far as this release. */
  touched(subject: Subject): boolean {
    const name = parseFailure(this.report)?.release;
    const blamed = name && !this.started.some((one) => one.name === name) ? [{ name }] : [];
    return [...this.started, ...this.failed, ...blamed].some((mention) =>
      isMentionOf(mention, subject),
    );
  }

  get hasErrors(): boolean {
    return this.errors.length > 0;
  }

  /** Why the process failed, in a line or a few. */
  get problem(): string {
    const failure = parseFailure(this.report);
    const helm = this.errors.at(-1) ?? failure?.said;
    if (!failure) return helm ?? this.lastLine;
    return failure.culprit === 'helm' && helm ? helm : failure.summary;
  }

  /**
   * Helm's errors carry no label, so they are matched to the releases that failed: by what they
   * say, and then by their order if the releases ran one at a time. `known` holds the reasons that
   * Helm recorded in the cluster.
   */
  reasons(failures: Subject[], known: Map<Subject, string>, serial: boolean): Map<Subject, string> {
    const reasons = new Map(known);
    const recorded = [...known.values()].map(onOneLine);
    let errors = this.errors.filter(
      (error) => !recorded.some((one) => endAlike(one, onOneLine(error))),
    );
    const open = () => failures.filter((subject) => !reasons.has(subject));
    const failure = parseFailure(this.report);
    const blamed = open().find(({ target }) => target.name === failure?.release);
    if (failure && blamed && failure.culprit !== 'helm') reasons.set(blamed, failure.summary);
    for (const clue of clues) {
      for (const subject of open()) {
        const [error, another] = errors.filter((one) => clue(one, subject));
        if (!error || another || open().filter((one) => clue(error, one)).length > 1) continue;
        reasons.set(subject, onOneLine(error));
        errors = errors.filter((other) => other !== error);
      }
    }
    const rank = (subject: Subject) => this.started.findIndex((one) => isMentionOf(one, subject));
    const rest = open().sort((a, b) => rank(a) - rank(b));
    const texts = [...new Set(errors.map(onOneLine))];
    rest.forEach((subject, index) => {
      const inOrder = serial && errors.length === rest.length ? errors[index] : undefined;
      const unsure = texts.length > 1 ? `One of these: ${texts.join(' | ')}` : texts[0];
      reasons.set(subject, onOneLine(inOrder ?? unsure ?? this.problem));
    });
    return reasons;
  }

  /** An error runs from `Error:` through the indented lines that follow it. */
  private readError(stream: Stream, line: string): boolean {
    if (line.startsWith('Error: ') && this.errors.length < most) {
      this.errors.push(line.slice('Error: '.length, longestError));
      this.errorStream = stream;
      return true;
    }
    if (stream !== this.errorStream) return false;
    if (/^(\s+\S|[a-z-])/.test(line) && !/^(release "|level=)/.test(line)) {
      this.errors.push(`${this.errors.pop()}\n${line}`.slice(0, longestError));
      return true;
    }
    this.errorStream = undefined;
    return false;
  }

  private readFailedTable(line: string): void {
    const [name] = line.split(' ');
    if (/^FAILED( TO DELETE)? RELEASES:/.test(line)) this.isInFailedTable = true;
    else if (!name) this.isInFailedTable = false;
    else if (this.isInFailedTable && name !== 'NAME' && this.failed.length < most) {
      if (!this.started.some((mention) => mention.name === name)) this.failed.push({ name });
    }
  }
}

export function isMentionOf({ name, namespace }: Mention, { target, release }: Subject): boolean {
  return name === target.name && (namespace === undefined || namespace === release?.namespace);
}

/** Helm starts a record's description and its own message differently. */
function endAlike(a: string, b: string): boolean {
  return a.includes(b.slice(-60)) || b.includes(a.slice(-60));
}

/** Signs that an error is a release's, strongest first. One counts only if it fits no other pair. */
const clues: ((error: string, subject: Subject) => boolean)[] = [
  (error, { target }) => error.includes(`"${target.name}"`),
  (error, { release }) =>
    error.includes(`(${release?.chart.split(/[\\/]/).findLast(Boolean)}/templates/`),
  (error, { target }) => error.includes(`"${target.name}-`),
];

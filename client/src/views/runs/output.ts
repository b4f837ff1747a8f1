// Shows a run's output: live in a terminal, and afterwards in a document.
import { ThemeIcon, window, type Disposable, type Terminal } from 'vscode';
import { nameOf, type Subject } from '../../plan/model/plan';
import { titleOf } from '../../plan/titles';
import { describeProgress } from '../../run/execution/progress';
import { summarize } from '../../run/execution/summary';
import type { LogLine } from '../../run/output/log';
import type { RunQueue } from '../../run/queue';
import type { Run } from '../../run/run';
import type { Session } from '../../session/session';
import { setting } from '../../session/settings';
import { OutputTerminal } from './terminal';

/** Streams every run's output to one terminal, or to that of the task which started it. */
export class RunOutput implements Disposable {
  private shared: { terminal: Terminal; output: OutputTerminal } | undefined;
  private readonly redirected = new WeakMap<Run, OutputTerminal>();
  private readonly followed = new WeakSet<Run>();
  private readonly subscription: Disposable;
  private lastWriter: Run | undefined;

  constructor(queue: RunQueue) {
    this.subscription = queue.onDidChange(() => {
      for (const run of queue.runs) if (!this.followed.has(run)) this.follow(run);
    });
  }

  redirect(run: Run, terminal: OutputTerminal): void {
    this.redirected.set(run, terminal);
  }

  dispose(): void {
    this.subscription.dispose();
    this.shared?.terminal.dispose();
  }

  private follow(run: Run): void {
    this.followed.add(run);
    let output = this.redirected.get(run);
    let begun = false;
    const lines = run.log.onDidAdd((line) => {
      if (!begun) output ??= this.open();
      if (!begun || (this.lastWriter !== run && !this.redirected.has(run))) {
        output?.write(`── ${titleOf(run.plan)} ──`, 'bold');
      }
      begun = true;
      this.lastWriter = run;
      output?.write(format(run, line));
    });
    const changes = run.onDidChange(() => {
      if (!run.isOver) return;
      if (run.state === 'ended') output?.write(`${summarize(run).text}.`, 'bold');
      output?.write('');
      lines.dispose();
      changes.dispose();
    });
  }

  private open(): OutputTerminal {
    if (!this.shared) {
      const output = new OutputTerminal(() => (this.shared = undefined));
      const options = {
        name: 'Helmfile',
        pty: output,
        iconPath: new ThemeIcon('output'),
        isTransient: true,
      };
      this.shared = { output, terminal: window.createTerminal(options) };
    }
    if (setting('runs.showOutput') !== false) this.shared.terminal.show(true);
    return this.shared.output;
  }
}

/** Opens what is kept of a run's output, or of the steps of one of its releases. */
export async function showOutput(session: Session, run: Run, subject?: Subject): Promise<void> {
  const path = [
    'output',
    String(run.id),
    `${subject?.target.name ?? titleOf(run.plan)} output.log`,
  ];
  const text = () => {
    const head = subject
      ? [`${nameOf(subject)}: ${describeProgress(run.progressOf(subject))}`, '']
      : [];
    const lines = run.log
      .lines(subject?.id)
      .map((line) => (subject ? line.text : format(run, line)));
    return `${[...head, ...lines].join('\n')}\n`;
  };
  const { document } = await session.documents.show(path, text(), { language: 'log' });
  const timer = setInterval(() => {
    if (run.isOver || document.isClosed) clearInterval(timer);
    if (!document.isClosed) session.documents.set(path, text());
  }, 1000);
}

/** Releases are changed side by side, so a line that concerns only one says whose it is. */
function format({ plan: { subjects } }: Run, { about = [], text }: LogLine): string {
  const subject = about.length === 1 ? subjects.find(({ id }) => id === about[0]) : undefined;
  return subject && subjects.length > 1 ? `[${subject.target.name}] ${text}` : text;
}

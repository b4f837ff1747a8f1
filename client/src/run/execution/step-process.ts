// Follows the process of a running step, and keeps the rows of its releases current.
import { listed } from '../../../../common/src/wording';
import { nameOf, type Step, type Subject } from '../../plan/model/plan';
import { describeCommand } from '../../plan/shell-line';
import type { Command } from '../../programs/command';
import { createMask } from '../../programs/mask';
import { membersOf } from '../../programs/process-group';
import type { Keeper, KeptProcess } from '../keeper/keeper';
import type { StopMode, Exit, Stream } from '../keeper/messages';
import { LineSplitter, presentable } from '../output/lines';
import { isMentionOf, Transcript } from '../output/transcript';
import type { RunContext } from './context';
import { describeSuccess, hasReached } from './results';
import { waitingOn } from './waiting';

/** A process that prints nothing for this long is asked after, in milliseconds. */
const quietAfter = 5000;
const lookEvery = 2000;

/** The process of one step while it runs: its output, and what it is doing to which release. */
export class StepProcess {
  readonly transcript = new Transcript();
  readonly exit: Promise<Exit>;
  private readonly kept: KeptProcess;
  private lastOutput = Date.now();
  private ended = false;

  constructor(
    private readonly context: RunContext,
    private readonly step: Step,
    keeper: Keeper,
    command: Command,
  ) {
    const mask = createMask(command, context.prepared.plan.deployment.secrets);
    const splitter = (stream: Stream) =>
      new LineSplitter((line) => {
        this.follow(stream, line.replace(/\r$/, ''));
        context.log.add({ step, text: presentable(line, mask) });
      });
    const splitters = { stdout: splitter('stdout'), stderr: splitter('stderr') };
    context.log.add({ step, text: `$ ${describeCommand(command, mask)}` });
    this.kept = keeper.run(command, {
      started: () => context.processesChanged(),
      output: (stream, text) => {
        this.lastOutput = Date.now();
        splitters[stream].push(text);
      },
    });
    const unwatch = step.changes.length > 1 ? this.watchRecords() : undefined;
    this.exit = this.kept.exit.finally(() => {
      this.ended = true;
      unwatch?.();
      splitters.stdout.end();
      splitters.stderr.end();
    });
    this.lookLater();
  }

  get group(): number | undefined {
    return this.ended ? undefined : this.kept.group;
  }

  end(ending: StopMode): void {
    // A process with one release has nothing more to start.
    if (ending !== 'wind-down' || this.step.changes.length > 1) this.kept.end(ending);
  }

  private follow(stream: Stream, line: string): void {
    const mention = this.transcript.read(stream, line);
    if (!mention) return;
    const [change, namesake] = this.step.changes.filter(({ subject }) =>
      isMentionOf(mention, subject),
    );
    if (change && !namesake) this.begin(change.subject);
  }

  private begin(subject: Subject): void {
    if (this.context.progressOf(subject).phase !== 'waiting') return;
    this.context.report(subject, { phase: 'running', detail: '' });
  }

  /** helmfile prints nothing when a release ends. The result is read afresh when the step has. */
  private watchRecords(): () => void {
    const { context, step } = this;
    const { statuses } = context.host.clusters;
    const watch = statuses.watch(step.changes.map(({ subject }) => subject.target));
    const listener = statuses.onDidChange(() => {
      for (const { subject, goal } of step.changes) {
        const status = statuses.get(subject.target);
        const before = context.expected.get(subject.id) ?? {};
        if (status.kind === 'unknown' || status.kind === 'forbidden' || before.problem) continue;
        const record = status.kind === 'recorded' ? status.record : undefined;
        if (record?.uid === before.record?.uid && record?.status === before.record?.status)
          continue;
        // The watch may still be on its way to what was read just before the start.
        if (goal === 'deployed' && (record?.revision ?? 0) <= (before.record?.revision ?? 0))
          continue;
        if (hasReached(goal, before, { record })) {
          const detail = describeSuccess(goal, { record });
          if (goal === 'deployed') context.report(subject, { phase: 'done', detail });
          else
            context.report(subject, {
              phase: 'running',
              detail: 'uninstalled; still to be checked',
            });
        } else if (record?.status === 'failed') {
          context.report(subject, { phase: 'failed', detail: '' });
        } else {
          this.begin(subject);
        }
      }
    });
    return () => {
      listener.dispose();
      watch.dispose();
    };
  }

  private lookLater(): void {
    const look = async () => {
      if (this.ended) return;
      if (Date.now() - this.lastOutput >= quietAfter) await this.sayWhatIsAwaited();
      this.lookLater();
    };
    setTimeout(() => void look(), lookEvery).unref();
  }

  private async sayWhatIsAwaited(): Promise<void> {
    const { context, step } = this;
    const inPhase = (wanted: string) =>
      step.changes
        .map(({ subject }) => subject)
        .filter((one) => context.progressOf(one).phase === wanted);
    const running = inPhase('running');
    const processes = await this.describeProcesses();
    for (const subject of running.length > 0 ? running : inPhase('waiting').slice(0, 1)) {
      const awaited = await waitingOn(context.host.clusters, subject.target).catch(() => undefined);
      const progress = context.progressOf(subject);
      const detail = `waiting for ${awaited ?? processes}`;
      if (this.ended || progress.endedAt || progress.detail === detail) continue;
      context.report(subject, { ...progress, detail, isHeldUp: true });
      context.log.add({
        step,
        text: `… ${nameOf(subject)} is ${context.progressOf(subject).detail}`,
      });
    }
  }

  private async describeProcesses(): Promise<string> {
    const { group } = this;
    const members = group === undefined ? [] : await membersOf(group).catch(() => []);
    const children = members.filter(({ pid }) => pid !== group);
    const shown = (children.length > 0 ? children : members).map(({ name }) => name);
    const orphaned = children.length > 0 && children.length === members.length;
    return `${listed([...new Set(shown)], 3) || 'its process'} to end${orphaned ? ', though helmfile has' : ''}`;
  }
}

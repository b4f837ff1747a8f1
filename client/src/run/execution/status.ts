// All that is known of a run while it goes on. The keeper changes it by events, and sends the same
// events to the window, so that both hold the same.
import type { Plan, Subject } from '../../plan/model/plan';
import { Emitter } from '../../util/events';
import { RunLog, type LogLine } from '../output/log';
import type { Progress } from './progress';

/** The ways to end a run, mildest first. */
export type StopMode = 'wind-down' | 'interrupt' | 'kill';

/** All text in an event is masked. */
export type RunEvent =
  | { type: 'progress'; id: string; progress: Progress }
  | { type: 'line'; line: LogLine }
  | { type: 'problem'; text: string }
  | { type: 'facts'; facts: Partial<RunFacts> };

export interface RunFacts {
  /** `outdated` if what the user confirmed no longer held when its turn came. Nothing ran then. */
  state: 'queued' | 'running' | 'ended' | 'outdated';
  /** The harshest way in which the user has asked it to end. */
  ending: StopMode | undefined;
  limit: number;
  /** Its processes, by group, with the releases that each works on. */
  processes: { group: number; subjects: Subject[] }[];
  /** The gate refused a call that was not in the plan. */
  leftPlan: boolean;
  /** A file changed under releases that did not start, so they need a new plan. */
  filesChanged: boolean;
}

export class RunStatus implements RunFacts {
  state: RunFacts['state'] = 'queued';
  ending: RunFacts['ending'];
  limit: number;
  processes: RunFacts['processes'] = [];
  leftPlan = false;
  filesChanged = false;
  readonly log = new RunLog();
  /** Trouble that belongs to no release, such as a failed `cleanup` hook. */
  readonly problems: string[] = [];

  private readonly progress = new Map<string, Progress>();
  private readonly changed = new Emitter<void>();
  /** Fires for every event but a line of output, which `log` announces. */
  readonly onDidChange = this.changed.subscribe;
  private readonly applied = new Emitter<RunEvent>();
  readonly onEvent = this.applied.subscribe;

  constructor(readonly plan: Plan) {
    this.limit = plan.intent.options.concurrency;
  }

  get isOver(): boolean {
    return this.state === 'ended' || this.state === 'outdated';
  }

  progressOf({ id }: Pick<Subject, 'id'>): Progress {
    return this.progress.get(id) ?? { phase: 'waiting', detail: '' };
  }

  update(facts: Partial<RunFacts>): void {
    this.apply({ type: 'facts', facts });
  }

  apply(event: RunEvent): void {
    if (event.type === 'progress') this.progress.set(event.id, event.progress);
    else if (event.type === 'line') this.log.add(event.line);
    else if (event.type === 'problem') this.problems.push(event.text);
    else Object.assign(this, event.facts);
    this.applied.fire(event);
    if (event.type !== 'line') this.changed.fire();
  }

  /** The events that bring a new copy to where this one is. */
  replay(): RunEvent[] {
    const { state, ending, limit, processes, leftPlan, filesChanged } = this;
    return [
      ...this.log.lines().map((line): RunEvent => ({ type: 'line', line })),
      ...[...this.progress].map(([id, progress]): RunEvent => ({ type: 'progress', id, progress })),
      ...this.problems.map((text): RunEvent => ({ type: 'problem', text })),
      { type: 'facts', facts: { state, ending, limit, processes, leftPlan, filesChanged } },
    ];
  }
}

// Decides which results of the last load can be reused. It records what each piece of work asks of
// the outside, and reuses the result as long as the inputs and the answers are the same.
import { isDeepStrictEqual } from 'node:util';
import type { CachedWork, Question, RecordedAnswer, SharedCache } from './load-cache';

export abstract class CachingReader {
  private readonly answers = new Map<string, RecordedAnswer>();
  private work: CachedWork | undefined;
  /** What the last load did in place of the current `work`. Its steps are the ones to reuse. */
  private earlier: CachedWork | undefined;

  constructor(private readonly parses: SharedCache['parses']) {}

  /** Looks outside. It is called once for each question and subject. */
  protected abstract answer(question: Question, subject: string): unknown;

  /** Caches a result that reads nothing. Inputs are compared with `===`. */
  parse<T>(slot: string, inputs: readonly unknown[], compute: () => T): T {
    let result = this.parses.get(slot);
    if (!result || !sameInputs(result.inputs, inputs)) {
      result = { inputs, value: compute() };
      this.parses.set(slot, result);
    }
    return result.value as T;
  }

  /**
   * Caches a step of the current work. Steps with the same `name` are told apart by their order.
   */
  step<T>(name: string, inputs: readonly unknown[], compute: () => T): T {
    const { work } = this;
    if (!work) return compute();
    const steps = (work.steps ??= new Map<string, CachedWork>());
    const slot = steps.has(name) ? `${name}#${steps.size}` : name;
    const step = this.perform(this.earlier?.steps?.get(slot), inputs, compute);
    steps.set(slot, step);
    return step.value as T;
  }

  /**
   * Gives `earlier` if its inputs and answers are unchanged. Otherwise it computes a new result,
   * and reuses those steps of `earlier` that are unchanged.
   */
  perform(
    earlier: CachedWork | undefined,
    inputs: readonly unknown[],
    compute: () => unknown,
  ): CachedWork {
    if (earlier && sameInputs(earlier.inputs, inputs) && this.holds(earlier)) return earlier;
    const outer = { work: this.work, earlier: this.earlier };
    const work: CachedWork = { inputs, value: undefined, answers: undefined, steps: undefined };
    this.work = work;
    this.earlier = earlier;
    try {
      work.value = compute();
      return work;
    } finally {
      this.work = outer.work;
      this.earlier = outer.earlier;
    }
  }

  /** Gives what `compute` does, and a record of what it asked, which another load can `adopt`. */
  recording<T>(compute: () => T): [T, CachedWork] {
    const work = this.perform(undefined, [], compute);
    const value = work.value as T;
    work.value = undefined;
    this.dependOn(work);
    return [value, work];
  }

  /** Whether a record's answers are those of this load too. The current work then depends on them. */
  adopt(record: CachedWork): boolean {
    const holds = this.holds(record);
    if (holds) this.dependOn(record);
    return holds;
  }

  private dependOn(record: CachedWork): void {
    if (record.isVolatile) this.markVolatile();
    for (const { question, subject } of answersOf(record)) this.ask(question, subject);
  }

  /** What the current work gave last time, for one that can tell by itself whether that still holds. */
  get earlierValue(): unknown {
    return this.earlier?.value;
  }

  /** Keeps the current work from being reused. */
  markVolatile(): void {
    if (this.work) this.work.isVolatile = true;
  }

  private holds(work: CachedWork): boolean {
    if (work.isVolatile) return false;
    for (const { key, question, subject, answer } of work.answers ?? []) {
      const now = this.lookUp(key, question, subject).answer;
      if (now !== answer && !isDeepStrictEqual(now, answer)) return false;
    }
    for (const step of work.steps?.values() ?? []) if (!this.holds(step)) return false;
    return true;
  }

  protected ask(question: Question, subject: string): unknown {
    const key = `${question} ${subject}`;
    const answered = this.lookUp(key, question, subject);
    if (this.work) (this.work.answers ??= new Set()).add(answered);
    return answered.answer;
  }

  private lookUp(key: string, question: Question, subject: string): RecordedAnswer {
    let answered = this.answers.get(key);
    if (!answered) {
      answered = { key, question, subject, answer: this.answer(question, subject) };
      this.answers.set(key, answered);
    }
    return answered;
  }
}

/** Everything that a piece of work and its steps asked. */
export function* answersOf(work: CachedWork): Generator<RecordedAnswer> {
  yield* work.answers ?? [];
  for (const step of work.steps?.values() ?? []) yield* answersOf(step);
}

function sameInputs(first: readonly unknown[], second: readonly unknown[]): boolean {
  return first.length === second.length && first.every((input, index) => input === second[index]);
}

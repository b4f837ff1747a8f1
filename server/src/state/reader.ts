import { isDeepStrictEqual } from 'node:util';
import { LoadCache, sameInputs } from './cache';
import type { Answered, EnvironmentCache, Question, Work } from './cache';
import type { FileProblem, Files, FileText, PathKind } from './files';
import type { Load } from './model';
import { settingsOf, type LoadOptions, type Settings } from './options';

const readers = new WeakMap<Load, Reader>();

/**
 * One load's access to files and variables. It notes what each piece of work asks, so that the next
 * load can reuse the result if it gets the same answers.
 */
export class Reader implements Files {
  readonly settings: Settings;
  readonly cache: EnvironmentCache;
  private readonly parses: LoadCache['parses'];
  private readonly answers = new Map<string, Answered>();
  private work: Work | undefined;
  /** The last load's counterpart of `work`. */
  private earlier: Work | undefined;

  constructor(readonly options: LoadOptions) {
    this.settings = settingsOf(options);
    const { parses, environments } = options.cache ?? new LoadCache();
    const signature = JSON.stringify(this.settings);
    const known = environments.get(this.settings.environment);
    this.cache =
      known?.signature === signature
        ? known
        : { signature, releaseValues: new Map(), releaseFindings: new Map() };
    environments.set(this.settings.environment, this.cache);
    this.parses = parses;
  }

  /** The reader that made a load, for what is worked out later on demand. */
  static of(load: Load): Reader {
    return readers.get(load) ?? new Reader(load.options);
  }

  attachTo(load: Load): void {
    readers.set(load, this);
  }

  read(path: string): FileText | FileProblem {
    return this.ask('read', path) as FileText | FileProblem;
  }

  stat(path: string): PathKind {
    return this.ask('stat', path) as PathKind;
  }

  list(path: string): readonly string[] | undefined {
    return this.ask('list', path) as readonly string[] | undefined;
  }

  realPath(path: string): string {
    return this.ask('realPath', path) as string;
  }

  variable(name: string): string | undefined {
    return this.ask('variable', name) as string | undefined;
  }

  /** Caches a result that reads nothing. Inputs are compared with `===`. */
  parse<T>(slot: string, inputs: readonly unknown[], compute: () => T): T {
    let result = this.parses.get(slot);
    if (!result || !sameInputs(result.inputs, inputs)) {
      result = { inputs, value: compute() };
      this.parses.set(slot, result);
    }
    return result.value as T;
  }

  /** Caches a step of the current work. `name` tells it from the other steps, as does its order. */
  step<T>(name: string, inputs: readonly unknown[], compute: () => T): T {
    const { work } = this;
    if (!work) return compute();
    const steps = (work.steps ??= new Map<string, Work>());
    const slot = steps.has(name) ? `${name}#${steps.size}` : name;
    const step = this.perform(this.earlier?.steps?.get(slot), inputs, compute);
    steps.set(slot, step);
    return step.value as T;
  }

  /** Gives `earlier` if it still holds. Otherwise computes anew, reusing those of its steps that do. */
  perform(earlier: Work | undefined, inputs: readonly unknown[], compute: () => unknown): Work {
    if (earlier && sameInputs(earlier.inputs, inputs) && this.holds(earlier)) return earlier;
    const outer = { work: this.work, earlier: this.earlier };
    const work: Work = { inputs, value: undefined, answers: undefined, steps: undefined };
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

  /** Keeps the current work from being reused. */
  markVolatile(): void {
    if (this.work) this.work.isVolatile = true;
  }

  private holds(work: Work): boolean {
    if (work.isVolatile) return false;
    for (const { key, question, subject, answer } of work.answers ?? []) {
      const now = this.lookUp(key, question, subject).answer;
      if (now !== answer && !isDeepStrictEqual(now, answer)) return false;
    }
    for (const step of work.steps?.values() ?? []) if (!this.holds(step)) return false;
    return true;
  }

  private ask(question: Question, subject: string): unknown {
    const key = `${question} ${subject}`;
    const answered = this.lookUp(key, question, subject);
    if (this.work) (this.work.answers ??= new Set()).add(answered);
    return answered.answer;
  }

  private lookUp(key: string, question: Question, subject: string): Answered {
    let answered = this.answers.get(key);
    if (!answered) {
      const answer =
        question === 'variable'
          ? variableOf(this.options, subject)
          : this.options.files[question](subject);
      answered = { key, question, subject, answer };
      this.answers.set(key, answered);
    }
    return answered;
  }
}

/** Everything that a piece of work and its steps asked. */
export function* answersOf(work: Work): Generator<Answered> {
  yield* work.answers ?? [];
  for (const step of work.steps?.values() ?? []) yield* answersOf(step);
}

function variableOf({ variables }: LoadOptions, name: string): string | undefined {
  return variables && Object.hasOwn(variables, name) ? variables[name] : undefined;
}

// Collects the faults, files and unknowns that turn up while something is loaded.
import type { Unknown } from '../../template';
import { placeKey, type Origin } from '../../text/spans';
import type { StandIn } from './recent-renders';
import type {
  ChoiceKey,
  Fault,
  FaultDetail,
  LostOverride,
  Part,
  PathReference,
  UnknownContent,
  ValuesFile,
  Written,
} from '../model';
import type { Reader } from './reader';

/** One of these serves one state file, or the values of one release. */
export class LoadNotes {
  readonly parts: Part[] = [];
  readonly references: PathReference[] = [];
  readonly valuesFiles: ValuesFile[] = [];
  /** One for each template of values, in order. */
  readonly standIns: StandIn[] = [];
  /** What those templates printed that derives from a secret. */
  readonly secrets: string[] = [];
  readonly lostOverrides: LostOverride[] = [];
  incomplete = false;
  isOverLimit = false;
  private isIgnoring = false;
  private readonly unknownContentByPlace = new Map<string, UnknownContent>();
  private readonly found = new Map<string, Fault>();

  /**
   * `highestStop` is the most that a fault here can stop. A fault that would stop more is lowered
   * to it.
   */
  constructor(
    readonly reader: Reader,
    /** The folder that relative paths start from. */
    readonly folder: string,
    private highestStop: Fault['stops'] = 'list',
  ) {}

  get faults(): Fault[] {
    return [...this.found.values()];
  }

  get unknownContent(): UnknownContent[] {
    return [...this.unknownContentByPlace.values()];
  }

  /** Gives what `work` returns, and the faults that it finds. */
  watch<T>(work: () => T): [T, Fault[]] {
    const { size } = this.found;
    const result = work();
    return [result, this.found.size === size ? [] : this.faults.slice(size)];
  }

  addAll(faults: readonly Fault[]): void {
    for (const fault of faults) this.add(fault);
  }

  /** A base's values are loaded twice, and a template serves many releases, so repeats are dropped. */
  private add(fault: Fault): void {
    this.isOverLimit ||= isLimit(fault);
    if (this.isIgnoring) return;
    const { file, start, end } = fault.origin;
    const key = `${fault.kind} ${file} ${start} ${end} ${subjectOf(fault)}`;
    const stops =
      stopOrder[fault.stops] > stopOrder[this.highestStop] ? this.highestStop : fault.stops;
    const earlier = this.found.get(key);
    if (earlier && stopOrder[earlier.stops] >= stopOrder[stops]) return;
    this.found.set(key, stops === fault.stops ? fault : { ...fault, stops });
  }

  report(origin: Origin, detail: FaultDetail, stops: Fault['stops'] = 'list'): void {
    this.add({ origin, stops, ...detail });
  }

  /** Reports a value that helmfile takes only from a fixed set, unless it is in it or is unknown. */
  checkChoice(
    key: ChoiceKey,
    { value, unknown, origin }: Written<string>,
    choices: readonly string[],
  ): void {
    if (unknown || choices.includes(value)) return;
    this.report(origin, { kind: 'invalid-choice', key, value, choices });
  }

  /**
   * Runs `work` under an unknown condition, if there is one. helmfile may never meet the faults
   * found there, so they stop nothing.
   */
  under<T>(condition: Unknown | undefined, work: () => T): T {
    if (!condition) return work();
    const { highestStop } = this;
    this.highestStop = 'nothing';
    const result = work();
    this.highestStop = highestStop;
    return result;
  }

  /**
   * Runs `work` and drops its faults. It is for text that is known to be broken, whose faults would
   * only follow from that.
   */
  ignoring<T>(work: () => T): T {
    this.isIgnoring = true;
    const result = work();
    this.isIgnoring = false;
    return result;
  }

  /**
   * Notes that there may be declarations that we cannot see. Where a reported mistake is the
   * reason, the user needs no second note.
   */
  noteUnknownContent(unknown: Unknown): void {
    this.incomplete = true;
    const origin = unknown.span;
    if (unknown.kind === 'broken-file') return;
    this.unknownContentByPlace.set(placeKey(origin), { unknown, origin });
  }
}

export function isLimit(fault: Fault): boolean {
  return ('fault' in fault ? fault.fault : fault).kind === 'limit';
}

const stopOrder = { nothing: 0, run: 1, list: 2 };

/** What tells two faults of one kind at one place apart, as in two iterations of a loop. */
function subjectOf(fault: Fault): string {
  switch (fault.kind) {
    case 'yaml':
    case 'template':
      return fault.fault.message;
    case 'schema':
      return fault.fault.kind === 'wrong-type' ? '' : fault.fault.entry.key.text;
    case 'missing-file':
      return fault.reference.target;
    case 'undefined-need':
      return fault.id;
    case 'duplicate-release':
    case 'not-locked':
      return fault.release.key;
    case 'invalid-condition':
      return fault.condition;
    case 'unknown-template':
      return fault.name;
    default:
      return '';
  }
}

// The variables of a template that is read without running it, where every branch may be taken.
import { union, type Shapes } from './shapes';

/** What each variable in scope may hold at one moment, in the order of their declarations. */
export type Moment = readonly Shapes[];

export class Variables {
  private readonly names = ['$'];
  private values: Shapes[];

  constructor(data: Shapes) {
    this.values = [data];
  }

  get(name: string): Shapes {
    return this.values[this.names.lastIndexOf(name)] ?? [];
  }

  set(name: string, value: Shapes, isNew: boolean): void {
    const index = isNew ? -1 : this.names.lastIndexOf(name);
    this.values[index < 0 ? this.names.push(name) - 1 : index] = value;
  }

  now(): Moment {
    return [...this.values];
  }

  /** Goes back to a moment, which ends the variables that were declared since. */
  restore(moment: Moment): void {
    this.values = [...moment];
    this.names.length = moment.length;
  }

  /** Takes what any of the moments allows, for the variables of `scope`. */
  join(scope: Moment, moments: readonly Moment[]): void {
    this.restore(scope.map((_, index) => moments.map((one) => one[index] ?? []).reduce(union, [])));
  }
}

// The `$` variables of a template while it runs.
import type { Unknown } from '../unknown';
import type { Value } from '../values';

interface Binding {
  readonly name: string;
  value: Value;
}

/** Each template and each call of a definition has a scope of its own. */
export class VariableScope {
  private readonly bindings: Binding[];
  /** The variables that were assigned under the innermost unknown condition. */
  private conditionalChanges: Binding[] | undefined;

  constructor(dot: Value) {
    this.bindings = [{ name: '$', value: dot }];
  }

  /** The number of variables. `release` takes it to drop those that were declared since. */
  get size(): number {
    return this.bindings.length;
  }

  release(size: number): void {
    while (this.bindings.length > size) this.bindings.pop();
  }

  declare(name: string, value: Value): void {
    this.bindings.push({ name, value });
  }

  find(name: string): Binding | undefined {
    return this.bindings.findLast((binding) => binding.name === name);
  }

  assign(binding: Binding, value: Value): void {
    if (binding.value !== value) this.conditionalChanges?.push(binding);
    binding.value = value;
  }

  visible(): readonly Binding[] {
    return this.bindings;
  }

  /**
   * Runs `work` under an unknown condition. The variables that it assigned are unknown afterwards.
   */
  underUnknownCondition<T>(unknown: Unknown, work: () => T): T {
    const outer = this.conditionalChanges;
    const assigned: Binding[] = (this.conditionalChanges = []);
    const result = work();
    this.conditionalChanges = outer;
    for (const binding of assigned) this.assign(binding, unknown);
    return result;
  }
}

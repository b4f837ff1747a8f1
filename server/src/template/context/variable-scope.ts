import type { Unknown } from '../unknown';
import type { Value } from '../values';

interface Binding {
  readonly name: string;
  value: Value;
}

/** The variables of one template or definition while it runs. */
export class VariableScope {
  private readonly bindings: Binding[];
  /** Those assigned under the innermost unknown condition. */
  private conditionalChanges: Binding[] | undefined;

  constructor(dot: Value) {
    this.bindings = [{ name: '$', value: dot }];
  }

  /** A mark for `release`. */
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
    for (let index = this.bindings.length - 1; index >= 0; index--) {
      if (this.bindings[index]?.name === name) return this.bindings[index];
    }
    return undefined;
  }

  assign(binding: Binding, value: Value): void {
    if (binding.value !== value) this.conditionalChanges?.push(binding);
    binding.value = value;
  }

  visible(): readonly Binding[] {
    return this.bindings;
  }

  /** Runs what helmfile may not run. What it assigned is unknown afterwards. */
  underUnknownCondition<T>(unknown: Unknown, work: () => T): T {
    const outer = this.conditionalChanges;
    const assigned: Binding[] = (this.conditionalChanges = []);
    const result = work();
    this.conditionalChanges = outer;
    for (const binding of assigned) this.assign(binding, unknown);
    return result;
  }
}

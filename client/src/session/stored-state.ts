import type { Memento } from 'vscode';

/** One thing that is remembered for the workspace. */
export interface Slot<Value> {
  get(): Value;
  set(value: Value): Promise<void>;
}

interface Stored<Value> {
  version: number;
  value: Value;
}

/** What is remembered for the workspace. It is written to disk, so it never holds a secret. */
export class StoredState {
  constructor(private readonly memento: Pick<Memento, 'get' | 'update'>) {}

  /** Raise `version` when the value's shape changes: one of another version reads as `initial`. */
  slot<Value>(key: string, version: number, initial: Value): Slot<Value> {
    return {
      get: () => {
        const stored = this.memento.get<Stored<Value> | null>(key);
        return stored?.version === version ? stored.value : initial;
      },
      set: async (value) => this.memento.update(key, { version, value }),
    };
  }
}

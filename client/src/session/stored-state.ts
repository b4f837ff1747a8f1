// What is remembered for a workspace. The editor writes it to disk, so it never holds a secret.
import type { Memento } from 'vscode';
import type { KnownServers } from '../plan/model/host';
import type { LeftBehind } from '../recovery/leftovers';

/**
 * Every slot, by its key. A slot's version is one more than its number of migrations, so the only
 * way to a new version is to append the function that converts the value of the version before.
 */
const slots = {
  /** Whether the user has allowed contact with clusters. */
  connected: format(false),
  /** The picked environment, by entry file. */
  environments: format<Record<string, string>>({}),
  /** Whether the workspace had an entry file when it was last open, so that it starts at once. */
  hadEntries: format(false),
  tree: format<TreeChoices>({ selectors: [], onlyAttention: false, grouping: { by: 'file' } }),
  'graph.zoom': format(1),
  'charts.fetching': format<ChartFetching>('unasked'),
  'runs.servers': format<KnownServers>({}),
  'runs.unfinished': format<UnfinishedRun[]>([]),
  'runs.leftovers': format<LeftBehind[]>([], (lists) =>
    (lists as object[]).map((list) => ({ ...list, dismissed: [], reported: [] })),
  ),
};

/** Whether charts are fetched when a version changes. The user is asked once, and need not answer. */
export type ChartFetching = 'unasked' | 'unanswered' | 'on' | 'off';

/** How the user has filtered and grouped the releases tree. */
export interface TreeChoices {
  selectors: string[];
  onlyAttention: boolean;
  grouping: Grouping;
}

export type Grouping =
  { by: 'file' | 'namespace' | 'context' | 'none' } | { by: 'label'; key: string };

/** A run that had not ended when its window last wrote, so its processes may still be alive. */
export interface UnfinishedRun {
  title: string;
  processes: { group: number; releases: string[] }[];
  /** Where its keeper listens. Unset for a run that had not started, or that an older version started. */
  keeper?: { folder: string; storage: string };
}

/** One remembered value. */
export interface Slot<Value> {
  get(): Value;
  set(value: Value): Promise<void>;
}

type Storage = Pick<Memento, 'get' | 'update'>;
type Values = { [Key in keyof typeof slots]: (typeof slots)[Key]['initial'] };

interface Format<Value> {
  initial: Value;
  /** The first converts a value of version 1 to version 2, the next 2 to 3, and so on. */
  migrations: ((earlier: unknown) => unknown)[];
}

export class StoredState {
  constructor(private readonly storage: Storage) {}

  slot<Key extends keyof Values>(key: Key): Slot<Values[Key]> {
    const formats: { [Each in keyof Values]: Format<Values[Each]> } = slots;
    return openSlot(this.storage, key, formats[key]);
  }
}

export function format<Value>(
  initial: Value,
  ...migrations: Format<Value>['migrations']
): Format<Value> {
  return { initial, migrations };
}

/**
 * An older value is migrated as it is read. A newer one, which is what a downgrade finds, cannot
 * be understood and is left as it is: this version then keeps its own under `KEY@VERSION`.
 */
export function openSlot<Value>(
  storage: Storage,
  key: string,
  { initial, migrations }: Format<Value>,
): Slot<Value> {
  const version = migrations.length + 1;
  const read = (name: string) => storage.get<{ version: number; value: unknown } | null>(name);
  const ownKey = () => ((read(key)?.version ?? 0) > version ? `${key}@${version}` : key);
  return {
    get() {
      const stored = read(ownKey());
      if (!stored?.version) return initial;
      const pending = migrations.slice(stored.version - 1);
      return pending.reduce((value, migrate) => migrate(value), stored.value) as Value;
    },
    set: async (value) => storage.update(ownKey(), { version, value }),
  };
}

// Records the changes that `set`, `merge` and the like make to maps during a render.
import type { Unknown } from '../unknown';
import { UnknownEntry, OpenMap, type Value, type ValueMap } from '../values';

/** The data of a render is shared with other renders, so changes to it are undone afterwards. */
export class Mutations {
  private readonly own = new WeakSet<ValueMap>();
  private readonly undoes: (() => void)[] = [];
  /** The entries changed under the innermost unknown condition. */
  private conditionalChanges: [ValueMap, string][] | undefined;

  get changedData(): boolean {
    return this.undoes.length > 0;
  }

  /** Notes a map as made by this render, and so no part of its data. */
  adopt<T extends ValueMap>(map: T): T {
    this.own.add(map);
    return map;
  }

  /** `undefined` removes the key. */
  set(map: ValueMap, key: string, value: Value | undefined): void {
    const before = map.get(key);
    if (before === value) return;
    if (!this.own.has(map)) this.undoes.push(() => assign(map, key, before));
    this.conditionalChanges?.push([map, key]);
    assign(map, key, value);
  }

  /** Gives a map an unknown layer. Variables hold the map itself, so it must change in place. */
  open(map: ValueMap, unknown: Unknown): void {
    if (map instanceof OpenMap) return;
    const prototype = Object.getPrototypeOf(map) as object;
    if (!this.own.has(map)) {
      this.undoes.push(() => {
        Reflect.deleteProperty(Object.setPrototypeOf(map, prototype) as object, 'unknown');
      });
    }
    Object.assign(Object.setPrototypeOf(map, OpenMap.prototype) as object, { unknown });
  }

  /** Runs `work` under an unknown condition. The entries that it changed are unknown afterwards. */
  underUnknownCondition<T>(unknown: Unknown, work: () => T): T {
    const outer = this.conditionalChanges;
    const changed: [ValueMap, string][] = (this.conditionalChanges = []);
    const result = work();
    this.conditionalChanges = outer;
    for (const [map, key] of changed) this.set(map, key, new UnknownEntry(unknown));
    return result;
  }

  undo(): void {
    for (const undo of this.undoes.toReversed()) undo();
  }
}

function assign(map: ValueMap, key: string, value: Value | undefined): void {
  if (value === undefined) map.delete(key);
  else map.set(key, value);
}

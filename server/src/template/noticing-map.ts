// A map that is told before anything of it is read, whichever function reads it.
import type { Value, ValueMap } from './values';

/** Stands for the size of a map, or for all its keys. */
export const everyKey = Symbol('every key');

export abstract class NoticingMap extends Map<string, Value> {
  protected abstract willRead(key: string | typeof everyKey): void;

  override get(key: string) {
    this.willRead(key);
    return super.get(key);
  }

  override has(key: string) {
    this.willRead(key);
    return super.has(key);
  }

  override get size() {
    this.willRead(everyKey);
    return super.size;
  }

  override keys() {
    this.willRead(everyKey);
    return super.keys();
  }

  override values() {
    this.willRead(everyKey);
    return super.values();
  }

  override entries() {
    this.willRead(everyKey);
    return super.entries();
  }

  override forEach(visit: Parameters<ValueMap['forEach']>[0]) {
    this.willRead(everyKey);
    super.forEach(visit);
  }

  override [Symbol.iterator]() {
    return this.entries();
  }
}

// Tracks which values of a render must never be shown.
import { secrecyBelow } from '../../../../common/src/secrets';
import { spend } from '../budget';
import type { TemplateHost } from '../host';
import { Unknown } from '../unknown';
import { GoObject, Int64, type Value, type ValueMap } from '../values';

type KeyTest = (key: string | number) => boolean;

/** `auth` holds secrets, but `auth.enabled` and `auth.existingSecret` are none. */
const isHarmlessBelowSecret: KeyTest = (key) => secrecyBelow('secret', key) !== 'secret';

/**
 * The scalars of a render that derive from OS variables or secrets. They are recognised by their
 * content, so they stay marked through any variable, list or map. A value that merely reads the
 * same is masked too.
 */
export class Sensitivity {
  private readonly scalars = new Set<Value>();
  private readonly scanned = new WeakSet<object>();

  constructor(private readonly host: TemplateHost) {}

  mark(value: Value, isSkipped?: KeyTest): void {
    spend(10);
    const add = (scalar: Value) => {
      if (scalar !== '' && scalar !== null && typeof scalar !== 'boolean') this.scalars.add(scalar);
      return false;
    };
    this.walk(value, new Set(), add, isSkipped);
  }

  /** Asks the host about an entry that is being read. */
  noteRead(map: ReadonlyMap<string, Value>, key: string, value: Value): void {
    if (this.host.isSensitive?.(map as ValueMap, key)) this.mark(value, isHarmlessBelowSecret);
  }

  /** Asks the host about every entry of a value that is about to be copied or printed. */
  scanEntries(value: Value): void {
    if (!this.host.isSensitive) return;
    const items = childrenOf(value);
    if (!items || this.scanned.has(items)) return;
    this.scanned.add(items);
    if ('has' in items) for (const [key, item] of items) this.noteRead(items, key, item);
    for (const item of items.values() as Iterable<Value>) this.scanEntries(item);
  }

  holds(value: Value): boolean {
    if (typeof value !== 'object') return this.scalars.size > 0 && this.scalars.has(value);
    this.scanEntries(value);
    return (
      this.scalars.size > 0 && this.walk(value, new Set(), (scalar) => this.scalars.has(scalar))
    );
  }

  /**
   * As `holds`, but it leaves out the entries that the host knows to be sensitive, and so can mask
   * one by one.
   */
  holdsBeyondHost(value: Value, seen = new Set<Value>()): boolean {
    const items = childrenOf(value);
    if (!items) return this.holds(value);
    if (this.scalars.size === 0 || seen.has(value)) return false;
    seen.add(value);
    for (const [key, item] of items.entries() as Iterable<[string | number, Value]>) {
      if (value instanceof Map && this.host.isSensitive?.(value, String(key))) continue;
      if (this.holdsBeyondHost(item, seen)) return true;
    }
    return false;
  }

  /** Masks those of `values` that are sensitive, wherever a message quotes them. */
  mask(message: string, values: readonly Value[]): string {
    return values.reduce<string>(
      (text, value) =>
        typeof value === 'string' && this.holds(value) ? text.replaceAll(value, '***') : text,
      message,
    );
  }

  /**
   * Visits the scalars of a value until `found` gives true, and leaves out the keys that
   * `isSkipped` names.
   */
  private walk(
    value: Value,
    seen: Set<object>,
    found: (scalar: Value) => boolean,
    isSkipped?: KeyTest,
  ): boolean {
    if (value instanceof Unknown) return false;
    const items = childrenOf(value);
    if (!items) return found(value instanceof Int64 ? value.value : value);
    if (seen.has(items)) return false;
    seen.add(items);
    for (const [key, item] of items.entries() as Iterable<[string | number, Value]>) {
      spend(0.25);
      if (!isSkipped?.(key) && this.walk(item, seen, found, isSkipped)) return true;
    }
    return false;
  }
}

function childrenOf(value: Value): readonly Value[] | ReadonlyMap<string, Value> | undefined {
  if (Array.isArray(value) || value instanceof Map) return value;
  return value instanceof GoObject && value.fields.size > 0 ? value.fields : undefined;
}

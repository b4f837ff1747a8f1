// The two values of `mergeStrategy`, which say how the items of one `values` list are merged.
import type { ValueMap } from '../../template';
import type { Reader } from '../sources/reader';
import { copyEntries, layer, noValues, override, overrideAll } from '../values/merge';

/** Later items win, and none sees another. */
export class OverrideStack {
  private readonly layers: ValueMap[] = [];

  constructor(private readonly reader: Reader) {}

  add(values: ValueMap): void {
    this.layers.push(values);
  }

  /** The `.Values` of the next file, given those of the scope. */
  seenByFile(values: ValueMap): ValueMap {
    return values;
  }

  merged(): ValueMap {
    return this.reader.step('override', this.layers, () => overrideAll(this.layers));
  }
}

/** Earlier items win, and a file sees those before it, beneath the values of the scope. */
export class FallbackStack {
  private items = noValues;

  constructor(private readonly reader: Reader) {}

  add(values: ValueMap): void {
    this.items = layer(values, this.items);
  }

  /**
   * helmfile merges the scope's values and the earlier items in place, so the scope's values also
   * end up in the maps of those items.
   */
  seenByFile(values: ValueMap): ValueMap {
    const { items } = this;
    const { seen, changed } = this.reader.step('fallback', [values, items], () => {
      const present = copyEntries(items, (value) => (value === null ? undefined : value));
      const seen = override(present, values);
      const changed = copyEntries(items, (value, key) => {
        const merged = seen.get(key);
        return value instanceof Map && merged instanceof Map ? merged : value;
      });
      return { seen, changed };
    });
    this.items = changed;
    return seen;
  }

  merged(): ValueMap {
    return this.items;
  }
}

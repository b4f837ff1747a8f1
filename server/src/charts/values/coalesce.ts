// Lays a chart's own values under those that it is given, as Helm does, down through its subcharts.
import { override } from '../../state';
import { mapLike, OpenMap, Unknown, type Value, type ValueMap } from '../../template';
import { ChartError } from '../model/chart';
import { helmHas } from '../model/helm-versions';

/** What coalescing needs of a chart. */
export interface ValuesTree {
  readonly name: string;
  readonly values: ValueMap;
  readonly children: readonly ValuesTree[];
}

export class Coalescer {
  private readonly removesEveryNull: boolean;
  private readonly keepsNullOverNull: boolean;
  private readonly dropsDefaultNulls: boolean;

  constructor(helmVersion: string) {
    this.removesEveryNull = helmHas(helmVersion, 'removesEveryNull');
    this.keepsNullOverNull = helmHas(helmVersion, 'keepsNullOverNull');
    this.dropsDefaultNulls = helmHas(helmVersion, 'dropsDefaultNulls');
  }

  /** A new tree of values. A null in `given` removes its key, unless `keepsNulls` is set. */
  valuesOf(chart: ValuesTree, given: ValueMap, keepsNulls = false): ValueMap {
    return this.fillChart(chart, copyOf(given), keepsNulls);
  }

  /** Gives `upper` what it lacks of `lower`, at every depth. */
  fill(upper: ValueMap, lower: ValueMap, keepsNulls: boolean): ValueMap {
    for (const [key, value] of lower) {
      const own = upper.get(key);
      if (own === undefined) upper.set(key, beneath(upper, key, value));
      else if (own instanceof Map && value instanceof Map) this.fill(own, value, keepsNulls);
      else if (own === null && !keepsNulls && !(this.keepsNullOverNull && value === null))
        upper.delete(key);
    }
    if (!keepsNulls && this.removesEveryNull) {
      for (const [key, value] of upper) if (value === null && !lower.has(key)) upper.delete(key);
    }
    return upper;
  }

  private fillChart(
    chart: ValuesTree,
    values: ValueMap,
    keepsNulls: boolean,
    above: readonly string[] = [],
  ): ValueMap {
    const dropsNulls = this.dropsDefaultNulls && !keepsNulls;
    for (const [key, value] of chart.values) {
      const own = values.get(key);
      if (own === undefined) {
        if (value !== null || !dropsNulls)
          values.set(key, beneath(values, key, copyOf(value, dropsNulls)));
      } else if (own === null) {
        if (!keepsNulls) values.delete(key);
      } else if (own instanceof Map && value instanceof Map) {
        // A null for a subchart must last until that chart's own values are laid under it.
        const isForChild = chart.children.some(({ name }) => name === key);
        this.fill(own, copyOf(value, dropsNulls && !isForChild), keepsNulls || isForChild);
      }
    }
    for (const child of chart.children) {
      const given = values.has(child.name)
        ? values.get(child.name)
        : beneath(values, child.name, new Map());
      const path = [...above, child.name];
      const own = given instanceof Unknown ? new OpenMap(given) : given;
      if (!(own instanceof Map))
        throw new ChartError(`The values for the subchart ${child.name} must be a map.`, { path });
      this.passGlobals(values, own);
      values.set(child.name, this.fillChart(child, own, keepsNulls, path));
    }
    return values;
  }

  private passGlobals(parent: ValueMap, child: ValueMap): void {
    const [given, own] = [parent, child].map((values) =>
      values.has('global') ? values.get('global') : beneath(values, 'global', new Map()),
    );
    if (given instanceof Unknown) child.set('global', given);
    if (!(given instanceof Map) || !(own instanceof Map)) return;
    const globals = given instanceof OpenMap ? new OpenMap(given.unknown, own) : own;
    for (const [key, value] of given) {
      const earlier = globals.get(key);
      // Helm leaves a map as it is where the parent has a scalar, and the other way round.
      if (earlier !== undefined && earlier instanceof Map !== value instanceof Map) continue;
      if (!(value instanceof Map)) globals.set(key, value);
      else
        globals.set(
          key,
          this.fill(
            shallowCopyOf(value),
            earlier instanceof Map ? earlier : new Map<string, Value>(),
            true,
          ),
        );
    }
    child.set('global', globals);
  }
}

/** What is seen of a lower value through a map that may have keys which we cannot see. */
function beneath(upper: ValueMap, key: string, value: Value): Value {
  if (!(upper instanceof OpenMap)) return value;
  return override(new Map([[key, value]]), new OpenMap(upper.unknown)).get(key) ?? null;
}

/** With `dropsNulls`, maps lose their nulls, but not those inside a list. */
export function copyOf<T extends Value>(value: T, dropsNulls = false): T {
  if (Array.isArray(value)) return value.map((item) => copyOf(item)) as T;
  if (!(value instanceof Map)) return value;
  const map: ValueMap = value;
  const copy = mapLike(map);
  map.forEach((item, key) => {
    if (item !== null || !dropsNulls) copy.set(key, copyOf(item, dropsNulls));
  });
  return copy as T;
}

function shallowCopyOf(map: ValueMap): ValueMap {
  return map instanceof OpenMap ? new OpenMap(map.unknown, map) : new Map(map);
}

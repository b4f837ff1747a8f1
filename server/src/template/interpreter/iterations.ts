// Lists what a `range` goes through.
import type { Pipeline } from '../ast';
import { spend } from '../budget';
import type { RenderContext } from '../context/render-context';
import type { Unknown } from '../unknown';
import {
  describeType,
  Int64,
  integerOf,
  OpenMap,
  sortedKeys,
  unknownOf,
  type Value,
} from '../values';

export interface Iterations {
  readonly known: Iterable<readonly [key: Value, item: Value]>;
  /** Why there may be any number of further iterations. */
  readonly more?: Unknown | undefined;
}

/** What `range` goes through for the value of its pipeline. */
export function iterationsOf(value: Value, pipeline: Pipeline, context: RenderContext): Iterations {
  if (value === null || unknownOf(value)) return { known: [], more: unknownOf(value) };
  if (Array.isArray(value)) return { known: numbered(value) };
  if (value instanceof Map) {
    spend(value.size);
    const known = sortedKeys(value).map(
      (key) => [key, context.read(value, key, pipeline) ?? null] as const,
    );
    return { known, more: value instanceof OpenMap ? value.unknown : undefined };
  }
  const count = integerOf(value);
  if (count !== undefined && pipeline.variables.length < 2) return { known: countTo(count, value) };
  const message =
    count === undefined
      ? `\`range\` needs a list, a map or an integer, but got ${describeType(value)}.`
      : '`range` over an integer gives one variable, not two.';
  return { known: [], more: context.fail(pipeline, message, () => ({ kind: 'execution' })) };
}

function* numbered(items: Value[]): Iterations['known'] {
  for (const [index, item] of items.entries()) yield [BigInt(index), item];
}

/** Counts from 0. The numbers have the Go type of `model`. */
function* countTo(count: bigint, model: Value): Iterations['known'] {
  for (let index = 0n; index < count; index++)
    yield [index, model instanceof Int64 ? new Int64(index, model.type) : index];
}

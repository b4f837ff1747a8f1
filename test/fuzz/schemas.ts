// Generates a JSON schema and values over the same few keys, so that the two often meet.
import type { Random } from './random';

const KEYS = ['a', 'b', 'c'];
const SCALARS = [null, true, false, 0, 1, 2, -3, 1.5, 100, '', 'a', 'ab', '1', 'é😀', 'a b'];
const TYPES = ['string', 'integer', 'number', 'boolean', 'object', 'array', 'null'];
const PATTERNS = ['^a', 'b$', '^[0-9]+$', '^(a+)+$', '\\s', '^\\pL+$', '(?i)A'];

/** Helm has these built in. It would fetch any other, so none is ever mutated. */
export const DRAFTS = [
  'http://json-schema.org/draft-07/schema#',
  'https://json-schema.org/draft/2019-09/schema',
  'https://json-schema.org/draft/2020-12/schema',
];

export function values(random: Random, depth = 2): object {
  const keys = KEYS.filter(() => random.chance(60));
  return Object.fromEntries(keys.map((key) => [key, value(random, depth)]));
}

function value(random: Random, depth: number): unknown {
  if (depth === 0 || random.chance(55)) return random.pick(SCALARS);
  return random.chance(60)
    ? values(random, depth - 1)
    : random.several(0, 3, () => value(random, depth - 1));
}

export function schema(random: Random): object {
  const properties = Object.fromEntries(KEYS.map((key) => [key, part(random, 2)]));
  const definitions = { shared: part(random, 1, false) };
  return { ...(random.chance(30) && keyword(random, 1, true)), properties, definitions };
}

function part(random: Random, depth: number, mayRefer = true): unknown {
  if (random.chance(40)) return random.chance(95) ? {} : false;
  return Object.assign({}, ...random.several(1, 2, () => keyword(random, depth, mayRefer)));
}

function keyword(random: Random, depth: number, mayRefer: boolean): object {
  const inner = () => part(random, depth - 1, mayRefer);
  const some = <T>(items: readonly T[]) => [
    ...new Set(random.several(1, 3, () => random.pick(items))),
  ];
  const plain = [
    () => ({ type: random.pick(TYPES) }),
    () => ({ type: some(TYPES) }),
    () => ({ enum: some(SCALARS) }),
    () => ({ const: random.pick(SCALARS) }),
    () => ({ required: some(KEYS) }),
    () => ({ pattern: random.pick(PATTERNS) }),
    () => ({
      [random.pick(['minimum', 'exclusiveMaximum', 'multipleOf'])]: random.pick([1, 2, 0.5]),
    }),
    () => ({
      [random.pick(['min', 'max']) + random.pick(['Length', 'Items', 'Properties'])]:
        random.below(3),
    }),
    () => ({ uniqueItems: true }),
    () => ({ dependencies: { [random.pick(KEYS)]: some(KEYS) } }),
    () => (mayRefer ? { $ref: '#/definitions/shared' } : {}),
  ];
  const nested = [
    () => ({ properties: { [random.pick(KEYS)]: inner() }, additionalProperties: inner() }),
    () => ({ patternProperties: { [random.pick(PATTERNS)]: inner() } }),
    () => ({ [random.pick(['items', 'contains', 'not', 'propertyNames'])]: inner() }),
    () => ({ [random.pick(['anyOf', 'oneOf', 'allOf'])]: random.several(1, 3, inner) }),
    () => ({ if: inner(), then: inner(), else: inner() }),
    () => ({ unevaluatedProperties: inner() }),
  ];
  return random.pick(depth > 0 && random.chance(50) ? nested : plain)();
}

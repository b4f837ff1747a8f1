import { Ajv2020 } from 'ajv/dist/2020';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mayBePruned, pruned } from '../../../server/src/charts/values/schema-pruning';

const key = fc.constantFrom('a', 'b', 'title');
const type = fc.constantFrom('string', 'integer', 'number', 'object', 'array', 'null', 'boolean');
const { schema, value } = fc.letrec((tie) => {
  const inner = fc.oneof(
    { maxDepth: 2 },
    fc.boolean(),
    fc.constant({ $ref: '#/$defs/small' }),
    tie('schema'),
  );
  return {
    schema: fc.record(
      {
        type: fc.oneof(type, fc.uniqueArray(type, { minLength: 2, maxLength: 5 })),
        description: fc.constant('x'),
        properties: fc.dictionary(key, inner),
        additionalProperties: inner,
        items: inner,
        anyOf: fc.array(inner, { minLength: 1, maxLength: 2 }),
        minimum: fc.constantFrom(1, 2),
        required: fc.uniqueArray(key, { maxLength: 1 }),
      },
      { requiredKeys: [] },
    ),
    value: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(1, 1.5, 'a', true, null),
      fc.dictionary(key, tie('value')),
      fc.array(tie('value'), { maxLength: 2 }),
    ),
  };
});

const ajv = new Ajv2020({ allErrors: true, strict: false, ownProperties: true });
const errorsOf = (one, data) =>
  ajv.validate(one, data)
    ? []
    : ajv.errors.map(({ instancePath, message }) => `${instancePath} ${message}`).sort();

/** Some of the schemas must be cut away whole, or the comparison would prove nothing. */
function expectSameErrors(schemas, numRuns) {
  let gone = 0;
  const property = fc.property(schemas, value, (whole, data) => {
    const left = pruned(whole, data);
    gone += Number(left === true);
    expect(errorsOf(left, data)).toEqual(errorsOf(whole, data));
  });
  fc.assert(property, { seed: 5, numRuns });
  expect(gone).toBeGreaterThan(10);
}

test('what is left of a schema gives the same errors', () => {
  const $defs = { small: { type: ['number', 'object'], maximum: 1 } };
  expectSameErrors(
    schema.map((rest) => ({ ...rest, $defs })),
    250,
  );
});

test('alternatives and constants are cut only where they pass', () => {
  const small = fc.record({ type, const: fc.constantFrom(1, 'a', null) }, { requiredKeys: [] });
  const schemas = fc
    .tuple(fc.constantFrom('oneOf', 'allOf'), fc.array(small, { minLength: 1, maxLength: 3 }))
    .map(([keyword, parts]) => ({ [keyword]: parts, sliderUnit: 'Gi' }));
  expectSameErrors(schemas, 400);
});

test('no keyword that can refuse a value is taken for a remark', () => {
  const remarks = ['$comment', 'format', 'id', 'nullable', '$dynamicAnchor', '$recursiveAnchor'];
  const keywords = Object.keys(ajv.RULES.all).filter((name) => !remarks.includes(name));
  expect(keywords).toContain('unevaluatedItems');
  const kept = (name) => name in pruned({ [name]: {}, multipleOf: 2 }, 1);
  expect(keywords.filter((name) => !kept(name))).toEqual([]);
});

test('a schema that refers to its own properties is left whole', () => {
  expect(
    ['#/$defs/a', '#/properties/a', '#'].map(($ref) => mayBePruned(JSON.stringify({ $ref }))),
  ).toEqual([true, false, false]);
});

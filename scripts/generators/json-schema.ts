import {
  pathsOrMaps,
  stateShape,
  type Key,
  type RecordShape,
  type Shape,
} from '../../server/src/state/schema';
import { boolWords } from '../../server/src/yaml';

export const path = 'schema/helmfile.schema.json';

type Schema = Record<string, unknown>;

export function generate(): string {
  const definitions: Record<string, Schema> = {};
  const root = describeRecord(stateShape, definitions);
  return JSON.stringify(
    {
      $schema: 'http://json-schema.org/draft-07/schema#',
      title: 'helmfile state file',
      description: 'One part of a helmfile.yaml, with the keys and types that helmfile parses.',
      ...root,
      definitions,
    },
    undefined,
    2,
  );
}

/** A null counts as absent everywhere, and a string field takes any scalar. */
const SCALAR = ['string', 'number', 'boolean', 'null'];

function describe(shape: Shape, definitions: Record<string, Schema>): Schema {
  switch (shape.kind) {
    case 'any':
      return {};
    case 'string':
      // helmfile parses any word here, so the choices are offered rather than enforced.
      return { type: SCALAR, examples: shape.values };
    case 'bool':
      definitions.boolean ??= {
        anyOf: [{ type: ['boolean', 'null'] }, { enum: [...boolWords.keys()], doNotSuggest: true }],
      };
      return { $ref: '#/definitions/boolean' };
    case 'int':
    case 'float':
      return { type: ['number', 'null'] };
    case 'list': {
      const items =
        shape === pathsOrMaps ? { type: ['string', 'object'] } : describe(shape.item, definitions);
      return { type: ['array', 'null'], items };
    }
    case 'map':
      return { type: ['object', 'null'], additionalProperties: describe(shape.value, definitions) };
    case 'record':
      definitions[shape.name] ??= describeRecord(shape, definitions);
      return { $ref: `#/definitions/${shape.name}` };
    case 'either':
      return { anyOf: shape.options.map((option) => describe(option, definitions)) };
  }
}

function describeRecord({ keys }: RecordShape, definitions: Record<string, Schema>): Schema {
  const properties = [...keys].map(([name, key]) => [name, describeKey(key, definitions)] as const);
  return {
    type: ['object', 'null'],
    additionalProperties: false,
    properties: Object.fromEntries(properties),
  };
}

function describeKey(key: Key, definitions: Record<string, Schema>): Schema {
  const schema = describe(key.shape, definitions);
  return {
    description: key.description + (key.since ? ` Since helmfile ${key.since}.` : ''),
    // Draft 7 ignores whatever stands beside a `$ref`.
    ...('$ref' in schema ? { allOf: [schema] } : schema),
    default: key.default,
    doNotSuggest: key.hidden,
  };
}

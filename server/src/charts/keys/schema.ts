// Reads the keys of a chart's values from its JSON Schema.
import type { KeyPath } from '../../state/schema';
import { TextCache } from '../../template';

export interface ChartKey {
  readonly name: string;
  /** The description is plain text, not Markdown. */
  readonly description?: string | undefined;
  readonly type?: string | undefined;
  readonly choices?: readonly string[] | undefined;
  /** Set where the key's value is a map or a list, which goes on the lines below it. */
  readonly holds?: 'map' | 'list' | undefined;
  /** The way through the schema's JSON to the object that has this key. */
  readonly within?: () => KeyPath | undefined;
}

const parsed = new TextCache<unknown>();

type Schema = Readonly<Record<string, unknown>>;

/** The properties that a JSON Schema gives the object at `path`. None where it is not JSON. */
export function schemaProperties(json: string | undefined, path: KeyPath): ChartKey[] {
  const root = parsed.get(json ?? '', () => parse(json));
  const expand = (schemas: unknown[]) => alternatives(root, schemas);
  const owners = path.reduce(
    (schemas, step) =>
      expand(
        schemas.map((schema) =>
          typeof step === 'number'
            ? schema.items
            : (own(schema.properties, step) ?? schema.additionalProperties),
        ),
      ),
    expand([root]),
  );
  return owners
    .map(({ properties }) => properties)
    .filter(isSchema)
    .flatMap((properties) =>
      Object.entries(properties).flatMap(([name, property]) => [
        { name, within: () => wayTo(properties, root) },
        ...expand([property]).map((one) => keyOf(name, one)),
      ]),
    );
}

/** Searches breadth first, so that no depth of nesting can overflow the stack. */
function wayTo(target: object, root: unknown): KeyPath | undefined {
  const queue: [unknown, KeyPath][] = [[root, []]];
  for (const [value, way] of queue) {
    if (value === target) return way;
    for (const [key, inner] of Object.entries(value ?? {}))
      if (typeof inner === 'object') queue.push([inner, [...way, key]]);
  }
  return undefined;
}

function keyOf(name: string, schema: Schema): ChartKey {
  const types = [schema.type].flat().filter((type) => typeof type === 'string');
  const description = schema.description ?? schema.title;
  const choices = Array.isArray(schema.enum) ? schema.enum.flatMap((v) => scalarText(v) ?? []) : [];
  if (types.includes('boolean') && choices.length === 0) choices.push('true', 'false');
  const isMap = types.includes('object') || isSchema(schema.properties);
  return {
    name,
    description: typeof description === 'string' ? description : undefined,
    type: types.join(' or ') || undefined,
    choices: choices.length > 0 ? choices : undefined,
    holds: isMap ? 'map' : types.includes('array') ? 'list' : undefined,
  };
}

/** Expands each schema with those that it refers to within the file, and those that it combines. */
function alternatives(root: unknown, schemas: unknown[]): Schema[] {
  // A set is iterated as it grows, and takes no schema twice, so a cycle ends.
  const found = new Set(schemas.filter(isSchema));
  for (const { $ref, allOf, anyOf, oneOf, then, else: otherwise } of found) {
    const steps = typeof $ref === 'string' && $ref.startsWith('#') ? $ref.split('/') : undefined;
    const target = steps
      ?.slice(1)
      .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'))
      .reduce(own, root);
    for (const next of [target, allOf, anyOf, oneOf, then, otherwise].flat())
      if (isSchema(next)) found.add(next);
  }
  return [...found];
}

function parse(json = ''): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return null;
  }
}

function scalarText(value: unknown): string | undefined {
  if (typeof value === 'string') return value;
  return typeof value === 'number' || typeof value === 'boolean' ? String(value) : undefined;
}

function own(object: unknown, key: string): unknown {
  return isSchema(object) && Object.hasOwn(object, key) ? object[key] : undefined;
}

function isSchema(value: unknown): value is Schema {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

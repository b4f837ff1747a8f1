// Cuts from a schema the parts that given values plainly satisfy. Most of a chart's schema only names
// the type of each key, and ajv takes far longer to compile that than we take to look.

type Schema = Readonly<Record<string, unknown>>;

const annotation =
  /^(description|title|default|examples?|deprecated|nullable|format|\$comment|\$defs|definitions|\$id|\$schema|x-.*|form|render|hidden)$/;

/** A reference to anywhere but the definitions may lead into a part that is cut. */
export function mayBePruned(json: string): boolean {
  return !/"\$(ref|dynamicRef|recursiveRef)"\s*:\s*"(?!#\/(\$defs|definitions)\/)/.test(json);
}

/** A schema that gives the same errors for this value. It is `true` where there are none for certain. */
export function pruned(schema: unknown, value: unknown): unknown {
  const left = prune(schema, value, { root: schema, references: 0 });
  // The definitions are no constraint, but what is left may refer to them.
  return isObject(left) && isObject(schema) && JSON.stringify(left).includes('"$ref"')
    ? { ...left, $defs: schema.$defs, definitions: schema.definitions }
    : left;
}

interface Scope {
  readonly root: unknown;
  /** How many references have been followed, which ends a cycle of them. */
  references: number;
}

const mostReferences = 500;

function prune(schema: unknown, value: unknown, scope: Scope): unknown {
  if (!isObject(schema)) return schema;
  const kept = Object.entries(schema).filter(([keyword]) => !annotation.test(keyword));
  const rest = Object.fromEntries(kept);
  if (isObject(schema.properties)) {
    const isClosed = 'additionalProperties' in schema || 'unevaluatedProperties' in schema;
    const present = Object.entries(schema.properties).filter(
      ([key]) => isObject(value) && Object.hasOwn(value, key),
    );
    const inner = present.map(
      ([key, one]) => [key, prune(one, (value as Schema)[key], scope)] as const,
    );
    rest.properties = Object.fromEntries(inner.filter(([, one]) => isClosed || one !== true));
  }
  return Object.keys(rest).every((keyword) => isSatisfied(keyword, rest, value, scope)) || rest;
}

function isSatisfied(keyword: string, schema: Schema, value: unknown, scope: Scope): boolean {
  const given = schema[keyword];
  const keys = isObject(value) ? Object.keys(value) : [];
  const fits = (inner: unknown, item = value) => prune(inner, item, scope) === true;
  switch (keyword) {
    case 'type':
      return [given]
        .flat()
        .some((type) => type === typeOf(value) || (type === 'integer' && Number.isInteger(value)));
    case 'enum':
      return Array.isArray(given) && given.includes(value);
    case 'required':
      return Array.isArray(given) && given.every((key: unknown) => keys.includes(String(key)));
    case 'properties':
      return isObject(given) && Object.values(given).every((one) => one === true);
    case 'additionalProperties': {
      const isNamed = (key: string) =>
        isObject(schema.properties) && Object.hasOwn(schema.properties, key);
      return keys.every((key) => isNamed(key) || fits(given, (value as Schema)[key]));
    }
    case 'items':
      return !Array.isArray(value) || value.every((item) => fits(given, item));
    case 'anyOf':
      return Array.isArray(given) && given.some((one) => fits(one));
    case 'minimum':
      return typeof value !== 'number' || (typeof given === 'number' && value >= given);
    case 'maximum':
      return typeof value !== 'number' || (typeof given === 'number' && value <= given);
    case '$ref': {
      const inside = (found: unknown, step: string) =>
        isObject(found) && Object.hasOwn(found, step) ? found[step] : undefined;
      return (
        scope.references++ < mostReferences &&
        fits(String(given).split('/').slice(1).reduce(inside, scope.root))
      );
    }
    default:
      return false;
  }
}

function typeOf(value: unknown): string {
  return value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
}

function isObject(value: unknown): value is Schema {
  return typeOf(value) === 'object';
}

// Cuts from a schema the parts that given values plainly satisfy. Most of a chart's schema only names
// the type of each key, and ajv takes far longer to compile that than we take to look.

type Schema = Readonly<Record<string, unknown>>;

const annotation =
  /^(description|title|default|examples?|deprecated|nullable|format|\$comment|\$schema|x-.*|form|render|hidden)$/;

/** A reference to anywhere but the definitions may lead into a part that is cut. */
export function mayBePruned(json: string): boolean {
  return !/"\$(ref|dynamicRef|recursiveRef)"\s*:\s*"(?!#\/(\$defs|definitions)\/)/.test(json);
}

/** A schema that gives the same errors for this value. It is `true` where there are none for certain. */
export function pruned(schema: unknown, value: unknown): unknown {
  if (!isObject(schema)) return schema;
  const kept = Object.entries(schema).filter(([keyword]) => !annotation.test(keyword));
  const rest = Object.fromEntries(kept);
  if (isObject(schema.properties)) {
    const isClosed = 'additionalProperties' in schema || 'unevaluatedProperties' in schema;
    const present = Object.entries(schema.properties).filter(
      ([key]) => isObject(value) && Object.hasOwn(value, key),
    );
    const inner = present.map(([key, one]) => [key, pruned(one, (value as Schema)[key])] as const);
    rest.properties = Object.fromEntries(inner.filter(([, one]) => isClosed || one !== true));
  }
  return Object.keys(rest).every((keyword) => isSatisfied(keyword, rest, value)) || rest;
}

function isSatisfied(keyword: string, schema: Schema, value: unknown): boolean {
  const given = schema[keyword];
  const keys = isObject(value) ? Object.keys(value) : [];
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
    case 'additionalProperties':
      return (
        given === true ||
        keys.every((key) => isObject(schema.properties) && Object.hasOwn(schema.properties, key))
      );
    case 'items':
      return !Array.isArray(value) || value.every((item) => pruned(given, item) === true);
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

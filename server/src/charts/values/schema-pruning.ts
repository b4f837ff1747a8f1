// Cuts from a schema the parts that given values plainly satisfy. Most of a chart's schema only names
// the type of each key, and ajv takes far longer to compile that than we take to look.

type Schema = Readonly<Record<string, unknown>>;

/** The keywords that can refuse a value. A validator passes over all others, such as `description`. */
const constraint =
  /^(type|enum|const|required|pattern|multipleOf|uniqueItems|contains|propertyNames|not|if|then|else|(all|any|one)Of|(min|max|exclusive|dependen)\w+|\w*([iI]tems|[pP]roperties)|\$(ref|\w+Ref))$/;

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
  const kept = Object.entries(schema).filter(([keyword]) => constraint.test(keyword));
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
      return hasType(value, given);
    case 'enum':
      return Array.isArray(given) && given.includes(value);
    case 'const':
      return given === value;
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
    case 'allOf':
      return Array.isArray(given) && given.every((one) => fits(one));
    case 'oneOf': {
      const possible = Array.isArray(given)
        ? given.filter((one) => !wantsOtherType(one, value))
        : [];
      return possible.length === 1 && fits(possible[0]);
    }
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

/** In the oldest drafts, a `type` beside a `$ref` does not count. ajv lets `nullable` widen it. */
function wantsOtherType(schema: unknown, value: unknown): boolean {
  if (!isObject(schema) || '$ref' in schema || 'nullable' in schema) return false;
  return 'type' in schema && !hasType(value, schema.type);
}

function hasType(value: unknown, types: unknown): boolean {
  return [types]
    .flat()
    .some((type) => type === typeOf(value) || (type === 'integer' && Number.isInteger(value)));
}

function typeOf(value: unknown): string {
  return value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
}

function isObject(value: unknown): value is Schema {
  return typeOf(value) === 'object';
}

// Checks values against the `values.schema.json` of a chart and of its subcharts.
import { Ajv, type AnySchemaObject, type ErrorObject, type ValidateFunction } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019';
import { Ajv2020 } from 'ajv/dist/2020';
import { RE2JS } from 're2js';
import { cached } from '../../../../common/src/collections';
import { integerOf, OpenMap, unknownOf, type Value } from '../../template';
import { ChartError, type ChartFile } from '../model/chart';
import type { ChartNode } from './dependencies';

export interface SchemaFault {
  /** From the top of the release's values. */
  readonly path: readonly string[];
  /** A clause that follows the path, such as "must be integer". It quotes no value. */
  readonly problem: string;
}

/** Null for a schema that cannot be applied here, such as one that refers to a remote one. */
const validators = new WeakMap<ChartFile, ValidateFunction | null>();

/** These keywords judge a value by more than its own type and keys, so an unknown below it may sway them. */
const judgesWhole = /^(anyOf|oneOf|not|if|enum|const|contains|uniqueItems)$/;

export function schemaFaults(
  node: ChartNode,
  values: Value,
  path: readonly string[] = [],
): SchemaFault[] {
  if (node.unknownCondition) return [];
  const { schema } = node.chart;
  const validate = schema && cached(validators, schema, () => compile(schema));
  const unknowns: string[] = [];
  const errors = validate ? errorsOf(validate, plainOf(values, '', unknowns)) : [];
  const own = certainAmong(errors, unknowns).map((error) => faultOf(error, path));
  const below = node.children.flatMap((child) => {
    const given = values instanceof Map ? values.get(child.name) : undefined;
    return given === undefined ? [] : schemaFaults(child, given, [...path, child.name]);
  });
  return [...own, ...below];
}

function compile({ bytes, path }: ChartFile): ValidateFunction | null {
  if (bytes.length === 0) return null;
  let parsed: unknown;
  try {
    parsed = JSON.parse(bytes.toString());
  } catch {
    throw new ChartError(`${path} is not valid JSON.`);
  }
  const { $schema: draft, ...schema } = Object(parsed) as AnySchemaObject;
  const isOld = /draft-0\d/.test(String(draft));
  const Validator = isOld ? Ajv : String(draft).includes('2019-09') ? Ajv2019 : Ajv2020;
  const ajv = new Validator({
    allErrors: true,
    strict: false,
    logger: false,
    meta: false,
    validateSchema: false,
    validateFormats: false,
    ownProperties: true,
    inlineRefs: false,
    ignoreKeywordsWithRef: isOld,
    code: { optimize: false, regExp: linearRegExp },
  });
  try {
    // `id` is the oldest draft's name for `$id`, which ajv refuses.
    return ajv.removeKeyword('id').compile(schema);
  } catch {
    return null;
  }
}

function errorsOf(validate: ValidateFunction, values: unknown): ErrorObject[] {
  try {
    return validate(values) ? [] : (validate.errors ?? []);
  } catch (error) {
    // A schema that refers to itself without going deeper overflows the stack.
    if (error instanceof RangeError) return [];
    throw error;
  }
}

/** A chart's pattern must not be able to hang the server, and Go's have this syntax too. */
function linearRegExp(pattern: string) {
  const compiled = RE2JS.compile(pattern);
  return { test: (text: string) => compiled.matcher(text).find(), toString: () => pattern };
}
linearRegExp.code = 'linearRegExp';

/** The value as JSON has it. `unknowns` gets the pointer of each value that is unknown, or whose keys are. */
function plainOf(value: Value, pointer: string, unknowns: string[]): unknown {
  if (unknownOf(value) || value instanceof OpenMap) unknowns.push(pointer);
  const inner = (item: Value, key: string | number) =>
    plainOf(
      item,
      `${pointer}/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`,
      unknowns,
    );
  if (Array.isArray(value)) return value.map(inner);
  if (value instanceof Map)
    return Object.fromEntries([...value].map(([key, item]) => [key, inner(item, key)]));
  const integer = integerOf(value);
  return integer === undefined ? value : Number(integer);
}

function certainAmong(errors: readonly ErrorObject[], unknowns: readonly string[]): ErrorObject[] {
  const isWithin = (pointer: string, outer: string) => `${pointer}/`.startsWith(`${outer}/`);
  const swayed = errors.filter(
    ({ keyword, instancePath }) =>
      judgesWhole.test(keyword) && unknowns.some((one) => isWithin(one, instancePath)),
  );
  return errors.filter(
    ({ instancePath }) =>
      !unknowns.includes(instancePath) &&
      !swayed.some((outer) => isWithin(instancePath, outer.instancePath)),
  );
}

function faultOf(
  { instancePath, message, params }: ErrorObject,
  above: readonly string[],
): SchemaFault {
  const keys = instancePath
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
  const extra: unknown = params.additionalProperty ?? params.unevaluatedProperty;
  if (typeof extra === 'string')
    return { path: [...above, ...keys, extra], problem: 'is not a known key' };
  return { path: [...above, ...keys], problem: message ?? 'is not allowed' };
}

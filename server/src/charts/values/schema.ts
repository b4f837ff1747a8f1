// Checks values against the `values.schema.json` of a chart and of its subcharts.
import { Ajv, type AnySchemaObject, type ErrorObject, type ValidateFunction } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019';
import { Ajv2020 } from 'ajv/dist/2020';
import { RE2JS } from 're2js';
import { cached } from '../../../../common/src/collections';
import { shortened } from '../../../../common/src/wording';
import { TextCache, type Value } from '../../template';
import { ChartError, type ChartFile } from '../model/chart';
import type { ChartNode } from './dependencies';
import { plainOf } from './entries';
import { mayBePruned, pruned } from './schema-pruning';

export interface SchemaFault {
  /** From the top of the release's values. */
  readonly path: readonly string[];
  /** A clause that follows the path, such as "must be integer". It quotes no value. */
  readonly problem: string;
  /** Set where the key itself is what the schema does not allow. */
  readonly isExtra: boolean;
  /** The path of the schema's file. */
  readonly schema: string;
}

interface Validator {
  readonly validate: ValidateFunction;
  /** Set where its remote references were left out. */
  readonly isPartial: boolean;
}

const parsedSchemas = new WeakMap<
  ChartFile,
  { schema: unknown; draft: string; isPrunable: boolean }
>();

/** By the draft and the text of a schema. Null for one that cannot be applied here. */
const validators = new TextCache<Validator | null>();

/** These can fail because too much passes, so they cannot be trusted in a schema with a part left out. */
const failsOnPass = /^(oneOf|not|if|unevaluated\w+)$/;

/** These keywords judge a value by more than its own type and keys, so an unknown below it may sway them. */
const judgesWhole = /^(anyOf|oneOf|not|if|enum|const|contains|uniqueItems)$/;

export function schemaFaults(
  node: ChartNode,
  values: Value,
  path: readonly string[] = [],
): SchemaFault[] {
  if (node.unknownCondition) return [];
  const { schema } = node.chart;
  const unknowns: string[] = [];
  const plain = schema && plainOf(values, unknowns);
  const validator = schema && validatorFor(schema, plain);
  const errors = validator ? errorsOf(validator.validate, plain) : [];
  const own = tellingAmong(certainAmong(errors, unknowns, validator?.isPartial)).map((error) => ({
    ...faultOf(error, path),
    schema: schema?.path ?? '',
  }));
  const below = node.children.flatMap((child) => {
    const given = values instanceof Map ? values.get(child.name) : undefined;
    return given === undefined ? [] : schemaFaults(child, given, [...path, child.name]);
  });
  return [...own, ...below];
}

function validatorFor(file: ChartFile, values: unknown): Validator | null {
  const { schema, draft, isPrunable } = cached(parsedSchemas, file, () => {
    const json = file.bytes.toString();
    try {
      const parsed: unknown = JSON.parse(json);
      const { $schema } = Object(parsed) as AnySchemaObject;
      return { schema: parsed, draft: String($schema), isPrunable: mayBePruned(json) };
    } catch {
      throw new ChartError(`${file.path} is not valid JSON.`);
    }
  });
  const json = JSON.stringify(isPrunable ? pruned(schema, values) : schema);
  return json === 'true' ? null : validators.get(`${draft} ${json}`, () => compile(json, draft));
}

function compile(json: string, draft: string, isPartial = false): Validator | null {
  const withoutRemote = (key: string, value: unknown) =>
    key === '$ref' && typeof value === 'string' && !value.startsWith('#') ? undefined : value;
  const schema = Object(JSON.parse(json, isPartial ? withoutRemote : undefined)) as AnySchemaObject;
  delete schema.$schema;
  const isOld = /draft-0\d/.test(draft);
  const Compiler = isOld ? Ajv : draft.includes('2019-09') ? Ajv2019 : Ajv2020;
  const ajv = new Compiler({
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
    return { validate: ajv.removeKeyword('id').compile(schema), isPartial };
  } catch {
    return isPartial ? null : compile(json, draft, true);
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

function certainAmong(
  errors: readonly ErrorObject[],
  unknowns: readonly string[],
  isPartial = false,
): ErrorObject[] {
  const swayed = errors.filter(
    ({ keyword, instancePath }) =>
      (isPartial && failsOnPass.test(keyword)) ||
      (judgesWhole.test(keyword) && unknowns.some((one) => isWithin(one, instancePath))),
  );
  return errors.filter(
    ({ instancePath }) =>
      !unknowns.includes(instancePath) &&
      !swayed.some((outer) => isWithin(instancePath, outer.instancePath)),
  );
}

function isWithin(pointer: string, outer: string): boolean {
  return `${pointer}/`.startsWith(`${outer}/`);
}

/**
 * Where a value fits none of several alternatives, ajv has the errors of each, and one that sums them
 * up. Those of the alternative that got furthest into the value tell most, and else all of them in one.
 */
function tellingAmong(errors: readonly ErrorObject[]): ErrorObject[] {
  return errors.reduce((kept: ErrorObject[], error) => {
    const { keyword, instancePath } = error;
    if (keyword === 'if' || keyword === 'propertyNames') return kept;
    if (keyword !== 'anyOf' && keyword !== 'oneOf') return [...kept, error];
    const first = kept.findLastIndex((one) => !isWithin(one.instancePath, instancePath)) + 1;
    const alternatives = kept.slice(first);
    const deeper = alternatives.filter(
      (one) => one.instancePath !== instancePath || extraKeyOf(one) !== undefined,
    );
    const message = [...new Set(alternatives.map(problemOf))].join(', or ') || error.message;
    return [...kept.slice(0, first), ...(deeper.length > 0 ? deeper : [{ ...error, message }])];
  }, []);
}

function faultOf(error: ErrorObject, above: readonly string[]): Omit<SchemaFault, 'schema'> {
  const keys = error.instancePath
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
  const extra = extraKeyOf(error);
  if (extra !== undefined)
    return { path: [...above, ...keys, extra], problem: 'is not a known key', isExtra: true };
  return { path: [...above, ...keys], problem: problemOf(error), isExtra: false };
}

function extraKeyOf({ params, propertyName }: ErrorObject): string | undefined {
  const extra: unknown = params.additionalProperty ?? params.unevaluatedProperty ?? propertyName;
  return typeof extra === 'string' ? extra : undefined;
}

function problemOf({ keyword, params, message }: ErrorObject): string {
  const allowed: unknown = keyword === 'const' ? [params.allowedValue] : params.allowedValues;
  if (Array.isArray(allowed))
    return `must be one of ${shortened(allowed.map((one) => JSON.stringify(one)).join(', '), 200)}`;
  if (keyword === 'type') return `must be ${[params.type].flat().join(' or ')}`;
  return keyword === 'false schema' || message === undefined ? 'is not allowed' : message;
}

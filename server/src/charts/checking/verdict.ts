// Says what Helm or Kubernetes would refuse of a chart with given values, and which value is at fault.
import { createHash } from 'node:crypto';
import { cached, distinctBy } from '../../../../common/src/collections';
import type { KeyPath } from '../../state/schema';
import {
  formatValue,
  Int64,
  OpenMap,
  replacePlaceholders,
  TextCache,
  Unknown,
  type Value,
  type ValueMap,
} from '../../template';
import { placeKey, type Span } from '../../text/spans';
import { ChartError, UnknownChart, type Chart, type Culprit, type Work } from '../model/chart';
import type { Installation } from '../model/installation';
import { ChartRun, type TemplateFailure } from '../rendering/run';
import type { Misprint } from '../rendering/string-fields';
import type { TemplateOutput } from '../rendering/templates';
import { entriesOf, withOnly } from '../values/entries';
import type { SchemaFault } from '../values/schema';
import { blame, Sway } from './blame';

/** It names values by their paths, so it holds wherever and however often they are written. */
export interface Verdict {
  readonly refusals: readonly SchemaFault[];
  readonly failure?: Culprit & {
    /** It may quote a value. */
    readonly message: string;
    /** The template and its line, and that place in the chart. */
    readonly source?: Pick<TemplateFailure, 'where' | 'span'>;
  };
  readonly misprints: readonly (Misprint & {
    readonly path: KeyPath;
    readonly isCuredByQuotes: boolean;
  })[];
  /** The numbers that the manifests have with an exponent, such as `2.0240101e+07`. */
  readonly exponents: readonly string[];
}

const silence: Verdict = { refusals: [], misprints: [], exponents: [] };

export function isSilent({ refusals, failure, misprints, exponents }: Verdict): boolean {
  return !failure && refusals.length + misprints.length + exponents.length === 0;
}

/** An edit of a state file makes all its releases anew, though most have the values that they had. */
const verdicts = new WeakMap<Chart, TextCache<Verdict>>();
const mostVerdicts = 20_000;

/** With `keys`, all other values are left out, so they must make no difference. */
export function* verdictOn(
  chart: Chart,
  values: ValueMap,
  installation: Installation,
  checksSchema: boolean,
  keys?: ReadonlySet<string>,
): Work<Verdict> {
  const given = withOnly(values, keys);
  const known = cached(verdicts, chart, () => new TextCache<Verdict>(mostVerdicts));
  const inputs = replacePlaceholders(
    JSON.stringify([installation, checksSchema, keys !== undefined]) + textOf(given),
    ({ kind }) => `\0${kind}`,
  );
  const key = createHash('sha1').update(inputs).digest('base64');
  let verdict = known.peek(key);
  try {
    verdict ??= yield* judge(new ChartRun(chart, given, installation, keys), checksSchema);
  } catch (error) {
    verdict = verdictAfter(error);
  }
  return known.get(key, () => verdict);
}

/** Throws again what is neither a `ChartError` nor an `UnknownChart`. */
export function verdictAfter(error: unknown): Verdict {
  if (error instanceof ChartError)
    return { ...silence, failure: { message: error.message, ...error.culprit } };
  if (error instanceof UnknownChart) return silence;
  throw error;
}

/** Releases that share a file share most of its maps. */
const texts = new WeakMap<ValueMap, string>();

/** A text that is the same only for values that are the same. */
function textOf(value: Value): string {
  if (Array.isArray(value)) return `[${value.map(textOf).join()}]`;
  if (value instanceof Unknown) return `<${value.constructor.name} ${value.kind}>`;
  if (value instanceof Int64) return `<${value.value}>`;
  if (!(value instanceof Map))
    return typeof value === 'number' ? String(value) : JSON.stringify(value);
  return cached(texts, value, () => {
    const entries = [...value].map(([key, item]) => JSON.stringify(key) + textOf(item));
    return `${value instanceof OpenMap ? 'open' : ''}{${entries.join()}}`;
  });
}

function* judge(run: ChartRun, checksSchema: boolean): Work<Verdict> {
  const refusals = checksSchema ? run.schemaFaults() : [];
  if (refusals.length > 0) return { ...silence, refusals };
  const failureOf = (
    { where, span, message }: TemplateFailure,
    path: KeyPath | undefined,
  ): Verdict => ({
    ...silence,
    failure: { message, source: { where, span }, path },
  });
  const failure = yield* run.render();
  if (failure) return failureOf(failure, (yield* culpritOf(run, failure))?.path);
  // An unknown may mend such a manifest, but hardly where one known value alone is what breaks it.
  for (const doubtful of run.badManifests(false)) {
    const culprit = yield* culpritOf(run, doubtful);
    if (culprit?.isLeaf) return failureOf(doubtful, culprit.path);
  }

  const misprints = [];
  for (const output of run.outputs) {
    for (const misprint of distinctBy(output.misprints, identityOf)) {
      const countIn = (one: TemplateOutput) =>
        one.misprints.filter((other) => identityOf(other) === identityOf(misprint)).length;
      const swayOf = (trial: TemplateOutput) =>
        countIn(trial) < countIn(output) ? Sway.cause : Sway.none;
      const culprit = yield* blame(run, output, swayOf, (value) => printsAs(value, misprint.text));
      if (!culprit?.isLeaf) continue;
      const quoted = run.trial(output, culprit.path, misprint.text);
      const isCuredByQuotes =
        quoted !== undefined &&
        swayOf(quoted) === Sway.cause &&
        quoted.faults.length <= output.faults.length;
      misprints.push({ ...misprint, path: culprit.path, isCuredByQuotes });
    }
  }
  const exponents = run.outputs.flatMap(({ manifests }) =>
    manifests.flatMap(({ text }) => (text.includes('e+') && text.match(/\d(\.\d+)?e\+\d+/g)) || []),
  );
  return misprints.length + exponents.length > 0 ? { ...silence, misprints, exponents } : silence;
}

function* culpritOf(run: ChartRun, { output, span, message }: TemplateFailure) {
  if (!output) return undefined;
  const isHere = (fault: { span: Span }) => placeKey(fault.span) === placeKey(span);
  const isOfTemplate = output.faults.some(isHere);
  return yield* blame(run, output, (trial) => {
    if (!isOfTemplate) return trial.problem && isHere(trial.problem) ? Sway.none : Sway.cause;
    const fault = trial.faults.find(isHere);
    if (!fault) return Sway.cause;
    return fault.certain && fault.message === message ? Sway.none : Sway.condition;
  });
}

function identityOf({ kind, field, text }: Misprint): string {
  return `${kind} ${field} ${text}`;
}

/** Whether a value, or one in it, could be what a chart printed as this number or boolean. */
function printsAs(value: Value, text: string): boolean {
  const entries = entriesOf(value);
  if (entries.length > 0) return entries.some(([, item]) => printsAs(item, text));
  return formatValue(value) === text || value === Number(text);
}

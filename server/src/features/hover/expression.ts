// The hover inside an action, with a function's documentation and the value in each environment.
import { groupBy, distinctBy } from '../../../../common/src/collections';
import { placeOf } from '../../state';
import { actionAt, touches, actionPrefixAt } from '../../syntax';
import { templateFunctions, unknownOf, visit, type Trace } from '../../template';
import { placeKey, spanIn, type Range, type Span } from '../../text/spans';
import { code, codeBlock, linkTo, paragraphs, prose, table, type Hover } from '../display/markdown';
import { excerpt } from '../display/values';
import { lookUp, secondPassScopes } from '../documents/cursor-scope';
import type { Document } from '../documents/document';
import { rendersOver, traceOfRender } from '../documents/renders';
import { isSecretPlace, secrecyInTrace, type MaskableValue } from '../documents/secrets';
import { statesOf } from '../documents/usages';
import { skippableAt } from './short-circuit';

/** What an expression gave in one environment. */
interface Outcome {
  readonly environment: string;
  readonly values: readonly MaskableValue[];
  readonly origins: readonly Span[];
}

const mostValues = 5;

/** A function's documentation, and the value of the expression in each environment. */
export function expressionHover(document: Document, offset: number): Hover | undefined {
  const saved = escapedPathHover(document, offset);
  if (saved) return saved;
  const action = actionAt(document.syntax.actions, offset);
  const renders = rendersOver(document, { start: offset, end: offset }, 'all');
  if (!action || renders.length === 0) return undefined;
  const traces = renders.map(traceOfRender);
  const callee = calleeAt(document, offset);
  const traced = traces
    .flatMap(({ expressions }) => expressions.map(({ span }) => span))
    .filter((span) => span.file === document.file && touches(span, offset));
  // Without these, the value of the whole `and` would pass for that of an argument it never read.
  const skippable = traced.length > 0 ? skippableAt(document.syntax, offset) : [];
  const range = callee?.command ?? smallestOf(document, [...traced, ...skippable]);
  const isSecret = isSecretPlace(document.syntax, action.start);
  const byEnvironment = groupBy(renders, ({ load }) => load.environment);
  const outcomes = [...byEnvironment].map(([environment, own]) => ({
    environment,
    ...outcomeOf(document, own.map(traceOfRender), range ?? action, isSecret),
  }));
  const hasValues = outcomes.some(({ values }) => values.length > 0);
  const isSkipped = !hasValues && skippable.length > 0;
  const markdown = paragraphs(
    callee && describeFunction(callee.name),
    (hasValues || isSkipped) && describeOutcomes(document, outcomes),
    isSkipped && '`and` stops at its first false argument, and `or` at its first true one.',
  );
  return markdown ? { span: spanIn(document, callee ?? range ?? action), markdown } : undefined;
}

/**
 * The hover on a path in an action that is escaped for the second pass. The first pass leaves no
 * trace of such an action.
 */
function escapedPathHover(document: Document, offset: number): Hover | undefined {
  const end = offset + document.text.slice(offset, offset + 200).search(/\W|$/);
  const prefix = actionPrefixAt(document.text, document.syntax.actions, end);
  if (!prefix?.escaped || !prefix.word.startsWith('.')) return undefined;
  const isSecret = isSecretPlace(document.syntax, offset);
  const outcomes = distinctBy(statesOf(document, 'all'), ({ load }) => load.environment).map(
    ({ load, state }) => ({
      environment: load.environment,
      values: secondPassScopes(document, state, offset)
        .flatMap((scope) => lookUp(scope, prefix.word) ?? [])
        .map((found) => ({ ...found, sensitive: found.sensitive || isSecret })),
      origins: [],
    }),
  );
  if (outcomes.every(({ values }) => values.length === 0)) return undefined;
  const span = spanIn(document, { start: end - prefix.word.length, end });
  return { span, markdown: describeOutcomes(document, outcomes) };
}

function describeFunction(name: string): string | undefined {
  const found = templateFunctions().get(name);
  if (!found) return undefined;
  const source =
    found.source === 'Helm' ? "Only Helm's templates have it." : `From ${found.source}.`;
  return paragraphs(codeBlock('text', [found.signature]), `${found.description} ${source}`);
}

function calleeAt({ syntax }: Document, offset: number) {
  let found: (Range & { name: string; command: Range }) | undefined;
  visit(syntax.template, (node) => {
    if (node.kind !== 'pipeline' || !touches(node, offset)) return;
    for (const command of node.commands) {
      const [first] = command.operands;
      if (first.kind !== 'function' || !touches(first, offset)) continue;
      found = { name: first.name, start: first.start, end: first.end, command };
    }
  });
  return found;
}

/** Literals are passed over, since the expression around one says more. */
function smallestOf({ text }: Document, expressions: Range[]): Range | undefined {
  const isLiteral = ({ start, end }: Range) =>
    /^(?:"(?:[^"\\]|\\.)*"|`[^`]*`|-?[\d.]+(?<!^\.))$/.test(text.slice(start, end));
  return expressions
    .filter((range) => !isLiteral(range))
    .sort((a, b) => a.end - a.start - (b.end - b.start))[0];
}

function outcomeOf({ file }: Document, traces: Trace[], range: Range, isSecret: boolean) {
  const isHere = ({ span }: { span: Span }) =>
    span.file === file && span.start === range.start && span.end === range.end;
  const values = traces
    .flatMap((trace) =>
      [...trace.expressions, ...trace.actions.filter((a) => a.prints)]
        .filter(isHere)
        .map(secrecyInTrace(trace)),
    )
    .map((found) => ({ ...found, sensitive: found.sensitive || isSecret }));
  // The last key that the expression read is the one that its value came from.
  const reads = traces
    .flatMap((trace) => trace.reads)
    .filter(({ span }) => span.file === file && range.start <= span.start && span.end <= range.end);
  const last = reads.reduce((most, { span }) => Math.max(most, span.start), 0);
  const origins = reads
    .filter(({ span }) => span.start === last)
    .flatMap(({ map, key }) => placeOf(map, key)?.keyOrigin ?? []);
  return { values, origins: distinctBy(origins, placeKey) };
}

/** Short values go in a table, and any longer in a block for each environment. */
function describeOutcomes({ snapshot }: Document, outcomes: Outcome[]): string {
  const rows = outcomes.map(({ environment, values, origins }) => {
    const texts = values.filter(({ value }) => !unknownOf(value)?.failed).map((v) => excerpt(v));
    const unknown = values.map(({ value }) => unknownOf(value)).find((one) => one && !one.failed);
    const links = origins
      .slice(0, texts.length > 0 ? mostValues : 0)
      .map((origin) => linkTo(snapshot, origin));
    return {
      environment: code(environment),
      texts: distinctBy(texts, String),
      fallback: values.length > 0 ? 'fails' : 'not evaluated',
      note: [...links, ...(unknown ? [`unknown, since ${prose(unknown.reason)}`] : [])].join(', '),
    };
  });
  if (rows.some(({ texts }) => texts.some((lines) => lines.length > 1))) {
    return paragraphs(
      ...rows.flatMap(({ environment, texts: [first, ...others], fallback, note }) => [
        `In ${environment}${first ? '' : `: ${fallback}`}${note && ` (${note})`}`,
        first && codeBlock('yaml', first),
        others.length > 0 && `And ${others.length} more.`,
      ]),
    );
  }
  const hasNotes = rows.some(({ note }) => note);
  const cells = rows.map(({ environment, texts, fallback, note }) => {
    const shown = texts.slice(0, mostValues).map(([line = '']) => code(line));
    if (texts.length > mostValues) shown.push('…');
    return [environment, shown.join(', ') || fallback, ...(hasNotes ? [note] : [])];
  });
  return table(['Environment', 'Value', ...(hasNotes ? ['Set in'] : [])], cells);
}

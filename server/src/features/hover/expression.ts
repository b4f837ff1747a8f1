import { placeOf } from '../../state';
import { actionAt, touches, typingAt } from '../../syntax';
import { templateFunctions, unknownOf, visit, type Trace, type Traced } from '../../template';
import type { Range, Span } from '../../text/spans';
import { distinct } from '../distinct';
import type { Document } from '../document';
import { code, codeBlock, linkTo, paragraphs, prose, table } from '../markdown';
import { excerpt } from '../printing';
import { runsOver, traceOfRun } from '../runs';
import { lookUp, secondPassScopes } from '../scope';
import { isSecretPlace } from '../secrecy';
import { placeKey, spanIn } from '../spans';
import { statesOf } from '../uses';
import type { Hover } from './hover';

/** What an expression gave in one environment. */
interface Outcome {
  readonly environment: string;
  readonly values: readonly Traced[];
  readonly origins: readonly Span[];
}

const mostValues = 5;

/** A function's documentation, and the value of the expression in each environment. */
export function expressionHover(document: Document, offset: number): Hover | undefined {
  const saved = savedPathHover(document, offset);
  if (saved) return saved;
  const action = actionAt(document.syntax.actions, offset);
  const runs = runsOver(document, { start: offset, end: offset }, 'all');
  if (!action || runs.length === 0) return undefined;
  const traced = runs.map((run) => ({ environment: run.load.environment, trace: traceOfRun(run) }));
  const traces = traced.map(({ trace }) => trace);
  const callee = calleeAt(document, offset);
  const range = callee?.command ?? smallestAround(document, traces, offset);
  const isSecret = isSecretPlace(document.syntax, action.start);
  const outcomes = [...new Set(traced.map(({ environment }) => environment))].map((environment) => {
    const own = traced.filter((one) => one.environment === environment).map(({ trace }) => trace);
    return { environment, ...outcomeOf(document, own, range ?? action, isSecret) };
  });
  const markdown = paragraphs(
    callee && describeFunction(callee.name),
    outcomes.some(({ values }) => values.length > 0) && describeOutcomes(document, outcomes),
  );
  return markdown ? { span: spanIn(document, callee ?? range ?? action), markdown } : undefined;
}

/** A path in an action that is saved in a string for the second pass, which leaves no trace here. */
function savedPathHover(document: Document, offset: number): Hover | undefined {
  const end = offset + document.text.slice(offset, offset + 200).search(/\W|$/);
  const typing = typingAt(document.text, document.syntax.actions, end);
  if (!typing?.escaped || !typing.word.startsWith('.')) return undefined;
  const isSecret = isSecretPlace(document.syntax, offset);
  const outcomes = distinct(statesOf(document, 'all'), ({ load }) => load.environment).map(
    ({ load, state }) => ({
      environment: load.environment,
      values: secondPassScopes(document, state, offset)
        .flatMap((scope) => lookUp(scope, typing.word) ?? [])
        .map(({ value, sensitive }) => ({ value, sensitive: sensitive || isSecret })),
      origins: [],
    }),
  );
  if (outcomes.every(({ values }) => values.length === 0)) return undefined;
  const span = spanIn(document, { start: end - typing.word.length, end });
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

/** A literal is its own value, so the expression around it says more. */
function smallestAround(
  { file, text }: Document,
  traces: Trace[],
  offset: number,
): Range | undefined {
  const isLiteral = ({ start, end }: Range) =>
    /^(?:"(?:[^"\\]|\\.)*"|`[^`]*`|-?[\d.]+(?<!^\.))$/.test(text.slice(start, end));
  return traces
    .flatMap(({ expressions }) => expressions.map(({ span }) => span))
    .filter((span) => span.file === file && touches(span, offset) && !isLiteral(span))
    .sort((a, b) => a.end - a.start - (b.end - b.start))[0];
}

function outcomeOf({ file }: Document, traces: Trace[], range: Range, isSecret: boolean) {
  const isHere = ({ span }: { span: Span }) =>
    span.file === file && span.start === range.start && span.end === range.end;
  const values = traces
    .flatMap(({ expressions, actions }) => [...expressions, ...actions.filter((a) => a.prints)])
    .filter(isHere)
    .map(({ value, sensitive }) => ({ value, sensitive: sensitive || isSecret }));
  // The last key that the expression read is the one that its value came from.
  const reads = traces
    .flatMap((trace) => trace.reads)
    .filter(({ span }) => span.file === file && range.start <= span.start && span.end <= range.end);
  const last = reads.reduce((most, { span }) => Math.max(most, span.start), 0);
  const origins = reads
    .filter(({ span }) => span.start === last)
    .flatMap(({ map, key }) => placeOf(map, key)?.keyOrigin ?? []);
  return { values, origins: distinct(origins, placeKey) };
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
      texts: distinct(texts, String),
      absence: values.length > 0 ? 'fails' : 'not evaluated',
      note: [...links, ...(unknown ? [`unknown, since ${prose(unknown.reason)}`] : [])].join(', '),
    };
  });
  if (rows.some(({ texts }) => texts.some((lines) => lines.length > 1))) {
    return paragraphs(
      ...rows.flatMap(({ environment, texts: [first, ...others], absence, note }) => [
        `In ${environment}${first ? '' : `: ${absence}`}${note && ` (${note})`}`,
        first && codeBlock('yaml', first),
        others.length > 0 && `And ${others.length} more.`,
      ]),
    );
  }
  const hasNotes = rows.some(({ note }) => note);
  const cells = rows.map(({ environment, texts, absence, note }) => {
    const shown = texts.slice(0, mostValues).map(([line = '']) => code(line));
    if (texts.length > mostValues) shown.push('…');
    return [environment, shown.join(', ') || absence, ...(hasNotes ? [note] : [])];
  });
  return table(['Environment', 'Value', ...(hasNotes ? ['Set in'] : [])], cells);
}

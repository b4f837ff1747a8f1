import { visit } from '../template';
import type { Range, Span } from '../text/spans';
import { distinct } from './distinct';
import type { Document } from './document';
import { everyRunOver, traceOfRun } from './runs';
import { spanIn } from './spans';

/** The branches that no run in the selected environment takes. An unknown condition takes both. */
export function inactiveBranches(document: Document): Span[] {
  const { snapshot, file, text, syntax } = document;
  if (snapshot.client.settings?.dimInactiveBranches === false) return [];
  // Tracing every run is costly, and only these keywords make a branch.
  if (
    !syntax.actions.some(({ start, end }) => /\b(?:if|with|range)\b/.test(text.slice(start, end)))
  )
    return [];
  const here = (span: Span) => span.file === file;
  const traces = everyRunOver(document).map(traceOfRun);
  const skipped = distinct(traces.flatMap((trace) => trace.skipped).filter(here), (s) => s.start);
  // A run that reached the branch's own action, and does not list it as skipped, took it.
  const reached = traces.map((trace) => ({
    actionEnds: new Set(trace.actions.flatMap(({ span }) => (here(span) ? span.end : []))),
    skipped: new Set(trace.skipped.flatMap((span) => (here(span) ? span.start : []))),
  }));
  const heads = headsOfBranches(document);
  return skipped
    .filter(({ start }) => {
      const headEnd = heads.get(start) ?? start;
      return reached.every((run) => run.skipped.has(start) || !run.actionEnds.has(headEnd));
    })
    .map((span) => spanIn(document, trimmed(text, span)))
    .filter(({ start, end }) => start < end)
    .sort((a, b) => a.start - b.start);
}

/** For the start of each `else` branch, the end of the action whose condition decides it. */
function headsOfBranches({ syntax }: Document): Map<number, number> {
  const heads = new Map<number, number>();
  visit(syntax.template, (node) => {
    if ('body' in node && node.otherwise) heads.set(node.otherwise.start, node.head.end);
  });
  return heads;
}

function trimmed(text: string, { start, end }: Range): Range {
  const body = text.slice(start, end);
  return { start: end - body.trimStart().length, end: start + body.trimEnd().length };
}

// Finds the template branches that the editor dims, because the selected environment skips them.
import { distinctBy } from '../../../../common/src/collections';
import { traceOf } from '../../state';
import { visit } from '../../template';
import { spanIn, type Range, type Span } from '../../text/spans';
import type { Document } from '../documents/document';
import { everyRenderOver } from '../documents/renders';

/**
 * The branches that no render in the selected environment takes. An unknown condition takes both of
 * its branches.
 */
export function inactiveBranches(document: Document): Span[] {
  const { snapshot, file, text, syntax } = document;
  if (snapshot.client.settings?.dimInactiveBranches === false) return [];
  // Tracing every render is costly, so a file without a keyword that makes a branch is passed over.
  const words = syntax.actions.flatMap(({ tokens }) => tokens);
  if (!words.some(({ text }) => /^(?:if|with|range)$/.test(text))) return [];
  const here = (span: Span) => span.file === file;
  // A render took a branch if it reached the branch's own action and does not list the branch as
  // skipped.
  const reached = everyRenderOver(document).map(({ load, rendered }) => {
    const trace = traceOf(load, rendered);
    return {
      actionEnds: new Set(trace.actions.flatMap(({ span }) => (here(span) ? span.end : []))),
      skipped: new Map(trace.skipped.filter(here).map((span) => [span.start, span])),
    };
  });
  const skipped = distinctBy(
    reached.flatMap((run) => [...run.skipped.values()]),
    ({ start }) => start,
  );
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

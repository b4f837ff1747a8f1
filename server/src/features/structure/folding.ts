// Finds the ranges of lines that the editor can fold.
import { descendants } from '../../syntax';
import { visit } from '../../template';
import type { Range } from '../../text/spans';
import { isServedByOther, type Document } from '../documents/document';

/** A range of lines that can be folded. Its first line stays in view. */
export interface Fold {
  readonly startLine: number;
  readonly endLine: number;
  readonly kind?: 'comment';
}

/** Folds maps and lists, the branches of template blocks, and groups of comment lines. */
export function folds(document: Document): Fold[] {
  if (isServedByOther(document)) return [];
  const { snapshot, file, syntax } = document;
  const lines = snapshot.lines(file);
  const lineAt = (offset: number) => lines.positionAt(offset).line;
  const fold = ({ start, end }: Range) => ({ startLine: lineAt(start), endLine: lineAt(end) });
  // The `{{ else }}` or `{{ end }}` after a branch stays in view, like a closing bracket.
  const foldBranch = ({ start, end }: Range) => ({
    startLine: lineAt(start),
    endLine: lineAt(end) - 1,
  });
  const found: Fold[] = syntax.template.definitions.map(({ body }) => foldBranch(body));
  visit(syntax.template, (node) => {
    if (node.kind === 'comment') found.push({ ...fold(node), kind: 'comment' });
    if (!('body' in node)) return;
    found.push(foldBranch(node.body));
    // An `else if` folds by itself, as a node of its own.
    const first = node.otherwise?.nodes[0];
    const isChained = first && 'body' in first && first.start < node.otherwise.start + 1;
    if (node.otherwise && !isChained) found.push(foldBranch(node.otherwise));
  });
  for (const node of descendants(syntax.parts)) if (node.parent) found.push(fold(node));
  for (const { index, 0: run } of syntax.masked.matchAll(/^[ \t]*#.*(?:\r?\n[ \t]*#.*)+/gm)) {
    found.push({ ...fold({ start: index, end: index + run.length }), kind: 'comment' });
  }
  // An editor takes only one fold for each line, so the longest is kept.
  const sorted = found
    .filter(({ startLine, endLine }) => startLine < endLine)
    .sort((a, b) => a.startLine - b.startLine || b.endLine - a.endLine);
  return sorted.filter(({ startLine }, index) => sorted[index - 1]?.startLine !== startLine);
}

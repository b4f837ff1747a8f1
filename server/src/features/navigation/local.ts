// Finds references to names that mean something only within one file: anchors and variables.
import { groupBy } from '../../../../common/src/collections';
import { descendants, touches } from '../../syntax';
import { visit, type Variable } from '../../template';
import { spanIn, type Span } from '../../text/spans';
import type { Document } from '../documents/document';
import type { Reference } from './names';

export function localReferences(document: Document): Reference[] {
  return [...aliases(document), ...variables(document)];
}

/** An alias means the last anchor of its name before it, within its part. */
function aliases(document: Document): Reference[] {
  return document.syntax.parts.flatMap((part) => {
    const anchors = new Map<string, Span>();
    return descendants([part]).flatMap(({ anchor, value }) => {
      if (anchor) anchors.set(anchor.text, spanIn(document, anchor));
      if (!value?.text.startsWith('*') || value.quoted) return [];
      const target = anchors.get(value.text.slice(1));
      return target ? { span: spanIn(document, value), targets: [target] } : [];
    });
  });
}

/** A variable lives from its declaration to the end of the block that holds it. */
function variables({ syntax: { template } }: Document): Reference[] {
  const blocks: Span[] = [...template.definitions];
  const declarations = new Map<Variable, { from: number; block: Span }>();
  const uses: Variable[] = [];
  visit(template, (node) => {
    if ('body' in node) blocks.push(node, node.body, ...(node.otherwise ? [node.otherwise] : []));
    if (node.kind === 'variable' && !declarations.has(node)) uses.push(node);
    if (node.kind !== 'pipeline' || node.assigns) return;
    for (const variable of node.variables) {
      const block = blocks.findLast((candidate) => touches(candidate, node.start)) ?? template;
      declarations.set(variable, { from: node.end, block });
    }
  });
  const byName = groupBy(declarations, ([{ name }]) => name);
  return uses.map((use) => {
    const found = byName
      .get(use.name)
      ?.findLast(([, { from, block }]) => from <= use.start && touches(block, use.start));
    return { span: use, targets: found ? [found[0]] : [] };
  });
}

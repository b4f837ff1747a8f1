// Finds the expressions that `and` and `or` may stop before, and that then leave no trace.
import { touches, type Syntax } from '../../syntax';
import { visit } from '../../template';
import type { Range } from '../../text/spans';

/** The expressions around an offset that lie in a later argument of `and` or `or`. */
export function skippableAt({ template }: Syntax, offset: number): Range[] {
  const around: Range[] = [];
  const laterArguments: Range[] = [];
  visit(template, (node) => {
    if (!touches(node, offset)) return;
    if (node.kind === 'variable' || node.kind === 'function') around.push(node);
    // The dot that a path starts from has no width.
    if (node.kind === 'dot' && node.end > node.start) around.push(node);
    if (node.kind === 'chain')
      around.push(...node.fields.map(({ end }) => ({ start: node.start, end })));
    if (node.kind !== 'pipeline') return;
    around.push(node, ...node.commands);
    for (const { operands } of node.commands) {
      const [head, , ...later] = operands;
      if (head.kind === 'function' && ['and', 'or'].includes(head.name))
        laterArguments.push(...later);
    }
  });
  return around.filter(
    (one) =>
      touches(one, offset) &&
      laterArguments.some(({ start, end }) => start <= one.start && one.end <= end),
  );
}

// Finds the scalars of YAML trees, and tells how far a rule may rely on one.
import { isSensitive, unknownConditionOnEntry, unknownConditionOnItem } from '../../state';
import type { Span } from '../../text/spans';
import type { YamlNode, YamlScalar } from '../../yaml';
import { sourceOf, type RuleContext } from '../core/context';
import type { Severity } from '../core/diagnostic';

/** The items of a list, or the values of a map. */
export function childrenOf(node: YamlNode | undefined): readonly YamlNode[] {
  if (node?.kind === 'map') return node.entries.map(({ value }) => value);
  return node?.kind === 'list' ? node.items : [];
}

/** The scalars at any depth that pass a test. Keys are left out, and so is what may be absent. */
export function scalarsIn(
  node: YamlNode | undefined,
  test: (text: string) => boolean,
  found: YamlScalar[] = [],
): YamlScalar[] {
  if (!node || unknownConditionOnEntry(node) || unknownConditionOnItem(node)) return found;
  if (node.kind === 'scalar' && test(node.text)) found.push(node);
  for (const child of childrenOf(node)) scalarsIn(child, test, found);
  return found;
}

/** For a value that a run refuses. One that comes from an OS variable may be another in that run. */
export function severityOfRefusal(
  context: RuleContext,
  { node, origin }: { node?: YamlNode | undefined; origin?: Span | undefined },
): Severity {
  const mayDiffer = (origin && readsVariable(context, origin)) || (node && isSensitive(node));
  return mayDiffer ? 'warning' : 'error';
}

export function readsVariable(context: RuleContext, span: Span): boolean {
  return /\{\{[^}]*\b(env|expandenv) /.test(sourceOf(context, span));
}

// Cuts a template into statements, which can each run without the others.
import { cached } from '../../../common/src/collections';
import { visit, type Template, type TemplateNode } from './ast';

/** A top-level action or block with its repeats, or else all those that share variables. */
export interface Statement {
  /** It prints `outputMark` before each of its outputs. */
  readonly template: Template;
  /** For each output, the nodes of the whole template that print it. */
  readonly printers: readonly (readonly TemplateNode[])[];
}

/** YAML does not allow this character, so no sound output has it. */
export const outputMark = '\0';

const known = new WeakMap<Template, readonly Statement[]>();

/** `text` is that of the template's file. */
export function statementsOf(template: Template, text: string): readonly Statement[] {
  return cached(known, template, () => {
    const shared = sharedVariables(template);
    const tied: TemplateNode[][] = [];
    const repeats = new Map<string, TemplateNode[]>();
    for (const node of template.nodes) {
      if (node.kind === 'text') continue;
      if (variablesIn(template, node).some((name) => shared.has(name))) tied.push([node]);
      else cached(repeats, text.slice(node.start, node.end), () => []).push(node);
    }
    const groups = [...repeats.values()].map((nodes) => [nodes]);
    return (tied.length > 0 ? [tied, ...groups] : groups).map((printers) => {
      const { file, start } = template;
      const mark = { kind: 'text', text: outputMark, file, start, end: start } as const;
      const nodes = printers.flatMap((same) => [mark, ...same.slice(0, 1)]);
      return { template: { ...template, nodes }, printers };
    });
  });
}

/** The variables through which one top-level node can tell something to another. */
function sharedVariables(template: Template): Set<string> {
  const names = new Set<string>();
  for (const node of template.nodes)
    if (node.kind === 'action' || node.kind === 'template')
      visit(alone(template, node), (inner) => {
        if (inner.kind === 'pipeline') for (const { name } of inner.variables) names.add(name);
      });
  visit(template, (node) => {
    if (node.kind === 'pipeline' && node.variables.some(({ name }) => name === '$')) names.add('$');
  });
  return names;
}

function variablesIn(template: Template, node: TemplateNode): string[] {
  const names: string[] = [];
  visit(alone(template, node), (inner) => {
    if (inner.kind === 'variable') names.push(inner.name);
  });
  return names;
}

function alone(template: Template, node: TemplateNode): Template {
  return { ...template, nodes: [node], definitions: [] };
}

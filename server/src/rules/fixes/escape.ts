// Escapes actions, so that they come through a render as they are written.
import { groupBy } from '../../../../common/src/collections';
import { touches } from '../../syntax';
import { parse, visit, type Template, type TemplateNode } from '../../template';
import { lineEnd, lineStart } from '../../text/lines';
import type { Range, Span } from '../../text/spans';
import type { Fix, TextEdit } from '../core/diagnostic';
import { edit } from './edits';
import { scalarsOf } from './scalars';

/** What only a release's fields or a hook can read. */
export const lateFields = new Set(['Release', 'Event', 'HelmfileCommand', 'KubeContext', 'Chart']);

/** An action or a block to escape. `text` is what is to come out, if not what is written. */
export interface Escaped extends Range {
  readonly text?: string;
}

/** Escapes the late expressions of the line at `place`. */
export function escapeScalar(text: string, place: Span): Fix | undefined {
  const start = lineStart(text, place.start);
  const template = parse(text.slice(start, lineEnd(text, place.start)), place.file, start);
  const late = lateNodes(template);
  // A variable that the state declares would be gone in the second pass.
  const isBroken = template.faults.some(({ span }) =>
    late.some((node) => touches(node, span.start + 1)),
  );
  if (isBroken || !late.some((node) => touches(node, place.start))) return undefined;
  return { title: 'Escape it for the second pass', edits: escaping(place.file, text, late) };
}

/** The actions and blocks that read what a state file does not have yet. */
export function lateNodes(template: Template): TemplateNode[] {
  const reads: Span[] = [];
  visit(template, (node) => {
    if (node.kind !== 'chain' || !lateFields.has(node.fields[0]?.name ?? '')) return;
    const { target } = node;
    if (target.kind === 'dot' || (target.kind === 'variable' && target.name === '$'))
      reads.push(node);
  });
  const holdsRead = (span: Span) =>
    reads.some((read) => span.start <= read.start && read.end <= span.end);
  const collect = (nodes: readonly TemplateNode[]): TemplateNode[] =>
    nodes.flatMap((node) => {
      if (holdsRead('head' in node ? node.head : node)) return [node];
      // Inside `range` and `with`, the dot is something else.
      return node.kind === 'if'
        ? collect([...node.body.nodes, ...(node.otherwise?.nodes ?? [])])
        : [];
    });
  return collect(template.nodes);
}

/**
 * The edits that escape some actions, which are in the order of the text. The braces then reach
 * YAML, so a scalar gets the quotes that it needs for them.
 */
export function escaping(file: string, text: string, actions: readonly Escaped[]): TextEdit[] {
  const scalarAt = scalarsOf(file, text);
  const sourceOf = (action: Escaped) => action.text ?? text.slice(action.start, action.end);
  const escape = (action: Escaped) => {
    const source = sourceOf(action);
    return `{{${source.includes('`') ? JSON.stringify(source) : `\`${source}\``}}}`;
  };
  const byScalar = groupBy(actions, ({ start }) => scalarAt(start));
  return [...byScalar].flatMap(([token, inside]) => {
    const each = inside.map((action) => edit(file, action.start, action.end, escape(action)));
    if (!token || inside.some(({ end }) => end > token.end)) return each;
    const escaped = each.reduceRight(
      (result, { span, text: added }) =>
        result.slice(0, span.start - token.start) + added + result.slice(span.end - token.start),
      text.slice(token.start, token.end),
    );
    const sources = inside.map(sourceOf).join('');
    const needsSingleQuotes = token.quoted
      ? text[token.start - 1] === '"' && sources.includes('"') && !escaped.includes('\\')
      : token.inFlow || inside[0]?.start === token.start || /: | #/.test(sources);
    if (!needsSingleQuotes) return each;
    const start = token.start - Number(token.quoted);
    return edit(
      file,
      start,
      token.end + Number(token.quoted),
      `'${escaped.replaceAll("'", "''")}'`,
    );
  });
}

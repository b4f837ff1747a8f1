// The fix that escapes an action, so that helmfile renders it later, for each release or hook.
import { actionsIn, lastNodeBefore, maskActions, Syntax, touches } from '../../syntax';
import { parse, visit, type Template, type TemplateNode } from '../../template';
import { lineEnd, lineStart } from '../../text/lines';
import type { Span } from '../../text/spans';
import type { Fix, TextEdit } from '../core/diagnostic';
import { edit } from './edits';

/** What only a release's fields or a hook can read. */
export const lateFields = new Set(['Release', 'Event', 'HelmfileCommand', 'KubeContext', 'Chart']);

/** Escapes the late expressions of the scalar at `place`, and quotes it if YAML needs that. */
export function escapeScalar(text: string, place: Span): Fix | undefined {
  const start = lineStart(text, place.start);
  const line = text.slice(start, lineEnd(text, place.start));
  const template = parse(line, place.file, start);
  const late = lateNodes(template);
  const hit = late.find((node) => node.start <= place.start && place.start < node.end);
  if (!hit || template.faults.length > 0) return undefined;

  const scalar = plainScalarAround(line, hit.start - start);
  const title = 'Escape it for the second pass';
  if (!scalar) return { title, edits: late.map((node) => escapeNode(text, node)) };

  const [from, to] = [start + scalar.start, start + scalar.end];
  const inside = late.filter((node) => node.start >= from && node.end <= to);
  const escaped = inside.reduceRight(
    (result, node) =>
      result.slice(0, node.start - from) +
      escapeNode(text, node).text +
      result.slice(node.end - from),
    text.slice(from, to),
  );
  const needsQuotes = scalar.inFlow || inside[0]?.start === from || escaped.includes(': ');
  if (needsQuotes && escaped.includes("'")) return undefined;
  return { title, edits: [edit(place.file, from, to, needsQuotes ? `'${escaped}'` : escaped)] };
}

/**
 * Escapes every late expression of a plain file that is about to become a template. Its scalars are
 * quoted already.
 */
export function escapeAll(text: string, file: string): TextEdit[] {
  return lateNodes(parse(text, file)).map((node) => escapeNode(text, node));
}

function lateNodes(template: Template): TemplateNode[] {
  const reads: Span[] = [];
  visit(template, (node) => {
    const isOnDot = node.kind === 'chain' && node.target.kind === 'dot';
    if (isOnDot && lateFields.has(node.fields[0]?.name ?? '')) reads.push(node);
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

function escapeNode(text: string, { file, start, end }: Span): TextEdit {
  const source = text.slice(start, end);
  const literal = source.includes('`') ? JSON.stringify(source) : `\`${source}\``;
  return edit(file, start, end, `{{${literal}}}`);
}

/** The unquoted value that holds an offset of a line. Every action counts as a part of it. */
function plainScalarAround(line: string, offset: number) {
  const { parts } = new Syntax('', maskActions(line, actionsIn(line), '_'));
  const node = lastNodeBefore(parts, offset);
  const inFlow = node?.parent?.style !== undefined;
  const scalar = [node?.value, inFlow ? node?.key : undefined].find((each) =>
    touches(each, offset),
  );
  return scalar && !scalar.quoted ? { ...scalar, inFlow } : undefined;
}

// Builds the outline of one file.
import { childOf, type SyntaxNode } from '../../syntax';
import type { Range } from '../../text/spans';
import { isServedByOther, type Document } from '../documents/document';

export type OutlineKind =
  'section' | 'release' | 'template' | 'environment' | 'repository' | 'file' | 'define' | 'key';

export interface OutlineItem {
  readonly name: string;
  readonly detail?: string | undefined;
  readonly kind: OutlineKind;
  readonly range: Range;
  readonly nameRange: Range;
  readonly children: readonly OutlineItem[];
}

/** What the members of a top-level key are, and which of their keys tells most about them. */
const sections = new Map<string | number, { kind: OutlineKind; detail?: string }>([
  ['releases', { kind: 'release', detail: 'chart' }],
  ['templates', { kind: 'template', detail: 'chart' }],
  ['environments', { kind: 'environment' }],
  ['repositories', { kind: 'repository' }],
  ['helmfiles', { kind: 'file' }],
  ['bases', { kind: 'file' }],
]);

export function outline(document: Document): OutlineItem[] {
  return isServedByOther(document) ? [] : declarationsIn(document);
}

/**
 * The declarations of a file as it is written, so a release in a loop or in a branch not taken
 * shows once.
 */
export function declarationsIn({ role, syntax }: Document): OutlineItem[] {
  const top = role === 'partial' ? [] : syntax.parts.flatMap((part) => part.children);
  const defines = syntax.template.definitions.map((definition) => ({
    name: definition.name.value.trim() || '""',
    kind: 'define' as const,
    range: definition,
    nameRange: definition.name,
    children: [],
  }));
  return [...top.flatMap(role === 'state' ? section : keyTree), ...defines];
}

function section(node: SyntaxNode): OutlineItem[] {
  const { kind = 'key', detail = '' } = sections.get(node.step) ?? {};
  const members = node.children.flatMap((member) =>
    item(member, kind, [], childOf(member, detail)?.value?.text),
  );
  return item(node, 'section', members);
}

function keyTree(node: SyntaxNode): OutlineItem[] {
  return node.key ? item(node, 'key', node.children.flatMap(keyTree)) : [];
}

function item(node: SyntaxNode, kind: OutlineKind, children: OutlineItem[], detail?: string) {
  const named = childOf(node, 'name') ?? childOf(node, 'path');
  const name = node.key ?? named?.value ?? (kind === 'key' ? undefined : node.value);
  if (!name?.text.trim() || node.lacksColon) return [];
  return [{ name: name.text, detail, kind, range: node, nameRange: name, children }];
}

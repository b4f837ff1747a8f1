// The YAML structure of a file as it is written. A templated or half-typed file is not YAML, so no
// YAML parser can read it. This reader goes by indentation, as a person does, and never fails.
import { Scanner, type ScalarToken } from './scanner';

/** The keys and list indexes that lead from the top of a part to a node. */
type KeyPath = readonly (string | number)[];

/** A part of the file, an entry of a map or an item of a list. */
export interface SyntaxNode {
  readonly parent?: SyntaxNode;
  /** The key of an entry, or the index of an item or a part. */
  readonly step: string | number;
  /** Only an entry of a map has a key. */
  readonly key?: ScalarToken;
  /** Set for a word alone on its line, which is taken as a key whose colon is still to be typed. */
  readonly lacksColon?: boolean;
  /**
   * The node's column. An item counts half a column more, since its dash may stand right under its
   * list's key.
   */
  readonly indent: number;
  readonly start: number;
  end: number;
  value?: ScalarToken;
  anchor?: ScalarToken;
  /** Set where the value is written in brackets or as a block scalar. */
  style?: '[' | '{' | '|';
  readonly children: SyntaxNode[];
}

/** Nodes deeper than this are left out, which bounds every recursion over the tree. */
const depthLimit = 100;

/** Returns one root for each part of a file. `masked` is the text with its actions masked. */
export function readTree(text: string, masked: string): SyntaxNode[] {
  const scanner = new Scanner(text, masked);
  const parts: SyntaxNode[] = [];
  let open: SyntaxNode[] = [];
  const startPart = () => {
    const start = scanner.offset;
    const part = { step: parts.length, indent: -1, start, end: start, children: [] };
    parts.push(part);
    open = [part];
  };
  startPart();
  for (; !scanner.done; scanner.nextLine()) {
    if (scanner.atSeparator()) startPart();
    else readLine(scanner, open);
  }
  return parts;
}

function readLine(scanner: Scanner, open: SyntaxNode[]): void {
  while (scanner.skipToContent()) {
    const { offset: start, column } = scanner;
    const isItem = scanner.takeDash();
    const key = isItem ? undefined : scanner.takeKey();
    if (!isItem && !key) {
      readLooseText(scanner, open, start, column);
      break;
    }
    const indent = isItem ? column + 0.5 : column;
    const parent = closeTo(open, indent);
    const node = addChild(parent, { key, indent, start, end: scanner.offset });
    if (open.length > depthLimit) break;
    open.push(node);
    if (isItem && scanner.skipToContent() && scanner.atDashOrKey()) continue;
    readValue(scanner, node);
    break;
  }
  const end = open.at(-1)?.children.at(-1)?.end ?? open.at(-1)?.end ?? 0;
  for (const node of open) node.end = Math.max(node.end, end);
}

/**
 * Reads a line with no dash and no key. It is a value under its key, a half-typed key, or the
 * output of an action.
 */
function readLooseText(scanner: Scanner, open: SyntaxNode[], start: number, column: number): void {
  if (scanner.atAction()) return;
  const parent = closeTo(open, column);
  if (parent.value && !parent.lacksColon) {
    parent.end = scanner.takeScalar('block').end;
  } else if (scanner.atValueSign() && parent.parent && parent.children.length === 0) {
    readValue(scanner, parent);
  } else {
    const key = scanner.takeScalar('block');
    open.push(addChild(parent, { key, lacksColon: true, indent: column, start, end: key.end }));
  }
}

function readValue(scanner: Scanner, node: SyntaxNode): void {
  node.anchor = scanner.takeProperties();
  if (node.anchor) node.end = node.anchor.end;
  if (!scanner.skipToContent()) return;
  const sign = scanner.peek();
  if (sign === '[' || sign === '{') {
    readBrackets(scanner, node, node.indent, 0);
  } else if (sign === '|' || sign === '>') {
    node.style = '|';
    node.end = scanner.skipBlockScalar(node.indent);
  } else {
    node.value = scanner.takeScalar('block');
    node.end = node.value.outerEnd;
  }
}

/** Reads to the closing bracket or, if that is not typed yet, to where the indentation ends. */
function readBrackets(scanner: Scanner, owner: SyntaxNode, indent: number, depth: number): void {
  owner.style = scanner.take() === '[' ? '[' : '{';
  while (depth < depthLimit && scanner.skipInBrackets(indent)) {
    const start = scanner.offset;
    if (']}'.includes(scanner.peek())) {
      scanner.take();
      break;
    }
    const first = '[{'.includes(scanner.peek()) ? undefined : scanner.takeScalar('brackets');
    const hasColon = scanner.takeColon();
    const key = owner.style === '{' ? first : undefined;
    const lacksColon = key && !hasColon;
    const node = addChild(owner, { key, lacksColon, indent: Infinity, start, end: scanner.offset });
    if (first && !key && !hasColon) node.value = first;
    else if (!lacksColon && scanner.skipToContent()) {
      if ('[{'.includes(scanner.peek())) readBrackets(scanner, node, indent, depth + 1);
      else if (!',]}'.includes(scanner.peek())) node.value = scanner.takeScalar('brackets');
      node.end = scanner.offset;
    }
    if (scanner.offset === start) scanner.take();
  }
  owner.end = scanner.offset;
}

function closeTo(open: SyntaxNode[], indent: number): SyntaxNode {
  while ((open.at(-1) as SyntaxNode).indent >= indent) open.pop();
  return open.at(-1) as SyntaxNode;
}

function addChild(
  parent: SyntaxNode,
  { key, lacksColon, indent, start, end }: Omit<SyntaxNode, 'step' | 'children'>,
): SyntaxNode {
  const step = key?.text ?? parent.children.length;
  const node = { parent, step, key, lacksColon, indent, start, end, children: [] };
  parent.children.push(node);
  return node;
}

/** The keys and indexes that lead from the top of its part to a node. */
export function pathOf(node: SyntaxNode): KeyPath {
  return node.parent ? [...pathOf(node.parent), node.step] : [];
}

export function childOf(node: SyntaxNode | undefined, key: string): SyntaxNode | undefined {
  return node?.children.find((child) => child.step === key);
}

/**
 * The nodes at some dotted paths. In such a pattern, `*` stands for any key or index, and `a|b`
 * for either key.
 */
export function nodesAt(parts: readonly SyntaxNode[], ...patterns: string[]): SyntaxNode[] {
  return patterns.flatMap((pattern) =>
    stepsOf(pattern).reduce(
      (found, fits) => found.flatMap((node) => node.children.filter(({ step }) => fits(step))),
      [...parts],
    ),
  );
}

/** Whether a path fits one of the patterns, which are as for `nodesAt`. */
export function isAt(path: KeyPath, ...patterns: string[]): boolean {
  return patterns
    .map(stepsOf)
    .some((steps) => steps.length === path.length && path.every((step, at) => steps[at]?.(step)));
}

function stepsOf(pattern: string): ((step: string | number) => boolean)[] {
  return pattern.split('.').map((piece) => {
    const keys: unknown[] = piece.split('|');
    return (step) => piece === '*' || keys.includes(step);
  });
}

export function descendants(nodes: readonly SyntaxNode[]): SyntaxNode[] {
  return nodes.flatMap((node) => [node, ...descendants(node.children)]);
}

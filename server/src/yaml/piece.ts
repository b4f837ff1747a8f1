// Parses one piece of text with the `yaml` library, and converts the result to our syntax tree.
import {
  Composer,
  isAlias,
  isMap,
  isPair,
  isScalar,
  Parser,
  type CST,
  type Document,
  type Pair as YamlPair,
  type ParsedNode,
  type Scalar,
} from 'yaml';
import { reviewTokens } from './dialect';
import { faultOf, limitMessages, yamlLimits } from './faults';
import type { ScalarStyle } from './nodes';
import { resolveTagged, spellingOf } from './scalars';
import {
  lineEnd,
  syntaxFault,
  type Pair,
  type ParsedPiece,
  type ScalarSyntax,
  type YamlSyntax,
  type SyntaxFault,
} from './syntax';
import { tokenize } from './tokens';

const styles: Record<Scalar.Type, ScalarStyle> = {
  PLAIN: 'plain',
  QUOTE_SINGLE: 'single',
  QUOTE_DOUBLE: 'double',
  BLOCK_LITERAL: 'literal',
  BLOCK_FOLDED: 'folded',
};

interface Conversion {
  readonly text: string;
  faults: SyntaxFault[];
  size: number;
}

/** Parses a text in one go. Of its syntax faults only the first is kept, as the rest follow from it. */
export function parsePiece(text: string): ParsedPiece {
  const tokens = tokenize(text);
  if (!tokens) return overLimit(text, 'tokensInPiece');
  const documents = compose(tokens);
  if (!documents) return overLimit(text, 'depth');

  const conversion: Conversion = { text, faults: [], size: 0 };
  const roots = documents.map(({ contents, range }) => convert(contents, range[0], conversion));
  const { templates, fault, openAt } = reviewTokens(text, tokens);
  if (templates.length > 0) return { roots, faults: templates, size: conversion.size };

  let first = fault;
  const errors = documents.flatMap((document) => document.errors).slice(0, 100);
  for (const other of [...errors.map((error) => faultOf(error, text)), ...conversion.faults]) {
    // Where both are on one line, the fault from `reviewTokens` names the cause better than the
    // library's.
    if (other && (!first || lineEnd(text, other.start) < first.start)) first = other;
  }
  return { roots, faults: first ? [first] : [], openAt, size: conversion.size };
}

/** Builds the library's documents from tokens. It gives undefined where the nesting is too deep. */
function compose(tokens: readonly string[]): Document.Parsed[] | undefined {
  const parser = new Parser();
  const trees: CST.Token[] = [];
  for (const token of tokens) {
    for (const tree of parser.next(token)) trees.push(tree);
    if (parser.stack.length > yamlLimits.depth + 2) return undefined;
  }
  trees.push(...parser.end());
  // Types, duplicates and merges follow go-yaml, so the library is asked for none of them.
  const options = { schema: 'failsafe', uniqueKeys: false, resolveKnownTags: false };
  return [...new Composer(options).compose(trees)];
}

function overLimit(text: string, limit: keyof typeof limitMessages): ParsedPiece {
  const start = Math.max(0, text.search(/^[ \t]*[^\s#]/m));
  const end = Math.min(lineEnd(text, start), start + 80);
  const fault: SyntaxFault = { kind: 'limit', message: limitMessages[limit], start, end };
  return { roots: [], faults: [fault], size: 0 };
}

/** An absent node becomes a null at offset `at`. */
function convert(node: ParsedNode | null, at: number, conversion: Conversion): YamlSyntax {
  conversion.size++;
  if (node === null) {
    const spelling = spellingOf('', 'plain');
    return { kind: 'scalar', spelling, anchor: undefined, start: at, end: at };
  }
  const [start, end] = node.range;
  if (isAlias(node)) return { kind: 'alias', name: node.source, start, end };
  if (isScalar(node)) return convertScalar(node, conversion);

  const { anchor } = node;
  const flow = node.flow === true;
  if (isMap(node)) {
    const pairs = node.items.map((pair) => convertPair(pair, start, conversion));
    const last = flow ? undefined : pairs.at(-1)?.[1];
    return { kind: 'map', anchor, flow, pairs, start, end: endOf(last, end) };
  }
  const items = node.items.map((item) => convert(isPair(item) ? null : item, start, conversion));
  const last = flow ? undefined : items.at(-1);
  return { kind: 'list', anchor, flow, items, start, end: endOf(last, end) };
}

function convertPair(
  { key, value }: YamlPair<ParsedNode, ParsedNode | null>,
  at: number,
  conversion: Conversion,
): Pair {
  const converted = convert(key, at, conversion);
  return [converted, convert(value, endOf(converted, at), conversion)];
}

function convertScalar(node: Scalar.Parsed, conversion: Conversion): ScalarSyntax {
  const { tag, anchor } = node;
  const [start, end] = node.range;
  const style = styles[node.type ?? 'PLAIN'];
  const text = isCutShort(style, end, conversion.text)
    ? node.source.replace(/\n$/, '')
    : node.source;
  let spelling = spellingOf(text, style);
  if (tag !== undefined && tag !== '!') {
    const typed = resolveTagged(text, tag);
    if (typed) spelling = { text, style, ...typed, isTagged: true };
    else conversion.faults.push(syntaxFault('This value does not fit its tag.', start, end));
  }
  return { kind: 'scalar', spelling, anchor, start, end };
}

/** A block scalar that ends the text without a line break gets one from the library, but not from Go. */
function isCutShort(style: ScalarStyle, end: number, text: string): boolean {
  if ((style !== 'literal' && style !== 'folded') || end < text.length) return false;
  return /\S/.test(text.slice(text.lastIndexOf('\n')));
}

/** A block collection ends with its last value, before the comments and line breaks that follow. */
function endOf(last: YamlSyntax | undefined, otherwise: number): number {
  return last && last.kind !== 'joined' ? last.end : otherwise;
}

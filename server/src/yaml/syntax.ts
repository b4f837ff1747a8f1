// The tree of a text as it is written. It knows no file and has its aliases unresolved, so it
// depends on nothing but the text and can be cached by content.
import type { Range } from '../text/spans';
import type { YamlScalar } from './nodes';

export type YamlSyntax = ScalarSyntax | MapSyntax | ListSyntax | AliasSyntax | JoinedSyntax;

/** A scalar without its place, which all that are spelled alike can share. */
export type Spelling = Pick<YamlScalar, 'text' | 'style' | 'type' | 'value'> & {
  /** Its type comes from a tag such as `!!str`. */
  readonly isTagged?: true;
};

export interface ScalarSyntax extends Range {
  readonly kind: 'scalar';
  readonly spelling: Spelling;
  readonly anchor: string | undefined;
}

export interface MapSyntax extends Range {
  readonly kind: 'map';
  readonly anchor: string | undefined;
  readonly flow: boolean;
  readonly pairs: readonly Pair[];
}

export type Pair = readonly [key: YamlSyntax, value: YamlSyntax];

export interface ListSyntax extends Range {
  readonly kind: 'list';
  readonly anchor: string | undefined;
  readonly flow: boolean;
  readonly items: readonly YamlSyntax[];
}

export interface AliasSyntax extends Range {
  readonly kind: 'alias';
  readonly name: string;
}

/** A block map or list that was parsed in pieces, each with offsets of its own. */
export interface JoinedSyntax {
  readonly kind: 'joined';
  readonly pieces: readonly Shifted<MapSyntax | ListSyntax>[];
}

export interface Shifted<T> {
  readonly node: T;
  readonly shift: number;
}

export interface SyntaxFault extends Range {
  readonly kind: 'syntax' | 'template-as-key' | 'limit';
  readonly message: string;
  readonly afterDocument?: true;
}

export interface ParsedPiece {
  readonly roots: readonly YamlSyntax[];
  readonly faults: readonly SyntaxFault[];
  /** The offset of a quote or a bracket that the text after the piece might still close. */
  readonly openAt?: number | undefined;
  /** How many values it holds. */
  readonly size: number;
}

export function syntaxFault(message: string, start: number, end = start + 1): SyntaxFault {
  return { kind: 'syntax', message, start, end };
}

export function shiftFaults(faults: readonly SyntaxFault[], shift: number): SyntaxFault[] {
  return faults.map((fault) => ({ ...fault, start: fault.start + shift, end: fault.end + shift }));
}

/** Where the line that holds `offset` ends, before its line break. */
export function lineEnd(text: string, offset: number): number {
  const end = text.indexOf('\n', offset);
  if (end < 0) return text.length;
  return text[end - 1] === '\r' && end > offset ? end - 1 : end;
}

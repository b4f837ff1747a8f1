// Works out which parts of a document can still be trusted after a YAML syntax error. The parser
// gives its best guess at the rest. Knowing how far that guess reaches keeps one mistake from being
// reported as many, while mistakes elsewhere still are.
import type { Unknown } from '../../template';
import { lineStart } from '../../text/lines';
import type { Range } from '../../text/spans';
import type { YamlFault, YamlNode } from '../../yaml';
import { anyKey, markUnknownContent, unknownAt } from '../model/marks';

export interface BrokenSyntax {
  /** The offsets of the syntax errors, in text order. */
  readonly offsets: readonly number[];
  /**
   * Set where nothing after the first error can be trusted, as after a bracket that is never
   * closed.
   */
  readonly reachesEnd: boolean;
  readonly unknown: Unknown;
}

/** A top-level key, or one of the releases, templates and the like under it. */
interface Piece {
  readonly start: number;
  readonly node?: YamlNode;
}

/**
 * Undefined if the syntax is sound. `unknownCauses` has, for a fault, the unknown that may be all
 * that is wrong.
 */
export function brokenSyntaxOf(
  text: string,
  faults: readonly YamlFault[],
  unknownCauses?: ReadonlyMap<YamlFault, Unknown | undefined>,
): BrokenSyntax | undefined {
  const syntaxFaults = faults.filter(({ kind }) => kind !== 'duplicate-key');
  const [first] = syntaxFaults;
  if (!first) return undefined;
  const mayBeOpen = ({ start }: YamlFault) => {
    const line = lineAround(text, start);
    return /["'[{]/.test(text.slice(line.start, line.end));
  };
  return {
    offsets: syntaxFaults.map(({ start }) => start),
    reachesEnd: syntaxFaults.some((fault) => fault.kind === 'limit' || mayBeOpen(fault)),
    unknown: unknownCauses?.get(first) ?? unknownAt('fault', first.origin),
  };
}

/**
 * Marks the pieces that hold broken syntax as having unknown content. It gives a test for the
 * offsets that can be trusted: those before the first error, and those in an unbroken piece after
 * it.
 */
export function markBrokenPieces(document: YamlNode, text: string, brokenSyntax: BrokenSyntax) {
  const pieces = piecesOf(document);
  const indexAt = (offset: number) => pieces.findLastIndex(({ start }) => start <= offset);
  const broken = new Set<number>();
  for (const offset of brokenSyntax.offsets) {
    // A broken line may have been meant for the piece before the one that it now starts.
    const { start, end } = lineAround(text, offset);
    const last = brokenSyntax.reachesEnd ? pieces.length - 1 : indexAt(end);
    for (let index = indexAt(start - 1); index <= last; index++) broken.add(index);
  }
  for (const index of broken) {
    const node = pieces[index]?.node;
    if (node) markUnknownContent(node, anyKey, brokenSyntax.unknown);
  }

  const from =
    pieces[indexAt(lineAround(text, brokenSyntax.offsets[0] ?? 0).start - 1)]?.start ?? 0;
  return (offset: number): boolean => {
    if (offset < from) return true;
    const index = indexAt(offset);
    const node = pieces[index]?.node;
    return node?.kind === 'map' && !broken.has(index) && offset >= node.start;
  };
}

export function lineAround(text: string, offset: number): Range {
  const end = text.indexOf('\n', offset);
  return { start: lineStart(text, offset), end: end < 0 ? text.length : end };
}

function piecesOf(document: YamlNode): Piece[] {
  return (document.kind === 'map' ? document.entries : []).flatMap(({ key, value }) => {
    const items = value.kind === 'list' ? value.items : [];
    const entries = value.kind === 'map' ? value.entries : [];
    return [
      { start: key.start },
      ...items.map((node) => ({ start: node.start, node })),
      ...entries.map((entry) => ({ start: entry.key.start, node: entry.value })),
    ];
  });
}

// Cheap tests for the renders that a rule may find fault with. Of the values templates of releases,
// only these are kept, since there can be thousands.
import { cached } from '../../../../common/src/collections';
import type { Rendered } from '../../state';
import { visit, type ActionNode, type Piece, type Rendering, type Template } from '../../template';
import { callsIn, literalOf, valueIn, type FunctionCall } from './calls';

export function isOfInterest(rendered: Rendered): boolean {
  const { rendering, template } = rendered;
  return (
    commentedPieces(rendering).length > 0 ||
    oddPieces(rendering).length > 0 ||
    misindented(template).length > 0 ||
    overridingDefaults(rendered).length > 0 ||
    (rendering.text.includes('+') && rendering.text.includes('ref+')) ||
    /\n---/.test(rendering.text)
  );
}

const known = new WeakMap<Rendering, readonly Piece[]>();

/** The pieces of a template's own text that come out in the middle of a YAML comment. */
export function commentedPieces(rendering: Rendering): readonly Piece[] {
  if (!rendering.text.includes('#')) return [];
  return cached(known, rendering, () => findCommented(rendering));
}

function findCommented({ text, map }: Rendering): Piece[] {
  const found: Piece[] = [];
  for (const comment of text.matchAll(/^[ \t]*(#.*)/gm)) {
    const end = comment.index + comment[0].length;
    let piece = map.pieceAt(end - (comment[1]?.length ?? 0));
    while (piece && piece.end < end && piece !== map.pieces.at(-1)) {
      piece = map.pieceAt(piece.end);
      if (piece?.literal && /[\w-]/.test(text[piece.start] ?? '')) found.push(piece);
    }
  }
  return found;
}

/** What an action prints that no author wants, by how it looks. */
const oddities = {
  map: /^\s*["']?\[*map\[.*\]["']?$/s,
  list: /^\s*(["']\[[^,"\n]*\]["']|\[[^,"\n]+ [^,"\n]+\])$/,
  nothing: /^["']?<no value>["']?$|<nil>/,
  format: /%!(\w\(|\((EXTRA|NOVERB))/,
  /** This is `ref+` in base64. */
  reference: /^["']?cmVmK[\w+/]{12}/,
  comment: /^(#|[^"'\n][^\n]* #)[^\n]*$/,
};

/** Most texts have nothing that an oddity starts with, and no quote that stays open. */
const hint = /[[<#]|%!|cmVmK|[:-] ("[^"\n]*|'[^'\n]*)\n/;

export interface OddPiece {
  readonly piece: Piece;
  /** `lines` is for several of them after a quote. */
  readonly oddity: keyof typeof oddities | 'lines';
}

const odd = new WeakMap<Rendering, readonly OddPiece[]>();

export function oddPieces(rendering: Rendering): readonly OddPiece[] {
  const { text, map } = rendering;
  if (!hint.test(text)) return [];
  return cached(odd, rendering, () =>
    map.pieces.flatMap((piece): OddPiece | [] => {
      if (piece.literal) return [];
      const printed = text.slice(piece.start, piece.end);
      const isQuoted = /["']/.test(text.charAt(piece.start - 1));
      if (isQuoted && printed.trimEnd().includes('\n')) return { piece, oddity: 'lines' };
      if (isQuoted && /^\[[^,"\n]+\]$/.test(printed)) return { piece, oddity: 'list' };
      if (!hint.test(printed)) return [];
      const kinds = Object.keys(oddities) as (keyof typeof oddities)[];
      const oddity = kinds.find((kind) => oddities[kind].test(printed));
      return oddity ? { piece, oddity } : [];
    }),
  );
}

export interface Misindented {
  readonly action: ActionNode;
  readonly call: FunctionCall;
  /** Set where all lines are indented alike, but no deeper than the key above them. */
  readonly isShallow: boolean;
  /** The column of the first line, or that of the key where `isShallow`. */
  readonly column: number;
}

const misindentations = new WeakMap<Template, readonly Misindented[]>();

/** The calls of `toYaml` whose lines do not stay under their key, if there are several. */
export function misindented(template: Template): readonly Misindented[] {
  return cached(misindentations, template, () => {
    const calls = callsIn(template).filter(({ name }) => name === 'toYaml');
    const found: Misindented[] = [];
    let before = '';
    if (calls.length === 0) return found;
    visit(template, (node) => {
      const commands = node.kind === 'action' ? node.pipeline.commands : [];
      const call = calls.find(({ command }) => commands.slice(-2).includes(command));
      if (node.kind === 'action' && call && node.pipeline.variables.length === 0)
        found.push(...misindentation(node, call, before));
      // Only text that stands right before the action tells its column.
      before = node.kind === 'text' ? (node.start === template.start ? '\n' : '') + node.text : '';
    });
    return found;
  });
}

function misindentation(action: ActionNode, call: FunctionCall, before: string): Misindented[] {
  const last = action.pipeline.commands.at(-1);
  const [head, count] = last === call.command ? [] : (last?.operands ?? []);
  const name = head?.kind === 'function' ? head.name : undefined;
  if (head && name !== 'indent' && name !== 'nindent') return [];
  const line = /\n([ -]*(?:[\w./-]+: +)?)$/.exec(before)?.[1];
  if (line && name !== 'nindent') return [{ action, call, isShallow: false, column: line.length }];
  const column = /\n([ -]*)[\w./-]+:\s*$/.exec(before)?.[1]?.length;
  const depth = head ? literalOf(count) : 0n;
  const isShallow = column !== undefined && typeof depth === 'bigint' && depth <= column;
  return isShallow ? [{ action, call, isShallow, column }] : [];
}

/** The calls of `default` that replace a state value of `false` or `0`. */
export function overridingDefaults(rendered: Rendered): FunctionCall[] {
  return callsIn(rendered.template).filter(({ name, args: [fallback, given] }) => {
    const literal = name === 'default' ? literalOf(fallback) : undefined;
    if (!given || !literal || literal === 'false' || literal === '0') return false;
    const value = valueIn(rendered, given);
    return value === false ? literal === true || literal === 'true' : value === 0n;
  });
}

// Turns the cached syntax tree into nodes: places it in its file, and resolves aliases and merge
// keys as go-yaml does.
import type { YamlLibrary } from '../template';
import type { Range } from '../text/spans';
import { complexKey, limitMessages, yamlLimits } from './faults';
import { ListNode, MapNode, ScalarNode, throughAlias } from './node-classes';
import type { Locate, YamlEntry, YamlFault, YamlNode } from './nodes';
import { spellingInV2, spellingOf } from './scalars';
import type { AliasSyntax, ListSyntax, MapSyntax, Shifted, YamlSyntax } from './syntax';

interface Anchored {
  node: YamlNode;
  /** The number of values in the node and its depth, with its own aliases expanded. */
  size: number;
  height: number;
}

type Pieces = readonly Shifted<MapSyntax | ListSyntax>[];

/**
 * The most repeated keys whose values are joined. Each join copies all that the earlier ones have
 * gathered, so the work grows with their square.
 */
const mostJoins = 1000;

/** Links what stands in a piece of a collection, given the offset of that piece. */
type Link = (syntax: YamlSyntax, shift: number) => YamlNode;

export interface LinkOptions {
  /** By default v3. The others differ here in the types of scalars, and in which key wins. */
  readonly library?: YamlLibrary;
  /** The later of two equal keys wins, also under v3. */
  readonly lastWins?: boolean;
  /** Where this gives true, a repeated key holds both of its values. */
  readonly isUnderUnknownCondition?: (offset: number) => boolean;
}

/** What linking one piece of a long text gave, and what it added to the linker. */
interface LinkedPiece {
  readonly id: number;
  /** The id of the piece before it. With `shift` and `source`, it tells that all before it is the same. */
  readonly after: number;
  readonly shift: number;
  readonly source: string;
  readonly node: YamlNode;
  readonly anchors: readonly (readonly [string, Anchored])[];
  readonly values: number;
  readonly aliasedValues: number;
}

const linkedPieces = new WeakMap<YamlSyntax, LinkedPiece>();
let lastId = 0;

/** One linker serves all documents of a text. */
export class Linker {
  readonly faults: YamlFault[] = [];
  /**
   * The anchors by name, which last from one document to the next. An entry is null while its node
   * is being linked.
   */
  private readonly anchors = new Map<string, Anchored | null>();
  private values = 0;
  private aliasedValues = 0;
  private joins = 0;
  private deepest = 0;
  private isOverLimit = false;
  private lastPiece = 0;
  private newAnchors: (readonly [string, Anchored])[] = [];

  /**
   * With a `source`, the pieces above an edit keep the nodes that they had when that source was last
   * linked. `faults` then tells only whether there are any.
   */
  constructor(
    private readonly locate: Locate,
    private readonly options: LinkOptions,
    private readonly source?: string,
  ) {}

  link(syntax: YamlSyntax, shift: number, depth = 0): YamlNode {
    if (syntax.kind === 'alias') return this.linkAlias(syntax, shift, depth);
    if (syntax.kind === 'joined' || syntax.anchor === undefined) {
      return this.linkValue(syntax, shift, depth);
    }
    const { values, deepest } = this;
    this.anchors.set(syntax.anchor, null);
    this.deepest = depth;
    const node = this.linkValue(syntax, shift, depth);
    // An anchor of the same name further inside comes later in the text, and so wins.
    if (this.anchors.get(syntax.anchor) === null) {
      const anchored = { node, size: this.values - values, height: this.deepest - depth };
      this.anchors.set(syntax.anchor, anchored);
      this.newAnchors.push([syntax.anchor, anchored]);
    }
    this.deepest = Math.max(deepest, this.deepest);
    return node;
  }

  /** Links an item, a key or a value of a collection that was parsed in pieces. */
  private linkPiece(syntax: YamlSyntax, shift: number, depth: number): YamlNode {
    const { source, lastPiece: after } = this;
    if (source === undefined || syntax.kind === 'joined' || this.faults.length > 0)
      return this.link(syntax, shift, depth);
    let piece = linkedPieces.get(syntax);
    if (piece?.after === after && piece.shift === shift && piece.source === source) {
      for (const [name, anchored] of piece.anchors) this.anchors.set(name, anchored);
      ({ values: this.values, aliasedValues: this.aliasedValues } = piece);
    } else {
      const anchors = (this.newAnchors = []);
      const node = this.link(syntax, shift, depth);
      const { values, aliasedValues } = this;
      piece = { id: ++lastId, after, shift, source, node, anchors, values, aliasedValues };
      if (this.faults.length === 0) linkedPieces.set(syntax, piece);
    }
    this.lastPiece = piece.id;
    return piece.node;
  }

  private linkValue(
    syntax: Exclude<YamlSyntax, AliasSyntax>,
    shift: number,
    depth: number,
  ): YamlNode {
    this.values++;
    if (depth > this.deepest) this.deepest = depth;
    if (syntax.kind === 'scalar') {
      const isV2 = this.options.library === 'v2';
      const spelling = isV2 ? spellingInV2(syntax.spelling) : syntax.spelling;
      return new ScalarNode(spelling, syntax.start + shift, syntax.end + shift, this.locate);
    }

    // Most collections are small and in one piece. They are linked at every keystroke, so they take a short way.
    if (syntax.kind === 'list') {
      const items = syntax.items.map((item) => this.link(item, shift, depth + 1));
      return new ListNode(
        items,
        syntax.flow,
        syntax.start + shift,
        syntax.end + shift,
        this.locate,
      );
    }
    if (syntax.kind === 'map' && hasFewOrdinaryKeys(syntax)) {
      const entries = syntax.pairs.map((pair) => ({
        key: this.link(pair[0], shift, depth + 1) as YamlEntry['key'],
        value: this.link(pair[1], shift, depth + 1),
      }));
      return new MapNode(
        entries,
        syntax.flow,
        syntax.start + shift,
        syntax.end + shift,
        this.locate,
      );
    }

    const pieces: Pieces = syntax.kind === 'joined' ? syntax.pieces : [{ node: syntax, shift: 0 }];
    const first = pieces[0];
    const last = pieces.at(-1);
    if (!first || !last) return this.nothing({ start: shift, end: shift });
    const start = first.node.start + first.shift + shift;
    const end = last.node.end + last.shift + shift;
    const { flow } = first.node;
    const link: Link = (inner, own) =>
      syntax.kind === 'joined'
        ? this.linkPiece(inner, shift + own, depth + 1)
        : this.link(inner, shift + own, depth + 1);
    return first.node.kind === 'map'
      ? new MapNode(this.linkEntries(pieces, link), flow, start, end, this.locate)
      : new ListNode(this.linkItems(pieces, link), flow, start, end, this.locate);
  }

  private linkItems(pieces: Pieces, link: Link): YamlNode[] {
    const items: YamlNode[] = [];
    for (const piece of pieces) {
      if (piece.node.kind !== 'list') continue;
      for (const item of piece.node.items) items.push(link(item, piece.shift));
    }
    return items;
  }

  private linkEntries(pieces: Pieces, link: Link): YamlEntry[] {
    // v3 resolves `<<` last, and only to fill gaps. The others take it where it stands.
    const { library = 'v3' } = this.options;
    const entries = new Map<string, YamlEntry>();
    let merge: { entry: YamlEntry; syntax: YamlSyntax } | undefined;
    for (const piece of pieces) {
      if (piece.node.kind !== 'map') continue;
      for (const { 0: keySyntax, 1: syntax } of piece.node.pairs) {
        const key = link(keySyntax, piece.shift);
        const value = link(syntax, piece.shift);
        if (key.kind !== 'scalar') {
          this.report(key, complexKey);
          continue;
        }
        const entry = { key, value };
        const isMerge = key.text === '<<' && key.style === 'plain';
        if (isMerge && library !== 'v3') {
          for (const each of this.merged(entry, syntax).reverse().flat())
            this.put(entries, each, key);
          continue;
        }
        this.put(entries, entry, key);
        if (isMerge) merge ??= { entry, syntax };
      }
    }
    if (merge) {
      entries.delete('<<');
      for (const source of this.merged(merge.entry, merge.syntax))
        for (const entry of source)
          if (!entries.has(entry.key.text)) entries.set(entry.key.text, entry);
    }
    return [...entries.values()];
  }

  /** Adds an entry to a map. If its key is there already, that is reported at `place`. */
  private put(entries: Map<string, YamlEntry>, entry: YamlEntry, place: Range): void {
    const { key, value } = entry;
    const earlier = entries.get(key.text);
    if (!earlier) return void entries.set(key.text, entry);
    const { library = 'v3', lastWins, isUnderUnknownCondition } = this.options;
    const throughMerge = Boolean(entry.merged ?? earlier.merged);
    this.faults.push({
      kind: 'duplicate-key',
      message: `The key "${key.text}" is already defined in this map.`,
      key: key.text,
      first: earlier.key.origin,
      ...(throughMerge && { throughMerge }),
      ...this.place(place),
    });
    if (isUnderUnknownCondition?.(key.start) && isUnderUnknownCondition(earlier.key.start)) {
      entries.set(key.text, { key: earlier.key, value: this.joined(earlier.value, value) });
    } else if (library !== 'v3' || lastWins) entries.set(key.text, entry);
  }

  /**
   * Joins the two values of a key that is repeated under unknown conditions, since either may be
   * the one that helmfile sees.
   */
  private joined(first: YamlNode, second: YamlNode): YamlNode {
    const { start } = first;
    const end = Math.max(first.end, second.end);
    if (++this.joins > mostJoins) return first;
    if (first.kind === 'list' && second.kind === 'list') {
      return new ListNode([...first.items, ...second.items], first.flow, start, end, this.locate);
    }
    if (first.kind !== 'map' || second.kind !== 'map') {
      return first.kind === 'scalar' && first.type === 'null' ? second : first;
    }
    const entries = new Map(first.entries.map((entry) => [entry.key.text, entry]));
    for (const entry of second.entries) {
      const earlier = entries.get(entry.key.text);
      const both = earlier && { key: earlier.key, value: this.joined(earlier.value, entry.value) };
      entries.set(entry.key.text, both ?? entry);
    }
    return new MapNode([...entries.values()], first.flow, start, end, this.locate);
  }

  /** The entries that a `<<` brings, for each of its sources. */
  private merged({ key, value }: YamlEntry, syntax: YamlSyntax): YamlEntry[][] {
    const sources = value.kind === 'list' && syntax.kind !== 'alias' ? value.items : [value];
    return sources.map((source) => {
      if (source.kind !== 'map') {
        const isReported = this.isOverLimit || this.faults.at(-1)?.kind === 'unknown-anchor';
        if (!isReported) this.report(key, '`<<` takes a map, or a list of maps.');
        return [];
      }
      const alias = () => {
        const [passage] = source.origin.via ?? [];
        return passage?.kind === 'alias' ? passage.span : key.origin;
      };
      return source.entries.map((entry) => ({
        key: throughAlias(entry.key, alias),
        value: throughAlias(entry.value, alias),
        merged: true,
      }));
    });
  }

  private linkAlias({ name, ...syntax }: AliasSyntax, shift: number, depth: number): YamlNode {
    const extent = { start: syntax.start + shift, end: syntax.end + shift };
    const anchored = this.anchors.get(name);
    if (!anchored) {
      const message =
        anchored === null
          ? `The anchor &${name} contains itself.`
          : `No anchor &${name} is defined above this line in the same part.`;
      this.faults.push({ kind: 'unknown-anchor', anchor: name, message, ...this.place(extent) });
      return this.nothing(extent);
    }

    const written = Math.max(100, this.values - this.aliasedValues);
    const most = Math.min(yamlLimits.aliasedValues, written * yamlLimits.aliasedPerValue);
    const limit =
      depth + anchored.height > yamlLimits.depth
        ? 'depth'
        : this.aliasedValues + anchored.size > most && 'aliasedValues';
    if (limit && !this.isOverLimit) {
      this.isOverLimit = true;
      this.faults.push({ kind: 'limit', message: limitMessages[limit], ...this.place(extent) });
    }
    if (this.isOverLimit) return this.nothing(extent);

    this.values += anchored.size;
    this.aliasedValues += anchored.size;
    this.deepest = Math.max(this.deepest, depth + anchored.height);
    return throughAlias(anchored.node, () => this.locate(extent.start, extent.end));
  }

  private nothing(extent: Range): YamlNode {
    return new ScalarNode(spellingOf('', 'plain'), extent.start, extent.end, this.locate);
  }

  private report(extent: Range, message: string): void {
    this.faults.push({ kind: 'syntax', message, ...this.place(extent) });
  }

  private place({ start, end }: Range) {
    return { start, end, origin: this.locate(start, end) };
  }
}

/** Whether a map is small and has no repeated or merge key, and so needs no index of its keys. */
function hasFewOrdinaryKeys({ pairs }: MapSyntax): boolean {
  if (pairs.length > 12) return false;
  for (let index = 0; index < pairs.length; index++) {
    const text = keyTextOf(pairs[index]);
    if (text === undefined || text === '<<') return false;
    for (let before = 0; before < index; before++)
      if (keyTextOf(pairs[before]) === text) return false;
  }
  return true;
}

function keyTextOf(pair: MapSyntax['pairs'][number] | undefined): string | undefined {
  const key = pair?.[0];
  return key?.kind === 'scalar' ? key.spelling.text : undefined;
}

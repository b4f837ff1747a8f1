// The classes behind the node interfaces. They work out an origin only when it is asked for, since
// that is a search in a source map and most nodes are never asked.
import { spanOf, type Origin } from '../text/spans';
import type { Locate, YamlEntry, YamlList, YamlMap, YamlNode, YamlScalar } from './nodes';
import type { Spelling } from './syntax';

export class ScalarNode implements YamlScalar {
  constructor(
    private readonly spelling: Spelling,
    readonly start: number,
    readonly end: number,
    private readonly locate: Locate,
  ) {}

  get kind() {
    return 'scalar' as const;
  }
  get text() {
    return this.spelling.text;
  }
  get style() {
    return this.spelling.style;
  }
  get type() {
    return this.spelling.type;
  }
  get value() {
    return this.spelling.value;
  }
  get origin(): Origin {
    return this.locate(this.start, this.end);
  }
}

export class MapNode implements YamlMap {
  constructor(
    readonly entries: readonly YamlEntry[],
    readonly flow: boolean,
    readonly start: number,
    readonly end: number,
    private readonly locate: Locate,
  ) {}

  get kind() {
    return 'map' as const;
  }
  get origin(): Origin {
    return this.locate(this.start, this.end);
  }
}

export class ListNode implements YamlList {
  constructor(
    readonly items: readonly YamlNode[],
    readonly flow: boolean,
    readonly start: number,
    readonly end: number,
    private readonly locate: Locate,
  ) {}

  get kind() {
    return 'list' as const;
  }
  get origin(): Origin {
    return this.locate(this.start, this.end);
  }
}

/** The same node as seen through an alias. What is inside it is shared. */
export function throughAlias(node: YamlScalar, alias: () => Origin): YamlScalar;
export function throughAlias(node: YamlNode, alias: () => Origin): YamlNode;
export function throughAlias(node: YamlNode, alias: () => Origin): YamlNode {
  const locate = (): Origin => {
    const { origin } = node;
    return { ...origin, via: [{ kind: 'alias', span: spanOf(alias()) }, ...(origin.via ?? [])] };
  };
  switch (node.kind) {
    case 'scalar':
      return new ScalarNode(node, node.start, node.end, locate);
    case 'map':
      return new MapNode(node.entries, node.flow, node.start, node.end, locate);
    case 'list':
      return new ListNode(node.items, node.flow, node.start, node.end, locate);
  }
}

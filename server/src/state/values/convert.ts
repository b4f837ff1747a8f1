// Turns YAML nodes into the values that templates see, and notes where each entry is written.
import { secretReference } from '../../../../common/src/secrets';
import {
  UnknownEntry,
  OpenMap,
  resolveScalar,
  unknownInText,
  unknownOfText,
  type Value,
  type ValueMap,
} from '../../template';
import type { YamlList, YamlMap, YamlNode, YamlScalar } from '../../yaml';
import { isNull, type Fault, type TextUse } from '../model';
import { unknownConditionOnEntry, unknownConditionOnItem, unknownAt } from '../model/marks';
import { noValues } from './merge';
import { newTable } from './places';

interface Converted {
  readonly values: ValueMap;
  readonly faults: readonly Fault[];
}

export type ValuesUse = Extract<TextUse, 'state-values' | 'release-values'>;

const inlineMaps = {
  'state-values': new WeakMap<YamlNode, Converted>(),
  'release-values': new WeakMap<YamlNode, Converted>(),
};

/** An inline item of a `values` list. The same node always gives the same object. */
export function inlineValues(node: YamlNode, use: ValuesUse): Converted {
  const converted = inlineMaps[use].get(node) ?? new Converter(use).root(node);
  inlineMaps[use].set(node, converted);
  return converted;
}

/** A document of a values file, which may be empty, and whose own keys are taken as strings. */
export function documentValues(node: YamlNode, use: ValuesUse): Converted {
  return isNull(node) ? { values: noValues, faults: [] } : new Converter(use, node).root(node);
}

class Converter {
  private readonly faults: Fault[] = [];

  constructor(
    private readonly use: ValuesUse,
    private readonly document?: YamlNode,
  ) {}

  root(node: YamlNode): Converted {
    if (node.kind === 'map') return { values: this.map(node), faults: this.faults };
    const { origin } = node;
    const unknown = node.kind === 'scalar' ? unknownInText(node.text) : undefined;
    return {
      values: new OpenMap(unknown ?? unknownAt('fault', origin)),
      faults: unknown
        ? []
        : [{ kind: 'values-not-a-map', found: node.kind, origin, stops: 'list' }],
    };
  }

  private value(node: YamlNode): Value {
    if (node.kind === 'scalar') return this.scalar(node);
    return node.kind === 'map' ? this.map(node) : this.list(node);
  }

  private scalar(node: YamlScalar): Value {
    if (node.type === 'timestamp') return resolveScalar(node.text);
    if (typeof node.value !== 'string') return node.value;
    // In state values such a reference stays as it is written.
    if (this.use === 'release-values' && secretReference.test(node.value)) {
      return unknownAt('reference', node.origin);
    }
    return unknownOfText(node.value) ?? node.value;
  }

  private list(node: YamlList): Value {
    const unknownCondition = node.items.map(unknownConditionOnItem).find(Boolean);
    if (unknownCondition) return unknownCondition;
    const list = node.items.map((item) => this.value(item));
    const table = newTable(list);
    node.items.forEach((value, index) => table.set(index, { value }));
    return list;
  }

  private map(node: YamlMap): ValueMap {
    let unknown;
    for (const { key } of node.entries) unknown ??= unknownInText(key.text);
    const map: ValueMap = unknown ? new OpenMap(unknown) : new Map<string, Value>();
    const table = newTable(map);
    for (const entry of node.entries) {
      const { key, value } = entry;
      if (unknown && unknownInText(key.text)) continue;
      const unknownCondition = unknownConditionOnEntry(value);
      if (key.type !== 'str' && this.use === 'state-values' && node !== this.document) {
        const stops = unknownCondition ? 'nothing' : 'list';
        const { text, origin } = key;
        this.faults.push({ kind: 'values-key-not-a-string', key: text, origin, stops });
      }
      map.set(key.text, unknownCondition ? new UnknownEntry(unknownCondition) : this.value(value));
      table.set(key.text, entry);
    }
    return map;
  }
}

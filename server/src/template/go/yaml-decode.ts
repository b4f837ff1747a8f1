import type { Alias, Scalar, YAMLMap } from 'yaml';
import { descend, spend } from '../budget';
import { checkLimit, LimitError, TemplateError } from '../faults';
import { yamlLibrary } from '../libraries';
import { Recent } from '../recent';
import { insertInto } from '../run/output';
import { shapeUnknownLines } from '../run/line-shapes';
import { Unknown, unknownInText, unknownOfText } from '../unknown';
import { OpenMap, type Value, type ValueMap } from '../values';
import { fromBytes } from './bytes';
import { resolveScalar } from './yaml-scalar';

const decoded = new Recent<Value | TemplateError>();

/** The first document of a text. The result is shared between calls: copy it before changing it. */
export function decodeYaml(text: string): Value {
  const result = decoded.get(text, () => {
    try {
      return decodeAfresh(text);
    } catch (error) {
      if (error instanceof TemplateError) return unknownInText(text) ?? error;
      throw error;
    }
  });
  if (result instanceof TemplateError) throw result;
  return result;
}

function decodeAfresh(text: string): Value {
  // The library is slow, and slower still on deep nesting.
  spend(20 + text.length * 4);
  checkLimit('nesting', /[[{]{200,}|(?:- ){200,}/.test(text) ? Infinity : 0);
  const source = { file: '', start: 0, end: 0 };
  const whole = {
    start: 0,
    end: text.length,
    source,
    literal: false,
    via: undefined,
    sensitive: false,
  };
  const shaped = insertInto({ text, pieces: [whole], maybes: [] }, shapeUnknownLines(text)).text;
  const options = {
    schema: 'failsafe',
    uniqueKeys: false,
    prettyErrors: false,
    resolveKnownTags: false,
  };
  const [document] = yamlLibrary().parseAllDocuments(shaped, options);
  if (!document) return null;
  // Go's library lets flow collections and quoted text go on at any indentation.
  const error = document.errors.find(({ message }) => !message.includes('sufficiently indented'));
  if (error?.code === 'RESOURCE_EXHAUSTION') throw new LimitError('nesting');
  if (error) {
    const line = shaped.slice(0, error.pos[0]).split('\n').length;
    throw new TemplateError(`line ${line} of the text is not valid YAML`);
  }
  return new Decoder().value(document.contents, 0);
}

class Decoder {
  private readonly yaml = yamlLibrary();
  private readonly anchors = new Map<string, Value | undefined>();

  value(node: unknown, depth: number): Value {
    const { yaml } = this;
    descend(depth);
    if (yaml.isAlias(node)) return this.alias(node);
    if (!yaml.isNode(node)) return null;
    if (node.anchor) this.anchors.set(node.anchor, undefined);
    let value: Value = null;
    if (yaml.isScalar(node)) value = scalarValue(node);
    else if (yaml.isMap(node)) value = this.map(node, depth);
    else if (yaml.isSeq(node)) value = node.items.map((item) => this.value(item, depth + 1));
    if (node.anchor) this.anchors.set(node.anchor, value);
    return value;
  }

  private alias({ source }: Alias): Value {
    const value = this.anchors.get(source);
    if (value === undefined)
      throw new TemplateError('the text has an alias with no anchor before it');
    return value;
  }

  private map(node: YAMLMap, depth: number): ValueMap {
    const map: ValueMap = new Map();
    let merged: Value[] | undefined;
    let unknown: Unknown | undefined;
    for (const pair of node.items) {
      const key = this.value(pair.key, depth + 1);
      const value = this.value(pair.value, depth + 1);
      const isMerge = key === '<<' && this.yaml.isScalar(pair.key) && pair.key.type === 'PLAIN';
      const doubt = key instanceof Unknown ? key : typeof key === 'string' && unknownInText(key);
      if (doubt) unknown ??= doubt;
      else if (typeof key !== 'string')
        throw new TemplateError('the text has a key that is not a string');
      else if (isMerge ? merged : map.has(key))
        throw new TemplateError('the text has a key twice in one map');
      else if (isMerge) merged = Array.isArray(value) ? value : [value];
      else map.set(key, value);
    }
    for (const source of merged ?? []) {
      if (source instanceof Unknown) unknown ??= source;
      else if (!(source instanceof Map)) throw new TemplateError('`<<` in the text needs maps');
      else {
        spend(source.size);
        for (const [key, value] of source) if (!map.has(key)) map.set(key, value);
      }
    }
    return unknown ? new OpenMap(unknown, map) : map;
  }
}

function scalarValue(node: Scalar): Value {
  const text = node.source ?? '';
  const tag = node.tag?.replace('tag:yaml.org,2002:', '!!');
  const unknown = unknownOfText(text);
  if (unknown) return unknown;
  if (tag === '!!binary') return fromBytes(Buffer.from(text, 'base64'));
  const wanted = {
    '!!int': 'bigint',
    '!!float': 'number',
    '!!bool': 'boolean',
    '!!null': 'object',
    '!!timestamp': 'object',
  }[tag ?? ''];
  if (!wanted) return node.type === 'PLAIN' && (!tag || tag === '!') ? resolveScalar(text) : text;
  const value = resolveScalar(text);
  if (typeof value === 'bigint' && wanted === 'number') return Number(value);
  if (typeof value !== wanted) throw new TemplateError(`the text has a value that is no ${tag}`);
  return value;
}

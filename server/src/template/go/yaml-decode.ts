// Turns a YAML text into values, as helmfile's `fromYaml` does.
import { cached } from '../../../../common/src/collections';
import { descend, spend } from '../budget';
import { LimitError, TemplateError } from '../faults';
import type { RenderOptions, YamlText, YamlTree } from '../host';
import { TextCache } from '../text-cache';
import { unknownInText, unknownOfText, type Unknown } from '../unknown';
import { shapeUnknownLines } from '../unknown-lines';
import { OpenMap, type Value, type ValueMap } from '../values';
import { resolveScalar } from './yaml-scalar';

const decoded = new Map<string, TextCache<Value | TemplateError>>();

/** The first document of a text. The result is shared between calls: copy it before changing it. */
export function decodeYaml(
  text: string,
  parseYaml: (text: string) => YamlText,
  { yamlLibrary = 'v3', decodesOnlyMaps = false }: RenderOptions = {},
): Value {
  const cache = cached(
    decoded,
    `${yamlLibrary} ${decodesOnlyMaps}`,
    () => new TextCache<Value | TemplateError>(),
  );
  const result = cache.get(text, () => {
    spend(20 + text.length * 2);
    try {
      const shaped = withShapedUnknowns(text);
      const node = firstDocument(shaped, parseYaml(shaped));
      if (decodesOnlyMaps) return mapOf(node);
      return node ? valueOf(node, 0) : null;
    } catch (error) {
      if (error instanceof TemplateError) return unknownInText(text) ?? error;
      throw error;
    }
  });
  if (result instanceof TemplateError) throw result;
  return result;
}

/** The text with each placeholder that is alone on its line given the shape of its neighbours. */
export function withShapedUnknowns(text: string): string {
  const insertions = shapeUnknownLines(text);
  const parts = insertions.map(
    ({ at, text: added }, index) => added + text.slice(at, insertions[index + 1]?.at),
  );
  return text.slice(0, insertions[0]?.at) + parts.join('');
}

function firstDocument(text: string, { documents: [first, second], faults }: YamlText) {
  const fault = faults.find(({ start }) => start < (second?.start ?? Infinity));
  if (fault?.kind === 'limit') throw new LimitError('nesting', fault.message);
  if (!fault) return first;
  const line = text.slice(0, fault.start).split('\n').length;
  const problem = fault.kind === 'duplicate-key' ? 'repeats a key' : 'is not valid YAML';
  throw new TemplateError(`line ${line} of the text ${problem}`);
}

/** Decodes into a Go map of strings, which takes any key by its spelling. */
function mapOf(node: YamlTree | undefined): Value {
  if (node?.kind === 'map') {
    const entries = node.entries.map(({ key: { text }, value }) => ({
      key: { kind: 'scalar', type: 'str', text, value: text } as const,
      value,
    }));
    return valueOf({ kind: 'map', entries }, 0);
  }
  if (!node || (node.kind === 'scalar' && node.type === 'null')) return new Map();
  throw new TemplateError('the text is not a map, and helmfile 0.x decodes nothing else');
}

function valueOf(node: YamlTree, depth: number): Value {
  descend(depth);
  if (node.kind === 'list') return node.items.map((item) => valueOf(item, depth + 1));
  if (node.kind === 'scalar') {
    if (typeof node.value !== 'string') return node.value;
    return node.type === 'timestamp'
      ? resolveScalar(node.value)
      : (unknownOfText(node.value) ?? node.value);
  }
  const map: ValueMap = new Map();
  let unknown: Unknown | undefined;
  for (const { key, value } of node.entries) {
    if (key.type !== 'str')
      throw new TemplateError('the text has a key that is not a string. Put it in quotes');
    const unknownKey = unknownInText(String(key.value));
    if (unknownKey) unknown ??= unknownKey;
    else map.set(String(key.value), valueOf(value, depth + 1));
  }
  return unknown ? new OpenMap(unknown, map) : map;
}

// Makes the values of a render from those of another of its shape, by putting in the words that differ.
// That takes a fraction of a parse, and the two share all that is the same.
import { cached, countEarlier } from '../../../../common/src/collections';
import { mapLike, type Rendering, type Value, type ValueMap } from '../../template';
import { entryOf, locateIn, parseYaml, type YamlNode, type YamlScalar } from '../../yaml';
import { documentValues } from '../values/convert';
import { isContainer, newTable, placeOf, type Container } from '../values/places';
import { changedWords, haveSameShape } from './same-shape';
import { firstDocumentOf } from './values-files';

/**
 * `values` are those of `model`. Undefined where only a parse can tell. The place of a changed value
 * has its spelling, but does not lead into a file. With `keys`, only those entries at the top are changed.
 */
export function reworded(
  values: ValueMap,
  model: Rendering,
  own: Rendering,
  keys?: ReadonlySet<string>,
): ValueMap | undefined {
  if (firstDocumentOf(values) !== values || !haveSameShape(model, own)) return undefined;
  const words = changedWords(model, own);
  const scalars = new Map<string, ReturnType<typeof readScalar>>();
  const read = (source: string) => cached(scalars, source, () => readScalar(source));
  const firstWordOf = (node: YamlNode) => countEarlier(words, ({ start }) => start < node.start);
  let isSound = true;

  const reread = (node: YamlScalar) => {
    let [source, at] = ['', node.start];
    for (let index = firstWordOf(node), word; (word = words[index]); index++) {
      if (word.start >= node.end) break;
      [source, at] = [source + model.text.slice(at, word.start) + word.text, word.end];
    }
    if (source === '') return undefined;
    const [before, now] = [
      read(model.text.slice(node.start, node.end)),
      read(source + model.text.slice(at, node.end)),
    ];
    // A tag, or the indentation that a block's header states, is lost when a scalar is read alone.
    isSound &&= now !== undefined && before?.node.value === node.value;
    return now;
  };

  // Without an alias, all of a map is written within its own range.
  const isScattered = model.text.includes('*');
  const holdsWord = (node: YamlNode) => (words[firstWordOf(node)]?.start ?? Infinity) < node.end;

  const visit = <T extends Container>(container: T): T => {
    let copy: { items: Container; table: ReturnType<typeof newTable> } | undefined;
    for (const [key, value] of container.entries() as Iterable<[string | number, Value]>) {
      if (container === values && keys?.has(String(key)) === false) continue;
      const place = placeOf(container, key);
      if (place && !isScattered && !holdsWord(place.node)) continue;
      const scalar = place?.node.kind === 'scalar' ? reread(place.node) : undefined;
      const now = isContainer(value) ? visit(value) : (scalar?.value ?? value);
      if (now === value) continue;
      copy ??= copyOf(container);
      if (Array.isArray(copy.items)) copy.items[Number(key)] = now;
      else copy.items.set(String(key), now);
      if (scalar) copy.table.set(key, { key: place?.keyNode, value: scalar.node });
    }
    return (copy?.items ?? container) as T;
  };

  const result = words.length > 0 ? visit(values) : values;
  return isSound ? result : undefined;
}

function readScalar(source: string): { node: YamlScalar; value: Value | undefined } | undefined {
  const { documents, faults } = parseYaml(`k: ${source}\n`, locateIn(''), { isReadOnce: true });
  const [document] = documents;
  const node = entryOf(document, 'k')?.value;
  if (!document || faults.length > 0 || node?.kind !== 'scalar') return undefined;
  return { node, value: documentValues(document, 'release-values').values.get('k') };
}

function copyOf(container: Container) {
  const items = Array.isArray(container) ? [...container] : mapLike(container);
  if (items instanceof Map) for (const [key, value] of container as ValueMap) items.set(key, value);
  return { items, table: newTable(items, container) };
}

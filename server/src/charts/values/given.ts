// The values of a release as Helm reads them from helmfile's command line.
import { cached } from '../../../../common/src/collections';
import { secretReference } from '../../../../common/src/secrets';
import {
  assign,
  copyValues,
  firstDocumentOf,
  newTable,
  overrideAll,
  placedList,
  placeOf,
  rawText,
  releaseLayers,
  typed,
  type Load,
  type LoadedRelease,
  type ReleaseNotes,
  type SetEntry,
  type State,
  type Written,
} from '../../state';
import {
  fromBytes,
  GoObject,
  integerOf,
  mapLike,
  Unknown,
  unknownOfText,
  unknownWithin,
  type Value,
  type ValueMap,
} from '../../template';
import { boolWords, entryOf, type YamlNode } from '../../yaml';
import { readFile } from '../loading/folder';
import { ChartError, chartLimits, type ChartFiles } from '../model/chart';
import { helmHas } from '../model/helm-versions';
import { keyText, nullKeyMessage } from '../model/yaml';

/** Many releases share a file or most of its maps, and what is found in them is kept by their identity. */
const readMaps = new WeakMap<ValueMap, ValueMap>();

/**
 * `layers` has each file, inline map and entry of `set` by itself. `placeOf` knows the entries of all.
 * With `known`, the values of templates are those of their stand-ins. The result must not be changed.
 */
export function givenValues(
  { files, helmVersion }: { readonly files: ChartFiles; readonly helmVersion: string },
  load: Load,
  state: State,
  release: LoadedRelease,
  known?: ReleaseNotes,
) {
  const { layers, paths, faults } = releaseLayers(load, state, release, known);
  const mergesDocuments = helmHas(helmVersion, 'mergesDocuments');
  const read = layers.map(
    ({ values, isAsWritten }) =>
      asHelmReads(mergesDocuments ? values : firstDocumentOf(values), isAsWritten) as ValueMap,
  );
  const values = release.set.length > 0 ? copyValues(overrideAll(read)) : overrideAll(read);

  const fileOf = ({ node }: Written<string>): Value => {
    const reference = paths.find(({ path }) => path.node === node);
    const [file] = reference?.files ?? [];
    // A file that is missing is among the faults.
    return file === undefined
      ? (reference?.unknown ?? '')
      : fromBytes(readFile(files, file, chartLimits.size));
  };
  // Helm applies `--set`, then `--set-string`, then `--set-file`, whatever their order.
  const stageOf = ({ asString, value, file }: SetEntry) =>
    asString ? 1 : !value?.value && file?.value ? 2 : 0;
  for (const entry of release.set.toSorted((a, b) => stageOf(a) - stageOf(b))) {
    const { name, value, file, asString } = entry;
    const parse = (written: Written<string>) => setValue(written, asString);
    let given: Value;
    if (value?.value) given = parse(value);
    else if (file?.value && !asString) given = fileOf(file);
    else if (entry.values.length > 0) given = placedList(entry.values, parse);
    else continue;
    const nodes = { key: entryOf(entry.node, 'name')?.value, value: (value ?? file ?? entry).node };
    const layer: ValueMap = new Map();
    if (assign(layer, stepsOf(name), given, nodes)) read.push(layer);
    if (assign(values, stepsOf(name), given, nodes) || unknownWithin(values)) continue;
    throw new ChartError(
      `Helm cannot set ${name}, since a value on the way there is of another type.`,
      { span: nodes.key?.origin },
    );
  }
  return { values, layers: read, faults };
}

/** In a file that reaches Helm as it is written, `yes` and `off` are booleans, even as keys. */
function asHelmReads(value: Value, isAsWritten: boolean, node?: YamlNode): Value {
  if (Array.isArray(value)) {
    const list = value.map((item, index) =>
      asHelmReads(item, isAsWritten, placeOf(value, index)?.node),
    );
    newTable(list, value);
    return list;
  }
  if (value instanceof Map)
    return isAsWritten
      ? cached(readMaps, value, () => mapAsHelmReads(value, true))
      : mapAsHelmReads(value, false);
  if (value instanceof Unknown) return value;
  // This is a date, which JSON has as text.
  if (value instanceof GoObject)
    return isAsWritten && node?.kind === 'scalar' ? node.text : (value.encoded() ?? null);
  const integer = integerOf(value);
  return integer === undefined ? (wordIn(node, isAsWritten) ?? value) : Number(integer);
}

function mapAsHelmReads(written: ValueMap, isAsWritten: boolean): ValueMap {
  const map = mapLike(written);
  const places = newTable(map);
  for (const [key, item] of written) {
    const place = placeOf(written, key);
    const keyNode = place?.keyNode;
    if (isAsWritten && keyNode?.kind === 'scalar' && keyNode.type === 'null')
      throw new ChartError(nullKeyMessage, { span: keyNode.origin });
    const name =
      keyNode?.kind === 'scalar' ? String(wordIn(keyNode, isAsWritten) ?? keyText(keyNode)) : key;
    map.set(name, asHelmReads(item, isAsWritten, place?.node));
    if (place) places.set(name, { key: keyNode, value: place.node });
  }
  return map;
}

function wordIn(node: YamlNode | undefined, isAsWritten: boolean): boolean | undefined {
  return isAsWritten && node?.kind === 'scalar' && node.style === 'plain'
    ? boolWords.get(node.text)
    : undefined;
}

/** helmfile escapes only commas and braces, so Helm takes any other backslash for an escape. */
function setValue(written: Written<string>, asString: boolean): Value {
  const text = rawText(written);
  if (secretReference.test(text))
    return new Unknown('it is a reference to a secret', written.origin, 'fetched-secret');
  const plain = text.replace(/\\([^])/g, '$1');
  return unknownOfText(plain) ?? (asString ? plain : typed(plain));
}

/** The keys and indexes of a name such as `a\.b.c[0][1]`, as they are written. */
export function partsOfName(name: string): RegExpExecArray[] {
  return [...name.matchAll(/\[(\d+)\]|(?:\\[^]|[^.[\\])+/g)];
}

function stepsOf(name: string): (string | number)[] {
  return partsOfName(name).map(([text, index]) =>
    index === undefined ? text.replace(/\\([^])/g, '$1') : Number(index),
  );
}

// The part of the rule `lost-value` that checks the values of a release.
import { anyEntry, entryAt, helmHas } from '../../../charts';
import { placeOf, releaseLayers, type LoadedRelease, type Place } from '../../../state';
import { areEqual, unknownWithin, type Value, type ValueMap } from '../../../template';
import { entryOf } from '../../../yaml';
import {
  isEmptyKey,
  laterDocuments,
  lostValue,
  notEmptied,
  wipeOut,
} from '../../checks/lost-value';
import { sourceOf } from '../../core/context';
import type { RuleFinding, ValueRule } from '../../core/rule';

export const droppedValue: ValueRule = {
  ...lostValue,
  *check({ values: { given }, release, visit, finder }, context) {
    for (const file of context.valuesFilesOf(release)) {
      if (file.text.includes('ref+'))
        yield* laterDocuments(
          file,
          'of a file with `ref+`, helmfile passes on only the first document',
        );
      else if (!helmHas(finder.helmVersion, 'mergesDocuments'))
        yield* laterDocuments(file, 'Helm 3 reads only the first document of a values file');
    }
    yield* beatenSetTemplates(release);

    const leaves = leavesOf(given, holdsEmptyNodes);
    for (const { value, place } of leaves) {
      if (!(value instanceof Map) || value.size === 0) continue;
      // A template may print `{}` for a value that adds nothing.
      if (sourceOf(context, place.origin) === '{}' && !place.origin.via)
        yield notEmptied(place.node, placeOf(value, [...value.keys()][0] ?? '')?.keyOrigin);
    }

    const empty = leaves.filter(({ place }) => isEmptyKey(place.node));
    const isMisordered = comesLater(release, 'valuesTemplate', 'values');
    if (empty.length === 0 && !isMisordered) return;
    // Only `beatenTemplates` compares values, for which stand-ins will not do.
    const notes = isMisordered ? undefined : context.notesOf(release);
    const layers = releaseLayers(context.load, visit.state, release, notes).layers.map(
      ({ values }) => values,
    );
    yield* wipedOut(empty, layers);
    if (isMisordered) yield* beatenTemplates(release, layers);
  },
};

interface Leaf {
  readonly path: readonly string[];
  readonly value: Value;
  readonly place: Place;
}

const holdsEmptyNodes = anyEntry((_value, step, container) => {
  const node = placeOf(container, step)?.node;
  return (
    node !== undefined && (isEmptyKey(node) || (node.kind === 'map' && node.entries.length === 0))
  );
});

/** The entries that are written with no further entries below them, in the maps that `isWanted`. */
function leavesOf(
  map: ValueMap,
  isWanted?: (map: ValueMap) => boolean,
  above: readonly string[] = [],
): Leaf[] {
  if (isWanted?.(map) === false) return [];
  return [...map].flatMap(([key, value]) => {
    const place = placeOf(map, key);
    const isWrittenEmpty = place?.node.kind === 'map' && place.node.entries.length === 0;
    if (value instanceof Map && !isWrittenEmpty) return leavesOf(value, isWanted, [...above, key]);
    return place ? { path: [...above, key], value, place } : [];
  });
}

function* wipedOut(empty: readonly Leaf[], layers: readonly ValueMap[]): Iterable<RuleFinding> {
  for (const { path, place } of empty) {
    const holder = layers
      .map((layer) => entryAt(layer, path.slice(0, -1)))
      .filter((map) => map instanceof Map)
      .findLast((map) => (map.get(path.at(-1) ?? '') ?? null) !== null);
    const lost = holder?.get(path.at(-1) ?? '');
    if (holder && place.keyNode && lost instanceof Map && lost.size > 0)
      yield wipeOut(place.keyNode, placeOf(holder, path.at(-1) ?? '')?.keyOrigin);
  }
}

/** Whether the release's own item has both keys, in the order that suggests that the first wins. */
function comesLater({ node }: LoadedRelease, key: string, otherKey: string): boolean {
  const [one, other] = [entryOf(node, key), entryOf(node, otherKey)];
  return !!one && !!other && !one.merged && !other.merged && one.key.start > other.key.start;
}

function* beatenTemplates(
  release: LoadedRelease,
  layers: readonly ValueMap[],
): Iterable<RuleFinding> {
  // With a missing file or a glob, the layers cannot be matched to the items.
  if (layers.length !== release.values.length + release.secrets.length) return;
  const count = release.lists.get('valuesTemplate')?.length ?? 0;
  const own = entryOf(release.node, 'valuesTemplate')?.value;
  const first = count - (own?.kind === 'list' ? own.items.length : 0);
  const later = layers.slice(count, release.values.length);
  for (const { path, value, place } of layers.slice(first, count).flatMap((map) => leavesOf(map))) {
    const winner = later.map((layer) => entryAt(layer, path)).findLast((one) => one !== undefined);
    if (
      value instanceof Map ||
      winner === undefined ||
      unknownWithin(winner) ||
      areEqual(winner, value)
    )
      continue;
    yield { span: place.keyOrigin ?? place.origin, message: beaten('values') };
  }
}

function* beatenSetTemplates(release: LoadedRelease): Iterable<RuleFinding> {
  if (!comesLater(release, 'setTemplate', 'set')) return;
  const count = release.lists.get('setTemplate')?.length ?? 0;
  const later = new Set(
    release.set.slice(count).flatMap(({ name, value }) => (value?.value ? name : [])),
  );
  for (const { name, node } of release.set.slice(0, count)) {
    const span = entryOf(node, 'name')?.value.origin;
    if (span && later.has(name)) yield { span, message: beaten('set') };
  }
}

function beaten(key: string): string {
  return `This is overwritten: \`${key}\` has it too, and comes after \`${key}Template\` whatever their order here. Put both under \`${key}Template\`.`;
}

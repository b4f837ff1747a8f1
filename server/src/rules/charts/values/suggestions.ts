// Guesses what was meant by a key that a chart does not know: another key, or another place.
import { cached } from '../../../../../common/src/collections';
import { entriesOf, entryAt, type KeyCursor } from '../../../charts';
import type { Place } from '../../../state';
import type { KeyPath } from '../../../state/schema';
import type { ValueMap } from '../../../template';
import type { RuleContext } from '../../core/context';
import type { Fix } from '../../core/diagnostic';
import { didYouMean, nearest, quote } from '../../core/wording';
import { correction } from '../../fixes/edits';
import { moveEntry } from '../../fixes/move-entry';
import { dotted, keySpan } from './places';

/** How many of a chart's keys are searched for another place. */
const mostSearched = 4000;
/** By layer, chart and path, since every release that shares a file would make the same search. */
const guesses = new WeakMap<ValueMap, WeakMap<KeyCursor, Map<string, KeyPath | undefined>>>();

/** `layer` is what the key is written in. */
export function adviceFor(
  context: RuleContext,
  top: KeyCursor,
  { path, place, layer }: { path: KeyPath; place: Place; layer: ValueMap },
): { advice: string; fixes: () => (Fix | undefined)[] } {
  const [parent, name] = [path.slice(0, -1), String(path.at(-1))];
  const known = cached(
    cached(guesses, layer, () => new WeakMap()),
    top,
    () => new Map(),
  );
  const meant = cached(known, JSON.stringify(path), () => meantBy(top, layer, path));
  if (!meant) return { advice: '', fixes: () => [] };

  const isRename =
    meant.length === path.length && parent.every((step, index) => meant[index] === step);
  const isFree = entryAt(layer, meant) === undefined;
  const to = String(meant.at(-1));
  if (isRename) {
    const fix = () => correction(context, keySpan(context, path, place), name, to);
    return { advice: didYouMean(to), fixes: () => (isFree ? [fix()] : []) };
  }
  const title = `Move to ${quote(dotted(meant))}`;
  return {
    advice:
      name.includes('.') && to !== name
        ? ' Dots in a key do not nest it.'
        : ` Did you mean ${quote(dotted(meant))}?`,
    fixes: () => (isFree ? [moveEntry(context, title, layer, path, meant)] : []),
  };
}

export function meantBy(top: KeyCursor, layer: ValueMap, path: KeyPath): KeyPath | undefined {
  const [parent, name] = [path.slice(0, -1), String(path.at(-1))];
  const value = entryAt(layer, path);
  const names = top.at(parent).names();
  const knows = (other: KeyPath) =>
    top
      .at(other.slice(0, -1))
      .names()
      .includes(String(other.at(-1)));
  const fits = (other: KeyPath) => {
    const inner = entriesOf(value).map(([step]) => step);
    return (
      knows(other) && (inner.length === 0 || inner.some((step) => top.at([...other, step]).isKnown))
    );
  };
  const renamed = (to: string | undefined) => (to === undefined ? undefined : [...parent, to]);

  // A wrong indent puts a key beside the one that it belongs under, or under the one before it.
  const siblings = entriesOf(entryAt(layer, parent)).map(([step]) => step);
  const before = siblings.slice(0, siblings.indexOf(name)).at(-1);
  const nearby = [
    [...parent, ...name.split('.')],
    ...(before === undefined
      ? []
      : lastPathsBelow(layer, [...parent, before]).map((one) => [...one, name])),
    ...parent.map((_, index) => [...parent.slice(0, parent.length - 1 - index), name]),
  ];
  return (
    renamed(nearest(name, names, 1)) ??
    nearby.find(fits) ??
    renamed(nearest(name, names) ?? alike(name, names)) ??
    placesOf(top, name, parent).find(fits)
  );
}

/** A path, and those of its last entry, of that one's last entry, and so on. */
function lastPathsBelow(layer: ValueMap, path: KeyPath): KeyPath[] {
  const [step] = entriesOf(entryAt(layer, path)).at(-1) ?? [];
  return [path, ...(step === undefined ? [] : lastPathsBelow(layer, [...path, step]))];
}

/** Finds `replicaCount` for `replicas`, and `extraEnv` for `env`: names that share their telling word. */
function alike(name: string, names: readonly string[]): string | undefined {
  const wordsOf = (key: string) =>
    key.split(/(?<=[a-z\d])(?=[A-Z])|[-_]/).map((word) => word.toLowerCase().replace(/s$/, ''));
  const own = wordsOf(name);
  const isPart = (few: string[], many: string[]) =>
    many.length - few.length <= 1 && few.every((word) => many.includes(word));
  const found = names.filter((other) => isPart(own, wordsOf(other)) || isPart(wordsOf(other), own));
  return (
    found.find((other) => wordsOf(other)[0] === own[0]) ??
    (found.length === 1 ? found[0] : undefined)
  );
}

/** The places of a name among the chart's keys: first below `parent`, and the shallow ones first. */
function placesOf(top: KeyCursor, name: string, parent: KeyPath): KeyPath[] {
  const starts = parent.length > 0 ? [parent, []] : [parent];
  return starts.flatMap((start) => {
    const found: KeyPath[] = [];
    const queue = [{ path: start, cursor: top.at(start) }];
    for (const { path, cursor } of queue) {
      if (path.length >= (found[0]?.length ?? Infinity)) break;
      for (const step of cursor.names()) {
        if (step === name) found.push([...path, step]);
        else if (queue.length < mostSearched)
          queue.push({ path: [...path, step], cursor: cursor.step(step) });
      }
    }
    // A name that stands in several places, such as `enabled`, tells nothing.
    return found.length === 1 ? found : [];
  });
}

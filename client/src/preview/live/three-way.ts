// Builds a JSON merge patch that has the effect of Helm's three-way patch of a built-in kind.
import { isMap } from '../../util/untyped';
import { itemNamer } from './fields';

/** It sets what `next` has, removes what only `old` had, and keeps the rest of `live`. */
export function threeWayPatch(old: unknown, next: unknown, live: unknown, key = ''): unknown {
  if (isMap(next)) {
    const [before, now] = [isMap(old) ? old : {}, isMap(live) ? live : {}];
    // Kubernetes clears the rest of a strategy, whose defaults may not suit the new type.
    const isSwitched = key === 'strategy' && !!next.type && next.type !== now.type;
    const removed = Object.keys(isSwitched ? now : before).map((name) => [name, null]);
    const set = Object.entries(next).map(([name, value]) => [
      name,
      threeWayPatch(before[name], value, now[name], name),
    ]);
    return Object.fromEntries([...removed, ...set]);
  }
  if (!Array.isArray(next) || !Array.isArray(live)) return next;
  const earlier: unknown[] = Array.isArray(old) ? old : [];
  const nameOf = itemNamer(next, key);
  if (!nameOf || next.length === 0) return next;
  // A merge patch replaces a list, so the whole list is worked out here.
  const namesake = (list: unknown[], item: unknown) =>
    list.find((other) => nameOf(other) === nameOf(item));
  const merged = next.map((item: unknown) => {
    const now = key === 'volumes' ? undefined : namesake(live, item);
    return patched(now, threeWayPatch(namesake(earlier, item), item, now));
  });
  const foreign = live.filter((item) => !namesake(next, item) && !namesake(earlier, item));
  return [...merged, ...(foreign as unknown[])];
}

function patched(value: unknown, patch: unknown): unknown {
  if (!isMap(patch)) return patch;
  const base = isMap(value) ? value : {};
  const entries = Object.entries({ ...base, ...patch })
    .filter(([name]) => patch[name] !== null)
    .map(([name, inner]) => [name, name in patch ? patched(base[name], inner) : inner]);
  return Object.fromEntries(entries);
}

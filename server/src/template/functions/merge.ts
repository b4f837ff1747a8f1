// Sprig's merges, which change their first argument and share nested maps with the others.
import { descend } from '../budget';
import type { Call } from '../context/call';
import { Unknown } from '../unknown';
import { NilMap, OpenMap, truth, type Value, type ValueMap } from '../values';
import { rearranges, withMustForms, type Functions } from './definition';

type Winner = 'target' | 'source';

export const mergeFunctions: Functions = withMustForms({
  merge: rearranges(
    'target:map sources:map... -> map',
    "Fills the target's missing and empty keys from the sources, deeply, and gives it.",
    (target, sources, call) => mergeAll(target, sources, 'target', call),
  ),
  mergeOverwrite: rearranges(
    'target:map sources:map... -> map',
    'Lays the sources over the target, deeply, and gives it.',
    (target, sources, call) => mergeAll(target, sources, 'source', call),
  ),
});

function mergeAll(given: ValueMap, sources: ValueMap[], winner: Winner, call: Call): ValueMap {
  const isNil = (map: ValueMap) => map instanceof NilMap;
  const target =
    isNil(given) && !sources.every(isNil) ? call.made(new Map<string, Value>()) : given;
  for (const source of sources) mergeMap(target, source, winner, call, 0);
  return target;
}

function mergeMap(
  target: ValueMap,
  source: ValueMap,
  winner: Winner,
  call: Call,
  depth: number,
): void {
  const { mutations } = call.context;
  const entries = [...source];
  if (source instanceof OpenMap) {
    for (const key of target.keys()) if (!source.has(key)) entries.push([key, source.unknown]);
  }
  const absent = target instanceof OpenMap ? target.unknown : undefined;
  for (const [key, value] of entries) {
    descend(depth);
    const own = target.has(key) ? target.get(key) : absent;
    if (own instanceof Map && (value instanceof Map || value instanceof Unknown)) {
      mergeMap(own, value instanceof Map ? value : new OpenMap(value), winner, call, depth + 1);
      if (own.size > 0 || value instanceof Unknown) continue;
    }
    if (winner === 'source') {
      const hidesKeys = own instanceof Unknown && value instanceof Map;
      mutations.set(target, key, hidesKeys ? call.made(new OpenMap(own, value)) : value);
    } else {
      mutations.set(target, key, value !== null && truth(own ?? null) === false ? value : own);
    }
  }
  if (source instanceof OpenMap) mutations.open(target, source.unknown);
}

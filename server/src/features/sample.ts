import { releasePaths, type Load, type Release, type State } from '../state';

/** A values template can run for a thousand releases. The first few tell enough. */
export const mostRuns = 20;

const samples = new WeakMap<Load, ReadonlySet<Release>>();

/**
 * The releases of a state that stand for all in their values files: the first few of the load to
 * read each file, and the state's own first. What is evaluated for a release stays in memory.
 */
export function sampleOf(load: Load, state: State): Release[] {
  const sample = samples.get(load) ?? takeSample(load);
  samples.set(load, sample);
  return state.releases.filter((release) => sample.has(release));
}

function takeSample(load: Load): Set<Release> {
  const sample = new Set<Release>();
  const readers = new Map<string, { count: number; last: State }>();
  for (const { state } of load.visits) {
    for (const release of state.releases) {
      for (const file of releasePaths(load, state, release).flatMap(({ files }) => files)) {
        const { count = 0, last } = readers.get(file) ?? {};
        if (count < mostRuns || last !== state) sample.add(release);
        readers.set(file, { count: count + 1, last: state });
      }
    }
  }
  return sample;
}

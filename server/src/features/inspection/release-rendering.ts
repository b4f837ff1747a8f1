// Finds the release that a request names, and renders it for the editor.
import { cached } from '../../../../common/src/collections';
import type { ReleaseParams } from '../../../../common/src/protocol';
import { renderRelease, type ReleaseRendering } from '../../charts';
import type { Load, LoadedRelease } from '../../state';
import type { Snapshot } from '../../workspace';
import type { ReleaseInState } from '../chart-values/charts';
import { statesIn } from '../documents/usages';

export function findRelease(snapshot: Snapshot, params: ReleaseParams): ReleaseInState | undefined {
  for (const loaded of statesIn([snapshot.entry(params.entry).load(params.environment)])) {
    const release = loaded.state.releases.find(({ key }) => key === params.release);
    if (release) return { ...loaded, release };
  }
  return undefined;
}

export function clusterOf(
  { client }: Snapshot,
  { release: { kubeContext } }: Pick<ReleaseInState, 'release'>,
) {
  const { clusters = {} } = client;
  return Object.hasOwn(clusters, kubeContext.value) ? clusters[kubeContext.value] : undefined;
}

interface KeptRendering {
  /** All that it rests on, apart from the load. */
  readonly inputs: readonly unknown[];
  readonly rendering: ReleaseRendering;
}

const kept = new WeakMap<Load, Map<LoadedRelease, KeptRendering>>();

/** It is kept until the next edit, since it remembers the trials that link values with lines. */
export function renderingOf(snapshot: Snapshot, found: ReleaseInState): ReleaseRendering {
  const { charts } = snapshot;
  const { load, state, release } = found;
  const cluster = clusterOf(snapshot, found);
  const inputs = [charts, charts.files.revision, cluster];
  const ofLoad = cached(kept, load, () => new Map());
  const earlier = ofLoad.get(release);
  if (earlier?.inputs.every((input, index) => input === inputs[index])) return earlier.rendering;
  const rendering = renderRelease(charts, load, state, release, { cluster });
  ofLoad.set(release, { inputs, rendering });
  return rendering;
}

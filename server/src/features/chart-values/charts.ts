// Finds the releases that get the values at a place in a file, and their charts.
import { distinctBy } from '../../../../common/src/collections';
import { declaredChart, ifKnown, type Chart } from '../../charts';
import { localChart, releasePaths, type Effective, type LoadedRelease } from '../../state';
import { childOf, type SyntaxNode } from '../../syntax';
import type { Snapshot } from '../../workspace';
import type { Document } from '../documents/document';
import {
  itemAround,
  loadsOf,
  nearestStates,
  releasesOfItem,
  statesIn,
  type LoadedState,
  type WhichEnvironments,
} from '../documents/usages';

export interface ReleaseInState extends LoadedState {
  readonly release: LoadedRelease;
}

/** The charts that get the values at a node. One that is not at hand is left out. */
export function chartsAt(document: Document, node: SyntaxNode): Chart[] {
  const releases =
    document.role === 'state' ? releasesAsWritten(document, node) : releasesReading(document);
  return distinctBy(
    releases.flatMap((one) => chartOf(document.snapshot, one) ?? []),
    (chart) => chart,
  );
}

/**
 * The releases that name a file under `values` or `secrets`, in the selected environment or else in
 * the others. The file itself is not read, so it may be half-typed.
 */
export function releasesReading({ snapshot, file }: Document): ReleaseInState[] {
  const within = (environments: WhichEnvironments) =>
    statesIn(loadsOf(snapshot.entriesOf(file), environments)).flatMap((loaded) =>
      loaded.state.releases
        .filter((release) =>
          releasePaths(loaded.load, loaded.state, release).some(
            ({ role, files }) => role !== 'set-file' && files.includes(file),
          ),
        )
        .map((release) => ({ ...loaded, release })),
    );
  const selected = within('selected');
  return selected.length > 0 ? selected : within('all');
}

/**
 * The releases of the item around a node. One that is in a branch not taken, or too broken to load,
 * is made of the chart and the version that its text spells out.
 */
function releasesAsWritten(document: Document, node: SyntaxNode): ReleaseInState[] {
  const item = itemAround(node);
  if (!item) return [];
  const written = (key: string) => {
    const token = childOf(item, key)?.value;
    return { value: token && !token.templated ? token.text : '' };
  };
  const [chart, version] = [written('chart'), written('version')];
  return nearestStates(document).flatMap((loaded) => {
    const releases = releasesOfItem(loaded.state, document.file, item).filter(
      (release) => release.chart.value && !release.chart.unknown && !release.version.unknown,
    );
    const spelled = chart.value ? [releaseWith(chart, version)] : [];
    return (releases.length > 0 ? releases : spelled).map((release) => ({ ...loaded, release }));
  });
}

/** It has only what the search for a chart reads. */
function releaseWith(chart: Effective, version: Effective): LoadedRelease {
  const known: Partial<LoadedRelease> = { chart, version, fields: new Map(), lists: new Map() };
  return known as LoadedRelease;
}

function chartOf({ charts }: Snapshot, { load, state, release }: ReleaseInState) {
  const chart = ifKnown(() => charts.chartOf(load, state, release));
  const folder = chart ? undefined : localChart(load, state, release)?.folder;
  if (folder === undefined) return chart;
  return charts.files.get(`declared ${folder}`, () =>
    declaredChart(charts.files, folder, charts.helmVersion),
  );
}

// Describes a release's objects as its unsaved files give them, or says why they cannot be shown.
import type { LiveManifests, LiveRendering, ReleaseParams } from '../../../../common/src/protocol';
import { listed } from '../../../../common/src/wording';
import { ifKnown } from '../../charts';
import { releasePaths, releaseValues, type Fault, type LoadedRelease } from '../../state';
import { replacePlaceholders, unknownInText } from '../../template';
import type { Span } from '../../text/spans';
import type { Snapshot } from '../../workspace';
import type { ReleaseInState } from '../chart-values/charts';
import { placeName } from '../documents/places';
import { shownName } from '../documents/secrets';
import { clusterOf, findRelease, renderingOf } from './release-rendering';

/** Nothing here is masked. The caller adds the secrets, by which the client masks it. */
export function liveManifests(
  snapshot: Snapshot,
  params: ReleaseParams,
): Omit<LiveManifests, 'secrets'> {
  const found = findRelease(snapshot, params);
  if (found)
    return { source: snapshot.place(sourceOf(found)), rendering: describe(snapshot, found) };
  const { faults, environment } = snapshot.entry(params.entry).load(params.environment);
  const fault = faults.find(({ stops }) => stops === 'list');
  const reason = `The release is not declared in the environment ${environment} any more.`;
  return { rendering: fault ? failedBy(snapshot, fault) : { kind: 'failed', reason } };
}

/** The last values file has the last word, so that is where one would edit. */
function sourceOf({ load, state, release }: ReleaseInState): Span {
  const file = releasePaths(load, state, release)
    .filter(({ role, remote }) => role === 'release-values' && !remote)
    .flatMap(({ files }) => files)
    .at(-1);
  return file ? { file, start: 0, end: 0 } : release.declaration;
}

function describe(snapshot: Snapshot, found: ReleaseInState): LiveRendering {
  const { load, state, release } = found;
  // A half-typed file loads as unknowns, which would blank the objects at every other keystroke.
  const broken = [...state.faults, ...releaseValues(load, state, release).faults].find((fault) =>
    isHalfTyped(fault, release),
  );
  if (broken) return failedBy(snapshot, broken);

  const rendering = renderingOf(snapshot, found);
  if (rendering.kind === 'faulty-values') return failedBy(snapshot, rendering.faults[0] as Fault);
  if (rendering.kind === 'failed')
    return { kind: 'failed', reason: `Helm would fail. ${replacePlaceholders(rendering.message)}` };
  const { charts } = snapshot;
  if (rendering.kind === 'unknown') {
    const wanted = ifKnown(() => charts.remoteChartsOf(load, state, release)) ?? [];
    const isMissing = wanted.some((one) => ifKnown(() => charts.locate(one))?.kind !== 'cached');
    const reason = `The chart cannot be rendered, since ${rendering.reason}.`;
    return { kind: isMissing ? 'missing' : 'failed', reason };
  }

  const { name, version } = charts.chartOf(load, state, release).metadata;
  const { manifests, unapplied } = rendering;
  const cluster = clusterOf(snapshot, found);
  const notes = [
    `${shownName(release)} in ${load.environment}, from the chart ${name} ${version}.`,
    cluster &&
      `Rendered with the APIs of the connected cluster, which runs ${cluster.kubeVersion}.`,
    !(release.enabled && release.installed) && 'A sync does not install this release.',
    unapplied.length > 0 &&
      `Not applied here: ${listed([...unapplied])}. A sync gives other objects.`,
    manifests.some(({ unknownCondition }) => unknownCondition) &&
      'Both sides of an unknown condition are shown, where a comment says so.',
    manifests.some(({ text }) => unknownInText(text)) &&
      '<unknown> stands for what only a run could tell.',
    manifests.length === 0 && 'These values give no objects.',
  ];
  return {
    kind: 'rendered',
    notes: notes.filter((note) => typeof note === 'string'),
    manifests: manifests.map(({ source, text, unknownCondition }) => ({
      source,
      text: replacePlaceholders(text),
      note:
        unknownCondition &&
        `Both sides of a condition are shown. It is unknown, since ${unknownCondition.reason}.`,
    })),
  };
}

function isHalfTyped(fault: Fault, { enabled, installed }: LoadedRelease): boolean {
  if (fault.kind === 'values-not-a-map') return true;
  if (fault.kind !== 'yaml' && fault.kind !== 'template') return false;
  if (fault.stops !== 'nothing') return true;
  // The values of a release that is not installed stop nothing, however broken. Helm takes a repeated key.
  return (
    !(enabled && installed) &&
    fault.use === 'release-values' &&
    fault.fault.kind !== 'duplicate-key'
  );
}

function failedBy(snapshot: Snapshot, fault: Fault): LiveRendering {
  const reason = `${placeName(snapshot, fault.origin)} ${wordsFor(fault)}`;
  return { kind: 'failed', reason: replacePlaceholders(reason) };
}

function wordsFor(fault: Fault): string {
  switch (fault.kind) {
    case 'yaml':
      return `is not valid YAML. ${fault.fault.message}`;
    case 'template':
      return 'has a template that fails. The Problems view says how.';
    case 'values-not-a-map':
      return 'must hold keys with values.';
    case 'missing-file':
      return 'names a file that is missing.';
    default:
      return 'has a problem, which the Problems view explains.';
  }
}

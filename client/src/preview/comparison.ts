// The steps of one release's preview: comparing its render with what is installed, then rehearsing.
import type { Release, StateFile } from '../../../common/src/protocol';
import { parseVersion, compareVersions } from '../../../common/src/versions';
import { listed } from '../../../common/src/wording';
import { isBuiltIn, objectKey, type KubeObject } from '../cluster/model/objects';
import type { RecordSummary } from '../cluster/model/releases';
import type { Capabilities } from '../cluster/model/types';
import { leavesVersionOpen } from '../plan/model/versions';
import { compareObjects, hookEvents, type ObjectChange } from './compare';
import { compareHooks, differSteadily } from './hooks';
import type { Installed } from './installed';
import { nameOf, type ClusterView } from './live/cluster-view';
import { compareCrds } from './live/crds';
import { flagOf, methodOf } from './live/method';
import { rehearse, type EarlierSteps } from './live/rehearsal';
import type { Origins } from './masking';
import type { Rendered, RenderOptions } from './render';
import type { Compared } from './result';
import type { SectionReader, Sections } from './sections';

export interface Subject {
  release: Release;
  state: StateFile | undefined;
  view: ClusterView;
  reader: SectionReader;
  revisions: RecordSummary[];
  options: RenderOptions & { capabilities: Capabilities };
}

/** The later steps add to its `result`. */
export interface Comparison extends Subject {
  installed: Installed | undefined;
  sections: Sections;
  hookChanges: ObjectChange[];
  result: Compared;
}

export async function compareRelease(
  subject: Subject,
  installed: Installed | undefined,
  rendered: Rendered,
  origins: Origins,
): Promise<Comparison> {
  const { release, state, view, reader, revisions } = subject;
  const { target } = view;
  const stored = installed?.objects.map(({ declared }) => declared) ?? [];
  const sections = await reader.read(rendered.manifest, stored);
  const skips = (flag: string) => !release.installed || flagOf(state, flag) === 'true';
  if (skips('no-hooks')) sections.hooks = [];
  if (skips('skip-crds') || release.writeOptions?.skipCRDs) sections.crds = [];

  const hookChanges = skips('no-hooks')
    ? []
    : compareHooks(installed?.hooks ?? [], sections.hooks, target.namespace);
  const definitions = await compareCrds(view, sections.crds);
  // An install creates the definitions that are absent. Nothing else touches them.
  const created = installed ? [] : definitions.changes.filter(({ kind }) => kind === 'added');
  const crds = definitions.changes.filter((change) => !created.includes(change));
  const changes = [
    ...created,
    ...compareObjects(stored, sections.objects, target.namespace),
    ...hookChanges,
  ];
  const chartChange = changeOfVersion(installed?.chartVersion, rendered.version);

  const notes = [...rendered.notes, ...(installed?.notes ?? [])];
  if (chartChange)
    notes.push(`The chart of ${release.name} goes from ${chartChange.from} to ${chartChange.to}.`);
  if (crds.length > 0) {
    const names = listed(
      crds.map(({ ref }) => ref.name),
      3,
    );
    notes.push(
      `The crds/ folder of ${release.name} differs from the cluster in ${names}. Helm does not upgrade CRDs: apply them with kubectl.`,
    );
  }
  const changed = changes.length > 0 || chartChange ? 'upgrade' : 'none';
  const [ifAbsent, ifPresent] = release.installed
    ? (['install', changed] as const)
    : (['none', 'uninstall'] as const);
  const result: Compared = {
    ...{ release, target, changes, chartChange, crds, notes, origins },
    action: installed ? ifPresent : ifAbsent,
    drift: installed?.drift.drifted ?? [],
    failures: [],
    gaps: {
      drift: [...(installed?.drift.unchecked ?? []), ...definitions.unchecked].map(origins.mask),
      dryRun: [],
    },
    record: revisions.at(-1),
    version: leavesVersionOpen(release) ? rendered.version : undefined,
  };
  return { ...subject, installed, sections, hookChanges, result };
}

/** Helm takes `v1.2.0` for `1.2.0`, and a version with no build for any build of it. */
function changeOfVersion(from: string | undefined, to: string | undefined) {
  if (!from || !to || from === to) return undefined;
  const [old, next] = [parseVersion(from), parseVersion(to)];
  return old && next && compareVersions(old, next) === 0 && !to.includes('+')
    ? undefined
    : { from, to };
}

/** A quick check spends a second render only where the verdict depends on it. */
export function needsSecondRender({ result, hookChanges }: Comparison, quick: boolean): boolean {
  const decides = !result.chartChange && result.changes.length === hookChanges.length;
  return result.action === 'upgrade' && hookChanges.length > 0 && (decides || !quick);
}

/** Hooks that differ only where a second render differs too are made by chance, and have not changed. */
export async function dropVolatileHooks(comparison: Comparison, again: Rendered): Promise<void> {
  const { installed, sections, reader, hookChanges, result } = comparison;
  const { hooks } = await reader.read(again.manifest);
  if (differSteadily(installed?.hooks, sections.hooks, hooks)) return;
  result.changes = result.changes.filter((change) => !hookChanges.includes(change));
  if (result.changes.length === 0 && !result.chartChange) result.action = 'none';
}

/** `renderWithLookups` gives nothing where it fails. */
export async function rehearseRelease(
  { release, state, view, reader, options, installed, sections, result }: Comparison,
  helmMajor: number,
  earlier: EarlierSteps,
  renderWithLookups: () => Promise<Rendered | undefined>,
): Promise<void> {
  if (Number.isNaN(helmMajor)) {
    result.gaps.dryRun = ['Helm did not say its version, which decides how it writes objects.'];
    return;
  }
  const method = methodOf(release, state, helmMajor, installed);
  const operation = installed ? 'upgrade' : 'install';
  const stored = installed?.objects ?? [];
  const runs = (hook: KubeObject) =>
    flagOf(state, 'no-hooks') !== 'true' &&
    hookEvents(hook).some((event) => event.endsWith(operation));
  const outcomeOf = async ({ objects, hooks }: Sections) =>
    rehearse({
      ...{ view, method, earlier, stored },
      served: new Set(options.capabilities.apiVersions),
      rendered: await view.place(objects),
      created: await view.place([...hooks.filter(runs), ...(installed ? [] : sections.crds)]),
      drifted: new Set(result.drift.map(({ ref }) => objectKey(ref))),
    });
  let outcome = await outcomeOf(sections);
  // Charts use `lookup` to keep the very fields that may not change, so a refusal is tried again with it.
  const exact = outcome.failures.length > 0 && (await renderWithLookups());
  if (exact)
    outcome = await outcomeOf(
      await reader.read(
        exact.manifest,
        stored.map(({ declared }) => declared),
      ),
    );
  result.failures = outcome.failures.map(result.origins.mask);
  result.gaps.dryRun = outcome.unchecked.map(result.origins.mask);

  const custom = result.drift.filter(({ ref, live }) => live && !isBuiltIn(ref));
  if (custom.length > 0 && !method.serverSide && !method.replaces) {
    const names = listed(
      custom.map(({ ref }) => nameOf(ref)),
      3,
    );
    result.notes.push(
      `A sync will not undo the drift of ${names}: without server-side apply, Helm patches a custom resource only where its manifest changes.`,
    );
  }
}

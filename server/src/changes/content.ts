// Decides whether a release that both sides install has changed, may have, or has not.
import { isDeepStrictEqual } from 'node:util';
import type { ReleaseChange } from '../../../common/src/changes-protocol';
import { listed } from '../../../common/src/wording';
import { entryAt, type RenderedRelease } from '../charts';
import type { KeyPath } from '../state/schema';
import { replacePlaceholders, type Unknown } from '../template';
import { explainFailure, reasonOf } from './explain';
import type { ReleaseFacts } from './facts';
import { differenceOf, differingLeaves, identityOf, type Leaf, type LeafPair } from './leaves';
import {
  differingObjects,
  digestsOf,
  hasUnknown,
  mayReadOnUpgrade,
  type ChartDigests,
  type ComparedObject,
} from './objects';

export interface Content extends Pick<ReleaseChange, 'settings' | 'values' | 'objects' | 'notes'> {
  readonly verdict: 'changed' | 'unknown' | undefined;
}

type Sides<T> = readonly [before: T, after: T];

const both = <T, U>([before, after]: Sides<T>, pick: (side: T) => U): Sides<U> => [
  pick(before),
  pick(after),
];
const differs = <T>(sides: Sides<T>, pick: (side: T) => unknown) =>
  !isDeepStrictEqual(...both(sides, pick));

/** `isMoved` has the objects compared even if all else is the same. */
export function compareContent(facts: Sides<ReleaseFacts>, isMoved: boolean): Content {
  // A local chart that one side cannot read has no version there, which is no change of it.
  const settings = differingLeaves(...both(facts, (one) => one.settings)).filter(
    ({ path, before, after }) => path[0] !== 'chartVersion' || (before && after),
  );
  const given = differingLeaves(...both(facts, (one) => one.values));
  const isChartTouched = chartDiffers(facts, 'whole');
  const named = differs(facts, (one) => one.namedInputs());
  const isTouched =
    isMoved ||
    settings.length + given.length > 0 ||
    isChartTouched ||
    named ||
    differs(facts, (one) => one.inputsWith(one.values)) ||
    differs(facts, ({ faults }) => faults.length > 0);
  if (!isTouched) return { verdict: undefined, settings: [], values: [], notes: [] };

  const mayRead = ({ path }: Pick<Leaf, 'path'>) => facts.some((one) => one.mayRead(path));
  const values = given.filter(mayRead);
  const rendered = renderedSides(facts, false);
  const compared = rendered && differingObjects(...both(rendered, ({ manifests }) => manifests));
  // A chart that helmfile adds to the release's own may read any value.
  const isSeen =
    compared && facts.every(({ subject }) => !subject.release.lists.has('dependencies'));
  const isRead = (leaf: Pick<Leaf, 'path'>) =>
    mayRead(leaf) && (!isSeen || reaches(facts, leaf.path));

  const certain: string[] = [];
  const doubts: string[] = [];
  const failures = both(facts, failureOf);
  const [failedBefore, fails] = failures;
  if (fails && !failedBefore) certain.push(fails);
  if (failedBefore && !fails) certain.push(`It failed at the revision. ${failedBefore}`);
  if (named)
    certain.push('A file or a state value that its hooks, patches or options name has changed.');
  if (isChartTouched && facts.every((one) => one.chart()) && chartDiffers(facts, 'crds'))
    certain.push(
      "The chart's crds/ folder has changed. Helm installs those, but never upgrades them.",
    );
  if (!compared && isChartTouched && chartDiffers(facts, 'meaning'))
    (facts.some(isPartlyHidden) ? doubts : certain).push("The chart's files have changed.");

  const inputs = both(facts, (one) => one.inputsWith(one.values.filter(isRead)));
  const open = [...settings, ...values.filter(isRead)].filter(({ isCertain }) => !isCertain);
  if (!isDeepStrictEqual(...inputs) || open.length > 0) {
    const unknowns = facts.flatMap((one) => one.unknownsWith(one.values.filter(isRead)));
    const ciphertexts = both(inputs, (lines) => new Set(lines.join().match(/ENC\[[^\]]*\]/g)));
    if (!isDeepStrictEqual(...ciphertexts))
      certain.push('An encrypted value that it reads has changed.');
    else if (!values.some((pair) => isEncrypted(pair) && isRead(pair)))
      doubts.push(doubtAbout(unknowns));
  }
  const isChanged =
    certain.length > 0 ||
    settings.some(({ isCertain }) => isCertain) ||
    values.some((pair) => isEncrypted(pair) && isRead(pair)) ||
    compared?.some(({ isCertain }) => isCertain) ||
    ((!isSeen || compared.length > 0) && values.some(({ isCertain }) => isCertain));
  if (!isChanged && doubts.length === 0 && rendered && compared) {
    const doubt = hiddenEffect(facts, rendered, compared, values);
    if (doubt) doubts.push(doubt);
  }

  const shownValues = values.filter((pair) => pair.isCertain || isRead(pair));
  return {
    verdict: isChanged ? 'changed' : doubts.length > 0 ? 'unknown' : undefined,
    settings: settings.map((pair) => differenceOf(pair)),
    values: shownValues.map((pair) => differenceOf(pair, isSecretValue(pair, rendered, compared))),
    objects: compared,
    notes: [...certain, ...doubts, ...(fails && failedBefore ? [fails] : []), ...limitsOf(facts)],
  };
}

function isEncrypted({ before, after }: LeafPair): boolean {
  return before?.isEncrypted === true || after?.isEncrypted === true;
}

/** A chart from a repository counts as the same if its name and version are, and is not loaded for this. */
function chartDiffers(facts: Sides<ReleaseFacts>, digest: keyof ChartDigests): boolean {
  if (facts.every((one) => one.localFolder() === undefined) && digest === 'whole') {
    const chartOf = ({ settings }: ReleaseFacts) =>
      settings.filter(({ path }) => /^(chart|version|repository)$/.test(String(path[0])));
    return differingLeaves(...both(facts, chartOf)).length > 0;
  }
  const [before, after] = both(facts, (one) => one.chart());
  if (before && after) return digestsOf(before)[digest] !== digestsOf(after)[digest];
  return differs(facts, (one) => one.chartInputs());
}

function isPartlyHidden(facts: ReleaseFacts): boolean {
  return facts.chartInputs().some((line) => line.endsWith(' hidden'));
}

function renderedSides(facts: Sides<ReleaseFacts>, assumesNothing: boolean) {
  const [before, after] = both(facts, (one) => one.rendering(assumesNothing));
  return before.kind === 'rendered' && after.kind === 'rendered'
    ? ([before, after] as const)
    : undefined;
}

/** Whether a template may get at a value, with the other values as they are and on any cluster. */
function reaches(facts: Sides<ReleaseFacts>, path: KeyPath): boolean {
  if (isForUpgrade(facts, path)) return true;
  const renderings = renderedSides(facts, true);
  return (
    renderings?.some((one) =>
      one.manifests.some((manifest) => manifest.unknownCondition || one.reads(manifest, path)),
    ) ?? true
  );
}

function isForUpgrade(facts: Sides<ReleaseFacts>, path: KeyPath): boolean {
  return facts.flatMap((one) => one.chart() ?? []).some((chart) => mayReadOnUpgrade(chart, path));
}

/** Why objects that look the same may still differ in a sync. */
function hiddenEffect(
  facts: Sides<ReleaseFacts>,
  rendered: Sides<RenderedRelease>,
  compared: readonly ComparedObject[],
  values: readonly LeafPair[],
): string | undefined {
  const inUnknown = 'What has changed goes into a part of its objects that only a run could tell.';
  if (compared.length > 0) return inUnknown;
  const effective = values.filter(({ path }) =>
    differs(rendered, (one) => identityOf(entryAt(one.values, path) ?? null)),
  );
  const isChartChanged = chartDiffers(facts, 'meaning');
  if (effective.length === 0 && !isChartChanged) return undefined;
  const feedsUnknown = rendered.some((one) =>
    one.manifests
      .filter(hasUnknown)
      .some(
        (manifest) => isChartChanged || effective.some(({ path }) => one.reads(manifest, path)),
      ),
  );
  if (feedsUnknown) return inUnknown;
  const elsewhere = renderedSides(facts, true);
  const isReadIn = (sides: Sides<RenderedRelease> | undefined, path: KeyPath) =>
    sides?.some((one) => one.manifests.some((manifest) => one.reads(manifest, path)));
  const isSituational =
    chartDiffers(facts, 'situational') ||
    effective.some(
      ({ path }) =>
        isForUpgrade(facts, path) || (isReadIn(elsewhere, path) && !isReadIn(rendered, path)),
    ) ||
    (elsewhere && differingObjects(...both(elsewhere, ({ manifests }) => manifests)).length > 0);
  return isSituational
    ? 'Its objects are the same in "helmfile template", but the chart does other things in an upgrade or on some clusters.'
    : undefined;
}

/** A value is as secret as the Secret that it changes, and as a side that we cannot see. */
function isSecretValue(
  { path, before, after, isCertain }: LeafPair,
  rendered: Sides<RenderedRelease> | undefined,
  compared: readonly ComparedObject[] | undefined,
): boolean {
  if (!isCertain && [before, after].some((leaf) => leaf?.unknowns.length === 0)) return true;
  const changesData = ({ kind, fields }: ComparedObject) =>
    kind === 'Secret' &&
    (fields.length === 0 || fields.some((one) => !one.startsWith('metadata.')));
  if (!rendered || !compared?.some(changesData)) return false;
  const isSwitch = [before, after].every((leaf) => !leaf || /^(true|false)$/.test(leaf.shown));
  return (
    !isSwitch &&
    rendered.some((one) =>
      one.manifests.some((manifest) => manifest.kind === 'Secret' && one.reads(manifest, path)),
    )
  );
}

function doubtAbout(unknowns: readonly Unknown[]): string {
  const reasons = [...new Set(unknowns.map(reasonOf))];
  if (reasons.length === 0) return 'A file that one of its `ref+` references names has changed.';
  return `Something has changed whose effect only a run could tell, since ${listed(reasons, 4)}.`;
}

export function failureOf(facts: ReleaseFacts): string | undefined {
  const { subject, faults } = facts;
  if (faults.length > 0) return `helmfile fails on its values: ${explainFailure(subject, faults)}`;
  const rendering = facts.rendering();
  return rendering.kind === 'failed'
    ? `Helm fails: ${replacePlaceholders(rendering.message)}`
    : undefined;
}

/** Why there are no objects, or why they are not quite those of a sync. */
export function limitsOf(facts: readonly ReleaseFacts[]): string[] {
  const notes = facts.flatMap((one) => {
    const rendering = one.rendering();
    if (rendering.kind === 'unknown')
      return `Its objects are not compared, since ${replacePlaceholders(rendering.reason)}.`;
    if (rendering.kind === 'faulty-values' && one.faults.length === 0)
      return 'Its objects are not compared, since its values need a variable that is not set.';
    return rendering.kind === 'rendered' && rendering.unapplied.length > 0
      ? `Its objects are compared without its ${listed([...rendering.unapplied])}.`
      : [];
  });
  return notes.slice(-1);
}

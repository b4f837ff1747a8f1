// Preview Changes, Check for Changes, Show Drift and Sync Changed.
import { counted, listed, onOneLine, shortened } from '../../../../common/src/wording';
import { summarizeChanges } from '../../preview/compare';
import { driftSides } from '../../preview/drift-text';
import { previewLimits, previewReleases, type Compared, type Preview } from '../../preview/preview';
import { differs, needsSync } from '../../preview/result';
import type { Session } from '../../session/session';
import {
  commandButton,
  showError,
  showInfo,
  showWarning,
  withProgress,
  type Buttons,
} from '../../ui/notifications';
import type { ReleaseChoice } from '../../ui/tree/nodes';
import { comparedObjects, releasePath, type Offer, type Viewer } from '../../ui/viewer';
import { marksOf } from './marks';

import { orWholeFile } from '../choosing/pickers';
import type { ChosenReleases } from '../choosing/releases';
import { syncReleases } from '../runs/start';
import { WayBack } from '../runs/way-back';
import { nameOfSelection, releasesToRender } from './releases-to-render';

/** The notification beside a comparison has the same button as its title bar. */
type TitledOffer = Offer & { title: string };

interface Checked extends ChosenReleases {
  previews: Preview[];
}

export function registerChangeCommands(session: Session, viewer: Viewer): void {
  const cache = session.previews;
  session.live.addNotes(({ deployment, release, target, status }) => {
    if (!release || !target || !('stale' in status)) return undefined;
    const summary = cache.of(
      deployment,
      release,
      target,
      status.kind === 'recorded' ? status.record : undefined,
    );
    return summary && marksOf(summary, release.installed);
  });

  const check = async (args: unknown[], title: string, quick = true) =>
    checkAll(session, await releasesToRender(session, args, title), quick);

  const checkFile = async (args: unknown[], title: string) => {
    session.requireTrust('Running helmfile');
    return check(await orWholeFile(session, args, title), title);
  };

  session.command('diff', async (...args) => {
    const checked = await check(args, 'Preview Changes', false);
    // A sync's confirmation passes its own way back, which keeps the user's options.
    const offer = args[1] instanceof WayBack ? args[1] : syncOffer(checked);
    const isOpen = await showPreview(viewer, checked, offer);
    reportTroubles(viewer, checked);
    return isOpen;
  });

  session.command('checkForChanges', async (...args) => {
    const checked = await checkFile(args, 'Check for Changes');
    const compared = comparedIn(checked);
    const changed = compared.filter(({ action }) => action !== 'none');
    const offer = syncOffer(checked);
    const sync = buttonOf(offer);
    const buttons = { 'Preview Changes': () => showPreview(viewer, checked, offer), ...sync };
    const total = counted(compared.length, 'release');
    const otherCrds = compared.filter(({ crds }) => crds.length > 0);
    const sentences = [
      changed.length > 0 &&
        `A sync would change ${changed.length} of ${total}: ${namesOf(changed)}.`,
      driftSentence(compared),
      otherCrds.length > 0 &&
        `The CRDs of ${namesOf(otherCrds)} differ, and Helm does not upgrade CRDs.`,
    ];
    if (compared.some(differs)) void showInfo(sentences.filter(Boolean).join(' '), buttons);
    else if (compared.length > 0) void showInfo(nothingChanges(checked), sync);
    reportTroubles(viewer, checked);
  });

  session.command('showDrift', async (...args) => {
    const checked = await check(args, 'Show Drift');
    const compared = comparedIn(checked);
    const drifted = compared.filter(({ drift }) => drift.length > 0);
    if (drifted.length > 0) {
      const offer = syncOffer(checked);
      await viewer.compare(`Drift: ${subjectOf(drifted)}`, drifted.flatMap(driftFiles), offer);
      void showInfo([driftSentence(drifted), ...notesOf(drifted)].join(' '), buttonOf(offer));
    } else if (compared.length > 0) void showInfo(`No drift was found in ${subjectOf(compared)}.`);
    reportTroubles(viewer, checked);
  });

  session.command('syncChanged', async (...args) => {
    const checked = await checkFile(args, 'Sync Changed');
    reportTroubles(viewer, checked);
    const otherCrds = comparedIn(checked).filter(({ crds }) => crds.length > 0);
    if (otherCrds.length > 0) void showWarning(notesOf(otherCrds).join(' '));
    if (comparedIn(checked).length > 0 && !comparedIn(checked).some(needsSync))
      void showInfo(nothingChanges(checked));
    for (const { deployment, previews } of checked) {
      const releases = previews.filter(needsSync).map(({ release }) => release);
      if (releases.length > 0) await syncReleases(session, deployment, releases);
    }
  });
}

async function checkAll(
  session: Session,
  selection: ChosenReleases[],
  quick: boolean,
): Promise<Checked[]> {
  await session.connection.connect();
  const clusters = session.clusters();
  clusters.reload();
  clusters.retry();
  const total = selection.flatMap(({ releases }) => releases).length;
  let done = 0;
  return withProgress(
    `Comparing ${nameOfSelection(selection)} with the cluster`,
    async (signal, report) => {
      const checked: Checked[] = [];
      for (const chosen of selection) {
        const onPreview = (preview: Preview) => {
          if (signal.aborted) return;
          session.previews.remember(chosen.deployment, preview);
          session.live.refresh();
        };
        const previews = await previewReleases({
          ...chosen,
          clusters,
          programs: session.programs(),
          signal,
          quick,
          onPreview,
          onProgress: (count) => report(done + count, total),
        });
        done += previews.length;
        checked.push({ ...chosen, previews });
      }
      return checked;
    },
  );
}

/** Says whether there was anything to compare. */
async function showPreview(
  viewer: Viewer,
  checked: Checked[],
  offer?: TitledOffer,
): Promise<boolean> {
  const compared = comparedIn(checked);
  if (compared.length === 0) return false;
  const changed = compared.filter(differs);
  if (changed.length === 0) {
    void showInfo(nothingChanges(checked));
    return false;
  }
  const subject = subjectOf(changed);
  const files = changed.flatMap((one) => [
    ...chartFile(one),
    ...comparedObjects(one.target, one.changes, one.origins),
    ...driftFiles(one),
    ...comparedObjects(one.target, one.crds, one.origins).map(({ path, sides }) => ({
      path: path.toSpliced(-1, 0, 'not upgraded by Helm'),
      sides,
    })),
  ]);
  if (files.length > 0) await viewer.compare(`Sync preview: ${subject}`, files, offer);
  const changes = changed.flatMap((one) => one.changes);
  const touched =
    changes.length > 0 &&
    `A sync would touch ${counted(changes.length, 'object')} of ${subject}: ${summarizeChanges(changes)}.`;
  const sentences = [touched, driftSentence(changed), ...notesOf(compared), previewLimits];
  const isOpen = files.length > 0;
  // With nothing to compare, a confirmation shows its own way back.
  const buttons = isOpen || offer?.name === 'sync' ? buttonOf(offer) : {};
  void showInfo(sentences.filter(Boolean).join(' '), buttons);
  return isOpen;
}

function chartFile({ target, chartChange }: Compared) {
  if (!chartChange) return [];
  const sides = () => ({
    before: `version: ${chartChange.from}\n`,
    after: `version: ${chartChange.to}\n`,
  });
  return [{ path: [...releasePath(target), 'Chart.yaml'], sides }];
}

function driftFiles({ target, drift, origins }: Compared) {
  return drift.map((object) => ({
    path: [...releasePath(target), 'drifted', `${object.ref.kind} ${object.ref.name}.yaml`],
    sides: (revealed: boolean) => driftSides(object, revealed, origins),
  }));
}

function driftSentence(compared: Compared[]): string {
  const drifted = compared.filter(({ drift }) => drift.length > 0);
  const objects = counted(drifted.flatMap(({ drift }) => drift).length, 'object');
  return drifted.length > 0 ? `The cluster has drifted in ${objects} of ${namesOf(drifted)}.` : '';
}

function nothingChanges(checked: Checked[]): string {
  const compared = comparedIn(checked);
  const subject =
    compared.length === 1 ? compared[0]?.release.name : `the ${compared.length} releases checked`;
  const partly = compared.some(({ gaps }) => gaps.drift.length > 0);
  const verdict = partly
    ? `The files of ${subject} agree with what Helm stored.`
    : `A sync would change no object of ${subject}.`;
  return [verdict, ...notesOf(compared), previewLimits].join(' ');
}

/** Says what will fail, and what could not be checked wholly or at all. */
function reportTroubles(viewer: Viewer, checked: Checked[]): void {
  const previews = checked.flatMap((one) => one.previews);
  const report = (
    show: typeof showError,
    title: string,
    opening: (names: string) => string,
    reasonsOf: (preview: Preview) => string[],
  ) => {
    const found = previews.filter((preview) => reasonsOf(preview).length > 0);
    const [first] = found.flatMap(reasonsOf);
    if (!first) return;
    const text = found
      .map((one) => `${one.release.id}\n${reasonsOf(one).join('\n').replace(/^/gm, '    ')}\n`)
      .join('\n');
    void show(`${opening(namesOf(found))} ${shortened(onOneLine(first), 400)}`, {
      'Show Reasons': () => viewer.open([`${title}.txt`], () => text),
    });
  };
  report(
    showWarning,
    'Not checked',
    (names) => `Not checked in full: ${names}.`,
    (one) => (one.action === 'unchecked' ? [] : [...one.gaps.drift, ...one.gaps.dryRun]),
  );
  report(
    showError,
    'Could not be checked',
    (names) => `Could not check ${names}.`,
    (one) => (one.action === 'unchecked' ? [one.problem] : []),
  );
  report(
    showError,
    'Will fail',
    (names) => `A sync of ${names} will fail.`,
    (one) => (one.action === 'unchecked' ? [] : one.failures),
  );
}

function namesOf(previews: Preview[]): string {
  return listed(previews.map(({ release }) => release.name));
}

function subjectOf(previews: Preview[]): string {
  return previews.length === 1 ? namesOf(previews) : counted(previews.length, 'release');
}

function notesOf(compared: Compared[]): string[] {
  return [...new Set(compared.flatMap(({ notes }) => notes))];
}

/** Goes through the command, so that the releases are loaded afresh and a refusal is shown. */
function syncOffer(checked: Checked[]): TitledOffer | undefined {
  const choices = checked.flatMap(
    ({ deployment: { entry, environment }, previews }): ReleaseChoice[] => {
      const keys = previews.filter(needsSync).map(({ release }) => release.key);
      return keys.length > 0 ? [{ kind: 'choice', entry, environment, keys }] : [];
    },
  );
  if (choices.length === 0) return undefined;
  const take = commandButton('sync', choices[0], choices);
  return { name: 'sync', title: 'Sync Changed…', keepsTab: true, take };
}

function buttonOf(offer: TitledOffer | undefined): Buttons {
  return offer ? { [offer.title]: () => offer.take() } : {};
}

function comparedIn(checked: Checked[]): Compared[] {
  return checked.flatMap(({ previews }) =>
    previews.filter((preview) => preview.action !== 'unchecked'),
  );
}

// Preview Changes, Check for Changes and Sync Changed, and the marks that they leave on rows.

import { counted, listed, onOneLine, shortened } from '../../../../common/src/wording';
import { needsSync, type PreviewCache, type PreviewSummary } from '../../preview/cache';
import { summarizeChanges } from '../../preview/compare';
import { previewLimits, previewReleases, type Compared, type Preview } from '../../preview/preview';
import type { Session } from '../../session/session';
import {
  commandButton,
  showError,
  showInfo,
  withProgress,
  type Buttons,
} from '../../ui/notifications';
import type { ReleaseChoice, RowNote } from '../../ui/tree/nodes';
import { comparedObjects, type Viewer } from '../../ui/viewer';
import { textAt } from '../../util/untyped';

import { orWholeFile } from '../choosing/pickers';
import type { ChosenReleases } from '../choosing/releases';
import { syncReleases } from '../runs/start';
import { nameOfSelection, releasesToRender } from './releases-to-render';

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
    return summary && noteOf(summary, release.installed);
  });

  const check = async (args: unknown[], title: string) =>
    checkAll(session, cache, await releasesToRender(session, args, title));

  const checkFile = async (args: unknown[], title: string) => {
    session.requireTrust('Running helmfile');
    return check(await orWholeFile(session, args, title), title);
  };

  session.command('diff', async (...args) => {
    const checked = await check(args, 'Preview Changes');
    // A sync's confirmation passes a choice, and offers its own way back with the user's options.
    await showPreview(
      viewer,
      checked,
      textAt(args[0], 'kind') === 'choice' ? {} : syncButton(checked),
    );
    reportUnchecked(viewer, checked);
  });

  session.command('checkForChanges', async (...args) => {
    const checked = await checkFile(args, 'Check for Changes');
    const changed = comparedIn(checked).filter(({ action }) => action !== 'none');
    const names = listed(changed.map(({ release }) => release.name));
    const sync = syncButton(checked);
    const buttons = { 'Preview Changes': () => showPreview(viewer, checked, sync), ...sync };
    const total = counted(comparedIn(checked).length, 'release');
    if (changed.length > 0)
      void showInfo(`A sync would change ${changed.length} of ${total}: ${names}.`, buttons);
    else if (comparedIn(checked).length > 0) void showInfo(nothingChanges(checked), sync);
    reportUnchecked(viewer, checked);
  });

  session.command('syncChanged', async (...args) => {
    const checked = await checkFile(args, 'Sync Changed');
    reportUnchecked(viewer, checked);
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
  cache: PreviewCache,
  selection: ChosenReleases[],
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
          cache.remember(chosen.deployment, preview);
          session.live.refresh();
          report(++done, total);
        };
        const previews = await previewReleases({
          ...chosen,
          clusters,
          programs: session.programs(),
          signal,
          onPreview,
        });
        checked.push({ ...chosen, previews });
      }
      return checked;
    },
  );
}

async function showPreview(viewer: Viewer, checked: Checked[], buttons: Buttons): Promise<void> {
  const compared = comparedIn(checked);
  if (compared.length === 0) return;
  const changed = compared.filter(({ changes }) => changes.length > 0);
  if (changed.length === 0) return void showInfo(nothingChanges(checked));
  const subject =
    changed.length === 1 ? changed[0]?.release.name : counted(changed.length, 'release');
  const files = changed.flatMap(({ target, changes, origins }) =>
    comparedObjects(target, changes, origins),
  );
  await viewer.compare(`Sync preview: ${subject}`, files);
  const summary = summarizeChanges(changed.flatMap(({ changes }) => changes));
  const notes = new Set(compared.flatMap((preview) => preview.notes));
  void showInfo(
    [
      `A sync would touch ${counted(files.length, 'object')} of ${subject}: ${summary}.`,
      ...notes,
      previewLimits,
    ].join(' '),
    buttons,
  );
}

function nothingChanges(checked: Checked[]): string {
  const compared = comparedIn(checked);
  const subject =
    compared.length === 1 ? compared[0]?.release.name : `the ${compared.length} releases checked`;
  const notes = new Set(compared.flatMap((preview) => preview.notes));
  return [`A sync would change no object of ${subject}.`, ...notes, previewLimits].join(' ');
}

function reportUnchecked(viewer: Viewer, checked: Checked[]): void {
  const failed = checked.flatMap(({ previews }) =>
    previews.filter((preview) => preview.action === 'unchecked'),
  );
  if (!failed[0]) return;
  const text = failed
    .map(({ release, problem }) => `${release.id}\n${problem.replace(/^/gm, '    ')}\n`)
    .join('\n');
  const names = listed(failed.map(({ release }) => release.name));
  void showError(`Could not check ${names}. ${shortened(onOneLine(failed[0].problem), 400)}`, {
    'Show Reasons': () => viewer.open(['Could not be checked.txt'], () => text),
  });
}

/** Goes through the command, so that the releases are loaded afresh and a refusal is shown. */
function syncButton(checked: Checked[]): Buttons {
  const choices = checked.flatMap(
    ({ deployment: { entry, environment }, previews }): ReleaseChoice[] => {
      const keys = previews.filter(needsSync).map(({ release }) => release.key);
      return keys.length > 0 ? [{ kind: 'choice', entry, environment, keys }] : [];
    },
  );
  return choices.length > 0 ? { 'Sync Changed…': commandButton('sync', choices[0], choices) } : {};
}

function comparedIn(checked: Checked[]): Compared[] {
  return checked.flatMap(({ previews }) =>
    previews.filter((preview) => preview.action !== 'unchecked'),
  );
}

function noteOf({ action, detail }: PreviewSummary, wanted: boolean): RowNote | undefined {
  switch (action) {
    case 'none':
      return wanted
        ? {
            kind: 'changes',
            text: 'up to date',
            detail: 'At the last check, a sync would have changed no object.',
          }
        : undefined;
    case 'unchecked':
      return { kind: 'changes', text: 'check failed', detail, attention: true };
    default: {
      const text = action === 'upgrade' ? 'would change' : `would ${action}`;
      return { kind: 'changes', text, detail: detail && `Objects: ${detail}.`, attention: true };
    }
  }
}

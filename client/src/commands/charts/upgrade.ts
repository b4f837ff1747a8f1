// Upgrade Chart: picks a version, shows what it would change, and then edits the place that sets it.
import { isDeepStrictEqual } from 'node:util';
import { CancellationError, Uri, window, workspace, WorkspaceEdit } from 'vscode';
import type {
  ChartTarget,
  ChartUpgrade,
  ChartVersion,
  PlacedEdit,
} from '../../../../common/src/chart-protocol';
import type { Deployment, Release } from '../../../../common/src/protocol';
import { compareVersions, parseVersion } from '../../../../common/src/versions';
import { listed, wrapped } from '../../../../common/src/wording';
import { valuesSides } from '../../preview/texts';
import { previewOf, summaryOf } from '../../preview/upgrade';
import { KnownSecrets } from '../../programs/known-secrets';
import type { Session } from '../../session/session';
import { rangeOf, showPlace } from '../../ui/documents';
import { Refusal, showInfo, showWarning } from '../../ui/notifications';
import { plainLabel } from '../../ui/plain-text';
import { pickOne } from '../../ui/prompts';
import { comparedObjects, type Viewer } from '../../ui/viewer';
import { releaseOf } from '../inspect/one-release';
import { fetchVersions, listVersions } from './fetch';

const title = 'Upgrade Chart';

interface Subject {
  readonly deployment: Deployment;
  readonly release: Release;
  readonly target: ChartTarget;
}

export function registerUpgrade(session: Session, viewer: Viewer): void {
  session.command('upgradeChart', async (...args) => {
    session.requireTrust('Upgrading a chart');
    const { deployment, release } = await releaseOf(session, args, title);
    if (release.localChart)
      throw new Refusal(
        `${release.name} has a local chart. Edit the chart itself, or the dependencies in its Chart.yaml.`,
      );
    const target = {
      entry: deployment.entry,
      environment: deployment.environment,
      release: release.key,
    };
    const version = await pickVersion(release, await listVersions(session, target));
    await fetchVersions(session, target, [version]);
    // A repository may have dropped the present version, which must not hold the upgrade back.
    await fetchVersions(session, target, [release.version]).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
    });
    await show(session, viewer, { deployment, release, target }, version);
  });
  session.command('applyUpgrade', () => viewer.takeOfferNamed('upgrade'));
}

async function pickVersion(release: Release, versions: readonly ChartVersion[]): Promise<string> {
  const own = parseVersion(release.version);
  const items = versions.map(({ version, appVersion }) => {
    const other = parseVersion(version);
    const order = own && other ? compareVersions(other, own) : 1;
    const notes = [
      appVersion && `app ${appVersion}`,
      order === 0 && 'present',
      order < 0 && 'older',
    ];
    return {
      label: plainLabel(version),
      description: plainLabel(notes.filter(Boolean).join(' · ')),
      version,
    };
  });
  const options = {
    title: plainLabel(`${title} of ${release.name}`),
    placeHolder: 'Choose a version',
  };
  // A registry does not tell Helm its versions.
  const { version } = await pickOne(
    [...items, { label: 'Another Version…', version: '' }],
    options,
  );
  const validateInput = (text: string) =>
    /^v?\d+\.\d+\.\d/.test(text) && parseVersion(text)
      ? undefined
      : 'Give a version such as 1.2.3.';
  const chosen =
    version ||
    (await window.showInputBox({ title, prompt: 'The version of the chart', validateInput }));
  if (!chosen) throw new CancellationError();
  return chosen;
}

async function show(
  session: Session,
  viewer: Viewer,
  subject: Subject,
  version: string,
): Promise<void> {
  const { deployment, release, target } = subject;
  const ask = () => session.server.request('helmfile/upgrade', { ...target, version });
  const upgrade = await ask();
  const { before, after, secrets } = upgrade;
  const known = new KnownSecrets({ env: {}, args: [] }, { ...deployment, secrets });
  for (const side of [before, after])
    known.learnFromManifest(side?.manifests?.join('\n---\n') ?? '');
  const origins = { mask: known.mask };
  const preview = previewOf(upgrade, release.namespace || 'default');
  const summary = known
    .mask(summaryOf(upgrade, preview, (file) => session.nameOf(file)))
    .replace(/.+/g, (line) => wrapped(line).join('\n  '));
  const { defaults, changes = [] } = preview;
  const folders = {
    context: deployment.environment,
    namespace: release.namespace || 'default',
    name: release.name,
  };
  const files = [
    { path: ['Summary.txt'], sides: () => ({ after: summary }) },
    ...(defaults
      ? [
          {
            path: ['Defaults.yaml'],
            sides: (revealed: boolean) => valuesSides(...defaults, revealed, origins),
          },
        ]
      : []),
    ...comparedObjects(folders, changes, origins),
  ];

  const apply = async () => {
    // The places were found in the text as it was then.
    const now = await ask();
    const editsOf = ({ edit, lockEdit, others }: ChartUpgrade) => [edit, lockEdit, others];
    if (isDeepStrictEqual(editsOf(now), editsOf(upgrade))) return carryOut(session, release, now);
    await show(session, viewer, subject, version);
    throw new Refusal(
      'The files have changed, so nothing was edited. This is the upgrade as it is now.',
    );
  };
  const offer = (upgrade.edit ?? upgrade.lockEdit) && { name: 'upgrade' as const, take: apply };
  await viewer.compare(
    `${release.name}: ${upgrade.chart} ${before?.version ?? release.version} → ${after.version}`,
    files,
    offer,
  );
  if (offer)
    void showInfo(`Nothing has been edited yet. Upgrade ${release.name} to ${after.version}?`, {
      'Apply Upgrade': () => viewer.takeOffer(offer),
    });
}

async function carryOut(session: Session, release: Release, upgrade: ChartUpgrade): Promise<void> {
  const { edit, lockEdit, isLocked, others, after } = upgrade;
  const first = edit ?? lockEdit;
  if (!first) return;
  await applyEdit(first);
  const done = `${listed([release.name, ...others])} now ${others.length > 0 ? 'take' : 'takes'} ${after.version}. Save, and sync when you are ready.`;
  if (!edit || !isLocked) return void showInfo(done);
  const stale = 'helmfile refuses to run until the lock file has that version.';
  if (!lockEdit) return void showWarning(`${stale} Save, and run "helmfile deps".`);
  const document = await workspace.openTextDocument(Uri.file(lockEdit.file));
  const text = document.getText();
  void showWarning(
    `${stale} Update ${session.nameOf(lockEdit.file)}? No other chart in it moves.`,
    {
      async 'Update Lock File'() {
        if ((await workspace.openTextDocument(document.uri)).getText() !== text)
          throw new Refusal(
            'The lock file has changed meanwhile. Run "helmfile deps" if it still lacks the version.',
          );
        await applyEdit(lockEdit);
        void showInfo(done);
      },
    },
  );
}

export async function applyEdit(placed: PlacedEdit): Promise<void> {
  const edit = new WorkspaceEdit();
  edit.replace(Uri.file(placed.file), rangeOf(placed.range), placed.text);
  if (!(await workspace.applyEdit(edit)))
    throw new Refusal(`${workspace.asRelativePath(placed.file)} could not be edited.`);
  await showPlace(placed, { preview: false });
}

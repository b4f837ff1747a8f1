// Keeps, for the tree's rows, the newer versions that the server knows of the releases' charts.
import { languages } from 'vscode';
import { readsFile } from '../../session/deployments';
import type { Session } from '../../session/session';
import type { ReleaseRow } from '../../ui/tree/nodes';
import { Batch } from '../../util/batch';

export class NewerVersions {
  /** By entry file, and then by the release's key. */
  private versions = new Map<string, Map<string, string>>();
  private shown = '';
  private rounds = 0;

  constructor(
    private readonly session: Session,
    private readonly redraw: () => void,
  ) {
    const batch = new Batch(400, () => void this.ask());
    // A fetched index changes no deployment, but it does change the hints in the files.
    session.own(
      batch,
      session.deployments.onDidChange(batch.request),
      languages.onDidChangeDiagnostics(({ uris }) => {
        const { entries } = session.deployments;
        if (uris.some((uri) => entries.some(({ latest }) => readsFile(latest, uri.fsPath))))
          batch.request();
      }),
    );
  }

  of({ deployment, release }: ReleaseRow): string | undefined {
    return this.versions.get(deployment.entry)?.get(release.key);
  }

  private async ask(): Promise<void> {
    const { server, deployments } = this.session;
    const round = ++this.rounds;
    const answers = await Promise.all(
      deployments.entries.map(async ({ shown: { entry, environment } }) => {
        // The tree says by itself when an entry cannot be loaded.
        const newer = await server
          .request('helmfile/newerVersions', { entry, environment })
          .catch(() => []);
        return [entry, newer] as const;
      }),
    );
    const shown = JSON.stringify(answers.filter(([, newer]) => newer.length > 0));
    if (round !== this.rounds || shown === this.shown) return;
    this.shown = shown;
    this.versions = new Map(answers.map(([entry, newer]) => [entry, new Map(newer)]));
    this.redraw();
  }
}

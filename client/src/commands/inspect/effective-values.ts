// Show Effective Values, and the switch for the chart's defaults in its document.
import { Uri, window } from 'vscode';
import type { Requests } from '../../../../common/src/protocol';
import type { Session } from '../../session/session';
import { setContextKey } from '../../ui/context-keys';
import { Refusal } from '../../ui/notifications';
import type { Viewer } from '../../ui/viewer';
import { releaseOf } from './one-release';

interface ShownValues {
  readonly uri: Uri;
  readonly update: () => Promise<void>;
  readonly params: Requests['helmfile/effectiveValues'][0];
}

export function registerEffectiveValues(session: Session, viewer: Viewer): void {
  const { server, documents } = session;
  const shown = new Map<string, ShownValues>();
  /** A new document starts as the last one was left. */
  let withDefaults = false;

  const shownAt = (uri = window.activeTextEditor?.document.uri) => shown.get(uri?.toString() ?? '');
  const updateContext = () => setContextKey('inEffectiveValues', shownAt() !== undefined);

  session.command('showEffectiveValues', async (...args) => {
    const { deployment, release } = await releaseOf(session, args, 'Show Effective Values');
    const { entry, environment } = deployment;
    const params = { entry, environment, release: release.key, withDefaults };
    const path = ['values', entry, release.key, `${release.name} values (${environment}).yaml`];
    const { uri, update } = await viewer.openAsked(path, (revealed) =>
      server.request('helmfile/effectiveValues', { ...params, revealed }),
    );
    shown.set(uri.toString(), { uri, update, params });
    updateContext();
  });

  session.command('toggleChartDefaults', async (clicked) => {
    const values = shownAt(clicked instanceof Uri ? clicked : undefined) ?? shownAt();
    if (!values)
      throw new Refusal("Run Show Effective Values first, to add the chart's defaults there.");
    withDefaults = values.params.withDefaults = !values.params.withDefaults;
    await values.update();
  });

  session.own(
    window.onDidChangeActiveTextEditor(updateContext),
    session.deployments.onDidChange(() => {
      for (const [key, values] of shown) {
        if (documents.has(values.uri)) void values.update();
        else shown.delete(key);
      }
    }),
  );
}

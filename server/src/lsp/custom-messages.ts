// Handles our own `helmfile/…` messages, which `common/src/protocol.ts` declares.
import type { Notifications } from '../../../common/src/protocol';
import {
  documentOf,
  effectiveValues,
  explainSelector,
  inactiveBranches,
  renderedState,
} from '../features';
import { normalizePath } from '../text/paths';
import { isHelmfileTemplate } from '../workspace';
import { Converter } from './convert';
import { serveLiveManifests } from './live-manifests';
import { onRequest, type ServerContext } from './requests';

export function serveCustomRequests(server: ServerContext): void {
  const { service, uris } = server;
  uris.opensChartFiles = server.isOurExtension;
  serveLiveManifests(server);
  onRequest(server, 'helmfile/entries', () => service.entries());
  onRequest(server, 'helmfile/settled', () => service.settled().then(() => null));
  onRequest(server, 'helmfile/deployment', (params) => service.deployment(params));
  onRequest(server, 'helmfile/select', (params) => service.select(params));
  onRequest(server, 'helmfile/resolve', (params) => service.resolve(params));
  onRequest(server, 'helmfile/explainSelector', (params) =>
    explainSelector(service.snapshot(), params),
  );
  onRequest(server, 'helmfile/effectiveValues', (params) =>
    effectiveValues(service.snapshot(), params),
  );
  onRequest(server, 'helmfile/chartFile', (params) => {
    const [file, snapshot] = [normalizePath(params.file), service.snapshot()];
    return new Converter(snapshot, uris).isReadOnly(file) ? (snapshot.text(file) ?? null) : null;
  });
  onRequest(server, 'helmfile/isTemplate', ({ file }) =>
    isHelmfileTemplate(service.snapshot(), normalizePath(file)),
  );
  const documentAt = (file: string) => documentOf(service.snapshot(), normalizePath(file));
  onRequest(server, 'helmfile/renderedState', ({ file }) => {
    const document = documentAt(file);
    return (document && renderedState(document)) ?? null;
  });
  onRequest(server, 'helmfile/inactiveRanges', ({ file }) => {
    const document = documentAt(file);
    return document
      ? inactiveBranches(document).map((span) => document.snapshot.place(span).range)
      : [];
  });
}

export function notifyChanged(server: ServerContext, entries: string[]): void {
  const method: keyof Notifications = 'helmfile/changed';
  const params: Notifications[typeof method] = { entries };
  if (server.knowsOurMessages) void server.connection.sendNotification(method, params);
  refreshInlayHints(server);
}

/**
 * Asks the client to fetch inlay hints again. A hint depends on other files and on the environment,
 * which the client cannot know.
 */
export function refreshInlayHints({ connection, capabilities }: ServerContext): void {
  if (!capabilities.workspace?.inlayHint?.refreshSupport) return;
  void connection.languages.inlayHint.refresh();
}

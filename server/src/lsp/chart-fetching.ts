// Handles the messages that `common/src/chart-protocol.ts` declares.
import { chartVersions, fetchPlan, newerVersions, releaseAt } from '../features/versions/requests';
import { upgradeOf } from '../features/versions/upgrade';
import { findSecrets } from '../service';
import { onRequest, type ServerContext } from './requests';

export function serveChartFetching(server: ServerContext): void {
  const { service } = server;
  // Helm's caches lie outside the workspace, where no watcher looks.
  const freshSnapshot = () => {
    service.recheckDisk();
    return service.snapshot();
  };
  onRequest(server, 'helmfile/fetchPlan', async ({ only }) => {
    await service.searched();
    return fetchPlan(freshSnapshot(), only);
  });
  onRequest(server, 'helmfile/locateCharts', ({ charts }) => {
    const finder = freshSnapshot().charts;
    return charts.map((wanted) => finder.locate(wanted));
  });
  onRequest(server, 'helmfile/chartVersions', (target) => chartVersions(freshSnapshot(), target));
  onRequest(server, 'helmfile/upgrade', async (params) => {
    // The edit may concern any entry.
    await service.searched();
    const snapshot = freshSnapshot();
    const subject = releaseAt(snapshot, params);
    const secrets = findSecrets(subject.load, subject.release).values;
    return { ...upgradeOf(snapshot, subject, params.version), secrets };
  });
  onRequest(server, 'helmfile/newerVersions', (target) =>
    newerVersions(service.snapshot(), target),
  );
}

// Handles the messages that `common/src/environments-protocol.ts` declares.
import { givenValues } from '../features/environments/given-values';
import { lockPaths } from '../features/environments/lock-paths';
import { versionTransfer } from '../features/environments/version-transfer';
import { releaseAt } from '../features/versions/requests';
import { Converter } from './convert';
import { onRequest, type ServerContext } from './requests';

export function serveEnvironments(server: ServerContext): void {
  const { service, uris } = server;
  onRequest(server, 'helmfile/usedEnvironments', ({ entry }) => [
    ...service.snapshot().entry(entry).environments(),
  ]);
  onRequest(server, 'helmfile/givenValues', (target) =>
    givenValues(releaseAt(service.snapshot(), target)),
  );
  onRequest(server, 'helmfile/lockPaths', ({ entry, environment }) =>
    lockPaths(service.snapshot().entry(entry).load(environment)),
  );
  onRequest(server, 'helmfile/versionTransfer', async ({ from, to }) => {
    // The edit may concern any entry.
    await service.searched();
    const snapshot = service.snapshot();
    const convert = new Converter(snapshot, uris);
    return versionTransfer(
      snapshot,
      releaseAt(snapshot, from),
      releaseAt(snapshot, to),
      (file) => !convert.isReadOnly(file),
    );
  });
}

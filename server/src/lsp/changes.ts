// Handles the messages that `common/src/changes-protocol.ts` declares.
import { readersOf } from '../changes';
import { changesSince } from '../service/changes';
import { inSlices } from '../service/slices';
import { normalizePath } from '../text/paths';
import { onRequest, type ServerContext } from './requests';

export function serveChanges(server: ServerContext): void {
  const { service } = server;
  onRequest(server, 'helmfile/readersOf', async ({ file }) => {
    // Only a whole check knows every entry that reads the file.
    await service.searched();
    return readersOf(service.snapshot(), normalizePath(file));
  });

  let turn = 0;
  onRequest(server, 'helmfile/changes', async (revision) => {
    const snapshot = service.snapshot();
    const { folders, client } = snapshot;
    if (client.trusted === false)
      throw new Error('Comparing with a revision needs a trusted workspace.');
    const texts = new Map(
      [...server.versions.keys()].map((file) => [file, snapshot.text(file) ?? '']),
    );
    const work = changesSince({ folders, client, texts, revision, variables: process.env });
    // Typing must not wait for a comparison, and a newer one makes the rest of it needless.
    const own = ++turn;
    const done = await inSlices(work, () => own === turn);
    if (done) return done.result;
    throw new Error('A newer comparison has taken the place of this one.');
  });
}

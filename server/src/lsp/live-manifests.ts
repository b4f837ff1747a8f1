// Handles the messages behind Show Live Manifests.
import { setImmediate } from 'node:timers/promises';
import type { FilePosition } from '../../../common/src/protocol';
import {
  documentOf,
  findRelease,
  linesMadeAt,
  liveManifests,
  releasesAt,
  valuesBehind,
} from '../features';
import { findSecrets } from '../service';
import { normalizePath } from '../text/paths';
import { onRequest, type ServerContext } from './requests';

export function serveLiveManifests(server: ServerContext): void {
  const { service } = server;
  function at({ file, position }: FilePosition) {
    const document = documentOf(service.snapshot(), normalizePath(file));
    return (
      document && { document, offset: document.snapshot.lines(document.file).offsetAt(position) }
    );
  }

  onRequest(server, 'helmfile/releasesAt', (params) => {
    const found = at(params);
    return found ? releasesAt(found.document, found.offset) : [];
  });
  onRequest(server, 'helmfile/liveManifests', (params) => {
    const snapshot = service.snapshot();
    const found = findRelease(snapshot, params);
    const secrets = found ? findSecrets(found.load, found.release).values : [];
    return { ...liveManifests(snapshot, params), secrets };
  });
  onRequest(server, 'helmfile/valuesBehind', (params) => {
    const snapshot = service.snapshot();
    return valuesBehind(snapshot, params).map((span) => snapshot.place(span));
  });

  // A key near the top takes trials on many templates. Typing must not wait for them, and the next
  // place of the cursor makes the rest needless.
  const turns = new Map<string, object>();
  onRequest(server, 'helmfile/linesMade', async (params) => {
    const [found, turn] = [at(params), {}];
    turns.set(params.release, turn);
    if (!found) return [];
    const work = linesMadeAt(found.document, found.offset, params);
    while (turns.get(params.release) === turn) {
      const step = work.next();
      if (step.done) return step.value;
      await setImmediate();
    }
    return [];
  });
}

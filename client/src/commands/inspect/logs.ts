// The Follow Logs command, which streams a container's log into a masked document.
import { Range, window, workspace, type Uri } from 'vscode';
import type { LogRequest } from '../../cluster/model/types';
import type { LiveObject } from '../../cluster/objects/live-objects';
import type { Origins } from '../../preview/masking';
import { LogText } from '../../preview/texts';
import type { Session } from '../../session/session';
import { Refusal } from '../../ui/notifications';
import { plainLabel } from '../../ui/plain-text';
import { pickOne } from '../../ui/prompts';
import { releasePath, type Viewer } from '../../ui/viewer';
import { Batch } from '../../util/batch';
import type { Subscription } from '../../util/events';
import { fieldAt, listAt, messageOf, numberAt, textAt } from '../../util/untyped';
import type { ObjectNode } from '../../views/inspect/nodes';

const tailLines = 1000;
const redrawMilliseconds = 250;

/** The log goes into a document, since the editor writes an output channel to disk. */
export async function followLogs(
  session: Session,
  viewer: Viewer,
  { target, live }: ObjectNode,
  { mask }: Origins,
): Promise<void> {
  const { objects } = session.clusters();
  const request = await pickContainer(live.ref.kind === 'Pod' ? [live] : live.pods);
  const path = [...releasePath(target), `${request.pod} ${request.container}.log`];
  const heading = request.previous
    ? `--- The last run of ${request.container}, which is waiting to start again.\n`
    : `--- Following ${request.container}, from its last ${tailLines} lines.\n`;

  await viewer.openLog(
    path,
    () => heading,
    (update, uri) => {
      const abort = new AbortController();
      const log = new LogText(mask);
      const redraw = new Batch(redrawMilliseconds, () => {
        if (!abort.signal.aborted) update(() => heading + log.text);
      }).request;
      const read = async () => {
        for await (const piece of objects.logs(target, request, abort.signal)) {
          log.append(piece);
          redraw();
        }
        return log.text ? 'The log has ended.' : 'The log has ended, and was empty.';
      };
      void read()
        .catch(messageOf)
        .then((remark) => log.end(remark))
        .then(redraw);
      const scrolling = keepAtEnd(uri);
      return {
        dispose() {
          abort.abort();
          scrolling.dispose();
        },
      };
    },
  );
}

async function pickContainer(pods: LiveObject[]): Promise<LogRequest> {
  const items = pods.flatMap(({ ref, object, health }) =>
    (['containers', 'initContainers'] as const).flatMap((list) =>
      listAt(object, 'spec', list).map((spec) => {
        const container = textAt(spec, 'name');
        const statuses = listAt(
          object,
          'status',
          list === 'containers' ? 'containerStatuses' : 'initContainerStatuses',
        );
        const status = statuses.find((item) => textAt(item, 'name') === container);
        const previous =
          !!fieldAt(status, 'state', 'waiting') && !!numberAt(status, 'restartCount');
        return {
          label: plainLabel(container),
          description: plainLabel(
            `${ref.name} · ${list === 'containers' ? health.summary : 'init container'}`,
          ),
          request: {
            namespace: ref.namespace ?? '',
            pod: ref.name,
            container,
            previous,
            tailLines,
          },
        };
      }),
    ),
  );
  if (!items[0]) throw new Refusal('It has no Pod, and so no log.');
  const options = {
    title: 'Follow Logs',
    placeHolder: 'Choose a container',
    matchOnDescription: true,
  };
  return (await pickOne(items, options)).request;
}

/** Scrolls with the text, unless the user has scrolled up. */
function keepAtEnd(uri: Uri): Subscription {
  let lastLine = 0;
  return workspace.onDidChangeTextDocument(({ document }) => {
    if (document.uri.toString() !== uri.toString()) return;
    const end = document.lineCount - 1;
    for (const editor of window.visibleTextEditors.filter((shown) => shown.document === document)) {
      const bottom = editor.visibleRanges.at(-1)?.end.line ?? 0;
      if (bottom >= Math.min(lastLine, end) - 2) editor.revealRange(new Range(end, 0, end, 0));
    }
    lastLine = end;
  });
}

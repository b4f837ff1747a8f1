// The commands on an object's row: opening its live YAML, its events and its logs.
import { duration, onOneLine } from '../../../../common/src/wording';
import type { ObjectEvent } from '../../cluster/model/objects';
import { queryFor } from '../../cluster/objects/selectors';
import type { Origins } from '../../preview/masking';
import { originsOf } from '../../preview/stored';
import { liveText } from '../../preview/texts';
import type { Session } from '../../session/session';
import { showInfo, Refusal } from '../../ui/notifications';
import { releasePath, type Viewer } from '../../ui/viewer';
import { storedRelease } from '../../views/inspect/history';
import { isObjectNode, type ObjectNode } from '../../views/inspect/nodes';
import { followLogs } from './logs';

export function registerObjectCommands(session: Session, viewer: Viewer): void {
  for (const [name, run] of Object.entries({ openLiveYaml, showEvents, followLogs })) {
    session.command(name, async (node) => {
      session.requireTrust('Reading from a cluster');
      if (!isObjectNode(node)) throw new Refusal('Expand a release and choose one of its objects.');
      const stored = await storedRelease(session, node);
      // After a failed upgrade, the objects that are running may be those of an earlier revision.
      const history = await stored.clusters.records.history(node.target);
      return run(session, viewer, node, originsOf(stored, history));
    });
  }
}

async function openLiveYaml(
  session: Session,
  viewer: Viewer,
  { target, live }: ObjectNode,
  origins: Origins,
): Promise<void> {
  const { objects } = session.clusters();
  const ref = { ...live.ref, uid: undefined };
  const name = `${ref.kind} ${ref.name}`;
  const found = await objects.find(target, ref);
  if (found.kind === 'gone') throw new Refusal(`${name} is no longer in the cluster.`);
  if (found.kind === 'unchecked') throw new Refusal(`${name} cannot be read. ${found.reason}`);
  let { object } = found;
  await viewer.open(
    [...releasePath(target), 'live', `${name}.yaml`],
    (revealed) => liveText(object, revealed, origins),
    (update) =>
      objects.watch(target, queryFor(ref), (view) => {
        object = view.objects?.[0] ?? object;
        let remark =
          view.objects?.length === 0 ? '# It has been deleted. This is its last state.\n' : '';
        if (view.problem) remark = `# No longer live. ${onOneLine(view.problem.reason)}\n`;
        update((revealed) => remark + liveText(object, revealed, origins));
      }),
  );
}

async function showEvents(
  session: Session,
  viewer: Viewer,
  { target, live }: ObjectNode,
  origins: Origins,
): Promise<void> {
  const { objects } = session.clusters();
  const name = `${live.ref.kind} ${live.ref.name}`;
  const pods = live.pods.map(({ ref }) => ref);
  const { events, unchecked } = live.object
    ? await objects.eventsWithOwned(target, live.object, pods)
    : { events: await objects.events(target, live.ref), unchecked: [] };
  if (events.length === 0 && unchecked.length === 0) {
    return void showInfo(`${name} has no events. A cluster usually keeps them for one hour.`);
  }
  const gaps = unchecked.map((gap) => `# Events may be missing for ${onOneLine(gap)}\n`);
  const text = gaps.join('') + eventTable(events);
  await viewer.openLog([...releasePath(target), `${name} events.log`], (revealed) =>
    revealed ? text : origins.mask(text),
  );
}

function eventTable(events: ObjectEvent[]): string {
  return events
    .map(({ lastSeen, type, reason, count, ref, message }) => {
      const times = count > 1 ? ` (${count} times)` : '';
      const heading = `${duration(Date.now() - lastSeen)} ago  ${type}  ${reason}${times}  ${ref.kind} ${ref.name}`;
      return `${heading}\n${message.trim().replace(/^/gm, '    ')}\n`;
    })
    .join('');
}

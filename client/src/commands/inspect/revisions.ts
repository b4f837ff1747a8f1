// Opening and comparing what Helm stored for a revision, and rolling back to one.
import { isDeepStrictEqual } from 'node:util';
import { parseManifest } from '../../cluster/model/manifest';
import type { ReleasePayload } from '../../cluster/model/releases';
import { refuseReadOnly } from '../../plan/guards/guards';
import type { ReleaseOrder } from '../../plan/model/plan';
import { compareManifests, summarizeChanges } from '../../preview/compare';
import type { Origins } from '../../preview/masking';
import {
  originsOf,
  readHistory,
  type RevisionSummary,
  type StoredRelease,
} from '../../preview/stored';
import { manifestText, valuesSides, valuesText } from '../../preview/texts';
import type { Session } from '../../session/session';
import { showInfo, Refusal, showWarning } from '../../ui/notifications';
import { plainLabel } from '../../ui/plain-text';
import { pickOne } from '../../ui/prompts';
import type { ReleaseNode, UndeclaredNode } from '../../ui/tree/nodes';
import {
  comparedObjects,
  releasePath,
  type Offer,
  type Render,
  type Viewer,
} from '../../ui/viewer';
import { isMap } from '../../util/untyped';
import { describeRevision, storedRelease } from '../../views/inspect/history';
import { isRevisionNode } from '../../views/inspect/nodes';
import { chosenRows } from '../choosing/arguments';
import { pickEntry, pickRelease } from '../choosing/pickers';
import { hostOf } from '../runs/settings';
import { allowRuns, ordersIntent, startRun } from '../runs/start';

interface Inspected extends StoredRelease {
  /** Set where the command was run on a revision's row. */
  revision?: number;
}

interface Part {
  title: string;
  noun: string;
  extension: string;
  /** Undefined where the revision has nothing of the kind. */
  render(payload: ReleasePayload, origins: Origins): Render<string> | undefined;
}

const parts: Record<string, Part> = {
  openValues: {
    title: 'Open Values',
    noun: 'values',
    extension: 'yaml',
    render:
      ({ config }, origins) =>
      (revealed) =>
        Object.keys(config).length > 0
          ? valuesText(config, revealed, origins)
          : '# No values were given: the chart’s own apply.\n',
  },
  openManifest: {
    title: 'Open Manifest',
    noun: 'manifest',
    extension: 'yaml',
    render({ manifest }, origins) {
      const objects = parseManifest(manifest);
      return objects.length > 0
        ? (revealed) => manifestText(objects, revealed, origins)
        : undefined;
    },
  },
  openNotes: {
    title: 'Open Notes',
    noun: 'notes',
    extension: 'txt',
    render: ({ info: { notes } }, { mask }) =>
      notes ? (revealed) => (revealed ? notes : mask(notes)) : undefined,
  },
};

export function registerRevisionCommands(session: Session, viewer: Viewer): void {
  for (const [name, part] of Object.entries(parts)) {
    session.command(name, async (node) => {
      const inspected = await inspectedOf(session, node, part.title);
      const { target } = inspected;
      const stored = await read(inspected, inspected.revision);
      const render = part.render(stored.payload, originsOf(inspected, [stored]));
      if (!render)
        return void showInfo(`Revision ${stored.revision} of ${target.name} has no ${part.noun}.`);
      await viewer.open(
        [
          ...releasePath(target),
          `${target.name} r${stored.revision} ${part.noun}.${part.extension}`,
        ],
        render,
      );
    });
  }
  session.command('compareRevisions', (...args) => compareRevisions(session, viewer, args));
  session.command('rollBack', (node) => offerRollBack(session, viewer, node));
}

async function compareRevisions(session: Session, viewer: Viewer, args: unknown[]): Promise<void> {
  const title = 'Compare Revisions';
  const inspected = await inspectedOf(session, args[0], title);
  const { target, revision } = inspected;
  const selected = chosenRows(args)
    .filter(isRevisionNode)
    .filter((node) => isDeepStrictEqual(node.target, target));
  let pair = selected.map((node) => node.revision);
  if (pair.length !== 2) {
    const history = await readHistory(inspected);
    if (history.length < 2) throw new Refusal(`${target.name} has no two revisions to compare.`);
    const first = revision ?? (await pickRevision(title, 'Choose the first revision', history));
    const others = history.filter((other) => other.revision !== first);
    pair = [first, await pickRevision(title, `Compare revision ${first} with…`, others)];
  }
  const [from, to] = [Math.min(...pair), Math.max(...pair)];
  const difference = await showDifference(viewer, inspected, from, to);
  if (!difference)
    void showInfo(
      `Revisions ${from} and ${to} of ${target.name} have the same objects and values.`,
    );
}

async function offerRollBack(session: Session, viewer: Viewer, node: unknown): Promise<void> {
  refuseReadOnly(hostOf(session).guards());
  const inspected = await inspectedOf(session, node, 'Roll Back');
  const { deployment, target } = inspected;
  const [newest, ...earlier] = await readHistory(inspected);
  const good = earlier.filter(({ restorable }) => restorable);
  if (!newest || good.length === 0)
    throw new Refusal(`${target.name} has no earlier revision that was deployed.`);
  const revision =
    inspected.revision ?? (await pickRevision('Roll Back', `Roll ${target.name} back to…`, good));
  if (!good.some((summary) => summary.revision === revision)) {
    throw new Refusal(
      `Revision ${revision} of ${target.name} is not an earlier one that was deployed. Choose another in its History.`,
    );
  }
  const take = async () => {
    // The comparison may have been open for long, and the user may have disconnected meanwhile.
    await allowRuns(session);
    if ((await session.clusters().records.revisions(target)).at(-1)?.uid !== newest.uid) {
      throw new Refusal(
        `${target.name} has changed since that comparison. Choose Roll Back again.`,
      );
    }
    const current = await session.deployments.load(deployment.entry, deployment.environment);
    const order: ReleaseOrder = { target, moves: [{ kind: 'roll-back', revision }] };
    await startRun(session, ordersIntent('rollback', current, [order]));
  };
  const offer: Offer = { name: 'rollBack', keepsTab: true, take };
  const difference = await showDifference(viewer, inspected, newest.revision, revision, offer);
  // The question is not modal, so that the difference can be read and scrolled. The plan's
  // confirmation follows.
  void showWarning(
    `Roll ${target.name} back from revision ${newest.revision} to ${revision}? ` +
      `${difference || 'No object or value differs.'} A rollback does not undo migrations.`,
    { 'Roll Back…': take },
  );
}

/** Returns a sentence on what differs, or an empty one if nothing does. */
async function showDifference(
  viewer: Viewer,
  stored: StoredRelease,
  from: number,
  to: number,
  offer?: Offer,
): Promise<string> {
  const { target } = stored;
  const records = await Promise.all([read(stored, from), read(stored, to)]);
  const [{ payload: before }, { payload: after }] = records;
  const origins = originsOf(stored, records);
  const changes = compareManifests(before.manifest, after.manifest, target.namespace);
  const files = comparedObjects(target, changes, origins);
  if (!isDeepStrictEqual(before.config, after.config)) {
    files.unshift({
      path: [...releasePath(target), 'values.yaml'],
      sides: (revealed) => valuesSides(before.config, after.config, revealed, origins),
    });
  }
  if (files.length === 0) return '';
  await viewer.compare(`${target.name}: revision ${from} → ${to}`, files, offer);
  return changes.length > 0 ? `Objects: ${summarizeChanges(changes)}.` : 'Only values differ.';
}

/** The release of a row or, from the palette, one that the user picks. */
async function inspectedOf(session: Session, node: unknown, title: string): Promise<Inspected> {
  await session.connection.connect();
  let inspected: Pick<Inspected, 'deployment' | 'target' | 'revision'>;
  if (isRevisionNode(node)) inspected = node;
  else if (isReleaseRow(node) && node.target)
    inspected = { deployment: node.deployment, target: node.target };
  else {
    const deployment = await session.deployments.load(await pickEntry(session, title));
    const { target, problem } = session
      .clusters()
      .resolve(await pickRelease(title, deployment.releases));
    if (!target) throw new Refusal(problem);
    inspected = { deployment, target };
  }
  session.clusters().retry(inspected.target.context);
  return { ...(await storedRelease(session, inspected)), revision: inspected.revision };
}

function isReleaseRow(node: unknown): node is ReleaseNode | UndeclaredNode {
  return isMap(node) && (node.kind === 'release' || node.kind === 'undeclared');
}

async function read({ clusters, target }: StoredRelease, revision: number | undefined) {
  const record = await clusters.records.read(target, revision);
  if (record?.payload) return { payload: record.payload, revision: record.revision };
  const absent =
    revision === undefined ? 'is not installed' : `no longer has a revision ${revision}`;
  throw new Refusal(record?.problem ?? `${target.name} ${absent}.`);
}

async function pickRevision(
  title: string,
  placeHolder: string,
  revisions: RevisionSummary[],
): Promise<number> {
  const items = revisions.map((summary) => ({
    label: `Revision ${summary.revision}`,
    description: plainLabel(describeRevision(summary).filter(Boolean).join(' · ')),
    revision: summary.revision,
  }));
  return (await pickOne(items, { title, placeHolder })).revision;
}

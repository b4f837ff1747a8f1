import { messageOf } from '../../cluster/errors';
import type { Leftovers } from '../../recovery/leftovers';
import { nameOf } from '../../runs/plan';
import { protectedNames, refuseReadOnly, refuseShielded } from '../../runs/planning/guards';
import { labelOf, reasonOf } from '../../runs/removal/leftover';
import { consequenceOf } from '../../runs/removal/hazards';
import { listed } from '../../runs/wording';
import type { Session } from '../../session/session';
import { Refusal } from '../../views/notify';
import { isLeftoverNode, type LeftoverNode, type Owner } from '../../views/runs/leftover-rows';
import { chosenRows } from '../arguments';
import { allowRuns } from './deploy';
import { prompts } from './prompts';
import { guardSettings, settingButton } from './settings';

const finalizerRisk =
  'A finalizer lets a controller clean up first. Without it, what the object stands for, such as a volume or a load balancer, may be left running and paid for.';

export function registerLeftoverCommands(session: Session, leftovers: Leftovers): void {
  session.command('deleteLeftover', async (...args) => {
    const rows = await confirmed(session, args, 'Delete', ({ leftover }) =>
      consequenceOf(leftover.ref.kind),
    );
    for (const { owner, leftover } of rows) await told(leftovers.delete(owner.target, leftover));
  });
  session.command('removeFinalizers', async (...args) => {
    const rows = await confirmed(
      session,
      args,
      'Remove Finalizers',
      () => undefined,
      finalizerRisk,
    );
    for (const { owner, leftover } of rows)
      await told(leftovers.removeFinalizers(owner.target, leftover));
  });
  session.command('checkLeftovers', async (node) => {
    await allowRuns(session);
    await leftovers.refresh(ownerOf(node).target);
  });
  session.command('dismissLeftovers', (node) => leftovers.dismiss(ownerOf(node).target));
}

/** The chosen rows, under the guards of a destroy. None if the user declines. */
async function confirmed(
  session: Session,
  args: unknown[],
  verb: string,
  consequence: (row: LeftoverNode) => string | undefined,
  risk?: string,
): Promise<LeftoverNode[]> {
  await allowRuns(session);
  const rows = chosenRows(args)
    .filter(isLeftoverNode)
    .filter(({ leftover }) => !risk || leftover.finalizers.length > 0);
  if (rows.length === 0)
    throw new Refusal('Choose an object that a destroyed release left behind.');
  const guards = guardSettings();
  try {
    refuseReadOnly(guards);
    for (const { owner } of rows) refuseShielded(owner, guards);
  } catch (error) {
    throw new Refusal(messageOf(error), settingButton('guards'));
  }

  const places = new Set(
    rows.map(({ owner: { target } }) => `Context: ${target.context} (${target.server})`),
  );
  const lines = rows.map((row) => {
    const more = consequence(row);
    return `• ${labelOf(row.leftover)}, left by ${nameOf(row.owner)}: ${reasonOf(row.leftover)}${more ? `. It goes ${more}.` : ''}`;
  });
  const what = listed(
    rows.map(({ leftover }) => labelOf(leftover)),
    2,
  );
  const question = risk ? `Remove the finalizers of ${what}?` : `Delete ${what}?`;
  const detail = [[...places].join('\n'), lines.join('\n'), ...(risk ? [`⚠ ${risk}`] : [])].join(
    '\n\n',
  );
  if ((await prompts.ask(question, detail, [verb])) !== verb) return [];
  const names = rows.flatMap(({ owner }) =>
    protectedNames(owner.environment, [owner.target], guards),
  );
  for (const name of new Set(names)) if (!(await prompts.typeName(question, name))) return [];
  return rows;
}

function ownerOf(node: unknown): Owner {
  if (typeof node === 'object' && node && 'owner' in node) return node.owner as Owner;
  throw new Refusal('Choose the list of what a destroyed release left behind.');
}

/** The cluster's refusal is the user's business, and no fault of ours. */
function told(work: Promise<void>): Promise<void> {
  return work.catch((error: unknown) => {
    throw new Refusal(messageOf(error));
  });
}

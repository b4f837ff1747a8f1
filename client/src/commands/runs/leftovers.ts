// The commands on the objects that a destroyed release left behind.
import { inParagraphs, listed } from '../../../../common/src/wording';
import { contextLines } from '../../plan/confirmation';
import { consequenceOf } from '../../plan/guards/hazards';
import { nameOf, PlanRefusal } from '../../plan/model/plan';
import { enforceGuards, prepareRemoval, type LeftoverOwner } from '../../recovery/leftover-guards';
import { labelOf, reasonOf, type Leftover } from '../../run/removal/leftover';
import type { Session } from '../../session/session';
import { Refusal } from '../../ui/notifications';
import { prompts } from '../../ui/prompts';
import { messageOf } from '../../util/untyped';
import { isLeftoverNode, type LeftoverNode } from '../../views/runs/leftover-rows';
import { chosenRows } from '../choosing/arguments';
import { askForNames } from './confirm';
import { hostOf, settingButton } from './settings';
import { allowRuns } from './start';

/** One of the two ways to be rid of a leftover. */
interface LeftoverAction {
  verb: string;
  question(what: string): string;
  applies(leftover: Leftover): boolean;
  risk?: string;
}

const deletion: LeftoverAction = {
  verb: 'Delete',
  question: (what) => `Delete ${what}?`,
  applies: () => true,
};

const finalizerRemoval: LeftoverAction = {
  verb: 'Remove Finalizers',
  question: (what) => `Remove the finalizers of ${what}?`,
  applies: ({ finalizers }) => finalizers.length > 0,
  risk: 'A finalizer lets a controller clean up first. Without it, what the object stands for, such as a volume or a load balancer, may be left running and paid for.',
};

export function registerLeftoverCommands(session: Session): void {
  const { leftovers } = session;
  session.command('deleteLeftover', async (...args) => {
    for (const { owner, leftover } of await confirmed(session, args, deletion)) {
      await asRefusal(leftovers.delete(owner.target, leftover));
    }
  });
  session.command('removeFinalizers', async (...args) => {
    for (const { owner, leftover } of await confirmed(session, args, finalizerRemoval)) {
      await asRefusal(leftovers.removeFinalizers(owner.target, leftover));
    }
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
  action: LeftoverAction,
): Promise<LeftoverNode[]> {
  await allowRuns(session);
  const { verb, risk } = action;
  const rows = chosenRows(args)
    .filter(isLeftoverNode)
    .filter(({ leftover }) => action.applies(leftover));
  if (rows.length === 0)
    throw new Refusal('Choose an object that a destroyed release left behind.');
  const host = hostOf(session);
  const { warnings, namesToType } = await asRefusal(prepareRemoval(host, rows));

  const question = action.question(
    listed(
      rows.map(({ leftover }) => labelOf(leftover)),
      2,
    ),
  );
  const paragraphs = [
    contextLines(rows.map(({ owner }) => owner.target)),
    rows.map(lineOf),
    [...warnings, ...(risk ? [risk] : [])].map((warning) => `⚠ ${warning}`),
  ];
  if ((await prompts.ask(question, inParagraphs(paragraphs), [verb])) !== verb) return [];

  const typedNames = await askForNames(question, namesToType);
  if (!typedNames) return [];
  await asRefusal(enforceGuards(host, rows, { warnings, typedNames }));
  return rows;
}

function lineOf({ owner, leftover }: LeftoverNode): string {
  const consequence = consequenceOf(leftover.ref.kind);
  const more = consequence ? `. It goes ${consequence}.` : '';
  return `• ${labelOf(leftover)}, left by ${nameOf(owner)}: ${reasonOf(leftover)}${more}`;
}

function ownerOf(node: unknown): LeftoverOwner {
  if (typeof node === 'object' && node && 'owner' in node) return node.owner as LeftoverOwner;
  throw new Refusal('Choose the list of what a destroyed release left behind.');
}

/** When a guard or the cluster says no, the user is told why. It is not logged as a fault of ours. */
function asRefusal<Result>(work: Promise<Result>): Promise<Result> {
  return work.catch((error: unknown) => {
    if (error instanceof Refusal) throw error;
    throw new Refusal(
      messageOf(error),
      error instanceof PlanRefusal ? settingButton('guards') : {},
    );
  });
}

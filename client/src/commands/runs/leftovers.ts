import { inParagraphs, listed } from '../../../../common/src/wording';
import { contextLines } from '../../plan/confirmation';
import { protectedNames, refuseReadOnly, refuseNeverDestroy } from '../../plan/guards/guards';
import { consequenceOf, tenantWarnings } from '../../plan/guards/hazards';
import { nameOf, PlanRefusal } from '../../plan/model/plan';
import type { Leftovers } from '../../recovery/leftovers';
import { labelOf, reasonOf, type Leftover } from '../../run/removal/leftover';
import type { Session } from '../../session/session';
import { messageOf } from '../../util/untyped';
import { Refusal } from '../../views/notify';
import { isLeftoverNode, type LeftoverNode, type Owner } from '../../views/runs/leftover-rows';
import { chosenRows } from '../arguments';
import { prompts } from '../prompts';
import { hostOf } from './host';
import { guardSettings, settingButton } from './settings';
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

export function registerLeftoverCommands(session: Session, leftovers: Leftovers): void {
  session.command('deleteLeftover', async (...args) => {
    for (const { owner, leftover } of await confirmed(session, args, deletion)) {
      await told(leftovers.delete(owner.target, leftover));
    }
  });
  session.command('removeFinalizers', async (...args) => {
    for (const { owner, leftover } of await confirmed(session, args, finalizerRemoval)) {
      await told(leftovers.removeFinalizers(owner.target, leftover));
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
  const warnings = [...(await checkGuards(session, rows)), ...(risk ? [risk] : [])];

  const question = action.question(
    listed(
      rows.map(({ leftover }) => labelOf(leftover)),
      2,
    ),
  );
  const paragraphs = [
    contextLines(rows.map(({ owner }) => owner.target)),
    rows.map(lineOf),
    warnings.map((warning) => `⚠ ${warning}`),
  ];
  if ((await prompts.ask(question, inParagraphs(paragraphs), [verb])) !== verb) return [];

  const names = rows.flatMap(({ owner }) =>
    protectedNames(owner.deployment.environment, [owner.target], guardSettings()),
  );
  for (const name of new Set(names)) if (!(await prompts.typeName(question, name))) return [];
  return rows;
}

/** Throws a `Refusal` where a guard forbids it, and gives what else would be lost. */
async function checkGuards(session: Session, rows: LeftoverNode[]): Promise<string[]> {
  const host = hostOf(session);
  try {
    refuseReadOnly(host.guards());
    const warnings: string[] = [];
    for (const {
      owner,
      leftover: { ref },
    } of rows) {
      refuseNeverDestroy(owner, host.guards());
      if (ref.kind !== 'Namespace') continue;
      const deployment = await host.load(owner.deployment.entry, owner.deployment.environment);
      // A broken file would hide the labels that guards go by.
      const declaring = deployment.failures.length > 0 ? owner.deployment : deployment;
      warnings.push(
        ...(await tenantWarnings(host, declaring, { ...owner.target, namespace: ref.name })),
      );
    }
    return warnings;
  } catch (error) {
    throw error instanceof PlanRefusal
      ? new Refusal(error.message, settingButton('guards'))
      : error;
  }
}

function lineOf({ owner, leftover }: LeftoverNode): string {
  const consequence = consequenceOf(leftover.ref.kind);
  const more = consequence ? `. It goes ${consequence}.` : '';
  return `• ${labelOf(leftover)}, left by ${nameOf(owner)}: ${reasonOf(leftover)}${more}`;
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

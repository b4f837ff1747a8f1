// The dialog that shows a plan and collects the user's answers. It decides no guard.
import { ProgressLocation, window } from 'vscode';
import { bringsNews, confirmationOf } from '../../plan/confirmation';
import type { RunHost } from '../../plan/model/host';
import {
  isSyncing,
  PlanRefusal,
  type Intent,
  type Plan,
  type Subject,
} from '../../plan/model/plan';
import { prepare, type ConfirmedPlan, type PreparedPlan } from '../../plan/prepare';
import { titleOf, verbs } from '../../plan/titles';
import { loadedOrAsked } from '../../session/resolve';
import type { Session } from '../../session/session';
import { saveInputs } from '../../session/unsaved';
import { commandButton, Refusal, type Buttons } from '../../ui/notifications';
import { plainMessage } from '../../ui/plain-text';
import { prompts } from '../../ui/prompts';
import type { ReleaseChoice } from '../../ui/tree/nodes';
import { editOptions } from './options';
import { settingButton } from './settings';
import { WayBack } from './way-back';

interface Occasion {
  /** An earlier plan for the same request went out of date. */
  again: boolean;
  /** The user has just agreed to exactly this, and is asked only if the plan brings news. */
  agreed: boolean;
}

/** The answer is an intent where the user has changed the request, and undefined where they left. */
type Answer = 'accepted' | Intent | undefined;

/** Shows the plan until the user accepts or leaves it. Each change of mind is planned afresh. */
export async function confirm(
  session: Session,
  host: RunHost,
  firstIntent: Intent,
  { again, agreed }: Occasion,
): Promise<ConfirmedPlan | undefined> {
  for (let intent: Intent | undefined = firstIntent; intent;) {
    await saveInputs(session, await host.load(intent.entry, intent.environment));
    // A stale lock file fails the load, and `helmfile deps` is what mends it.
    if (intent.operation !== 'deps')
      await loadedOrAsked(
        session,
        await session.deployments.load(intent.entry, intent.environment),
      );
    const prepared = await plan(host, intent);
    const isNews: boolean = again || intent !== firstIntent || bringsNews(prepared);
    const answer: Answer = agreed && !isNews ? 'accepted' : await ask(session, prepared, again);
    if (answer === 'accepted') {
      const typedNames = await askForNames(titleOf(prepared.plan), prepared.namesToType);
      return typedNames && { ...prepared, typedNames };
    }
    intent = answer;
  }
  return undefined;
}

/** The names that the user has typed, or undefined if they gave up. */
export async function askForNames(title: string, names: string[]): Promise<string[] | undefined> {
  for (const name of names) if (!(await prompts.typeName(title, name))) return undefined;
  return names;
}

/** These releases, as the argument of a command. */
function choiceOf({ entry, environment }: Intent, keys: string[]): ReleaseChoice {
  return { kind: 'choice', entry, environment, keys };
}

function keysOf(subjects: Subject[]): string[] {
  return subjects.flatMap(({ release }) => release?.key ?? []);
}

async function plan(host: RunHost, intent: Intent) {
  const title = intent.operation === 'deps' ? 'Planning' : 'Asking the cluster for the plan';
  const options = { location: ProgressLocation.Window, title };
  try {
    return await window.withProgress(options, () => prepare(host, intent));
  } catch (error) {
    throw error instanceof PlanRefusal
      ? new Refusal(error.message, buttonsFor(error, intent))
      : error;
  }
}

async function ask(session: Session, prepared: PreparedPlan, again: boolean): Promise<Answer> {
  const { plan } = prepared;
  const { intent } = plan;
  const file = session.nameOf(intent.entry);
  const { question, detail, accept, shortened } = confirmationOf(prepared, { file, again });
  const answers = new Map<string, () => Promise<Intent | undefined> | Intent>();
  const includable = keysOf(plan.dependents.filter(({ release }) => release?.enabled));
  if (intent.operation === 'destroy' && includable.some((key) => !intent.keys.includes(key))) {
    answers.set('Include Dependents', () => ({ ...intent, keys: [...intent.keys, ...includable] }));
  }
  if (isSyncing(intent.operation)) {
    answers.set('Preview Changes', () => afterPreview(plan));
  }
  if (shortened) {
    answers.set('Show Plan', async () => {
      const whole = confirmationOf(prepared, { file, again, whole: true });
      await session.documents.show(['plan', `${titleOf(plan)}.txt`], `${whole.detail}\n`);
      return afterLooking(plan);
    });
  }
  answers.set('Options…', async () => ({ ...intent, options: await editOptions(prepared) }));
  const chosen = await prompts.ask(question, detail, [accept, ...answers.keys()]);
  return chosen === accept ? 'accepted' : answers.get(chosen ?? '')?.();
}

async function afterPreview(plan: Plan): Promise<Intent | undefined> {
  const { intent } = plan;
  const choice = choiceOf(intent, keysOf(plan.subjects));
  const startAnew = commandButton(intent.operation, { ...intent.options, ...choice });
  const cameBack = await new WayBack(backTo(plan), startAnew).preview(choice);
  if (cameBack === undefined) return afterLooking(plan);
  return cameBack ? { ...intent } : undefined;
}

/** A modal would cover what the user wants to read, so a notification leads back to it. */
async function afterLooking(plan: Plan): Promise<Intent | undefined> {
  const message = plainMessage(`${titleOf(plan)} has not started.`);
  return (await window.showInformationMessage(message, backTo(plan)))
    ? { ...plan.intent }
    : undefined;
}

const backTo = ({ intent }: Plan) => `Back to ${verbs[intent.operation].title}…`;

function buttonsFor(
  { options: { include, stuck, setting, lacksDiff } }: PlanRefusal,
  intent: Intent,
): Buttons {
  if (setting) return settingButton(setting);
  if (!('keys' in intent)) return {};
  const run = (command: string, keys: string[]) =>
    commandButton(command, { ...intent.options, ...choiceOf(intent, keys) });
  if (lacksDiff) return { 'Sync Changed…': run('syncChanged', intent.keys) };
  if (include) {
    return {
      'Include Them…': run(intent.operation, [...intent.keys, ...include.map(({ key }) => key)]),
    };
  }
  if (!stuck) return {};
  const others = intent.keys.filter((key) => !keysOf(stuck).includes(key));
  const canSkip = others.length > 0 && others.length < intent.keys.length;
  return {
    'Recover…': run('recover', keysOf(stuck)),
    ...(canSkip && {
      [`${verbs[intent.operation].title} the Others…`]: run(intent.operation, others),
    }),
  };
}

// The program and arguments that carry out each step of a plan.
import { helmfileHas } from '../../../common/src/capabilities';
import type { Deployment } from '../../../common/src/protocol';
import { helmProgram, runEnvironment, type Command, type Programs } from '../programs/command';
import { helmfileCommand, listArguments } from '../programs/helmfile';
import { commandLineProblem } from '../programs/start-faults';
import { PlanRefusal, type Plan, type StepAction, type Step, type Subject } from './model/plan';

interface Planned {
  plan: Plan;
  programs: Programs;
}

export type HelmfileAction = Extract<StepAction, { kind: 'helmfile' }>;

/** Without this flag, helmfile runs the files of a folder side by side, each up to the limit. */
const sequentialFlag = '--sequential-helmfiles';

/** The process of a step, if it has one. `concurrency` is 0 for no limit. */
export function commandOf(prepared: Planned, step: Step, concurrency: number): Command | undefined {
  const { plan, programs } = prepared;
  const { deployment, context } = plan;
  const { action } = step;
  if (action.kind === 'helm') {
    const env = runEnvironment(programs, context);
    return {
      file: helmFor(prepared, step.changes[0]?.subject),
      args: action.args,
      cwd: deployment.cwd,
      env,
    };
  }
  if (action.kind !== 'helmfile') return undefined;
  return addressed(prepared, action, concurrency, [
    // Without this, the output of a slow download or repository update shows only at its end.
    '--enable-live-output',
    action.verb,
    ...(action.verb === 'deps' ? [] : [`--concurrency=${concurrency}`]),
    ...action.flags,
  ]);
}

/** A command that Windows would not take is refused now, and not after the steps before it have run. */
export function refuseUnfitCommands(planned: Planned, platform = process.platform): void {
  if (platform !== 'win32') return;
  for (const step of planned.plan.steps) {
    const command = commandOf(planned, step, planned.plan.intent.options.concurrency);
    const problem = command && commandLineProblem(command, platform);
    if (problem) throw new PlanRefusal(`Nothing was started. ${problem}`);
  }
}

/** The user's real Helm for a release: that of the setting, or else that of its state file. */
export function helmFor({ plan, programs }: Planned, subject: Subject | undefined): string {
  const { states, helmfileVersion } = plan.deployment;
  return helmProgram(
    programs,
    helmfileVersion,
    states.find(({ key }) => key === subject?.release?.state) ?? states.at(-1),
  );
}

/** Asks helmfile which releases the same arguments select. It changes nothing. */
export function listCommandOf(prepared: Planned, action: HelmfileAction, concurrency: number) {
  return addressed(prepared, action, concurrency, listArguments);
}

function addressed(
  { plan: { deployment, context }, programs }: Planned,
  { address, verb }: HelmfileAction,
  concurrency: number,
  args: string[],
): Command {
  const spansFiles = new Set(address.reached.map(({ state }) => state)).size > 1;
  const isWanted = verb === 'destroy' ? spansFiles : concurrency > 0;
  const sequential = isWanted && takesSequentialFlag(deployment) ? [sequentialFlag] : [];
  return helmfileCommand({ programs, deployment, address, context }, [...sequential, ...args]);
}

/** We name the entry file by its whole path, so only a `helmfiles` entry can name a relative folder. */
function takesSequentialFlag({ helmfileVersion, states }: Deployment): boolean {
  const mayLosePaths =
    helmfileHas(helmfileVersion, 'sequentialLosesRelativePaths') &&
    states.some(({ parent }) => parent !== undefined);
  return helmfileHas(helmfileVersion, 'sequentialFlag') && !mayLosePaths;
}

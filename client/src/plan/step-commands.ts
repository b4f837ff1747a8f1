// The program and arguments that carry out each step of a plan.
import { helmProgram, runEnvironment, type Command } from '../programs/command';
import { helmfileCommand, listArguments } from '../programs/helmfile';
import type { StepAction, Step } from './model/plan';
import type { PreparedPlan } from './prepare';

export type HelmfileAction = Extract<StepAction, { kind: 'helmfile' }>;

/** Without this flag, helmfile runs the files of a folder side by side, each up to the limit. */
export const sequentialFlag = '--sequential-helmfiles';

/** The process of a step, if it has one. `concurrency` is 0 for no limit. */
export function commandOf(
  prepared: PreparedPlan,
  step: Step,
  concurrency: number,
): Command | undefined {
  const { plan, programs } = prepared;
  const { deployment, context } = plan;
  const { action } = step;
  if (action.kind === 'helm') {
    const key = step.changes[0]?.subject.release?.state;
    const state = deployment.states.find((one) => one.key === key) ?? deployment.states.at(-1);
    const env = runEnvironment(programs, context);
    return { file: helmProgram(programs, state), args: action.args, cwd: deployment.cwd, env };
  }
  if (action.kind !== 'helmfile') return undefined;
  return addressed(prepared, action, concurrency, [
    // Without this, helmfile prints the reason of its first failure only.
    '--enable-live-output',
    action.verb,
    `--concurrency=${concurrency}`,
    ...action.flags,
  ]);
}

/** Asks helmfile which releases the same arguments select. It changes nothing. */
export function listCommandOf(prepared: PreparedPlan, action: HelmfileAction, concurrency: number) {
  return addressed(prepared, action, concurrency, listArguments);
}

export function withoutFlag(command: Command, flag: string): Command {
  return { ...command, args: command.args.filter((argument) => argument !== flag) };
}

function addressed(
  { plan: { deployment, context }, programs }: PreparedPlan,
  { address, verb }: HelmfileAction,
  concurrency: number,
  args: string[],
): Command {
  const sequential = concurrency > 0 || verb === 'destroy' ? [sequentialFlag] : [];
  return helmfileCommand({ programs, deployment, address, context }, [...sequential, ...args]);
}

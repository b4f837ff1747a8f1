// Refuses an apply where Helm lacks helm-diff, before helmfile can run any hook in vain.
import { runEnvironment, type Programs } from '../../programs/command';
import { failureReason } from '../../programs/failure';
import { pluginVersion } from '../../programs/plugins';
import { runReadOnly } from '../../programs/read-only';
import { PlanRefusal, type Plan } from '../model/plan';
import { helmFor } from '../step-commands';

export async function refuseWithoutDiff(plan: Plan, programs: Programs): Promise<void> {
  const place = { cwd: plan.deployment.cwd, env: runEnvironment(programs) };
  for (const file of new Set(plan.subjects.map((one) => helmFor({ plan, programs }, one)))) {
    const result = await runReadOnly({ file, args: ['plugin', 'list'], ...place }, { seconds: 20 });
    if (result.exitCode !== 0) {
      throw new PlanRefusal(
        `Apply needs the plugin helm-diff, and Helm did not list its plugins. ${failureReason(result)}`,
      );
    }
    if (pluginVersion(result.stdout, 'diff') !== undefined) continue;
    throw new PlanRefusal(
      `Apply needs the plugin helm-diff, which ${file} does not have. Sync Changed needs no plugin, and also syncs only what differs.`,
      { lacksDiff: true },
    );
  }
}

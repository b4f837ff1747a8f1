// Refuses extra arguments from the settings that would make helmfile leave the plan.
import { PlanRefusal } from '../model/plan';
import { namesRelease, redirectionsIn } from './helm-flags';

/** helmfile's flags that choose releases or clusters, or that take over the run. */
const ownFlags = new Set([
  '--file',
  '--environment',
  '--selector',
  '--namespace',
  '--chart',
  '--kube-context',
  '--kubeconfig',
  '--helm-binary',
  '--state-values-file',
  '--state-values-set',
  '--state-values-set-string',
  '--include-needs',
  '--include-transitive-needs',
  '--skip-needs',
  '--concurrency',
  '--sequential-helmfiles',
  '--interactive',
  // With it, a sync that has changed something exits as if it had failed.
  '--detailed-exitcode',
  '--quiet',
  '--debug',
  '--log-level',
  '--strip-args-values-on-exit-error',
]);

const passedToHelm = new Set(['--args', '--sync-args', '--template-args', '--diff-args']);

/** The flags whose value may follow as an item of its own. */
const takingValue = new Set([
  ...passedToHelm,
  '--cascade',
  '--context',
  '--deleteTimeout',
  '--description',
  '--helm-stuck-grace',
  '--kustomize-binary',
  '--output',
  '--post-renderer',
  '--post-renderer-args',
  '--repo-retries',
  '--server-side',
  '--set',
  '--suppress',
  '--suppress-output-line-regex',
  '--timeout',
  '--track-mode',
  '--track-timeout',
  '--values',
]);

/** Gives the arguments back, unless one would make helmfile do other than the plan shows. */
export function checkedArguments(verb: 'sync' | 'destroy', args: string[]): string[] {
  const refuse = (reason: string) =>
    new PlanRefusal(`The extra arguments for ${verb} are refused: ${reason}`, {
      setting: `${verb}.args`,
    });
  const pending = [...args];
  for (let item = pending.shift(); item !== undefined; item = pending.shift()) {
    const [, flag, joined] = /^(--[\w-]+)(?:=(.*))?$/s.exec(item) ?? [];
    if (flag === undefined) {
      // Only the item's start is shown, since a value may be secret.
      const start = /^-*[\w-]{0,24}/.exec(item)?.[0];
      throw refuse(
        `"${start}" is not a long flag. Write each as one item: --flag or --flag=value.`,
      );
    }
    if (ownFlags.has(flag)) throw refuse(`${flag} would change what the run does from its plan.`);
    const value = joined ?? (takingValue.has(flag) ? pending.shift() : '');
    if (value === undefined) throw refuse(`${flag} has no value.`);
    if (!passedToHelm.has(flag)) continue;
    const [redirection] = redirectionsIn([value]);
    if (redirection)
      throw refuse(`${redirection.flag} would send Helm elsewhere than the plan shows.`);
    if (!value.trim().startsWith('-') || namesRelease([value])) {
      throw refuse(
        `${flag} takes Helm's flags, each as --flag or --flag=value. Helm would take another word for a release.`,
      );
    }
  }
  return args;
}

/** Each value of a flag among checked arguments. helmfile takes the last. */
export function flagValues(args: string[], flag: string): string[] {
  return args.flatMap((item, index) => {
    if (item === flag) return args[index + 1] ?? [];
    return item.startsWith(`${flag}=`) ? item.slice(flag.length + 1) : [];
  });
}

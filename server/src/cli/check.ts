// The `helmfile-ls check` command.
import { existsSync } from 'node:fs';
import { closest } from 'fastest-levenshtein';
import { ruleLevels, type RuleLevel } from '../../../common/src/protocol';
import { rules } from '../rules';
import { checkOnce, type CheckResult } from '../service/check-once';
import { normalizePath } from '../text/paths';
import { exitCodes, print, UsageError, type CheckFlags } from './command-io';
import { refuseUndefinedEnvironment } from './environment-flag';
import { colorsFor, humanReport } from './reports/human';
import { githubReport, jsonReport, sarifReport } from './reports/machine-readable';
import { problemsOf, type Problem } from './reports/problem';
import { sayThereIsNoEntry, workspaceOptionsOf } from './whole-workspace';

/** These tell of one machine's caches, and of no mistake in the files. `--rule` turns them on. */
const editorHints = { 'chart-not-fetched': 'off', 'newer-version': 'off' } as const;

export async function check(paths: readonly string[], flags: CheckFlags): Promise<number> {
  const missing = paths.find((path) => !existsSync(path));
  if (missing !== undefined) throw new UsageError(`${missing} does not exist.`);
  if (flags.file && paths.length > 0)
    throw new UsageError('Give either --file or paths, not both.');
  const chosen = Object.fromEntries((flags.rule ?? []).map(ruleLevelOf));
  const options = await workspaceOptionsOf(flags, {
    rules: { ...editorHints, ...chosen },
    environments: { unchecked: flags.uncheckedEnvironment },
  });
  const errors: unknown[] = [];
  const result = checkOnce({
    ...options,
    paths: paths.map((path) => normalizePath(path)),
    onError: (error) => errors.push(error),
  });
  const problems = problemsOf(
    result.diagnostics,
    (file) => result.snapshot.text(file),
    options.folder,
  );
  const hasError = problems.some(({ severity }) => severity === 'error');
  const refusals = new Set(result.loads.flatMap(({ refusal }) => refusal ?? []));
  if (!hasError) refuseUndefinedEnvironment(flags, result.loads);

  for (const refusal of refusals) console.error(refusal);
  const isEmpty = result.entries.length === 0;
  if (isEmpty && paths.length === 0) sayThereIsNoEntry();
  else if (isEmpty && flags.requireEntry)
    console.error('No entry file reads these paths or lies in them, so nothing was checked.');
  const isSilent = flags.output === 'human' && (refusals.size > 0 || isEmpty);
  if (problems.length > 0 || !isSilent) print(report(problems, result, flags));
  for (const error of errors) console.error('Part of the check failed, through our fault:', error);
  if (hasError || refusals.size > 0 || (isEmpty && flags.requireEntry)) return exitCodes.failure;
  return errors.length > 0 ? exitCodes.internal : exitCodes.success;
}

function report(problems: readonly Problem[], result: CheckResult, flags: CheckFlags): string {
  switch (flags.output) {
    case 'human':
      return humanReport(problems, result.entries.length, colorsFor(process.stdout, flags));
    case 'json':
      return jsonReport(problems);
    case 'github':
      return githubReport(problems, process.env.GITHUB_WORKSPACE);
    case 'sarif':
      return sarifReport(problems);
  }
}

function ruleLevelOf(choice: string): [string, RuleLevel] {
  const [code = '', name] = choice.split('=');
  const codes = rules.map((rule) => rule.code);
  if (!codes.includes(code)) {
    throw new UsageError(`There is no rule "${code}". The nearest is "${closest(code, codes)}".`);
  }
  const level = ruleLevels.find((each) => each === name);
  if (!level)
    throw new UsageError(`Write --rule ${code}=LEVEL, with one of ${ruleLevels.join(', ')}.`);
  return [code, level];
}

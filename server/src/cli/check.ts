// The `helmfile-ls check` command.
import { existsSync } from 'node:fs';
import { closest } from 'fastest-levenshtein';
import { ruleLevels, type RuleLevel } from '../../../common/src/protocol';
import { rules } from '../rules';
import { checkOnce, type CheckResult } from '../service/check-once';
import { normalizePath } from '../text/paths';
import {
  entryOptionsOf,
  exitCodes,
  print,
  readStandardInput,
  UsageError,
  type CheckFlags,
} from './command-io';
import { colorsFor, humanReport } from './reports/human';
import { githubReport, jsonReport, sarifReport } from './reports/machine-readable';
import { problemsOf, type Problem } from './reports/problem';

export async function check(paths: readonly string[], flags: CheckFlags): Promise<number> {
  const missing = paths.find((path) => !existsSync(path));
  if (missing !== undefined) throw new UsageError(`${missing} does not exist.`);
  if (flags.file && paths.length > 0)
    throw new UsageError('Give either --file or paths, not both.');
  const settings = {
    rules: Object.fromEntries((flags.rule ?? []).map(ruleLevelOf)),
    files: { include: flags.include, exclude: flags.exclude },
  };
  const cwd = normalizePath('.');
  const input = flags.file === '-' ? await readStandardInput(cwd) : undefined;
  const file = input?.[0] ?? (flags.file && normalizePath(flags.file));

  const errors: unknown[] = [];
  const result = checkOnce({
    folder: cwd,
    paths: paths.map((path) => normalizePath(path)),
    texts: new Map(input && [input]),
    client: { helmfileVersion: flags.helmfileVersion, settings },
    variables: process.env,
    flags: {
      entry: file ? { file, cwd } : undefined,
      environment: flags.environment || undefined,
      options: entryOptionsOf(flags),
    },
    onError: (error) => errors.push(error),
  });
  const problems = problemsOf(result.diagnostics, result.snapshot.files, cwd);
  const hasError = problems.some(({ severity }) => severity === 'error');
  const refusals = new Set(result.loads.flatMap(({ refusal }) => refusal ?? []));
  if (flags.environment && !hasError && isUndefinedEverywhere(result)) {
    throw new UsageError(`No state file defines the environment "${flags.environment}".`);
  }

  for (const refusal of refusals) console.error(refusal);
  if (result.entries.length === 0 && paths.length === 0) {
    console.error('No helmfile.yaml, helmfile.yaml.gotmpl or helmfile.d is under this folder.');
    console.error('Name other state files with --file or --include.');
  }
  const isSilent = flags.output === 'human' && (refusals.size > 0 || result.entries.length === 0);
  if (problems.length > 0 || !isSilent) print(report(problems, result, flags));
  for (const error of errors) console.error('Part of the check failed, through our fault:', error);
  if (hasError || refusals.size > 0) return exitCodes.failure;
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

/**
 * Whether no entry declares the chosen environment. helmfile skips such files in silence, so a
 * misspelt name would pass any check.
 */
function isUndefinedEverywhere({ loads }: CheckResult): boolean {
  const roots = loads.flatMap((load) => load.roots);
  return roots.length > 0 && roots.every(({ state }) => state.skipped);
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

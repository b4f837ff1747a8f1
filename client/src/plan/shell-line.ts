// Writes a plan as shell commands, for Copy Command and for the output of a run.
import { delimiter } from 'node:path';
import { kubeconfigFiles } from '../cluster/config/files';
import { ignoredVariables, type Command } from '../programs/command';
import { givenValuesVariable } from '../programs/helmfile';
import { createMask } from '../programs/mask';
import type { Step } from './model/plan';
import type { PreparedPlan } from './prepare';
import { commandOf } from './step-commands';

interface Shell {
  dialect: 'posix' | 'powershell';
  /** The variables that a terminal has anyway. */
  env: Record<string, string | undefined>;
}

/** What one would type to do the same, a step a line, with secrets masked. We never run it. */
export function shellLine(prepared: PreparedPlan, shell: Shell): string {
  const { plan, programs } = prepared;
  const { concurrency } = plan.intent.options;
  const commands = plan.steps.map((step) => commandOf(prepared, step, concurrency) ?? step);
  const [first] = commands.filter((command) => 'file' in command);
  const remarks = commands.filter((step) => 'action' in step).map(remarkOn);
  if (!first) return remarks.join('\n');

  const { quote, enter, unset, invoke, join } = dialects[shell.dialect];
  const lines = commands
    .filter((command) => 'file' in command)
    .map((command) => {
      const mask = createMask(command, plan.deployment.secrets);
      const { file } = command;
      const args = command.args.filter((argument) => argument !== '--enable-live-output');
      const variables = ownVariables(command, shell).map(([name, value]): Variable => {
        return [name, name === givenValuesVariable ? '***' : mask(value)];
      });
      return invoke(variables, [file, ...maskArguments(args, mask)].map(quote));
    });
  const setUp = [enter(quote(first.cwd)), ...ignoredVariables(programs).map(unset)];
  return [...remarks, [...setUp, ...lines].join(join)].join('\n');
}

/** A command as the output of a run shows it, where it only has to be recognized. */
export function describeCommand(command: Command, mask: (text: string) => string): string {
  return [command.file, ...maskArguments(command.args, mask)].map(dialects.posix.quote).join(' ');
}

type Variable = [name: string, value: string];

const plain = /^[\w/.:=+-]+$/;
const posixQuote = (word: string) =>
  /^[\w/.:=+,@-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
const powershellString = (word: string) => `'${word.replace(/['\u2018-\u201b]/g, '$&$&')}'`;

const dialects = {
  posix: {
    quote: posixQuote,
    enter: (folder: string) => `cd ${folder}`,
    unset: (name: string) => `unset ${name}`,
    invoke: (variables: Variable[], words: string[]) =>
      [...variables.map(([name, value]) => `${name}=${posixQuote(value)}`), ...words].join(' '),
    join: ' &&\n',
  },
  powershell: {
    quote: (word: string) =>
      plain.test(word) && !/^-.*[.:]/.test(word) ? word : powershellString(word),
    enter: (folder: string) => `Set-Location -LiteralPath ${folder}`,
    unset: (name: string) => `$env:${name} = $null`,
    invoke: (variables: Variable[], words: string[]) =>
      [
        ...variables.map(([name, value]) => `$env:${name} = ${powershellString(value)};`),
        '&',
        ...words,
      ].join(' '),
    join: '\n',
  },
};

function ownVariables({ env }: Command, shell: Shell): Variable[] {
  // A terminal finds its own kubeconfig without being told.
  const present: Shell['env'] = {
    ...shell.env,
    KUBECONFIG: kubeconfigFiles(shell.env).join(delimiter),
  };
  return Object.entries(env).filter(
    ([name, value]) =>
      present[name] !== value && /^\w+$/.test(name) && name !== 'HELMFILE_UPGRADE_NOTICE_DISABLED',
  );
}

/** The value of a `--set` is hidden whole, whether it is joined to its flag or follows it. */
function maskArguments(args: string[], mask: (text: string) => string): string[] {
  const setFlag = /^--(state-values-)?set(-\w+)?/;
  return args.map((argument, index) => {
    const follows = setFlag.exec(args[index - 1] ?? '')?.[0] === args[index - 1] && index > 0;
    if (follows) return argument.replace(/=.*/s, '=***');
    return setFlag.test(argument)
      ? argument.replace(/^([^=]*=[^=]*=).*/s, '$1***')
      : mask(argument);
  });
}

function remarkOn({ action, changes }: Step): string {
  const what = action.kind === 'forget' ? 'delete the records' : 'mark the newest record failed';
  const names = changes.map(({ subject }) => JSON.stringify(subject.target.name)).join(', ');
  return `# No command does this step: ${what} of ${names}.`;
}

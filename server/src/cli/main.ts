// The `helmfile-ls` program. Each command is imported when it is run, so none pays for the others.
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { version } from '../../../package.json';
import {
  exitCodes,
  UsageError,
  type ChangesFlags,
  type CheckFlags,
  type FetchFlags,
  type ListFlags,
  type OutdatedFlags,
  type TemplateFlags,
} from './command-io';

const program = new Command('helmfile-ls')
  .description(
    'Loads helmfile state files as helmfile does, without running anything. Only fetch runs Helm, and changes git.',
  )
  .version(version, '-v, --version', 'print the version')
  .option('--stdio', 'run the language server on standard input and output')
  .addOption(new Option('--node-ipc', "run it on Node's channel to the parent").conflicts('stdio'))
  .addOption(new Option('--clientProcessId <id>').hideHelp())
  .helpOption('-h, --help', 'print this help')
  .helpCommand('help [command]', 'print the help of a command')
  .showHelpAfterError('Run with --help to see the usage.')
  .allowExcessArguments()
  .exitOverride()
  .action(serve);

withSearchOptions(program.command('check'))
  .summary('report every mistake, in every environment')
  .description('Checks every entry file under the current folder in every environment.')
  .argument('[paths...]', 'check only the entries that read these files or lie in these folders')
  .addOption(outputOption('human', 'json', 'github', 'sarif'))
  .option('--rule <code=level>', 'set a rule to error, warning, information, hint or off', collect)
  .option('--unchecked-environment <glob>', 'leave these environments unchecked', collect)
  .option('--require-entry', 'exit with 1 when no entry file is found to check')
  .addOption(helmVersionOption())
  .action(async (paths: string[], flags: CheckFlags) => {
    const { check } = await import('./check');
    process.exitCode = await check(paths, flags);
  });

withSelectingOptions(program.command('list'))
  .summary('print the releases')
  .description('Prints the rows of `helmfile list --skip-charts`.')
  .addOption(outputOption('table', 'json'))
  .option('--skip-charts', 'accepted, and always in force')
  .action(async (flags: ListFlags) => {
    const { list } = await import('./list');
    process.exitCode = await list(flags);
  });

withSelectingOptions(program.command('template'))
  .summary('print the objects')
  .description('Prints the objects of `helmfile template`, from charts that are on this machine.')
  .addOption(helmVersionOption())
  .option('--kube-version <version>', 'the version of Kubernetes that charts see', versionOf)
  .action(async (flags: TemplateFlags) => {
    const { template } = await import('./template');
    process.exitCode = await template(flags);
  });

withSearchOptions(program.command('fetch'))
  .summary("run Helm to fetch the releases' charts")
  .description(
    'Runs Helm to add the repositories and fetch the charts of every entry file, in every environment. ' +
      'It runs no hook, and no program of the workspace.',
  )
  .addOption(selectorOption())
  .option('-b, --helm-binary <program>', 'the Helm to run (default: helm)')
  .option('--concurrency <count>', 'how many calls of Helm run at once (default: 4)', upTo(32))
  .option('--timeout <seconds>', 'how long each call may take (default: 120)', upTo(3600))
  .allowExcessArguments(false)
  .action(async (flags: FetchFlags) => {
    const { fetch } = await import('./fetch');
    process.exitCode = await fetch(flags);
  });

withSearchOptions(program.command('outdated'))
  .summary('print the releases whose charts have newer versions')
  .description(
    'Compares each release, in every environment, with the index that Helm last fetched.',
  )
  .addOption(selectorOption())
  .addOption(outputOption('table', 'json'))
  .allowExcessArguments(false)
  .action(async (flags: OutdatedFlags) => {
    const { outdated } = await import('./outdated');
    process.exitCode = await outdated(flags);
  });

withSearchOptions(program.command('changes'))
  .summary('run git to tell which releases a change affects')
  .description(
    'Compares the working tree with a git revision, in every environment. ' +
      'It runs git to read the revision, and no hook, filter or program of the workspace.',
  )
  .requiredOption('--base <revision>', 'what to compare with; BRANCH... for where HEAD left it')
  .addOption(outputOption('human', 'markdown', 'selectors', 'json'))
  .option('--exit-code', 'exit with 1 if any release has changed, or may have')
  .addOption(helmVersionOption())
  .allowExcessArguments(false)
  .action(async (flags: ChangesFlags) => {
    const { changes } = await import('./changes');
    process.exitCode = await changes(flags);
  });

program.parseAsync().catch(fail);

async function serve(flags: { stdio?: true; nodeIpc?: true }): Promise<void> {
  const [command] = program.args;
  if (command === 'help') {
    (program.commands.find((each) => each.name() === program.args[1]) ?? program).help();
  }
  if (command !== undefined) program.error(`error: unknown command '${command}'`);
  if (!flags.stdio && !flags.nodeIpc) program.help({ error: true });
  if (flags.nodeIpc && !process.send)
    throw new UsageError('--node-ipc needs a parent process that forks this one. Use --stdio.');
  const { serveOverIpc, serveOverStdio } = await import('../lsp/server');
  (flags.nodeIpc ? serveOverIpc : serveOverStdio)();
}

function withLoadingOptions(command: Command): Command {
  return command
    .option('-f, --file <path>', 'the state file or folder; - for standard input')
    .option('-e, --environment <name>', 'the environment')
    .option('-n, --namespace <name>', 'override the namespace of every release')
    .option('--state-values-file <file>', 'state values from a YAML file', collect)
    .option('--state-values-set <key=value>', 'state values, joined by commas', collect)
    .option('--state-values-set-string <key=value>', 'the same, always as strings', collect)
    .option('--helmfile-version <version>', 'the helmfile to assume (default: newest)', versionOf)
    .option('--color', 'use colour, also when not on a terminal')
    .option('--no-color', 'use no colour');
}

function withSelectingOptions(command: Command): Command {
  return withLoadingOptions(command)
    .addOption(selectorOption())
    .option('--kube-context <context>', 'override the context of every release')
    .option('--allow-no-matching-release', 'exit with 0 when no release matches')
    .allowExcessArguments(false);
}

function withSearchOptions(command: Command): Command {
  return withLoadingOptions(command)
    .option('--include <glob>', 'take these files for entry files too', collect)
    .option('--exclude <glob>', 'look for no entry files here', collect);
}

function selectorOption(): Option {
  const description = 'take only matching releases; repeat for "or"';
  return new Option('-l, --selector <selector>', description).argParser(collect);
}

function helmVersionOption(): Option {
  const description = 'the Helm to assume (default: newest)';
  return new Option('--helm-version <version>', description).argParser(versionOf);
}

function outputOption(...formats: string[]): Option {
  return new Option('--output <format>', 'what to print').choices(formats).default(formats[0]);
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function upTo(most: number): (text: string) => number {
  return (text) => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from 1 to ${most}.`);
  };
}

function versionOf(text: string): string {
  const [, major, minor = '0', patch = '0'] =
    /^v?(\d+)(?:\.(\d+))?(?:\.(\d+))?(?:[-+].*)?$/.exec(text) ?? [];
  if (major === undefined) throw new InvalidArgumentError('Give a version such as 1.5.2.');
  return `${major}.${minor}.${patch}`;
}

function fail(error: unknown): void {
  if (error instanceof CommanderError) {
    const usage = ['list', 'template'].includes(program.args[0] ?? '')
      ? exitCodes.noMatch
      : exitCodes.usage;
    process.exitCode = error.exitCode === 0 ? exitCodes.success : usage;
  } else if (error instanceof UsageError) {
    console.error(`error: ${error.message}`);
    process.exitCode = exitCodes.usage;
  } else {
    console.error('helmfile-ls failed, through a fault of its own:', error);
    process.exitCode = exitCodes.internal;
  }
}

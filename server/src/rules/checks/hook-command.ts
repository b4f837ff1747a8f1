// The rule `hook-command`, with its explanation, its example and its check.
import {
  fieldOf,
  resolveFrom,
  unknownConditionOnItem,
  type LoadedHook,
  type PathKind,
  type Written,
} from '../../state';
import { actionsIn, hasAction } from '../../syntax';
import { folderOf, nameOf } from '../../text/paths';
import { entryOf } from '../../yaml';
import { firingHooks, type FiringHook } from '../analysis/hooks';
import { severityOfRefusal } from '../analysis/scalars';
import type { RuleContext } from '../core/context';
import type { Rule, RuleFinding } from '../core/rule';
import { didYouMean, quote } from '../core/wording';
import { correction } from '../fixes/edits';
import { similarPath } from '../fixes/paths';

export const hookCommand: Rule = {
  code: 'hook-command',
  severity: 'error',
  summary: "helmfile cannot run a hook's command as it is written.",
  explanation: `No shell reads a hook. \`command\` is the program alone, and each word after it is an item of
\`args\`. For pipes, \`~\` and variables, run \`sh\` with \`args: [-c, "…"]\`. A script is looked for from the
state file's folder if its name has a \`/\`, and else only in \`PATH\`. A missing file is a warning where an
earlier hook may create it. So is any fault of a release's \`cleanup\` hook, which stops nothing.`,
  example: {
    'helmfile.yaml': `releases:
  - name: web
    chart: ./chart
    hooks:
      - events: [prepare]
        command: echo starting
`,
  },
  *check(context) {
    for (const firing of firingHooks(context)) {
      const fault = faultOf(context, firing);
      if (!fault) continue;
      const { word, ...finding } = fault;
      const severity = firing.stopsRun
        ? (fault.severity ?? severityOfRefusal(context, word))
        : 'warning';
      yield { ...finding, span: word.origin, severity };
    }
  },
};

type HookFault = Omit<RuleFinding, 'span'> & { readonly word: Written<string> };

const shell = /^(ba|z|da)?sh$/;
const interpreter = /^((ba|z|da)?sh|python[\d.]*|node|ruby|perl|pwsh)$/;
const script = /^[\w./-]+\.(sh|bash|py|[cm]?js|rb|pl|ps1)$/;
/** The first argument of these is a subcommand or a flag, and so one word. */
const takesSubcommand = /^(kubectl|helm|helmfile|kustomize|git|docker|terraform|aws|gcloud|az)$/;
/** These hand their arguments on to a shell. */
const joinsArguments = /^(ssh|watch|cmd|powershell|pwsh|wsl|tmux)(\.exe)?$/;

function faultOf(context: RuleContext, firing: FiringHook): HookFault | undefined {
  const { command, node } = firing.hook;
  const apply = entryOf(node, 'kubectlApply')?.value;
  if (apply?.kind === 'map') {
    // `invalid-value` reports a hook with both.
    if (apply.entries.length > 1) return undefined;
    const path = fieldOf(apply, 'filename') ?? fieldOf(apply, 'kustomize');
    // kubectl also takes addresses, patterns, and several paths with commas.
    const isPath = path && !/[:*?[,]|^-$|^[\w-]+\.[\w.-]+\//.test(path.value);
    return isPath ? missingFile(context, firing, path) : undefined;
  }
  if (!command?.value || command.unknown) return undefined;
  return faultOfCommand(context, firing, command) ?? faultOfArguments(context, firing, command);
}

function faultOfCommand(
  context: RuleContext,
  firing: FiringHook,
  word: Written<string>,
): HookFault | undefined {
  const { value } = word;
  if (isCommandLine(context, firing, value)) {
    return {
      word,
      message:
        'helmfile takes all of this for the name of one program. Keep only the program here, and put each other word under `args`, or run `sh` with `args: [-c, "…"]`.',
    };
  }
  if (/^~\/|^\$\{?\w+\}?(\/|$)/.test(value))
    return { word, message: 'No shell expands `~` or a variable here. Write the path out.' };
  if (value.includes('/') && kindOf(context, firing, value) === 'folder')
    return { word, message: `${quote(value)} is a folder. Name the program in it.` };
  if (value.includes('/')) return missingFile(context, firing, word);
  if (!script.test(value) || kindOf(context, firing, value) !== 'file') return undefined;
  const folders = context.load.options.variables?.PATH?.split(':') ?? [];
  if (folders.some((folder) => kindOf(context, firing, `${folder}/${value}`) === 'file'))
    return undefined;
  return {
    word,
    message: `helmfile looks for a bare name only in \`PATH\`. For the script beside the state file, write ${quote(`./${value}`)}.`,
    fixes: () => [correction(context, word.origin, value, `./${value}`)],
  };
}

/** A path may have blanks too, and the text around an `if` may never be printed. */
function isCommandLine(context: RuleContext, firing: FiringHook, command: string): boolean {
  const actions = actionsIn(command);
  if (actions.some(({ text }) => /^\{\{-|-\}\}$|^\{\{\s*(if|with|range)\b/.test(text)))
    return false;
  const text = actions.reduce((rest, action) => rest.replace(action.text, '_'), command);
  const [first = '', second] = text.split(/\s/);
  if (second === undefined) return false;
  if (!/[/\\]/.test(first) && text.indexOf(first) === 0 && !/^\w+ \w+\/[^ ]*$/.test(text))
    return true;
  if (hasAction(command) || /^([/\\]|\w:)/.test(first))
    return /^-|^$/.test(second) || script.test(first) || interpreter.test(nameOf(first));
  return kindOf(context, firing, text) === 'missing';
}

function faultOfArguments(
  context: RuleContext,
  firing: FiringHook,
  command: Written<string>,
): HookFault | undefined {
  const { args } = firing.hook;
  if (args.some(({ node }) => unknownConditionOnItem(node))) return undefined;
  const [word] = args;
  const program = nameOf(command.value);
  if (!word || word.unknown) return undefined;
  const isOwn = command.value.includes('/') && !command.value.startsWith('/');
  if (!isOwn && takesSubcommand.test(program) && /^[a-z][\w-]* +\S/.test(word.value))
    return {
      word,
      message: `${quote(program)} gets this as one word. Make each word an item of \`args\`.`,
    };
  if (!isOwn && shell.test(program) && /^-c +\S/.test(word.value))
    return { word, message: '`-c` and the command line after it must be two items of `args`.' };
  const isLine = /^[a-z][\w./-]* +\S/.test(word.value) && !hasAction(word.value);
  if (!isOwn && shell.test(program) && isLine && kindOf(context, firing, word.value) === 'missing')
    return {
      word,
      message: `${quote(program)} takes this for the name of a script. Put \`-c\` before it.`,
    };
  if (!isOwn && interpreter.test(program) && script.test(word.value))
    return missingFile(context, firing, word);

  const line = !isOwn && shell.test(program) && word.value === '-c' ? args[1] : undefined;
  if (line && /^\.\.?\/[\w./-]+$/.test(line.value)) return missingFile(context, firing, line);
  const flag = args.find(({ value }) => value === '--' || /^--?[a-z][\w-]* +\S/.test(value));
  if (!isOwn && takesSubcommand.test(program) && flag && flag.value !== '--') {
    const message = 'A flag and its value are two items of `args`, or are joined with `=`.';
    return { word: flag, severity: 'warning', message };
  }

  const operator = args.find(({ value }) => /^(\|\|?|&&|>>?)$/.test(value));
  if (!operator || isOwn || joinsArguments.test(program) || hasAction(program)) return undefined;
  return {
    word: operator,
    severity: 'warning',
    message: `No shell reads a hook, so ${quote(program)} gets ${quote(operator.value)} as an argument. Run \`sh\` with \`args: [-c, "…"]\`.`,
  };
}

function missingFile(
  context: RuleContext,
  firing: FiringHook,
  word: Written<string>,
): HookFault | undefined {
  const { value, origin } = word;
  // An absolute path is one of the machine that deploys.
  if (!value || word.unknown || hasAction(value) || /^\/|^\w:|\\/.test(value)) return undefined;
  // Windows finds a program without its extension.
  const names = ['', '.exe', '.cmd', '.bat'].map((extension) => value + extension);
  if (names.some((name) => kindOf(context, firing, name) !== 'missing')) return undefined;

  const { folder, file } = firing.visit.state;
  const target = resolveFrom(context.load.options.files, folder, value);
  const suggestion = similarPath(context, value, target);
  const start =
    folderOf(origin.file) === folder
      ? ''
      : ` Paths start from the folder of ${quote(context.nameOf(file))}.`;
  const maker = earlierHook(firing);
  return {
    word,
    severity: maker ? 'warning' : undefined,
    subject: context.nameOf(target),
    message: `${quote(context.nameOf(target))} does not exist, so the hook fails${maker ? ' unless an earlier one creates it' : ''}.${didYouMean(suggestion) || start}`,
    fixes: () => [correction(context, origin, value, suggestion)],
  };
}

const firingOrder = ['prepare', 'preapply', 'presync', 'preuninstall', 'postuninstall', 'postsync'];

/** Another hook of the state or of the release that fires before this one. */
function earlierHook({ hook, visit, release }: FiringHook): LoadedHook | undefined {
  const turnOf = ({ events }: LoadedHook) => {
    const turn = firingOrder.findIndex((event) => events.some(({ value }) => value === event));
    return turn < 0 ? firingOrder.length : turn;
  };
  const hooks = [...visit.state.hooks, ...(release?.hooks ?? [])];
  const [first] = hooks.toSorted((a, b) => turnOf(a) - turnOf(b));
  return first === hook ? undefined : first;
}

function kindOf({ load }: RuleContext, { visit }: FiringHook, path: string): PathKind {
  return load.options.files.stat(resolveFrom(load.options.files, visit.state.folder, path));
}

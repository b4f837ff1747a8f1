// The quick pick behind Options… in the confirmation.
import { env, QuickPickItemKind, window, type QuickPickItem } from 'vscode';
import { describeLimit } from '../../plan/confirmation';
import { cascades, type Operation, type RunOptions } from '../../plan/model/plan';
import type { PreparedPlan } from '../../plan/prepare';
import { shellLine } from '../../plan/shell-line';
import { titleOf } from '../../plan/titles';
import { showInfo } from '../../ui/notifications';
import { plainLabel } from '../../ui/plain-text';

interface OptionItem extends QuickPickItem {
  change?: () => Partial<RunOptions> | Promise<Partial<RunOptions>>;
}

/** Changes one option of a run, or copies its command. Gives the options to plan with next. */
export async function editOptions(prepared: PreparedPlan): Promise<RunOptions> {
  const { operation, options } = prepared.plan.intent;
  const copy: OptionItem = {
    label: '$(copy) Copy Command',
    description: 'the same run as a shell line',
    change: () => copyCommand(prepared).then(() => ({})),
  };
  const picked = await window.showQuickPick<OptionItem>(
    [...itemsFor(operation, options), { label: '', kind: QuickPickItemKind.Separator }, copy],
    { title: plainLabel(titleOf(prepared.plan)), placeHolder: 'Change an option for this run' },
  );
  return { ...options, ...(await picked?.change?.()) };
}

export async function copyCommand(prepared: PreparedPlan): Promise<void> {
  const dialect = process.platform === 'win32' ? 'powershell' : 'posix';
  const line = shellLine(prepared, { dialect, env: process.env });
  await env.clipboard.writeText(line);
  const masked = line.includes('***') ? ' Secret values in it read ***.' : '';
  void showInfo(`The command is on the clipboard.${masked}`);
}

/** `ceiling` is the most that a run under way can be raised to, or 0 if it has none. */
export function askForLimit(current: number, ceiling = 0): Promise<number | undefined> {
  const range =
    ceiling > 0 ? `up to the ${ceiling} that this run was started with` : 'or 0 for no limit';
  return askForCount('Concurrency', `Helm processes at once, ${range}.`, current);
}

function itemsFor(operation: Operation, options: RunOptions): OptionItem[] {
  const toggle = (label: string, name: 'includeNeeds' | 'wait' | 'skipDeps'): OptionItem => ({
    label,
    description: options[name] ? 'on' : 'off',
    change: () => ({ [name]: !options[name] }),
  });
  const concurrency: OptionItem = {
    label: 'Concurrency',
    description: describeLimit(options.concurrency),
    change: async () => ({
      concurrency: (await askForLimit(options.concurrency)) ?? options.concurrency,
    }),
  };
  const timeout: OptionItem = {
    label: 'Timeout',
    description: options.timeout > 0 ? `${options.timeout} seconds` : asDeclared,
    change: async () => {
      const prompt =
        'Seconds that Helm waits for each hook and workload, or 0 to leave it to the state.';
      return {
        timeout: (await askForCount('Timeout', prompt, options.timeout)) ?? options.timeout,
      };
    },
  };
  const cascade: OptionItem = {
    label: 'Cascade',
    description: options.cascade || asDeclared,
    change: async () => ({ cascade: (await pickCascade()) ?? options.cascade }),
  };
  const wait = toggle('Wait Until Ready', 'wait');
  const skipDeps = toggle('Skip Dependency Updates', 'skipDeps');
  switch (operation) {
    case 'sync':
    case 'apply':
      return [
        concurrency,
        toggle('Include Needs', 'includeNeeds'),
        wait,
        timeout,
        cascade,
        skipDeps,
      ];
    case 'test':
      return [concurrency, timeout, skipDeps];
    case 'deps':
      return [];
    case 'recover':
      return [concurrency, wait, timeout, cascade, skipDeps];
    case 'rollback':
      return [wait, timeout];
    case 'destroy':
    case 'uninstall':
      return [concurrency, cascade];
  }
}

const asDeclared = 'as the state says';

const cascadeMeanings = {
  background: 'delete Pods after their owners',
  foreground: 'delete Pods before their owners',
  orphan: 'leave Pods running',
};

async function pickCascade(): Promise<RunOptions['cascade'] | undefined> {
  const items = cascades.map((value) => ({
    label: value,
    description: cascadeMeanings[value],
    value,
  }));
  const declared = { label: asDeclared, value: '' as const };
  return (await window.showQuickPick([declared, ...items], { title: 'Cascade' }))?.value;
}

async function askForCount(title: string, prompt: string, current: number) {
  const text = await window.showInputBox({
    title,
    prompt,
    value: String(current),
    validateInput: (typed) => (/^\s*\d{1,6}\s*$/.test(typed) ? undefined : 'Type a whole number.'),
  });
  return text === undefined ? undefined : Number(text);
}

// Reads the arguments of a call of Helm: whether it changes a release, and if so, which one.
import { helmValueFlags } from '../../plan/guards/helm-flags';

export type HelmVerb = 'upgrade' | 'rollback' | 'uninstall' | 'test';

export type HelmCall =
  | { kind: 'harmless'; printsSecrets: boolean }
  | { kind: 'unclear'; problem: string }
  | ChangingCall;

export interface ChangingCall {
  kind: 'change';
  /** An install counts as an upgrade, as both write a new revision from a chart. */
  verb: HelmVerb;
  name: string;
  /** For an install or an upgrade. */
  chart?: string;
  /** Each is unset where the call leaves it to Helm's default. */
  context?: string;
  namespace?: string;
  server?: string;
  /** Helm's command as it was written, and the other arguments without the context and namespace. */
  command: string;
  rest: string[];
}

/** Helm's commands that change no release, whatever follows them. */
export const harmlessCommands = (
  'dep dependency diff env fetch get history inspect lint list ls package pull registry repo ' +
  'search show status template version'
).split(' ');

const verbs = new Map<string, HelmVerb>([
  ['install', 'upgrade'],
  ['upgrade', 'upgrade'],
  ['rollback', 'rollback'],
  // It creates the tests' objects, and writes their results to the release's record.
  ['test', 'test'],
  ...['uninstall', 'delete', 'del', 'un'].map((name) => [name, 'uninstall'] as const),
]);

const placeFlags = new Map([
  ['--kube-context', 'context'],
  ['--namespace', 'namespace'],
  ['-n', 'namespace'],
  ['--kube-apiserver', 'server'],
] as const) as ReadonlyMap<string, 'context' | 'namespace' | 'server'>;

export function readHelmCall(args: string[]): HelmCall {
  const place: Pick<ChangingCall, 'context' | 'namespace' | 'server'> = {};
  const words: string[] = [];
  const rest: string[] = [];
  let problem: string | undefined;
  /** The last argument was a flag that we do not know, so the next word may be its value. */
  let mayBeValue = false;

  const pending = [...args];
  for (let item = pending.shift(); item !== undefined; item = pending.shift()) {
    const [, long, joinedToLong, short, joinedToShort] =
      /^(--[^=]+)(?:=(.*))?$|^(-[^-])=?(.+)?$/s.exec(item) ?? [];
    const flag = long ?? short;
    const joined = joinedToLong ?? joinedToShort;
    if (flag === undefined) {
      // Helm refuses an upgrade with a third word, so there such a word can only be a value.
      const isValue = mayBeValue && verbs.get(words[0] ?? '') === 'upgrade' && words.length >= 3;
      if (item === '--') problem ??= 'it has "--", after which flags no longer count';
      if (mayBeValue && words.length === 0) problem ??= 'an unknown flag comes before its command';
      if (words.length > 0) rest.push(item);
      if (!isValue) words.push(item);
      mayBeValue = false;
      continue;
    }
    const takesValue = helmValueFlags.has(flag);
    const value = joined ?? (takesValue ? pending.shift() : undefined);
    if (takesValue && value === undefined) problem ??= `${flag} has no value`;
    if (flag === '--kubeconfig') problem ??= 'it names a kubeconfig of its own';
    if (short && joined && !takesValue) problem ??= `${flag} is joined to other flags`;
    mayBeValue = !takesValue && joined === undefined;
    const field = placeFlags.get(flag);
    if (field) place[field] = value;
    else rest.push(item, ...(joined === undefined && value !== undefined ? [value] : []));
  }

  const [command = '', name, second, ...more] = words;
  const printsSecrets = command === 'secrets' && /^(decrypt|dec|view)$/.test(name ?? '');
  const isListing = command === 'plugin' && /^(list|ls)$/.test(name ?? '');
  // Only a problem before the command could make Helm take another word for the command.
  const isCommandSure = args[0] === command || problem === undefined;
  if (isCommandSure && (harmlessCommands.includes(command) || printsSecrets || isListing)) {
    return { kind: 'harmless', printsSecrets };
  }
  const verb = verbs.get(command);
  if (!verb)
    return { kind: 'unclear', problem: problem ?? `"helm ${command}" is not known to be harmless` };
  const namesOne =
    more.length === 0 && (verb === 'rollback' || (verb === 'upgrade') === (second !== undefined));
  if (name === undefined || !namesOne)
    problem ??= `"helm ${command}" does not name exactly one release`;
  if (name === undefined || problem) return { kind: 'unclear', problem: problem ?? '' };
  return {
    kind: 'change',
    verb,
    name,
    chart: verb === 'upgrade' ? second : undefined,
    ...place,
    command,
    rest,
  };
}

/** For a call of `helm diff upgrade`, the upgrade that it compares with the installed release. */
export function comparedUpgrade([command, ...rest]: string[]): ChangingCall | undefined {
  const call = command === 'diff' && rest[0] === 'upgrade' ? readHelmCall(rest) : undefined;
  return call?.kind === 'change' ? call : undefined;
}

/**
 * The call's arguments with its context and namespace spelt out, so that Helm takes neither from
 * the kubeconfig. They come first, where no other flag can take them for its value.
 */
export function explicitArguments(
  { command, rest }: ChangingCall,
  { context, namespace }: { context: string; namespace: string },
): string[] {
  const firstFlag = rest.findIndex((item) => item.startsWith('-'));
  const place = [`--kube-context=${context}`, `--namespace=${namespace}`];
  return [command, ...rest.toSpliced(firstFlag < 0 ? rest.length : firstFlag, 0, ...place)];
}
